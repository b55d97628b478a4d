"""Any language but English: spaCy cuts its text, and a table says what its punctuation is."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

from tparse.languages import segmenting
from tparse.languages.codes import ANY, UNSPACED
from tparse.languages.en import ENGLISH
from tparse.languages.language import Language

_OPEN, _CLOSE, _EITHER = "``", "''", '"'
_CLOSING = frozenset([*",.;:?!%)]}", "...", *"。、，．：；？！،؛؟۔।॥։።"])


class Punctuation(NamedTuple):
    """The [punctuation] table of a language pack. A pair is two characters: the opening and the closing."""

    stops: Sequence[str] = tuple(".!?。！？．｡؟۔।॥։።፧။។")
    quotes: Sequence[str] = ()
    brackets: Sequence[str] = ("（）", "［］", "【】", "〔〕", "〈〉", "《》")

    @classmethod
    def of(cls, table: object) -> Self:
        """A mistake is a ValueError."""
        if not isinstance(table, Mapping) or not table.keys() <= set(cls._fields):
            raise ValueError(f"[punctuation] has the keys {', '.join(cls._fields)}")
        for key, marks in table.items():
            shape, example = (r"[^\w\s]", '["。", "?"]') if key == "stops" else (r"[^\w\s]{2}", '["«»"]')
            if not isinstance(marks, list) or not all(
                isinstance(mark, str) and re.fullmatch(shape, mark) for mark in marks
            ):
                raise ValueError(f"{key} must list {'marks' if key == 'stops' else 'pairs'}, as in {example}")
        return cls(**table)

    def forms(self, spaced: bool) -> dict[str, str]:
        """Languages turn their quotes every way, so the spaces around one tell best, if there are any."""
        forms = dict.fromkeys("“”«»‹›", _EITHER) if spaced else {}
        for opening, closing in map(tuple, ("「」", "『』", *self.quotes)):
            forms |= {opening: _EITHER} if opening == closing else {opening: _OPEN, closing: _CLOSE}
        for opening, closing in map(tuple, self.brackets):
            forms |= {opening: "(", closing: ")"}
        return forms


def other_language(code: str, punctuation: Punctuation) -> Language:
    """With the code ANY, text is cut as English is, which needs no library."""
    spaced = code not in UNSPACED
    language = Language(
        code=code,
        tokenize=partial(segmenting.tokenize, code),
        stops="".join(punctuation.stops),
        sentence_end=partial(segmenting.sentence_end, code),
        marks=punctuation.forms(spaced),
        spaced=spaced,
        written=_written,
        joined=_at_a_mark if spaced else _always,
    )
    return replace(ENGLISH, code=ANY, marks=language.marks, written=_written) if code == ANY else language


def _written(forms: Sequence[str], quotes: bool) -> list[str]:
    """Treebanks and segmenters write _ for the space in a word of several parts."""
    return [
        "" if form in (_OPEN, _CLOSE) and not quotes else form.replace("_", " ").strip() or form
        for form in forms
    ]


def _at_a_mark(previous: str, form: str) -> bool:
    return form in _CLOSING or previous == "(" or "-" in (previous, form)


def _always(previous: str, form: str) -> bool:
    return previous != ""
