"""From the best binary trees over a batch's words to each sentence's k alternatives."""

from collections.abc import Iterator
from itertools import chain
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from tparse.decoding import binary, penn
from tparse.decoding.batch import Batch
from tparse.decoding.options import MAX_K_BEST, Options
from tparse.decoding.table import Table
from tparse.trees import Alternative

BY_STYLE = {"binary": binary, "penn": penn}
_TOKENS_AT_ONCE = 50_000  # of alternatives, which take far more room while they are made

_Choice = tuple[int, int, float]
"""A sentence, the rank of one of its binary trees, and a probability."""


def binary_trees_needed(options: Options) -> int:
    """Many binary trees flatten to one Penn-style tree, so it takes more of them to find k."""
    if options.k_best and options.style == "penn":
        return min(max(20 * options.k_best, 100), 2 * MAX_K_BEST)
    return options.k_best or 1


def alternatives(
    batch: Batch, found: NDArray[np.int32], logs: NDArray[np.float64]
) -> list[list[Alternative]]:
    """Given the trees of `k_best_trees`, and the logs of their probabilities."""
    possible = np.nonzero(logs > -np.inf)
    owners, ranks, shares = (each.tolist() for each in (*possible, np.exp(logs[possible])))
    if batch.options.style == "penn":
        keys = chain.from_iterable(table.keys() for table in _tables(batch, found, owners, ranks))
        owners, ranks, shares = zip(
            *_merged(batch, zip(owners, ranks, shares, strict=True), keys), strict=True
        )
    trees = chain.from_iterable(table.trees() for table in _tables(batch, found, owners, ranks))
    result: list[list[Alternative]] = [[] for _ in batch.sentences]
    for b, tree, share in zip(owners, trees, shares, strict=True):
        result[b].append(Alternative(tree, float(f"{share:.7g}")))
    return result


def _tables(batch: Batch, found: NDArray[np.int32], owners: list[int], ranks: list[int]) -> Iterator[Table]:
    style = BY_STYLE[batch.options.style]
    step = 1 + _TOKENS_AT_ONCE // (1 + max(len(sentence.tokens) for sentence in batch.sentences))
    for at in range(0, len(owners), step):
        own = np.array(owners[at : at + step])
        yield style.alternatives(batch, own, found[own, np.array(ranks[at : at + step])])


def _merged(batch: Batch, choices: Iterator[_Choice], keys: Iterator[bytes]) -> Iterator[_Choice]:
    """A sentence's k best distinct trees, each with the total probability of the binary trees that give it.

    The best binary tree gives the first. No other is credited with more, so that the list is in order.
    """
    distinct: list[dict[bytes, list]] = [{} for _ in batch.sentences]
    for (b, rank, share), key in zip(choices, keys, strict=True):
        distinct[b].setdefault(key, [rank, 0])[1] += share
    for b, trees in enumerate(distinct):
        first, *others = trees.values()
        others.sort(key=itemgetter(1), reverse=True)
        for rank, share in [first, *others][: batch.options.k_best]:
            yield b, rank, min(share, first[1])
