"""Fast Fourier transforms on any Vulkan GPU.

The functions are those of scipy.fft, and `scipy.fft.set_backend(spirfft)` sends SciPy's own here.
Plan, Convolution, Expression, Matrix and Sequence work on data that stay in a DeviceArray.
"""

from ._array import DeviceArray, to_device
from ._backend import __ua_domain__, __ua_function__
from ._cache import CacheInfo, cache_info, clear_cache, set_cache_limits
from ._compiled import Hooks, PlanInfo
from ._context import Context, DeviceInfo, default_context, device_count, set_default_context
from ._convolution import Convolution
from ._errors import ArgumentError, CompileError, DeviceError, Error, ForkError, TooLargeError
from ._expression import Expression, Operand
from ._formats import Precision, storage_dtype
from ._fourier import (
    fft,
    fft2,
    fftn,
    hfft,
    hfft2,
    hfftn,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    ihfft2,
    ihfftn,
    irfft,
    irfft2,
    irfftn,
    next_fast_len,
    rfft,
    rfft2,
    rfftn,
)
from ._matrix import Matrix
from ._plan import Plan
from ._sequence import Sequence
from ._trigonometric import dct, dctn, dst, dstn, idct, idctn, idst, idstn

__all__ = [
    "ArgumentError",
    "CacheInfo",
    "CompileError",
    "Context",
    "Convolution",
    "DeviceArray",
    "DeviceError",
    "DeviceInfo",
    "Error",
    "Expression",
    "ForkError",
    "Hooks",
    "Matrix",
    "Operand",
    "Plan",
    "PlanInfo",
    "Precision",
    "Sequence",
    "TooLargeError",
    "__ua_domain__",
    "__ua_function__",
    "cache_info",
    "clear_cache",
    "dct",
    "dctn",
    "default_context",
    "device_count",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftn",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "next_fast_len",
    "rfft",
    "rfft2",
    "rfftn",
    "set_cache_limits",
    "set_default_context",
    "storage_dtype",
    "to_device",
]
