"""A scored batch under the caller's constraints, and the labels of its spans."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tparse.chart.jit import kernel
from tparse.decoding.constraints import constrain
from tparse.decoding.marks import Marks
from tparse.decoding.options import Options
from tparse.scoring import Charts, Inventory, SpanScorer, inventory_of
from tparse.text import Sentence

Cells = NDArray[np.int64]
"""Spans of words, shaped (3, m): the rows are b, i and j."""
_UNKNOWN = -1


class Batch:
    """What both styles draw their trees from."""

    def __init__(
        self, sentences: Sequence[Sentence], charts: Charts, scorer: SpanScorer, options: Options
    ) -> None:
        self.sentences, self.charts, self.options = sentences, charts, options
        self.calibration = scorer.calibration
        self.inventory: Inventory | None = inventory_of(scorer)
        self.lengths = np.array([len(sentence.words) for sentence in sentences])
        self.scores, self.constraints = constrain(
            charts.scores, sentences, options.fix, options.forbid, options.style == "penn"
        )
        self.marks = Marks.of(sentences)
        self._chosen = np.full(self.scores.shape, _UNKNOWN, np.int16) if options.k_best else None

    def choose_chains(self, cells: Cells) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Each cell's chain of labels, and the probabilities of all the chains.

        It is the empty one if that has over half of the probability, and otherwise the likeliest of the
        rest. The root and the fixed brackets never take the empty one, and forbidden ones always do.
        """
        assert self.inventory is not None
        b, i, j = cells
        chosen, shape = np.zeros(len(b), np.int64), (len(b), len(self.inventory.chains))
        if self.charts.phrases is None or not len(b):
            return chosen, np.zeros(shape, np.float32)
        probabilities = np.ascontiguousarray(self.charts.phrases.chains(cells), np.float32)
        if probabilities.shape != shape:
            raise ValueError(f"the scorer gave chains of shape {probabilities.shape}, not {shape}")
        _choose(probabilities, cells, self.lengths, *self.constraints[1:], chosen)
        if self._chosen is not None:
            self._chosen[b, i, j] = chosen
        return chosen, probabilities

    def recall_chains(self, cells: Cells) -> NDArray[np.int64]:
        """For alternatives: the model is asked about a span once, so it has one chain in all of them."""
        assert self._chosen is not None
        places, chosen = np.ravel_multi_index(tuple(cells), self._chosen.shape), self._chosen.ravel()
        new = np.unique(places[chosen[places] == _UNKNOWN])
        self.choose_chains(np.array(np.unravel_index(new, self._chosen.shape)))
        return chosen[places].astype(np.int64)


@kernel
def _choose(
    probabilities: NDArray[np.float32],
    cells: Cells,
    lengths: NDArray[np.int64],
    fixed: NDArray[np.int64],
    forbidden: NDArray[np.int64],
    chosen: NDArray[np.int64],
) -> None:
    for cell in range(len(chosen)):
        b, i, j = cells[0, cell], cells[1, cell], cells[2, cell]
        is_phrase = probabilities[cell, 0] <= 0.5 or j - i == lengths[b]
        for k in range(fixed.shape[1]):
            is_phrase |= fixed[b, k, 0] == i and fixed[b, k, 1] == j
        for k in range(forbidden.shape[1]):
            is_phrase &= forbidden[b, k, 0] != i or forbidden[b, k, 1] != j
        if is_phrase:
            best = 1
            for chain in range(2, probabilities.shape[1]):
                if probabilities[cell, chain] > probabilities[cell, best]:
                    best = chain
            chosen[cell] = best
