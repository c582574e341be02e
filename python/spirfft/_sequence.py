"""Steps that are recorded once and replayed in one submission."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from ctypes import Structure, byref
from typing import Literal

from ._context import Context, default_context
from ._errors import Error
from ._library import Handle, call

_RUN_NOW = {"transform": "execute", "evaluation": "evaluate", "product": "multiply"}

_recording: ContextVar["Sequence | None"] = ContextVar("recording", default=None)


class Sequence:
    """Transforms, convolutions, expressions and products, to be run in order as often as needed."""

    def __init__(self, context: Context | None = None) -> None:
        context = context or default_context()
        self._needed: list[object] = [context]
        self._handle = Handle(
            "sequence_create", context._handle, destroy="sequence_destroy", parent=self._needed
        )

    @contextmanager
    def record(self) -> Iterator[None]:
        """Within this block, this thread's calls on device arrays become steps and do not run."""
        token = _recording.set(self)
        try:
            yield
        finally:
            _recording.reset(token)

    def run(self) -> None:
        """Returns when the last step is complete."""
        refuse_while_recording("a sequence cannot run")
        call("sequence_run", self._handle)


def refuse_while_recording(what: str) -> None:
    if _recording.get() is not None:
        raise Error(f"{what} while a sequence is being recorded")


def submit(
    step: Literal["transform", "evaluation", "product"],
    handle: Handle,
    arguments: Structure,
    needed: object,
) -> None:
    """Runs a step, or records it and keeps `needed` alive for as long as the sequence."""
    sequence = _recording.get()
    if sequence is None:
        call(_RUN_NOW[step], handle, byref(arguments))
    else:
        call(f"sequence_add_{step}", sequence._handle, handle, byref(arguments))
        sequence._needed += handle, needed
