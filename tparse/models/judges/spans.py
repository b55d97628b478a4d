"""From spans of words to a judge's questions, and from its verdicts to charts."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from tparse.models.pieces import Pieces, View
from tparse.scoring import Charts
from tparse.text import Sentence

Item = tuple[Sentence, int, int]
"""A span of a sentence."""

SHARPNESS = 0.6
"""Turns summed logits into log-potentials."""


def viewed(pieces: Pieces, items: Sequence[Item]) -> Iterator[tuple[Sentence, View, int, int]]:
    """Each span with its sentence's view, which is made once."""
    views = {key: pieces.view(sentence) for key, sentence in {id(s): s for s, _, _ in items}.items()}
    return ((sentence, views[id(sentence)], start, end) for sentence, start, end in items)


def every_span(sentences: Sequence[Sentence]) -> tuple[NDArray[np.bool_], list[Item]]:
    """The cells of a batch's charts that mean something, and their spans in the same order."""
    lengths = np.array([len(sentence.words) for sentence in sentences])
    starts, ends = np.indices((lengths.max() + 1,) * 2)
    cells = (starts + 2 <= ends) & (ends <= lengths[:, None, None])
    return cells, [(sentences[b], i, j) for b, i, j in np.argwhere(cells).tolist()]


def filled_charts(
    cells: NDArray[np.bool_],
    verdicts: NDArray[np.float32],
    labels: NDArray[np.intp] | None,
    names: tuple[str, ...],
) -> Charts:
    """Charts from a logit, and perhaps a label, for each of the cells."""
    scores, named = np.zeros(cells.shape, np.float32), np.zeros(cells.shape, np.uint8)
    scores[cells] = SHARPNESS * verdicts
    if labels is not None:
        named[cells] = labels
    return Charts(scores, None if labels is None else named, names=names)
