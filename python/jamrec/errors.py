"""The failures that a command reports in one line, without a traceback."""


class InputError(ValueError):
    """Unusable input or options: the message names the cause and the mend. Exit status 2."""


class RunError(RuntimeError):
    """A failure while running. Exit status 1."""
