"""One sentence: its text, its tokens, and which of them are words."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, count
from numbers import Number
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from tparse.errors import TparseError
from tparse.languages import ENGLISH, Language, get_language
from tparse.text import hyphens
from tparse.text.punctuation import (
    UNDECIDED,
    form_of,
    is_sign,
    is_word,
    owner_of_sign,
    pair_up,
    settle_quotes,
)

MAX_TOKENS = 4_000
MAX_TOKEN_CHARACTERS = 50_000
MAX_SENTENCE_CHARACTERS = 250_000
SHORT_TEXT = 320
"""Characters. Nearly all sentences have fewer, and such a one can be past no limit."""

_Cut = Callable[[str], list[str]]


@dataclass(slots=True)
class Sentence:
    """A sentence as it stands in its source, and as models see it.

    A short English one that was read or given as tokens works out `tokens`, `forms`, `words` and `amounts`
    when one is first asked for. Until then it is cheap to make and to send to the process that will parse it.
    """

    text: str
    tokens: list[str]
    """Verbatim pieces of `text`, in order."""
    start: int = 0
    """The character offset of `text` in its source."""
    source: str = "<tokens>"
    line: int = 1
    refusal: str | None = None
    """"FILE:LINE: why", if the sentence is past a limit. It then has no text and no tokens."""
    document: str | int | None = None
    """The identifier of the record that it came from, in a file that holds many documents."""
    language: Language = field(default=ENGLISH, repr=False, compare=False)
    forms: list[str] = field(init=False, repr=False)
    """Each token in plain typography. That of a blank or invisible token is empty."""
    words: list[int] = field(init=False, repr=False)
    """The indexes of the tokens that are not punctuation."""
    amounts: tuple[tuple[int, int], ...] = field(default=(), init=False, repr=False)
    """The range of each currency sign or # together with its word, as in "$ 5" and "20 €"."""
    _offsets: list[tuple[int, int]] | None = field(default=None, init=False, repr=False, compare=False)
    _partners: dict[int, int] | None = field(default=None, init=False, repr=False, compare=False)
    _waiting: _Cut | None = field(default=None, init=False, repr=False, compare=False)
    """How to cut the tokens, for as long as that is not done."""

    if not TYPE_CHECKING:  # or a checker would take any name for an attribute

        def __getattr__(self, name: str) -> Any:
            if name in ("tokens", "forms", "words", "amounts"):
                self._work_out()
            return object.__getattribute__(self, name)

    def _work_out(self) -> None:
        """On a copy, so that another thread never sees a list half made."""
        if (waiting := self._waiting) is not None:
            whole = Sentence(self.text, waiting(self.text))
            self.tokens, self.forms, self.words = whole.tokens, whole.forms, whole.words
            self.amounts, self._waiting = whole.amounts, None

    def __post_init__(self) -> None:
        self.forms = forms = list(map(form_of, self.tokens))
        text = self.text
        is_odd = not text.isascii()  # the tests of the text are for speed only
        if "\n" in text and "\n" in "".join(self.tokens):
            hyphens.mend_forms(forms, self.tokens, self.language)
        if marks := self.language.marks:
            forms[:] = map(marks.get, self.tokens, forms)
        if (is_odd or "'" in text or '"' in text) and not UNDECIDED.isdisjoint(forms):
            settle_quotes(forms, self.tokens, self.offsets, self.language.possessor_endings)
        self.words = list(compress(count(), map(is_word, forms)))
        if is_odd or "$" in text or "#" in text:
            self._place_signs()

    def _place_signs(self) -> None:
        """A currency sign joins its number, on either side. With none, it is a word."""
        forms, amounts, alone = self.forms, [], []
        for k in compress(count(), map(is_sign, forms)):
            if (owner := owner_of_sign(forms, self._touches, k)) is not None:
                amounts.append((min(k, owner), max(k, owner) + 1))
            elif forms[k] != "#":
                alone.append(k)
        self.amounts = tuple(amounts)
        if alone:
            self.words = sorted(self.words + alone)

    def _touches(self, k: int) -> bool:
        return self.offsets[k - 1][1] == self.offsets[k][0]

    @classmethod
    def from_text(
        cls,
        text: str,
        cut: _Cut,
        start: int,
        source: str,
        line: int,
        language: Language = ENGLISH,
    ) -> "Sentence":
        """The sentence whose tokens are `cut(text)`, or a refusal if it is past a limit."""
        if len(text) <= SHORT_TEXT and language is ENGLISH:  # others need libraries that a worker may lack
            return _deferred(text, cut, start, source, line, None)
        if len(text) > MAX_SENTENCE_CHARACTERS:
            excess = f"more than {MAX_SENTENCE_CHARACTERS:,} characters"
        elif len(tokens := cut(text)) > MAX_TOKENS:
            excess = f"more than {MAX_TOKENS:,} tokens"
        elif len(text) > MAX_TOKEN_CHARACTERS and max(map(len, tokens), default=0) > MAX_TOKEN_CHARACTERS:
            excess = f"a token of more than {MAX_TOKEN_CHARACTERS:,} characters"
        else:
            return cls(text, tokens, start, source, line, None, None, language)
        refusal = f"{source}:{line}: the sentence has {excess}; break it up"
        return cls("", [], start, source, line, refusal, None, language)

    @classmethod
    def from_tokens(
        cls,
        tokens: Iterable[object],
        source: str = "<tokens>",
        line: int = 1,
        language: Language | str = ENGLISH,
    ) -> "Sentence":
        """A sentence with one token for each item. Its text joins them with spaces.

        An item is a string, a number, or an object whose `text` is a string, such as a spaCy token.
        """
        if type(tokens) is not list:
            _check_tokens(tokens, f"{source}:{line}")
        items = [token if type(token) is str else _spelled(token, f"{source}:{line}") for token in tokens]
        text = " ".join(items)
        cut = _at_spaces if text.count(" ") == len(items) - 1 else partial(_as_given, items)
        return cls.from_text(text, cut, 0, source, line, get_language(language))

    def relocate(self, text: str, offsets: list[tuple[int, int]]) -> None:
        """Take text and tokens from another spelling of the sentence, such as its markup. Forms stay."""
        self._work_out()
        self.text, self._offsets = text, offsets
        self.tokens = [text[start:end] for start, end in offsets]

    @property
    def offsets(self) -> list[tuple[int, int]]:
        """Each token's half-open range in `text`."""
        if self._offsets is None:
            find, end = self.text.find, 0
            self._offsets = [(at := find(token, end), end := at + len(token)) for token in self.tokens]
        return self._offsets

    def words_in(self, start: int, end: int) -> tuple[int, int]:
        """The half-open range of the words among tokens start to end."""
        return bisect_left(self.words, start), bisect_left(self.words, end)

    def extent(self, i: int, j: int) -> tuple[int, int]:
        """The half-open range of tokens that words i to j stand for.

        A currency sign or # goes with its word. A span that holds one of a pair of brackets or
        quotes takes the other, if no word lies between. Spans that nest have extents that nest.
        """
        words = self.words
        start, end = words[i], words[j - 1] + 1
        floor = words[i - 1] + 1 if i else 0
        ceiling = words[j] if j < len(words) else len(self.tokens)
        if self.amounts:
            start -= start > floor and (start - 1, start + 1) in self.amounts
            end += end < ceiling and (end - 1, end + 1) in self.amounts
        if self._partners is None:
            self._partners = pair_up(self.forms)
        if not (partners := self._partners):
            return start, end
        openers = [k for k in range(floor, start) if start <= partners.get(k, -1) < end]
        closers = [k + 1 for k in range(end, ceiling) if start <= partners.get(k, -1) < end]
        return min(openers, default=start), max(closers, default=end)


