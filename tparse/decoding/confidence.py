"""How likely a span is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tparse.chart import marginals
from tparse.decoding.windows import is_long
from tparse.text import Sentence


def confidences(
    sentences: Sequence[Sentence],
    scores: NDArray[np.float32],
    cells: NDArray[np.int64],
    calibration: tuple[float, float],
) -> NDArray[np.float64]:
    """The calibrated marginals of the cells (b, i, j) of one batch's charts."""
    return calibrated(span_marginals(sentences, scores, cells), calibration)


def span_marginals(
    sentences: Sequence[Sentence], scores: NDArray[np.float32], cells: NDArray[np.int64]
) -> NDArray[np.float64]:
    """The probability that the binary tree has each cell. One of fewer than two words is never in doubt."""
    b, i, j = cells
    if is_long(sentences[0]):
        found = np.exp(scores[b, i, j])
    else:
        found = marginals(scores, [len(sentence.words) for sentence in sentences])[b, i, j]
    return np.where(j - i < 2, 1, np.minimum(found, 1, dtype=float))


def calibrated(p: NDArray[np.float64], calibration: tuple[float, float]) -> NDArray[np.float64]:
    """sigmoid(slope * logit(p) + shift), to three places."""
    slope, shift = calibration
    odds = p**slope * np.exp(shift)
    return (odds / (odds + (1 - p) ** slope)).round(3)
