"""Text for a person to read."""

import re
import sys

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def visible(text: str) -> str:
    """Spell out control characters, so that escape codes in a file cannot drive the terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def warn(message: str) -> None:
    """Write a line to standard error, if that is open."""
    if sys.stderr:
        print(visible(message), file=sys.stderr)
