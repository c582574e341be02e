"""Devices."""

import os
import threading
from collections.abc import Iterable
from ctypes import byref, c_uint32
from dataclasses import dataclass

from . import _abi
from ._arguments import choose, spelling, text
from ._library import Handle, call, claim_process, function, refuse_after_fork


@dataclass(frozen=True)
class DeviceInfo:
    """What a context runs on. `features` holds those in use, such as "float64"."""

    name: str
    driver: str
    is_gpu: bool
    features: frozenset[str]
    memory_bytes: int


class Context:
    """One device and its compiled kernels. Any number of threads may share it.

    `device` is an index or part of a name. `disable` names features to do without: "float64",
    "float16", "int64", "fma", "addresses", "waiting" or "half-packing". `cache_dir` is where
    compiled kernels are kept, or "" for nowhere. The SPIRFFT_* variables give the defaults.
    """

    def __init__(
        self,
        device: int | str | None = None,
        *,
        disable: str | Iterable[str] = (),
        cache_dir: str | os.PathLike[str] | None = None,
    ) -> None:
        names = {disable} if isinstance(disable, str) else set(disable)
        options = _abi.ContextOptions(
            device=None if device is None else text(str(device), "device"),
            disable=sum(choose(_abi.Feature, name, "a feature in disable") for name in names),
            cache_dir=None if cache_dir is None else os.fsencode(cache_dir),
        )
        self._handle = Handle(
            "context_create", byref(options), destroy="context_destroy", parent=None
        )

    @property
    def device(self) -> DeviceInfo:
        info = _abi.DeviceInfo()
        call("context_get_device", self._handle, byref(info))
        features = frozenset(spelling(bit) for bit in _abi.Feature if info.features & bit)
        return DeviceInfo(
            info.name.decode(), info.driver.decode(), info.is_gpu, features, info.memory_bytes
        )

    def trim(self) -> int:
        """Frees the kernels, scratch and staging memory kept for later calls; returns the bytes."""
        refuse_after_fork()
        return int(function("context_trim")(self._handle))


def device_count() -> int:
    """How many devices Vulkan offers. Context takes an index below this."""
    count = c_uint32()
    call("device_count", byref(count))
    return count.value


_default: Context | None = None
_default_lock = threading.Lock()


def default_context() -> Context:
    """The context used wherever none is given. The first call opens it."""
    global _default  # noqa: PLW0603
    claim_process()
    with _default_lock:
        if _default is None:
            _default = Context()
        return _default


def set_default_context(context: Context) -> None:
    """Sends later calls to `context`, those of the scipy.fft backend too."""
    global _default  # noqa: PLW0603
    if not isinstance(context, Context):
        raise TypeError(f"context must be a spirfft.Context, not {type(context).__name__}")
    _default = context
