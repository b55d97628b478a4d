"""Giving Penn-style phrases the very tokens that the user fixed, punctuation included."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tparse.decoding.constraints import Range
from tparse.text import Sentence


@dataclass(eq=False)
class _Phrase:
    start: int
    end: int
    label: int
    words: Range
    row: int
    pinned: bool


def pin(
    sentences: Sequence[Sentence], spans: NDArray[np.int32], fixed: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.bool_]]:
    """A Table's spans with each fixed range among them, given that some phrase has the same words.

    Also gives the row that each came from, and whether it is a root or a fixed range.
    """
    trees: list[list[_Phrase]] = [[] for _ in sentences]
    for row, (t, start, end, label) in enumerate(spans.tolist()):
        trees[t].append(_Phrase(start, end, label, sentences[t].words_in(start, end), row, not trees[t]))
    for sentence, phrases, ranges in zip(sentences, trees, fixed.tolist(), strict=True):
        for start, end in sorted(ranges, key=lambda tokens: tokens[0] - tokens[1]) if phrases else []:
            _pin(phrases, start, end, sentence.words_in(start, end))
    rows = [(t, p.start, p.end, p.label, p.row, p.pinned) for t, phrases in enumerate(trees) for p in phrases]
    table = np.array(rows, np.int64).reshape(-1, 6)
    return table[:, :4].astype(np.int32), table[:, 4], table[:, 5] == 1


def _pin(phrases: list[_Phrase], start: int, end: int, words: Range) -> None:
    """Larger ranges must be pinned first. One that finds its words' whole chain taken adds to the chain."""
    chain = [phrase for phrase in phrases if phrase.words == words]
    taken = max((k + 1 for k, phrase in enumerate(chain) if phrase.pinned), default=0)
    exact = [phrase for phrase in chain[max(taken - 1, 0) :] if (phrase.start, phrase.end) == (start, end)]
    if candidates := exact or chain[taken:]:
        place = phrases.index(candidates[0])
    else:
        place = phrases.index(chain[-1]) + 1
        phrases.insert(place, replace(chain[-1]))
    phrases[place].start, phrases[place].end, phrases[place].pinned = start, end, True

    i, j = words
    for k, other in enumerate(phrases):
        if other.words[1] <= i < j:
            other.end = min(other.end, start)
        elif other.words[0] >= j > i:
            other.start = max(other.start, end)
        elif k < place:
            other.start, other.end = min(other.start, start), max(other.end, end)
        else:
            other.start, other.end = max(other.start, start), min(other.end, end)
