"""Calls into libspirfft. ctypes releases the GIL for the length of each."""

import ctypes
import os
import weakref
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from . import _abi, _errors

_p = c_void_p

# The result, then the arguments.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "device_count": (c_int, _p, _p),
    "context_create": (c_int, _p, _p, _p),
    "context_destroy": (None, _p),
    "context_trim": (c_uint64, _p),
    "context_get_device": (c_int, _p, _p, _p),
    "next_fast_length": (c_uint64, c_uint64),
    "plan_create": (c_int, _p, _p, _p, _p),
    "plan_destroy": (None, _p),
    "plan_get_info": (c_int, _p, c_int, _p, _p),
    "plan_explain": (c_char_p, _p),
    "plan_glsl": (c_char_p, _p, c_int, c_uint32),
    "execute": (c_int, _p, _p, _p),
    "execute_host": (c_int, _p, c_int, _p, c_size_t, _p, c_size_t, _p),
    "buffer_create": (c_int, _p, c_uint64, _p, _p),
    "buffer_destroy": (None, _p),
    "buffer_write": (c_int, _p, c_uint64, _p, c_size_t, _p),
    "buffer_read": (c_int, _p, c_uint64, _p, c_size_t, _p),
    "filter_create": (c_int, _p, _p, c_size_t, _p, _p),
    "expression_create": (c_int, _p, _p, _p, _p),
    "expression_destroy": (None, _p),
    "evaluate": (c_int, _p, _p, _p),
    "matrix_create": (c_int, _p, _p, _p, _p),
    "matrix_destroy": (None, _p),
    "multiply": (c_int, _p, _p, _p),
    "sequence_create": (c_int, _p, _p, _p),
    "sequence_destroy": (None, _p),
    "sequence_add_transform": (c_int, _p, _p, _p, _p),
    "sequence_add_evaluation": (c_int, _p, _p, _p, _p),
    "sequence_add_product": (c_int, _p, _p, _p, _p),
    "sequence_run": (c_int, _p, _p),
}

_EXCEPTIONS: dict[int, type[_errors.Error]] = {
    _abi.Status.INVALID_ARGUMENT: _errors.ArgumentError,
    _abi.Status.UNSUPPORTED: _errors.DeviceError,
    _abi.Status.TOO_LARGE: _errors.TooLargeError,
    _abi.Status.OUT_OF_MEMORY: _errors.TooLargeError,
    _abi.Status.NO_DEVICE: _errors.DeviceError,
    _abi.Status.DEVICE_LOST: _errors.DeviceError,
    _abi.Status.COMPILE: _errors.CompileError,
}


_library = ctypes.CDLL(
    os.environ.get("SPIRFFT_LIBRARY") or str(Path(__file__).with_name("libspirfft.so"))
)


@cache
def function(name: str) -> Any:
    found = _library[f"spirfft_{name}"]
    found.restype, *found.argtypes = _PROTOTYPES[name]
    return found


# The process that first called Vulkan. The driver's threads and locks do not survive a fork, so a
# child that called it too would hang or crash.
_owner: int | None = None


def refuse_after_fork() -> None:
    """Call this before taking a lock, which a thread of the parent may have held at the fork."""
    if _owner not in (None, os.getpid()):
        raise _errors.ForkError(
            "spirfft cannot be used in a process forked after a device was opened; start workers "
            'with multiprocessing.get_context("spawn"), or fork before the first use'
        )


def claim_process() -> None:
    global _owner  # noqa: PLW0603
    refuse_after_fork()
    _owner = os.getpid()


def call(name: str, *arguments: object) -> None:
    """Calls a function that takes a spirfft_error last, and raises what it reports."""
    claim_process()
    error = _abi.Error()
    if status := function(name)(*arguments, byref(error)):
        raise _EXCEPTIONS.get(status, _errors.Error)(error.message.decode(errors="replace"))


def _destroy(name: str, pointer: c_void_p, _parent: object) -> None:
    if _owner == os.getpid():
        function(name)(pointer)


class Handle:
    """Owns a C object, and keeps `parent` alive until that object has been destroyed."""

    def __init__(self, create: str, *arguments: object, destroy: str, parent: object) -> None:
        self._as_parameter_ = c_void_p()
        call(create, *arguments, byref(self._as_parameter_))
        # At exit a daemon thread may still be using the object, so it is left to the system.
        finalizer = weakref.finalize(self, _destroy, destroy, self._as_parameter_, parent)
        finalizer.atexit = False

    def __reduce__(self) -> str:
        raise TypeError("spirfft objects live on one device, and cannot be pickled or deep-copied")

    def view(self) -> _abi.View:
        return _abi.View(self._as_parameter_)
