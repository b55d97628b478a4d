"""Scoring a sentence that is longer than a model's window."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tparse.chart import log_marginals
from tparse.scoring import LABELS, WINDOW, Charts, Phrases
from tparse.text import Sentence

_UNLABELLED = 255  # past the end of any model's names
_UNSEEN = 0.01  # the marginal of a span that no window holds: enough of them join the windows into one tree


class Window(NamedTuple):
    """A stretch of a long sentence, and the indexes there of its first token and its first word."""

    sentence: Sentence
    first_token: int
    first_word: int

    @property
    def last_word(self) -> int:
        """The end of its half-open range of words."""
        return self.first_word + len(self.sentence.words)


def is_long(sentence: Sentence) -> bool:
    """Whether a sentence is scored in windows, so that its chart holds log-marginals."""
    return len(sentence.tokens) > WINDOW


def cut(sentence: Sentence, fewest_words: int) -> list[Window]:
    """The windows that have enough words. Each overlaps at least half of the one before."""
    last = len(sentence.tokens) - WINDOW
    windows = []
    for start in [*range(0, last, WINDOW // 2), last]:
        i, j = sentence.words_in(start, start + WINDOW)
        if j - i >= fewest_words:
            tokens = sentence.tokens[start : start + WINDOW]
            piece = Sentence(" ".join(tokens), tokens, language=sentence.language)
            # What a quote mark is depends on text outside the window.
            piece.forms = sentence.forms[start : start + WINDOW]
            piece.words = [word - start for word in sentence.words[i:j]]
            windows.append(Window(piece, start, i))
    return windows


def paste(sentence: Sentence, scored: Iterable[tuple[list[Window], Charts]]) -> Charts:
    """One chart over a sentence's words, from batches of windows in order.

    Raw scores of two windows do not compare, so the chart holds log-marginals. A span is taken from the
    window in which it is most central, and never from one that cuts the sentence at the span's edge.
    """
    n = len(sentence.words)
    scores = np.full((1, n + 1, n + 1), np.log(_UNSEEN), np.float32)
    labels = None
    names: tuple[str, ...] = LABELS
    phrased: list[tuple[Window, Phrases, int]] = []
    previous_end = 0
    for windows, charts in scored:
        names = charts.names
        logs = log_marginals(charts.scores, [len(window.sentence.words) for window in windows])
        for b, window in enumerate(windows):
            if charts.phrases is not None:
                phrased.append((window, charts.phrases, b))
            start, end = window.first_word, window.last_word
            if end - start < 2:
                continue
            i, j = _spans_to_take(start, end, previous_end, n)
            scores[0, i, j] = logs[b, i - start, j - start]
            if charts.labels is not None:
                labels = np.full(scores.shape, _UNLABELLED, np.uint8) if labels is None else labels
                labels[0, i, j] = charts.labels[b, i - start, j - start]
            previous_end = end
    scores[0, 0, n] = 0
    phrases = Phrases(_tags(len(sentence.tokens), phrased), partial(_chains, phrased)) if phrased else None
    return Charts(scores, labels, phrases, names)


def _spans_to_take(
    start: int, end: int, previous_end: int, n: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    i, j = np.add(np.triu_indices(end - start + 1, 2), start)
    take = ((i > start) | (start == 0)) & ((j < end) | (end == n)) & (i + j >= start + previous_end)
    return i[take], j[take]


def _tags(size: int, phrased: list[tuple[Window, Phrases, int]]) -> NDArray[np.uint8]:
    """Each window takes over in the middle of its overlap with the one before."""
    tags, previous_end = np.zeros((1, size), np.uint8), 0
    for window, phrases, b in phrased:
        start = window.first_token
        middle = (start + previous_end) // 2
        previous_end = start + WINDOW
        tags[0, middle:previous_end] = phrases.tags[b, middle - start : WINDOW]
    return tags


def _chains(phrased: list[tuple[Window, Phrases, int]], cells: NDArray[np.int64]) -> NDArray[np.float32]:
    """Ask the window that has most of each span's words, and the widest margin around them.

    A span that no window holds is all but surely no phrase. If it has to be one, as the root has, it is
    named after that part of it.
    """
    _, i, j = cells
    starts, ends = np.array([(window.first_word, window.last_word) for window, *_ in phrased]).T[..., None]
    held = np.minimum(j, ends) - np.maximum(i, starts)
    margin = np.minimum(i - starts, ends - j).clip(0)
    nearest = (held * WINDOW + margin).argmax(axis=0)
    answers = []
    for w in np.unique(nearest):
        window, phrases, b = phrased[w]
        asked = cells[:, nearest == w]
        inside = asked.clip(window.first_word, window.last_word)
        local = inside - window.first_word
        local[0] = b
        probabilities = np.array(phrases.chains(np.ascontiguousarray(local)))
        unseen = (inside[1:] != asked[1:]).any(axis=0)
        probabilities[unseen] *= _UNSEEN
        probabilities[unseen, 0] += 1 - _UNSEEN
        answers.append(probabilities)
    in_order = np.empty((len(i), answers[0].shape[1]), np.float32)
    in_order[np.argsort(nearest, kind="stable")] = np.concatenate(answers)
    return in_order
