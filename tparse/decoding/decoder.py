"""From a batch of charts to each sentence's tree and alternatives."""

from collections.abc import Sequence

import numpy as np

from tparse.chart import k_best_trees, log_partitions
from tparse.decoding.alternatives import BY_STYLE, alternatives, binary_trees_needed
from tparse.decoding.batch import Batch
from tparse.decoding.constraints import error_at
from tparse.decoding.forest import Forest
from tparse.decoding.options import Options
from tparse.scoring import Charts, SpanScorer
from tparse.text import Sentence
from tparse.trees import Alternative

_IMPOSSIBLE = "no binary tree has every fixed bracket and no forbidden one"
_BROKEN = "the model gave no tree a finite score; its weights may be damaged"


def decode(
    sentences: Sequence[Sentence], charts: Charts, scorer: SpanScorer, options: Options
) -> tuple[Forest, Sequence[list[Alternative] | None]]:
    """The tree and the alternatives of each sentence in one batch from `start_scoring`."""
    batch = Batch(sentences, charts, scorer, options)
    found, totals = k_best_trees(batch.scores, batch.lengths, binary_trees_needed(options))
    if not (finite := np.isfinite(totals[:, 0])).all():
        why = _IMPOSSIBLE if options.fix or options.forbid else _BROKEN
        raise error_at(sentences[int(finite.argmin())], why)
    trees = BY_STYLE[options.style].best(batch, found[:, 0]).trees()
    if not options.k_best:
        return trees, [None] * len(sentences)
    logs = totals - log_partitions(batch.scores, batch.lengths)[:, None]
    return trees, alternatives(batch, found, logs)
