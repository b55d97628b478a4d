"""From a batch of charts to each sentence's tree and alternatives."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from tparse.chart import k_best_trees, log_partitions
from tparse.decoding import binary, penn
from tparse.decoding.batch import Batch
from tparse.decoding.constraints import error_at
from tparse.decoding.forest import Forest
from tparse.decoding.options import MAX_K_BEST, Options
from tparse.scoring import Charts, SpanScorer
from tparse.text import Sentence
from tparse.trees import Alternative, Tree

_STYLES = {"binary": binary, "penn": penn}
_TOKENS_AT_ONCE = 50_000  # of a sentence's alternatives, which take far more room while they are made
_IMPOSSIBLE = "no binary tree has every fixed bracket and no forbidden one"
_BROKEN = "the model gave no tree a finite score; its weights may be damaged"


def decode(
    sentences: Sequence[Sentence], charts: Charts, scorer: SpanScorer, options: Options
) -> tuple[Forest, Sequence[list[Alternative] | None]]:
    """The tree and the alternatives of each sentence in one batch from `start_scoring`."""
    batch = Batch(sentences, charts, scorer, options)
    found, totals = k_best_trees(batch.scores, batch.lengths, _binary_trees_needed(options))
    if not (finite := np.isfinite(totals[:, 0])).all():
        why = _IMPOSSIBLE if options.fix or options.forbid else _BROKEN
        raise error_at(sentences[int(finite.argmin())], why)
    trees = _STYLES[options.style].best(batch, found[:, 0]).trees()
    if not options.k_best:
        return trees, [None] * len(sentences)
    logs = totals - log_partitions(batch.scores, batch.lengths)[:, None]
    return trees, [
        _alternatives(batch, b, found[b], np.exp(row[row > -np.inf])) for b, row in enumerate(logs)
    ]


def _binary_trees_needed(options: Options) -> int:
    """Many binary trees flatten to one Penn-style tree, so it takes more of them to find k."""
    if options.k_best and options.style == "penn":
        return min(max(20 * options.k_best, 100), 2 * MAX_K_BEST)
    return options.k_best or 1


def _alternatives(batch: Batch, b: int, found: np.ndarray, probabilities: np.ndarray) -> list[Alternative]:
    """Sentence b's distinct trees, each with the probabilities of the binary trees that give it, added up.

    The best binary tree gives the first. No other is credited with more, so that the list is in order.
    """
    trees: dict[str, Tree] = {}
    sums: dict[str, float] = {}
    step = 1 + _TOKENS_AT_ONCE // (len(batch.sentences[b].tokens) + 1)
    for at in range(0, len(probabilities), step):
        shares = probabilities[at : at + step].tolist()
        forest = _STYLES[batch.options.style].alternatives(batch, b, found[at : at + len(shares)]).trees()
        for k, (line, share) in enumerate(zip(forest.lines, shares, strict=False)):
            if line not in trees:
                trees[line] = forest.tree(k)
            sums[line] = sums.get(line, 0) + share
    first, *others = sums
    ranked = [first, *sorted(others, key=sums.__getitem__, reverse=True)][: batch.options.k_best]
    for line in ranked:
        trees[line].rows = copy(trees[line].rows)  # or it would keep the table of all that were tried
    return [Alternative(trees[line], float(f"{min(sums[line], sums[first]):.7g}")) for line in ranked]
