"""Users' text, spelled so that it stays text wherever it is written."""

import html
import re

from evalb.words import escape
from tparse.languages import ENGLISH
from tparse.memo import Memo
from tparse.text.hyphens import mended

# Controls would drive a terminal, and XML has no way to write most of them, surrogates or U+FFFE.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text, with a space for white space that moves the cursor and U+FFFD for any other control."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", _whole(text))


def _whole(text: str) -> str:
    """Only English mends a hyphen by a word list, so a tree need not know its language."""
    return mended(text, ENGLISH) if "\n" in text else text


def markup(text: str) -> str:
    """The text as the content of an HTML or SVG element or attribute."""
    return html.escape(printable(text))


atom = Memo(lambda text: printable(escape(_whole(text))) or "_").__getitem__
"""A token, tag or label as it stands in a bracketed tree."""
