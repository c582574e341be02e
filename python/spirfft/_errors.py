"""Exceptions. Each is also the built-in kind that NumPy and SciPy raise in its place."""


class Error(RuntimeError):
    """Any failure of the library or the device."""


class ArgumentError(Error, ValueError):
    """An argument has a value that cannot work."""


class TooLargeError(Error, MemoryError):
    """The request is past a limit, or past the memory of the host or the device."""


class CompileError(Error):
    """GLSL that you supplied does not compile. The message is the compiler's."""


class DeviceError(Error):
    """There is no device, it lacks a feature, or it has been lost."""


class ForkError(DeviceError):
    """The process was forked from one that had already opened a device."""
