"""Brackets that the user fixes or forbids."""

from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from itertools import accumulate, combinations
from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tparse.errors import TparseError
from tparse.text import Sentence

Range = tuple[int, int]
Bracket = Range | str
"""A half-open range of tokens, or the text of those tokens."""


class Constraints(NamedTuple):
    """A batch's brackets, as half-open ranges in arrays of the shape (sentences, brackets, 2)."""

    fixed: NDArray[np.int64]
    """In tokens."""
    fixed_words: NDArray[np.int64]
    forbidden_words: NDArray[np.int64]


def listed(name: str, brackets: object) -> tuple[Bracket, ...]:
    """The value of the option `name`: None, one phrase, or any number of brackets."""
    if brackets is None:
        return ()
    if isinstance(brackets, str):
        return (brackets,)
    if not isinstance(brackets, Iterable) or isinstance(brackets, bytes | Mapping):
        raise TparseError(f"{name} takes a list of phrases or of (start, end) pairs, not {brackets!r}")
    return tuple(map(_checked, brackets))


def locate(sentence: Sentence, bracket: Bracket) -> Range:
    """The range of tokens that a bracket stands for. In a phrase, spacing does not matter."""
    bracket = _checked(bracket)
    if isinstance(bracket, str):
        return _find(sentence, bracket)
    start, end = bracket
    if not 0 <= start < end <= len(sentence.tokens):
        raise error_at(
            sentence, f"{start}:{end} is not a range of the sentence's {len(sentence.tokens)} tokens"
        )
    return start, end


def constrain(
    scores: NDArray[np.float32],
    sentences: Sequence[Sentence],
    fix: Sequence[Bracket],
    forbid: Sequence[Bracket],
    penn: bool,
) -> tuple[NDArray[np.float32], Constraints]:
    """A batch's scores with every span that breaks a constraint ruled out, and where the brackets are.

    Fixed spans get the score 0: they are in every tree, so their own scores play no part.
    """
    found = Constraints(*(np.zeros((len(sentences), len(each), 2), np.int64) for each in (fix, fix, forbid)))
    if not fix and not forbid:
        return scores, found
    scores = scores.copy()
    for b, sentence in enumerate(sentences):
        if not sentence.tokens:
            continue
        fixed = [locate(sentence, bracket) for bracket in fix]
        forbidden = [locate(sentence, bracket) for bracket in forbid]
        _check(sentence, fixed, forbidden, penn)
        for k, tokens in enumerate(fixed):
            found.fixed[b, k] = tokens
            found.fixed_words[b, k] = i, j = sentence.words_in(*tokens)
            scores[b, :i, i + 1 : j] = scores[b, i + 1 : j, j + 1 :] = -np.inf
            scores[b, i, j] = 0
        for k, tokens in enumerate(forbidden):
            found.forbidden_words[b, k] = i, j = sentence.words_in(*tokens)
            scores[b, i, j] = -np.inf
    return scores, found


def error_at(sentence: Sentence, message: str) -> TparseError:
    """An error that names the sentence's file and line."""
    return TparseError(f"{sentence.source}:{sentence.line}: {message}")


def _checked(bracket: Any) -> Bracket:
    if isinstance(bracket, str):
        return bracket
    if not isinstance(bracket, bytes | Mapping | Set):
        with suppress(TypeError, ValueError):
            start, end = map(index, bracket)
            return start, end
    raise TparseError(f"a bracket is a phrase or a (start, end) pair of tokens, not {bracket!r}")


def _check(sentence: Sentence, fixed: list[Range], forbidden: list[Range], penn: bool) -> None:
    for first, second in combinations(sorted(fixed), 2):
        if first[0] < second[0] < first[1] < second[1]:
            raise error_at(
                sentence, f"fixed brackets {_name(sentence, first)} and {_name(sentence, second)} cross"
            )
    fixed_words = [sentence.words_in(*tokens) for tokens in fixed]
    for tokens, (i, j) in zip(fixed, fixed_words, strict=True):
        if penn and i == j and tokens != (0, len(sentence.tokens)):
            raise error_at(
                sentence, f"cannot fix {_name(sentence, tokens)}: a Penn-style phrase needs a word"
            )
    for tokens in forbidden:
        i, j = sentence.words_in(*tokens)
        if (i, j) in fixed_words:
            raise error_at(sentence, f"{_name(sentence, tokens)} is both fixed and forbidden")
        if j - i < (1 if penn else 2):
            why = "it has no word" if penn else "it has fewer than two words"
        elif j - i == len(sentence.words):
            why = "it has all the sentence's words"
        else:
            continue
        raise error_at(sentence, f"cannot forbid {_name(sentence, tokens)}: {why}")


def _find(sentence: Sentence, phrase: str) -> Range:
    pieces = ["".join(token.split()) for token in sentence.tokens]
    text, wanted = "".join(pieces), "".join(phrase.split())
    token_at = {at: k for k, at in enumerate(accumulate(map(len, pieces), initial=0))}
    found = [
        (k, token_at[at + len(wanted)])
        for at, k in token_at.items()
        if wanted and text.startswith(wanted, at) and at + len(wanted) in token_at
    ]
    if not found:
        raise error_at(sentence, f"{phrase!r} is not a run of whole tokens of {_shorten(sentence.text)!r}")
    if len(found) > 1:
        places = ", ".join(f"{start}:{end}" for start, end in found[:5])
        raise error_at(
            sentence, f"{phrase!r} occurs {len(found)} times; give a range of tokens instead ({places})"
        )
    return found[0]


def _name(sentence: Sentence, tokens: Range) -> str:
    start, end = tokens
    return f"{_shorten(' '.join(sentence.tokens[start:end]))!r} ({start}:{end})"


def _shorten(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."
