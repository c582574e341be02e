"""The protocol that makes this package a backend of scipy.fft."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from . import _fourier, _trigonometric

__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(  # noqa: N807
    method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    name = method.__name__
    if name in ("fht", "ifht"):
        # SciPy's Hankel transform is built on rfft and irfft, and those calls come back here.
        return getattr(import_module("scipy.fft._fftlog_backend"), name)(*args, **kwargs)
    function = getattr(_fourier, name, None) or getattr(_trigonometric, name, None)
    return function(*args, **kwargs) if function else NotImplemented
