"""Text for a terminal. Names come from files and other machines, so none is trusted."""

import sys


def plain(text: str) -> str:
    """Escapes whatever a terminal would act on rather than show."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def notify(message: object) -> None:
    """One line on standard error."""
    print("jamrec:", *map(plain, str(message).splitlines()), file=sys.stderr)
