"""Brackets that the user fixes or forbids."""

from collections.abc import Sequence
from itertools import accumulate, combinations
from operator import index

import numpy as np
from numpy.typing import NDArray

from tparse.errors import TparseError
from tparse.text import Sentence

Range = tuple[int, int]
Bracket = Range | str
"""A half-open range of tokens, or the text of those tokens."""


def locate(sentence: Sentence, bracket: Bracket) -> Range:
    """The range of tokens that a bracket stands for. In a phrase, spacing does not matter."""
    if isinstance(bracket, str):
        return _find(sentence, bracket)
    try:
        start, end = map(index, bracket)
    except (TypeError, ValueError):
        raise TparseError(
            f"a bracket is a phrase or a (start, end) pair of tokens, not {bracket!r}"
        ) from None
    if not 0 <= start < end <= len(sentence.tokens):
        raise error_at(
            sentence, f"{start}:{end} is not a range of the sentence's {len(sentence.tokens)} tokens"
        )
    return start, end


def constrain(
    scores: NDArray[np.float32], sentence: Sentence, fix: Sequence[Bracket], forbid: Sequence[Bracket]
) -> list[Range]:
    """Rule out, in one sentence's chart, every span that breaks a constraint. Returns the fixed ranges.

    Fixed spans get the score 0: they are in every tree, so their own scores play no part.
    """
    n = len(sentence.words)
    fixed = [locate(sentence, bracket) for bracket in fix]
    for first, second in combinations(sorted(fixed), 2):
        if first[0] < second[0] < first[1] < second[1]:
            raise error_at(
                sentence, f"fixed brackets {_name(sentence, first)} and {_name(sentence, second)} cross"
            )
    fixed_words = [sentence.words_in(*tokens) for tokens in fixed]
    for i, j in fixed_words:
        scores[:i, i + 1 : j] = scores[i + 1 : j, j + 1 :] = -np.inf
        scores[i, j] = 0
    for tokens in (locate(sentence, bracket) for bracket in forbid):
        i, j = sentence.words_in(*tokens)
        if (i, j) in fixed_words:
            raise error_at(sentence, f"{_name(sentence, tokens)} is both fixed and forbidden")
        if j - i < 2 or j - i == n:
            why = "it has fewer than two words" if j - i < 2 else "it has all the sentence's words"
            raise error_at(sentence, f"cannot forbid {_name(sentence, tokens)}: {why}")
        scores[i, j] = -np.inf
    return fixed


def error_at(sentence: Sentence, message: str) -> TparseError:
    """An error that names the sentence's file and line."""
    return TparseError(f"{sentence.source}:{sentence.line}: {message}")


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
