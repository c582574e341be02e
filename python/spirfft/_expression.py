"""Element-wise expressions, sums and norms on device arrays."""

import math
from collections.abc import Mapping
from ctypes import byref
from dataclasses import dataclass
from typing import Literal

import numpy as np

from . import _abi
from ._arguments import Constants, ShapeLike, choose, constant_bytes, count, lengths, text
from ._array import DeviceArray, expect
from ._context import Context, default_context
from ._errors import ArgumentError
from ._formats import Precision, storage_dtype
from ._library import Handle
from ._sequence import submit


@dataclass(frozen=True)
class Operand:
    """An array in an expression. It spans the batch and the shape, or one of the two alone."""

    element: Literal["complex", "real", "uint32"] = "complex"
    extent: Literal["full", "length", "batch"] = "full"
    written: bool = False


class Expression:
    """GLSL that is evaluated once for each element, with each operand's name for its value there.

    With `batch`, arrays have one more axis in front. A `reduction` of the expression's values, of
    type `term`, gives one result for each batch item or, `across_batch`, for each element.
    """

    def __init__(
        self,
        expression: str,
        shape: ShapeLike,
        operands: Mapping[str, Operand],
        *,
        batch: int | None = None,
        source: str | None = None,
        constants: str | None = None,
        reduction: Literal["none", "sum", "norm"] = "none",
        term: Literal["complex", "real"] = "complex",
        across_batch: bool = False,
        precision: Precision = "f32",
        context: Context | None = None,
    ) -> None:
        if len(operands) > _abi.MAX_OPERANDS:
            raise ArgumentError(f"{len(operands)} operands; the most is {_abi.MAX_OPERANDS}")
        shape = lengths(shape)
        items = () if batch is None else (count(batch, "batch"),)
        config = _abi.ExpressionConfig(
            precision=choose(_abi.Precision, precision, "precision"),
            length=count(math.prod(shape), "the number of elements"),
            batch=math.prod(items),
            operands=tuple(_operand_struct(*item) for item in operands.items()),
            expression=text(expression, "expression"),
            source=text(source, "source"),
            constants=text(constants, "constants"),
            reduction=choose(_abi.Reduction, reduction, "reduction"),
            term=choose(_abi.Element, term, "term"),
            across_batch=across_batch,
        )
        self._context = context or default_context()
        self._handle = Handle(
            "expression_create",
            self._context._handle,
            byref(config),
            destroy="expression_destroy",
            parent=self._context,
        )

        shapes = {"full": items + shape, "length": shape, "batch": items}
        dtypes = {
            "complex": storage_dtype(precision),
            "real": storage_dtype(precision, real=True),
            "uint32": np.dtype(np.uint32),
        }
        self._operands = {
            name: (shapes[operand.extent], dtypes[operand.element])
            for name, operand in operands.items()
        }
        result = shape if across_batch else items, dtypes["real" if reduction == "norm" else term]
        self._result = None if reduction == "none" else result

    def __call__(
        self,
        operands: Mapping[str, DeviceArray],
        out: DeviceArray | None = None,
        *,
        constants: Constants | None = None,
    ) -> DeviceArray | None:
        """Returns the result of a reduction, in `out` or a new array, and otherwise None."""
        if operands.keys() != self._operands.keys():
            raise ArgumentError(f"operands has {[*operands]}, and needs {[*self._operands]}")
        arrays = [expect(operands[name], name, *form) for name, form in self._operands.items()]
        evaluation = _abi.Evaluation(operands=tuple(array._handle.view() for array in arrays))
        evaluation.constants, evaluation.constant_bytes = constant_bytes(constants)
        if self._result is not None:
            out = DeviceArray(*self._result, self._context) if out is None else out
            evaluation.result = expect(out, "out", *self._result)._handle.view()
        elif out is not None:
            raise ArgumentError("out is given, but the expression has no reduction")
        submit("evaluation", self._handle, evaluation, needed=(arrays, out))
        return out


def _operand_struct(name: str, operand: Operand) -> _abi.Operand:
    return _abi.Operand(
        text(name, "an operand's name"),
        choose(_abi.Element, operand.element, f"the element of {name}"),
        choose(_abi.Extent, operand.extent, f"the extent of {name}"),
        operand.written,
    )
