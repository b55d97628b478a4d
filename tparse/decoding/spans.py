"""From a batch of charts to each sentence's spans and alternatives."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from evalb.tree import NO_LABEL
from tparse.chart import k_best_trees, log_partitions, marginals
from tparse.decoding.constraints import Range, constrain, error_at
from tparse.decoding.options import Options
from tparse.decoding.punctuation import attach
from tparse.decoding.windows import UNLABELLED, is_long
from tparse.scoring import LABELS, Charts
from tparse.text import Sentence
from tparse.trees.parse import Alternative, bracketed

_NODES_AT_ONCE = 50_000  # of a sentence's alternatives, which take far more room as spans than as text
_BROKEN = "the model gave no tree a finite score; its weights may be damaged"
_NAMES = np.array([*LABELS, NO_LABEL], object)

Table = NDArray[np.object_]
"""Spans, each a row of the fields of a Span."""


def decode(
    sentences: Sequence[Sentence], charts: Charts, calibration: tuple[float, float], options: Options
) -> Iterator[tuple[Table, list[Alternative] | None]]:
    """The spans and the alternatives of each sentence in one batch from `start_scoring`."""
    lengths = np.array([len(sentence.words) for sentence in sentences])
    scores = charts.scores
    fixed: list[list[Range]] = [[]] * len(sentences)
    constrained = options.fix or options.forbid
    if constrained:
        scores = scores.copy()
        fixed = [
            constrain(chart, sentence, options.fix, options.forbid) if sentence.tokens else []
            for chart, sentence in zip(scores, sentences, strict=True)
        ]
    trees, totals = k_best_trees(scores, lengths, options.k_best or 1)
    if (failed := np.flatnonzero(~np.isfinite(totals[:, 0]))).size:
        why = "no binary tree has every fixed bracket and no forbidden one" if constrained else _BROKEN
        raise error_at(sentences[failed[0]], why)

    nodes = attach(sentences, trees[:, 0], fixed)
    labelling = charts if options.labels else None
    table = _table(nodes, labelling)
    kept = np.ones(len(table), bool)
    if options.confidence or options.min_confidence:
        table[:, 2] = shares = confidences(sentences, scores, nodes[[0, 3, 4]], calibration)
        kept = shares >= (options.min_confidence or 0)
    spans = _by_sentence(table[kept], nodes[0, kept], len(sentences))
    if not options.k_best:
        return zip(spans, repeat(None))
    logs = totals - log_partitions(scores, lengths)[:, None]
    return zip(spans, _alternatives(sentences, trees, logs, fixed, labelling), strict=True)


def confidences(
    sentences: Sequence[Sentence],
    scores: NDArray[np.float32],
    cells: NDArray[np.int64],
    calibration: tuple[float, float],
) -> NDArray[np.float64]:
    """sigmoid(slope * logit(marginal) + shift), for the cells (b, i, j) of one batch's charts.

    A span of fewer than two words is never in doubt.
    """
    b, i, j = cells
    if is_long(sentences[0]):
        found = np.exp(scores[b, i, j])
    else:
        found = marginals(scores, [len(sentence.words) for sentence in sentences])[b, i, j]
    p = np.where(j - i < 2, 1, np.minimum(found, 1, dtype=float))
    slope, shift = calibration
    odds = p**slope * np.exp(shift)
    return (odds / (odds + (1 - p) ** slope)).round(3)


def _table(nodes: NDArray[np.int64], charts: Charts | None) -> Table:
    """The nodes as spans with no confidence, labelled if there are charts."""
    b, start, end, i, j = nodes
    table = np.empty((len(b), 4), object)
    table[:, 0], table[:, 1] = start, end
    if charts is not None:
        found = UNLABELLED if charts.labels is None else charts.labels[b, i, j]
        table[:, 3] = _NAMES[np.where(j - i < 2, UNLABELLED, found)]
    return table


def _by_sentence(table: Table, owners: NDArray[np.int64], count: int) -> list[Table]:
    ends = accumulate(np.bincount(owners, minlength=count).tolist(), initial=0)
    return [table[start:end] for start, end in pairwise(ends)]


def _alternatives(
    sentences: Sequence[Sentence],
    trees: NDArray[np.int32],
    log_probabilities: NDArray[np.float64],
    fixed: Sequence[Sequence[Range]],
    charts: Charts | None,
) -> Iterator[list[Alternative]]:
    def readings(b: int, count: int) -> Iterator[str]:
        sentence = sentences[b]
        step = 1 + _NODES_AT_ONCE // (len(sentence.tokens) + 1)
        for at in range(0, count, step):
            size = min(step, count - at)
            nodes = attach([sentence] * size, trees[b, at : at + size], [fixed[b]] * size)
            nodes[0] = b
            for spans in _table(nodes, charts).reshape(size, nodes.shape[1] // size, 4).tolist():
                yield bracketed(sentence.tokens, spans)

    for b, logs in enumerate(log_probabilities):
        probabilities = [float(f"{p:.7g}") for p in np.exp(logs[logs > -np.inf]).tolist()]
        yield list(map(Alternative, readings(b, len(probabilities)), probabilities))
