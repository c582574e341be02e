"""Sparse matrices on the device."""

from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _abi
from ._arguments import choose
from ._array import DeviceArray, expect, upload
from ._context import Context, default_context
from ._errors import ArgumentError
from ._formats import Precision, encode, precision_of, storage_dtype
from ._library import Handle
from ._sequence import submit


class Matrix:
    """A copy on the device of a scipy.sparse matrix or array, of any format.

    `precision` defaults to that of its dtype. `real` says that the vectors are real, and defaults
    to whether the matrix is.
    """

    def __init__(
        self,
        matrix: Any,
        *,
        real: bool | None = None,
        precision: Precision | None = None,
        context: Context | None = None,
    ) -> None:
        if not hasattr(matrix, "tocsr"):
            raise TypeError(f"matrix is a {type(matrix).__name__}; use scipy.sparse.csr_array")
        csr = matrix.tocsr()
        if csr.ndim != 2 or len(csr.indptr) != csr.shape[0] + 1:  # noqa: PLR2004
            raise ArgumentError(f"matrix has shape {csr.shape} and {len(csr.indptr)} row pointers")
        precision = precision_of(csr.dtype) if precision is None else precision
        real_values = csr.dtype.kind != "c"
        real = real_values if real is None else real

        index = np.result_type(csr.indptr, csr.indices, np.int32)
        pointers, indices = encode(csr.indptr, index), encode(csr.indices, index)
        values = encode(csr.data, storage_dtype(precision, real=real_values))
        config = _abi.MatrixConfig(
            precision=choose(_abi.Precision, precision, "precision"),
            rows=csr.shape[0],
            columns=csr.shape[1],
            # SciPy allows unused room at the end of the two arrays.
            nonzeros=min(len(indices), len(values), max(int(pointers[-1]), 0)),
            row_pointers=pointers.ctypes.data,
            column_indices=indices.ctypes.data,
            values=values.ctypes.data,
            wide_indices=index == np.int64,
            value_element=_abi.Element.REAL if real_values else _abi.Element.COMPLEX,
            vector_element=_abi.Element.REAL if real else _abi.Element.COMPLEX,
        )
        self._context = context or default_context()
        self._handle = Handle(
            "matrix_create",
            self._context._handle,
            byref(config),
            destroy="matrix_destroy",
            parent=self._context,
        )
        self._shape: tuple[int, int] = csr.shape
        self._dtype = storage_dtype(precision, real=real)

    @property
    def shape(self) -> tuple[int, int]:
        return self._shape

    def multiply(
        self,
        x: ArrayLike,
        out: DeviceArray | None = None,
        *,
        alpha: ArrayLike = 1,
        beta: ArrayLike = 0,
    ) -> Any:
        """out = alpha * A @ x + beta * out, for each vector along the last axis of `x`.

        Without `out` the result is a new array: on the host if `x` is there, else on the device.
        """
        rows, columns = self.shape
        if out is None and np.any(beta):
            raise ArgumentError("beta is not 0, so out must hold the vectors that it multiplies")
        vectors = upload(x, self._dtype, self._context)
        items = vectors.shape[:-1]
        expect(vectors, "x", (*items, columns), self._dtype)
        result = DeviceArray((*items, rows), self._dtype, self._context) if out is None else out
        product = _abi.Product(
            x=vectors._handle.view(),
            y=expect(result, "out", (*items, rows), self._dtype)._handle.view(),
            batch=int(np.prod(items)),
            alpha=encode(alpha, self._dtype).reshape(()).tobytes(),
            beta=encode(beta, self._dtype).reshape(()).tobytes(),
        )
        submit("product", self._handle, product, needed=(vectors, result))
        return result.numpy() if out is None and vectors is not x else result
