"""The word lists in this folder.

words.txt has the common words, and is written by scripts/list_words.py. A word has a capital there if it
seldom has one inside a sentence.
"""

import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_SECOND_HALF_FOLLOWS = ("and", "or", "to", "nor", "versus")  # short- and long-term


def read_lists(name: str) -> dict[str, frozenset[str]]:
    """The words under each [heading] of a file. It is not TOML, whose parser would slow every start."""
    _, *parts = re.split(r"\[(\w+)\]", re.sub("#.*", "", (_FOLDER / name).read_text("utf-8")))
    return {heading: frozenset(words.split()) for heading, words in zip(parts[::2], parts[1::2], strict=True)}


@cache
def _words() -> frozenset[str]:
    return frozenset((_FOLDER / "words.txt").read_text("utf-8").split())


def is_seldom_capitalized(word: str) -> bool:
    """Whether a word, written with its capital, is much likelier to open a sentence than to be in a name."""
    return word.istitle() and word in _words()


def is_common(word: str) -> bool:
    """Whether a word, in any case, is a common one."""
    return word.lower() in _words() or word.title() in _words()


def rejoin(left: str, right: str) -> str | None:
    """Nothing in "commit-/tee", a hyphen in "well-/known", and None in "short-/and long-term"."""
    is_name = right[0].isupper() and not left.isupper()
    if is_common(left + right) and not is_name:
        return ""
    if right in _SECOND_HALF_FOLLOWS:
        return None
    if is_name or not (left + right).isalpha():
        return "-"
    is_compound = len(right) > 2 and is_common(right) and (is_common(left) or left.lower() in _PREFIXES)
    return "-" if is_compound or (right == "up" and is_common(left)) else ""


LISTS = read_lists("boundaries.txt")
_PREFIXES = LISTS["prefixes"]
