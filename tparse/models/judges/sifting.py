"""Charts from verdicts on only the spans that have a chance.

A verdict is close to the sum of a term for the span's start and one for its end. So the spans that have been
judged predict the others, and each round judges those that the predictions make likeliest.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from tparse.chart import best_trees, marginals
from tparse.models.judges.spans import Item
from tparse.scoring import Charts
from tparse.text import Sentence

Ask = Callable[[Sequence[Item]], tuple[NDArray[np.float32], NDArray[np.intp]]]
"""From spans to a verdict and a label for each."""

SHARPNESS = 0.6
"""Turns verdicts into log-potentials."""
WHOLLY_JUDGED = 10
"""A sentence of up to this many words has every span judged."""
_ROUNDS = 6
"""After the first, which takes the spans of two words. Each takes a span for every two words."""
_DOUBT = 2.0
"""Taken from a predicted verdict in the finished chart."""


def sifted_charts(sentences: Sequence[Sentence], ask: Ask, names: tuple[str, ...], labels: bool) -> Charts:
    """Every node of a sentence's best tree has been judged."""
    sieves = [_Sieve(len(sentence.words)) for sentence in sentences]
    while cells := [(b, i, j) for b, sieve in enumerate(sieves) for i, j in sieve.wanted()]:
        answers = ask([(sentences[b], i, j) for b, i, j in cells])
        for (b, i, j), verdict, label in zip(cells, *answers, strict=True):
            sieves[b].note(i, j, verdict, label)
    size = max(sieve.words for sieve in sieves) + 1
    scores, named = (np.zeros((len(sieves), size, size), kind) for kind in (np.float32, np.uint8))
    for b, sieve in enumerate(sieves):
        own = b, slice(sieve.words + 1), slice(sieve.words + 1)
        scores[own], named[own] = sieve.scores(_DOUBT), sieve.labels()
    return Charts(scores, named if labels else None, names=names)


class _Sieve:
    """What is known of one sentence's spans."""

    def __init__(self, words: int) -> None:
        self.words, self._round = words, 0
        starts, ends = np.indices((words + 1, words + 1))
        self._widths = ends - starts
        self._judged = np.zeros(starts.shape, np.bool_)
        self._verdicts, self._labels = np.zeros(starts.shape), np.zeros(starts.shape, np.uint8)

    def note(self, i: int, j: int, verdict: float, label: int) -> None:
        self._judged[i, j], self._verdicts[i, j], self._labels[i, j] = True, verdict, label

    def wanted(self) -> list[list[int]]:
        """The spans for the next round; in the end, none."""
        free = (self._widths >= 2) & ~self._judged
        spans, self._round = np.argwhere(free), self._round + 1
        if self.words <= WHOLLY_JUDGED:
            return spans.tolist()
        if self._round == 1:
            return spans[self._widths[free] == 2].tolist()
        if self._round <= 1 + _ROUNDS:
            chances = marginals(self.scores(0)[None] / 2, [self.words])[0]  # halved, to allow for error
            return spans[np.argsort(-chances[free], kind="stable")[: self.words // 2]].tolist()
        tree = best_trees(self.scores(_DOUBT)[None], [self.words])[0]
        return tree[free[*tree.T]].tolist()

    def scores(self, doubt: float) -> NDArray[np.float32]:
        verdicts = np.where(self._judged, self._verdicts, self._predicted() - doubt)
        return np.triu(SHARPNESS * verdicts, 2).astype(np.float32)

    def _predicted(self) -> NDArray[np.float64]:
        """By ridge regression."""
        known, edges = self._verdicts[self._judged], np.eye(self.words + 1)
        rows = np.hstack([edges[places] for places in np.nonzero(self._judged)])
        mean = known.sum() / max(len(known), 1)
        terms = np.linalg.solve(rows.T @ rows + np.eye(rows.shape[1]), rows.T @ (known - mean))
        return mean + np.add.outer(*terms.reshape(2, -1))

    def labels(self) -> NDArray[np.uint8]:
        """A span that was not judged has that of the longest judged one with which it begins."""
        ends = np.maximum.accumulate(self._judged * np.arange(self.words + 1), axis=1)
        return np.take_along_axis(self._labels, ends, 1)
