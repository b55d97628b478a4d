"""Scoring a sentence that is longer than a model's window."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tparse.chart import log_marginals
from tparse.scoring import LABELS, WINDOW, Charts
from tparse.text import Sentence

UNLABELLED = len(LABELS)
"""The label of a span that no model has seen."""
_UNSEEN = np.log(0.01)  # the score of such a span: enough of them join the windows' brackets into one tree


class Window(NamedTuple):
    """A stretch of a long sentence, and the index there of its first word."""

    sentence: Sentence
    first_word: int


def is_long(sentence: Sentence) -> bool:
    """Whether a sentence is scored in windows, so that its chart holds log-marginals."""
    return len(sentence.tokens) > WINDOW


def cut(sentence: Sentence) -> list[Window]:
    """The windows that have two or more words. Each overlaps at least half of the one before."""
    last = len(sentence.tokens) - WINDOW
    windows = []
    for start in [*range(0, last, WINDOW // 2), last]:
        piece = Sentence(" ".join(tokens := sentence.tokens[start : start + WINDOW]), tokens)
        i, j = sentence.words_in(start, start + WINDOW)
        # What a quote mark is depends on text outside the window.
        piece.forms = sentence.forms[start : start + WINDOW]
        piece.words = [word - start for word in sentence.words[i:j]]
        if j - i >= 2:
            windows.append(Window(piece, i))
    return windows


def paste(n: int, scored: Iterable[tuple[list[Window], Charts]], labels: bool) -> Charts:
    """One chart over n words, from batches of windows in order.

    Raw scores of two windows do not compare, so the chart holds log-marginals. A span is taken from the
    window in which it is most central, and never from one that cuts the sentence at the span's edge.
    """
    scores = np.full((1, n + 1, n + 1), _UNSEEN, np.float32)
    names = np.full(scores.shape, UNLABELLED, np.uint8) if labels else None
    previous_end = 0
    for windows, charts in scored:
        lengths = [len(window.sentence.words) for window in windows]
        for b, chart in enumerate(log_marginals(charts.scores, lengths)):
            start = windows[b].first_word
            end = start + lengths[b]
            i, j = _spans_to_take(start, end, previous_end, n)
            scores[0, i, j] = chart[i - start, j - start]
            if names is not None and charts.labels is not None:
                names[0, i, j] = charts.labels[b, i - start, j - start]
            previous_end = end
    scores[0, 0, n] = 0
    return Charts(scores, names)


def _spans_to_take(
    start: int, end: int, previous_end: int, n: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    i, j = np.add(np.triu_indices(end - start + 1, 2), start)
    take = ((i > start) | (start == 0)) & ((j < end) | (end == n)) & (i + j >= start + previous_end)
    return i[take], j[take]
