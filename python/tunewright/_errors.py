class Error(Exception):
    """Carries the message that the `tunewright` command would print."""


class InputError(Error, ValueError):
    """Something is wrong with a spec, a source, a file or an option."""


class MachineError(Error, RuntimeError):
    """This machine lacks something, such as a device, a compiler or room on its disk."""


class TuningWarning(UserWarning):
    """What the `tunewright` command would print as a warning."""
