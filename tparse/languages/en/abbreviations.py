"""Which words own the full stop after them, and what that says about the end of a sentence."""

import re
from enum import Enum, auto

from tparse.languages.en.lexicon import read_lists
from tparse.memo import Memo


class Abbreviation(Enum):
    LEADING = auto()
    """Comes before what it belongs to, so it ends no sentence: Dr., e.g."""
    GENERAL = auto()
    """May end a sentence, and keeps its stop there: U.S., Corp., etc."""
    AMBIGUOUS = auto()
    """Also an ordinary word or letter, which is what it is at the end of a sentence: Mass., J."""
    NUMBERING = auto()
    """An ordinary word unless a number follows: No., fig."""


_KINDS = {
    word: Abbreviation[kind.upper()]
    for kind, words in read_lists("abbreviations.txt").items()
    for word in words
}
_DOTTED = re.compile(r"(?:[^\W\d_][a-z]?\.)+[^\W\d_][a-z]?")  # U.S, Ph.D, sq.ft
_PREFIX = re.compile(r".*[-–/]|[\d:,.]+(?=[^\W\d_].)")  # as in non-U.S, $4/lb and 9:30a.m


def _classify(word: str) -> Abbreviation | None:
    if len(word) == 1:
        return Abbreviation.AMBIGUOUS if word.isalpha() else None
    if not word.isalpha() and (prefix := _PREFIX.match(word)):
        word = word[prefix.end() :]
    kind = _KINDS.get(word) or _KINDS.get(word.lower())
    if word.isalpha() and word.isupper() and kind in (None, Abbreviation.GENERAL):
        return Abbreviation.AMBIGUOUS if kind or word.title() in _KINDS else None  # CO may be a gas
    return kind or (Abbreviation.GENERAL if "." in word and _DOTTED.fullmatch(word) else None)


abbreviation = Memo(_classify).__getitem__
"""The kind of abbreviation that a word, given without its last stop, can be; None if it is none."""
