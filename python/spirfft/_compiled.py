"""What Plan and Convolution share: the common part of a config, and running the C plan."""

import math
from collections.abc import Mapping, Sequence
from ctypes import byref
from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple, cast

from numpy.typing import ArrayLike

from . import _abi
from ._arguments import Constants, choose, constant_bytes, count, spelling, text
from ._array import DeviceArray, expect, on_device, upload
from ._context import Context, default_context
from ._errors import ArgumentError
from ._formats import Array, DType, Precision
from ._library import Handle, call, function
from ._sequence import submit

Trigonometric = Literal["dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4"]
Axis = Literal["fourier", Trigonometric, "skip", "mix"]


@dataclass(frozen=True)
class Hooks:
    """GLSL to run inside the first load and the last store, and the functions in it to call."""

    source: str
    read: str | None = None
    load: str | None = None
    store: str | None = None
    write: str | None = None


@dataclass(frozen=True)
class PlanInfo:
    """What one direction of a plan takes to run."""

    input_bytes: int
    output_bytes: int
    scratch_bytes: int
    table_bytes: int
    passes: int
    dispatches: int
    exec_precision: Precision


class Side(NamedTuple):
    """One batch item of an input or an output."""

    shape: tuple[int, ...]
    dtype: DType


def new_config(
    shape: tuple[int, ...],
    batch: int | None,
    axes: Sequence[Axis] | None,
    **precisions: Precision | None,
) -> _abi.Config:
    if len(shape) > _abi.MAX_RANK:
        raise ArgumentError(f"shape has {len(shape)} axes, and the most is {_abi.MAX_RANK}")
    config = _abi.Config(rank=len(shape), shape=shape)
    if batch is not None:
        config.batch = count(batch, "batch")
    if axes is not None:
        if len(axes) != len(shape):
            raise ArgumentError(f"axes is {axes!r}; it needs a name for each of {len(shape)} axes")
        config.axes = tuple(choose(_abi.Axis, name, "an entry of axes") for name in axes)
    for argument, name in precisions.items():
        if name is not None:
            setattr(config, argument, choose(_abi.Precision, name, argument))
    return config


def scale_factor(value: float, argument: str) -> float:
    if value == 0:  # C would take it for the default, which is 1
        raise ArgumentError(f"{argument} is 0; leave it out for no scaling")
    return value


def hooks_struct(hooks: Hooks | None) -> _abi.Hooks:
    fields = asdict(hooks) if hooks else {}
    return _abi.Hooks(**{name: text(value, f"hooks.{name}") for name, value in fields.items()})


class Compiled:
    """A C plan, with the checks on arrays that C cannot make."""

    def __init__(
        self,
        config: _abi.Config,
        hook_buffers: Mapping[str, str] | None,
        hook_constants: str | None,
        context: Context | None,
    ) -> None:
        declared = dict(hook_buffers or {})
        if len(declared) > _abi.MAX_HOOK_BUFFERS:
            raise ArgumentError(
                f"hook_buffers has {len(declared)} entries, and the most is {_abi.MAX_HOOK_BUFFERS}"
            )
        config.hook_buffers = tuple(
            (text(element, "hook_buffers"), text(name, "hook_buffers"))
            for name, element in declared.items()
        )
        config.hook_constants = text(hook_constants, "hook_constants")
        self.context = context or default_context()
        self.handle = Handle(
            "plan_create",
            self.context._handle,
            byref(config),
            destroy="plan_destroy",
            parent=self.context,
        )
        self._buffer_names = list(declared)
        self._items: tuple[int, ...] = (config.batch,) if config.batch else ()

    def info(self, direction: int) -> PlanInfo:
        info = _abi.PlanInfo()
        call("plan_get_info", self.handle, direction, byref(info))
        return PlanInfo(
            info.input_bytes,
            info.output_bytes,
            info.scratch_bytes,
            info.table_bytes,
            info.passes,
            info.dispatches,
            cast("Precision", spelling(_abi.Precision(info.exec_precision))),
        )

    def explain(self) -> str:
        return str(function("plan_explain")(self.handle).decode())

    def glsl(self, direction: int) -> list[str]:
        dispatches = range(self.info(direction).dispatches)
        sources = (function("plan_glsl")(self.handle, direction, index) for index in dispatches)
        return [source.decode() for source in sources]

    def run_on_host(self, direction: int, x: Array, out: Array) -> None:
        call("execute_host", self.handle, direction, x.ctypes, x.nbytes, out.ctypes, out.nbytes)

    def run(
        self,
        direction: int,
        sides: tuple[Side | None, Side | None],
        x: ArrayLike | None,
        out: DeviceArray | None,
        *,
        buffers: Mapping[str, DeviceArray] | None,
        constants: Constants | None,
        spectrum: Handle | None = None,
    ) -> DeviceArray | Array | None:
        """A side is None where a hook replaces its read or write. `spectrum` is the filter's."""
        source = self._input(sides[0], x)
        items = self._items if source is None else source.shape[: len(self._items)]
        result = self._output(sides[1], items, out)
        run = _abi.Run(direction=direction, batch=math.prod(items))
        if source is not None:
            run.input = source._handle.view()
        if result is not None:
            run.output = result._handle.view()
        if spectrum is not None:
            run.filter = spectrum.view()
        buffers = dict(buffers or {})
        for name, array in buffers.items():
            if name not in self._buffer_names:
                raise ArgumentError(f"buffers has {name!r}; the plan has {self._buffer_names}")
            view = on_device(array, f"buffers[{name!r}]")._handle.view()
            run.hook_buffers[self._buffer_names.index(name)] = view
        run.hook_constants, run.hook_constant_bytes = constant_bytes(constants)
        submit("transform", self.handle, run, needed=(source, result, spectrum, buffers))
        return result.numpy() if result is not None and out is None and source is not x else result

    def _input(self, side: Side | None, x: ArrayLike | None) -> DeviceArray | None:
        if side is None:
            if x is not None:
                raise ArgumentError("x is given, but a read hook replaces the input")
            return None
        if x is None:
            raise TypeError("x is missing, and there is no read hook to replace it")
        array = upload(x, side.dtype, self.context)
        items = self._items
        if items and len(array.shape) > len(side.shape):
            items = min(items, array.shape[:1])
        return expect(array, "x", items + side.shape, side.dtype)

    def _output(
        self, side: Side | None, items: tuple[int, ...], out: DeviceArray | None
    ) -> DeviceArray | None:
        if side is None:
            if out is not None:
                raise ArgumentError("out is given, but a write hook replaces the output")
            return None
        if out is None:
            return DeviceArray(items + side.shape, side.dtype, self.context)
        return expect(out, "out", items + side.shape, side.dtype)
