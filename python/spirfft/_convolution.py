"""Convolution and correlation as one plan."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _abi
from ._arguments import Constants, ShapeLike, choose, lengths
from ._array import DeviceArray
from ._compiled import (
    Compiled,
    Hooks,
    PlanInfo,
    Side,
    hooks_struct,
    new_config,
    scale_factor,
)
from ._context import Context
from ._errors import ArgumentError
from ._formats import Precision, encode, is_complex, storage_dtype
from ._library import Handle
from ._plan import sides

Mode = Literal["circular", "full", "same", "valid"]


class Convolution:
    """Convolves signals of one shape with `taps`, whose spectrum is kept on the device.

    `taps` has an axis for each of `shape`, and is shared by the batch. Along a "skip" axis its
    length is the signal's, or 1 to share it. A "mix" axis holds input channels; `taps` then has
    one more axis in front, for the output channels. `real` says that signal, taps and result are
    all real, and defaults to whether `taps` is. The other arguments are as for Plan.
    """

    def __init__(
        self,
        shape: ShapeLike,
        taps: ArrayLike,
        mode: Mode = "full",
        *,
        batch: int | None = None,
        axes: Sequence[Literal["fourier", "skip", "mix"]] | None = None,
        real: bool | None = None,
        correlate: bool = False,
        scale: float = 1,
        precision: Precision = "f32",
        exec_precision: Precision | None = None,
        input_precision: Precision | None = None,
        output_precision: Precision | None = None,
        hooks: Hooks | None = None,
        hook_buffers: Mapping[str, str] | None = None,
        hook_constants: str | None = None,
        context: Context | None = None,
    ) -> None:
        shape, taps = lengths(shape), np.asarray(taps)
        real = not is_complex(taps.dtype) if real is None else real
        config = new_config(
            shape,
            batch,
            axes,
            precision=precision,
            exec_precision=exec_precision,
            input_precision=input_precision,
            output_precision=output_precision,
        )
        names = axes or ["fourier"] * len(shape)
        rank = len(shape) + ("mix" in names)
        if taps.ndim != rank or taps.size == 0:
            raise ArgumentError(f"taps has shape {taps.shape}; it needs {rank} axes, none empty")
        config.kind = _abi.Kind.R2C if real else _abi.Kind.C2C
        config.convolution = choose(_abi.Mode, mode, "mode")
        config.flags = _abi.Flag.CORRELATE if correlate else 0
        config.forward_scale = scale_factor(scale, "scale")
        config.forward_hooks = hooks_struct(hooks)
        config.filter_shape = taps.shape[rank - len(shape) :]
        config.filter_count = len(taps) if "mix" in names else 1
        self._compiled = Compiled(config, hook_buffers, hook_constants, context)

        self._result_shape = tuple(
            {"fourier": _result_length(mode, n, k), "skip": n, "mix": len(taps)}[name]
            for name, n, k in zip(names, shape, config.filter_shape, strict=False)
        )
        signal = Side(shape, storage_dtype(input_precision or precision, real=real))
        result = Side(self._result_shape, storage_dtype(output_precision or precision, real=real))
        self._sides = sides(signal, result, hooks)
        self._taps = Side(taps.shape, signal.dtype)
        self.set_taps(taps)

    @property
    def result_shape(self) -> tuple[int, ...]:
        """The shape of one batch item of the result."""
        return self._result_shape

    def set_taps(self, taps: ArrayLike) -> None:
        """Changes to other taps of the same shape, with no new plan."""
        values = encode(taps, self._taps.dtype)
        if values.shape != self._taps.shape:
            raise ArgumentError(f"taps has shape {values.shape}, and the plan {self._taps.shape}")
        self._filter = Handle(
            "filter_create",
            self._compiled.handle,
            values.ctypes,
            values.nbytes,
            destroy="buffer_destroy",
            parent=self._compiled.context,
        )

    def __call__(
        self,
        x: ArrayLike | None = None,
        out: DeviceArray | None = None,
        *,
        buffers: Mapping[str, DeviceArray] | None = None,
        constants: Constants | None = None,
    ) -> Any:
        """Convolves `x`. The arguments and the result are as for Plan.forward."""
        return self._compiled.run(
            _abi.Direction.CONVOLVE,
            self._sides,
            x,
            out,
            buffers=buffers,
            constants=constants,
            spectrum=self._filter,
        )

    def info(self) -> PlanInfo:
        """Sizes in bytes, passes and the execution precision in use."""
        return self._compiled.info(_abi.Direction.CONVOLVE)

    def explain(self) -> str:
        """An account of the plan's passes, tiles and scratch."""
        return self._compiled.explain()


def _result_length(mode: Mode, n: int, k: int) -> int:
    return {"full": n + k - 1, "valid": n - k + 1}.get(mode, n)
