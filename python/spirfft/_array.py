"""Arrays that stay on the device."""

import math

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._arguments import ShapeLike, count, lengths
from ._context import Context, default_context
from ._errors import ArgumentError
from ._formats import Array, DType, Precision, decode, encode, is_complex, storage_dtype
from ._library import Handle, call
from ._sequence import refuse_while_recording


class DeviceArray:
    """A packed, C-ordered array in device memory. A new one's contents are undefined."""

    def __init__(self, shape: ShapeLike, dtype: DTypeLike, context: Context | None = None) -> None:
        self._shape = lengths(shape)
        self._dtype: DType = np.dtype(dtype).newbyteorder("=")
        if self._dtype.hasobject:
            raise TypeError("a device cannot hold Python objects")
        self._context = context or default_context()
        self._handle = Handle(
            "buffer_create",
            self._context._handle,
            count(self.nbytes, "the array's size in bytes"),
            destroy="buffer_destroy",
            parent=self._context,
        )

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def context(self) -> Context:
        return self._context

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def write(self, x: ArrayLike) -> None:
        """Replaces the contents with `x`, converted to this array's dtype."""
        refuse_while_recording("host data cannot be copied to the device")
        values = encode(x, self.dtype)
        if values.shape != self.shape:
            raise ArgumentError(f"x has shape {values.shape}, and the array {self.shape}")
        call("buffer_write", self._handle, 0, values.ctypes, values.nbytes)

    def numpy(self, *, raw: bool = False) -> Array:
        """A copy on the host, in the nearest of NumPy's number types or, if `raw`, as stored."""
        refuse_while_recording("a device array cannot be read")
        values = np.empty(self.shape, self.dtype)
        call("buffer_read", self._handle, 0, values.ctypes, values.nbytes)
        return values if raw else decode(values)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ArgumentError("a device array reaches the host only as a copy")
        return np.asarray(self.numpy(), dtype)

    def __repr__(self) -> str:
        return f"DeviceArray({self.shape}, {self.dtype})"


def to_device(
    x: ArrayLike, precision: Precision | None = None, context: Context | None = None
) -> DeviceArray:
    """Copies `x` to the device: in its own dtype, or as real or complex values of `precision`."""
    values = np.asarray(x)
    if precision is None and values.dtype.char in "gG":
        precision = "dd"
    dtype = values.dtype
    if precision is not None:
        dtype = storage_dtype(precision, real=not is_complex(dtype))
    return upload(values, dtype, context)


def upload(x: ArrayLike, dtype: DType, context: Context | None) -> DeviceArray:
    """`x` itself if it is on a device, and otherwise a copy of it there."""
    if isinstance(x, DeviceArray):
        return x
    values = np.asarray(x)
    array = DeviceArray(values.shape, dtype, context)
    array.write(values)
    return array


def on_device(array: object, argument: str) -> DeviceArray:
    if not isinstance(array, DeviceArray):
        raise TypeError(f"{argument} must be a DeviceArray; spirfft.to_device makes one")
    return array


def expect(array: object, argument: str, shape: tuple[int, ...], dtype: DType) -> DeviceArray:
    """C sees only bytes, so these checks are Python's to make."""
    array = on_device(array, argument)
    if array.shape != shape:
        raise ArgumentError(f"{argument} has shape {array.shape}, where {shape} is needed")
    if array.dtype != dtype:
        raise TypeError(f"{argument} has dtype {array.dtype}, where {dtype} is needed")
    return array
