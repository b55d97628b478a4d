"""The best binary trees, by CKY.

Once the chart holds each span's best score, any tree is the best one with some splits changed, and
each change costs a known amount. Making changes in pre-order only reaches every tree exactly once, so
taking the cheapest change on offer, again and again, lists the k best.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tparse.chart.arrays import checked
from tparse.chart.jit import kernel, subroutine


def best_trees(scores: ArrayLike, lengths: ArrayLike) -> NDArray[np.int32]:
    """The spans of two or more words in each sentence's best tree, in pre-order, shaped (B, n - 1, 2).

    Rows past length - 1 are zero. Among trees that score the same, each node from the root down takes
    its shortest left child, so a flat chart gives the right-branching tree.
    """
    return k_best_trees(scores, lengths, 1)[0][:, 0]


def k_best_trees(
    scores: ArrayLike, lengths: ArrayLike, k: int
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """Each sentence's k best trees (B, k, n - 1, 2) and their scores (B, k), best first.

    The first is that of `best_trees`; later ties come in a fixed order that does not depend on k. Where
    a sentence has fewer than k trees, the remaining scores are -inf.
    """
    scores, lengths = checked(scores, lengths)
    if k < 1:
        raise ValueError(f"k must be at least 1, not {k}")
    count, size, _ = scores.shape
    trees = np.zeros((count, k, max(size - 2, 0), 2), np.int32)
    totals = np.full((count, k), -np.inf)
    workspace = np.empty((size, size)), np.empty((k, size), np.int64), np.empty((k, 3), np.int64)
    _k_best(scores, lengths, *workspace, trees, totals)
    return trees, totals


@kernel
def _k_best(
    scores: NDArray[np.float32],
    lengths: NDArray[np.int64],
    best: NDArray[np.float64],
    splits: NDArray[np.int64],
    changes: NDArray[np.int64],
    trees: NDArray[np.int32],
    totals: NDArray[np.float64],
) -> None:
    """Tree `rank` is an earlier tree with one split changed: changes[rank] is (that tree, row, split)."""
    for b in range(len(lengths)):
        n = lengths[b]
        if n < 2:
            totals[b, 0] = 0.0
            continue
        for j in range(1, n + 1):
            best[j - 1, j] = best[j, j - 1] = 0.0
            for i in range(j - 2, -1, -1):
                top = -np.inf
                for k in range(np.uint64(i + 1), np.uint64(j)):
                    both = best[i, k] + best[j, k]
                    top = both if both > top else top
                best[i, j] = best[j, i] = top + scores[b, i, j]

        totals[b, 0], changes[0, 1] = best[0, n], -1
        for rank in range(len(changes)):
            if rank > 0 and not totals[b, rank] > -np.inf:
                break
            tree = trees[b, rank]
            tree[0, 1] = n
            for row in range(n - 1):
                i, j = tree[row, 0], tree[row, 1]
                if row < changes[rank, 1]:
                    split = splits[changes[rank, 0], row]
                elif row == changes[rank, 1]:
                    split = changes[rank, 2]
                else:
                    split = i + 1
                    for other in range(i + 2, j):
                        if best[i, other] + best[j, other] > best[i, split] + best[j, split]:
                            split = other
                    if rank + 1 < len(changes) and totals[b, rank] > -np.inf:
                        for other in range(i + 1, j):
                            cost = (best[i, split] + best[j, split]) - (best[i, other] + best[j, other])
                            if other != split:
                                _offer(totals[b], changes, totals[b, rank] - max(cost, 0.0), rank, row, other)
                splits[rank, row] = split
                # A subtree over m words has m - 1 rows, which fixes where each child goes.
                if split - i >= 2:
                    tree[row + 1, 0], tree[row + 1, 1] = i, split
                if j - split >= 2:
                    tree[row + split - i, 0], tree[row + split - i, 1] = split, j


@subroutine
def _offer(
    totals: NDArray[np.float64], changes: NDArray[np.int64], total: float, rank: int, row: int, split: int
) -> None:
    """Insert a change to tree `rank` among the later trees, which are kept sorted, if it is good enough."""
    place = len(totals) - 1
    if total > totals[place]:
        while place > rank + 1 and total > totals[place - 1]:
            totals[place] = totals[place - 1]
            for field in range(3):
                changes[place, field] = changes[place - 1, field]
            place -= 1
        totals[place] = total
        changes[place, 0], changes[place, 1], changes[place, 2] = rank, row, split
