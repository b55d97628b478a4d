"""Patterns over tokens: regular expressions in which "..." stands for one token and {name} for a class."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cache, partial

import regex

CLASS_NAME = r"[^\W\d][\w-]*"
ITEM = re.compile(rf'"([^"]*)"|\{{({CLASS_NAME})\}}|\s+')

_ONE_TOKEN = re.compile(r"(\(\?!T(\|T)*\))?T(\|T)*")
"""The outline of a class that matches one token and looks at no other."""
_REPEATED_GROUP = re.compile(r"\)[*+{]")
_REPEATED_REPEAT = re.compile(r"\((\?:)?(T[?*])*T([*+]|\{\d*,\})(T[?*])*\)([*+]|\{\d*,\})")
"""The outline of a repeat of nothing but a repeat, which can match n tokens in 2 ** n ways."""
PATIENCE = 2.0
"""The seconds that a pattern may spend on one token, or on one block of sentences."""
AMBIGUOUS = (
    "can match the same words in too many ways, and would take too long:"
    """ write ({word} ","?)+ and not ({word}+ ","?)+"""
)
_MAX_EXPANDED = 200_000
_FIRST_LETTER = 0x100


@dataclass(frozen=True)
class Pattern:
    """Where a probe occurs naturally."""

    before: str
    span: str
    after: str
    earlier: str
    """Must match somewhere before the span, in its sentence."""
    classes: tuple[tuple[str, str], ...]
    """Names and their patterns; each may use those before it."""

    @property
    def parts(self) -> tuple[str, ...]:
        return astuple(self)[:4]


def literal(forms: Sequence[str]) -> str:
    """The pattern for the forms just as they are written."""
    quoted = ([f'"{re.escape(token)}"' for token in form.replace('"', "\0").split()] for form in forms)
    return " | ".join(map(" ".join, quoted)).replace("\0", r"\x22")


def repeats_a_repeat(text: str) -> bool:
    return bool(_REPEATED_REPEAT.search(ITEM.sub(lambda m: "" if m[0].isspace() else "T", text)))


class SlowToken(TimeoutError):
    """Its argument is an expression for one token, which ran out of patience."""


def _token_test(token: str) -> Callable[[str], object]:
    """Only a repeated group can take exponential time, and the plain engine is quicker for the rest."""
    plain = re.compile(token)
    if not _REPEATED_GROUP.search(token):
        return plain.fullmatch
    return partial(_in_time, regex.compile(token))


def _in_time(token: regex.Pattern[str], form: str) -> object:
    try:
        return token.fullmatch(form, timeout=PATIENCE)
    except TimeoutError:
        raise SlowToken(token.pattern) from None


class Alphabet:
    """One letter for each kind of token that some patterns can tell apart.

    A corpus spelt in it has one character a token, and a token of a pattern becomes a set of letters.
    That is many times faster than matching the words themselves.
    """

    def __init__(self, patterns: Iterable[Pattern], vocabulary: Iterable[str]) -> None:
        texts = {text for p in patterns for text in (*p.parts, *dict(p.classes).values())}
        tokens = sorted({m[1] for text in texts for m in ITEM.finditer(text) if m[1] is not None})
        tests = list(map(_token_test, tokens))
        kinds: dict[tuple[bool, ...], str] = {}
        self.letters = {
            form: kinds.setdefault(
                tuple([bool(test(form)) for test in tests]), chr(_FIRST_LETTER + len(kinds))
            )
            for form in vocabulary
        }
        self._all = list(kinds.values())
        self._sets = {
            token: _any_of(letter for kind, letter in kinds.items() if kind[k])
            for k, token in enumerate(tokens)
        }
        self._classes = cache(self._expand_classes)

    def spell(self, pattern: Pattern) -> tuple[str, str]:
        """An expression whose matches may overlap and have the group `span`, and one for `earlier`."""
        before, span, after, earlier = (
            self._expand(p, self._classes(pattern.classes)) for p in pattern.parts
        )
        return f"(?={before}(?P<span>{span}){after})", earlier

    def _expand_classes(self, definitions: tuple[tuple[str, str], ...]) -> dict[str, str]:
        classes: dict[str, str] = {}
        for name, text in definitions:
            expanded = self._expand(text, classes)
            outline = ITEM.sub(
                lambda m: "" if m[0].isspace() else "+" if classes.get(m[2], "[")[0] != "[" else "T", text
            )
            single = _ONE_TOKEN.fullmatch(outline)
            classes[name] = _any_of(filter(re.compile(expanded).fullmatch, self._all)) if single else expanded
        return classes

    def _expand(self, text: str, classes: Mapping[str, str]) -> str:
        if sum(len(classes.get(name, "")) for _, name in ITEM.findall(text)) > _MAX_EXPANDED:
            raise ValueError(
                f"a pattern is longer than {_MAX_EXPANDED:,} characters with its classes written out"
            )
        return "(?:" + ITEM.sub(lambda m: classes[m[2]] if m[2] else self._sets.get(m[1], ""), text) + ")"


def _any_of(letters: Iterable[str]) -> str:
    return "[\\0" + "".join(letters) + "]"  # no token is spelt \0; it keeps an empty set valid