class Block(list[Sentence]):
    """Sentences that are parsed together. Those that are not yet cut are pickled so, a field at a time."""

    def __reduce__(self) -> tuple[Any, ...]:
        names = "text", "_waiting", "start", "source", "line", "document"
        columns = [list(map(attrgetter(name), self)) for name in names]
        return _unpacked, (columns, {k: self[k] for k, waiting in enumerate(columns[1]) if waiting is None})


def _unpacked(columns: list[list[Any]], whole: dict[int, Sentence]) -> Block:
    return Block(map(whole.get, count(), map(_deferred, *columns)))


def _deferred(
    text: str, waiting: _Cut, start: int, source: str, line: int, document: str | int | None
) -> Sentence:
    sentence = object.__new__(Sentence)
    sentence.text, sentence._waiting, sentence.language = text, waiting, ENGLISH
    sentence.start, sentence.source, sentence.line = start, source, line
    sentence.document = document
    sentence.refusal = sentence._offsets = sentence._partners = None
    return sentence


def _at_spaces(text: str) -> list[str]:
    return text.split(" ")


def _as_given(tokens: list[str], _: str) -> list[str]:
    return tokens


def _check_tokens(tokens: object, place: str) -> None:
    if isinstance(tokens, str | bytes):
        raise TparseError(f"a sentence must be a list of tokens, not the string {tokens[:40]!r}")
    if isinstance(tokens, Mapping | Set) or not (
        hasattr(tokens, "__iter__") or hasattr(tokens, "__getitem__")
    ):
        raise TparseError(f"{place}: a sentence must be a list of tokens, not {_kind(tokens)}")


def _kind(value: object) -> str:
    return "None" if value is None else type(value).__name__


def _spelled(token: object, place: str) -> str:
    if isinstance(token, str | Number):
        return str(token)
    if isinstance(text := getattr(token, "text", None), str):
        return text
    raise TparseError(f"{place}: a token must be a string, not {_kind(token)}: {token!r:.60}")
