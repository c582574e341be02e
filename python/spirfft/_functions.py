"""The signatures of scipy.fft's functions, with `precision` and `exec_precision` added."""

from collections.abc import Callable
from typing import SupportsIndex

from numpy.typing import ArrayLike

from ._arguments import ShapeLike
from ._formats import Array, Precision
from ._request import Norm, Options, many_axes, one_axis

_DOC = """{summary}, as scipy.fft.{name}.

`precision` is the format on the device, by default that of `x`, and `exec_precision` the
arithmetic. `x` is never overwritten, and `workers` has no effect on the device.
"""


class _Function:
    def __init__(self, name: str, summary: str, body: Callable[..., Array]) -> None:
        self.__name__ = name
        self.__doc__ = _DOC.format(name=name, summary=summary)
        self._body = body

    def __repr__(self) -> str:
        return f"<spirfft.{self.__name__}>"


class Fourier1D(_Function):
    def __call__(
        self,
        x: ArrayLike,
        n: SupportsIndex | None = None,
        axis: SupportsIndex = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
        precision: Precision | None = None,
        exec_precision: Precision | None = None,
    ) -> Array:
        options = Options(norm, workers, plan, precision, exec_precision)
        return self._body(one_axis(x, n, axis), options)


class Fourier2D(_Function):
    def __call__(
        self,
        x: ArrayLike,
        s: ShapeLike | None = None,
        axes: ShapeLike | None = (-2, -1),
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
        precision: Precision | None = None,
        exec_precision: Precision | None = None,
    ) -> Array:
        options = Options(norm, workers, plan, precision, exec_precision)
        return self._body(many_axes(x, s, axes), options)


class FourierND(_Function):
    def __call__(
        self,
        x: ArrayLike,
        s: ShapeLike | None = None,
        axes: ShapeLike | None = None,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
        precision: Precision | None = None,
        exec_precision: Precision | None = None,
    ) -> Array:
        options = Options(norm, workers, plan, precision, exec_precision)
        return self._body(many_axes(x, s, axes), options)


class Trigonometric1D(_Function):
    def __call__(
        self,
        x: ArrayLike,
        type: int = 2,
        n: SupportsIndex | None = None,
        axis: SupportsIndex = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        precision: Precision | None = None,
        exec_precision: Precision | None = None,
    ) -> Array:
        options = Options(norm, workers, None, precision, exec_precision)
        return self._body(one_axis(x, n, axis), options, type, orthogonalize)


class TrigonometricND(_Function):
    def __call__(
        self,
        x: ArrayLike,
        type: int = 2,
        s: ShapeLike | None = None,
        axes: ShapeLike | None = None,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        precision: Precision | None = None,
        exec_precision: Precision | None = None,
    ) -> Array:
        options = Options(norm, workers, None, precision, exec_precision)
        return self._body(many_axes(x, s, axes), options, type, orthogonalize)
