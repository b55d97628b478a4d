"""Binary style: from a tree over words to a binary tree over all tokens.

From the root down, a node sheds its trailing punctuation, then its leading punctuation, and then splits
where the tree over words does; punctuation at that split goes left, unless it opens something. Groups
override this order: a node is never split inside a smaller group. They are the ranges that the user
fixed, a pair of quotes or brackets, its content, and a currency sign with its word. A group that is
not a constituent of the tree over words is ignored, so that tree never changes.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from evalb.tree import NO_LABEL
from tparse.chart.jit import kernel, subroutine
from tparse.decoding.batch import Batch, Cells
from tparse.decoding.confidence import confidences
from tparse.decoding.marks import BRACKET, SIGN
from tparse.decoding.table import END, LABEL, START, TREE, Table
from tparse.text import MAX_TOKENS

_FIXED = 2 * MAX_TOKENS  # the weight of a fixed range, which outweighs all the other groups together
# The kinds of place at which a node can split, best first.
_TRAILING, _LEADING, _BEFORE_OPENER, _BETWEEN_WORDS, _NOWHERE = range(5)


def best(batch: Batch, trees: NDArray[np.int32]) -> Table:
    """Each sentence's tree over tokens, given its best tree over words."""
    owners = np.arange(len(trees))
    table, cells = _table(batch, owners, trees, lambda cells: batch.choose_chains(cells)[0])
    if not batch.options.confidence:
        return table
    shares = confidences(batch.sentences, batch.scores, cells, batch.calibration)
    table = replace(table, confidences=shares)
    return table.where(shares >= least) if (least := batch.options.min_confidence) else table


def alternatives(batch: Batch, owners: NDArray[np.int64], trees: NDArray[np.int32]) -> Table:
    """Other trees, of the sentences `owners`."""
    return _table(batch, owners, trees, batch.recall_chains)[0]


def _table(
    batch: Batch,
    owners: NDArray[np.int64],
    trees: NDArray[np.int32],
    chains: Callable[[Cells], NDArray[np.int64]],
) -> tuple[Table, Cells]:
    """A tree for each of the sentences `owners`, and each bracket's words."""
    sentences = [batch.sentences[b] for b in owners.tolist()]
    marks = batch.marks
    most = np.diff(marks.first_token)[owners].sum()
    spans, words = np.zeros((most, 4), np.int32), np.empty((most, 3), np.int64)
    is_phrase, workspace = np.zeros(most, np.bool_), np.empty((3, most + 1), np.int64)
    trees = np.ascontiguousarray(trees)
    count = _attach(*marks, owners, trees, batch.constraints.fixed, workspace, spans, words, is_phrase)
    spans, cells, is_phrase = spans[:count], words[:count].T, is_phrase[:count]
    if not batch.options.labels:
        return Table(sentences, spans), cells

    # A bracket that only adds punctuation to another is no phrase, and keeps the label 0.
    phrases, names = np.ascontiguousarray(cells[:, is_phrase]), batch.charts.names
    if batch.inventory is not None:
        spans[is_phrase, LABEL], names = 1 + chains(phrases), batch.inventory.coarse
    elif batch.charts.labels is not None:
        found = batch.charts.labels[tuple(phrases)].astype(np.int32)
        spans[is_phrase, LABEL] = np.where(found < len(names), 1 + found, 0)
    return Table(sentences, spans, (NO_LABEL, *names)), cells


@kernel
def _attach(
    first_token: NDArray[np.int64],
    first_word: NDArray[np.int64],
    words: NDArray[np.int64],
    roles: NDArray[np.uint8],
    partners: NDArray[np.int64],
    owners: NDArray[np.int64],
    trees: NDArray[np.int32],
    fixed: NDArray[np.int64],
    workspace: NDArray[np.int64],
    spans: NDArray[np.int32],
    cells: NDArray[np.int64],
    is_phrase: NDArray[np.bool_],
) -> int:
    """Fill a row of the last three arrays for each bracket, and count them. t tokens have t - 1."""
    # For the boundary before each token: how many words precede it, the weight of the groups that a
    # split there would cut, and whether a group starts there.
    before, cut, opens = workspace[0], workspace[1], workspace[2]
    first = 0
    for t in range(len(trees)):
        tree, b = trees[t], owners[t]
        tokens, n = first_token[b + 1] - first_token[b], first_word[b + 1] - first_word[b]
        if tokens < 2:
            continue
        seen = 0
        for at in range(tokens + 1):
            before[at], cut[at], opens[at] = seen, 0, 0
            if seen < n and words[first_word[b] + seen] == at:
                seen += 1

        for k in range(tokens):
            role, partner = roles[first_token[b] + k], partners[first_token[b] + k]
            if role >= BRACKET and partner < 0:
                opens[k] = 1
            elif role >= BRACKET:
                _group(workspace, tree, n, min(k, partner), max(k, partner) + 1, 1)
                if role != SIGN:
                    _group(workspace, tree, n, k + 1, partner, 1)
        for k in range(fixed.shape[1]):
            _group(workspace, tree, n, fixed[b, k, 0], fixed[b, k, 1], _FIXED)

        spans[first, START], spans[first, END] = 0, tokens
        row = 0  # of the tree over words
        for node in range(first, first + tokens - 1):
            start, end = spans[node, START], spans[node, END]
            i, j = before[start], before[end]
            spans[node, TREE], cells[node, 0], cells[node, 1], cells[node, 2] = t, b, i, j
            middle = tree[row + 1, 1] if j - i > 2 and tree[row + 1, 0] == i else i + 1
            split = _split(before, cut, opens, start, end, middle)
            if i < before[split] < j:
                is_phrase[node] = True
                row += 1
            # A subtree over m tokens has m - 1 rows, which fixes where each child goes.
            if split - start >= 2:
                spans[node + 1, START], spans[node + 1, END] = start, split
            if end - split >= 2:
                spans[node + split - start, START], spans[node + split - start, END] = split, end
        first += tokens - 1
    return first


@subroutine
def _group(
    workspace: NDArray[np.int64], tree: NDArray[np.int32], n: int, start: int, end: int, weight: int
) -> None:
    """Make it costly to split inside tokens start to end, if their words are a constituent."""
    before, cut, opens = workspace[0], workspace[1], workspace[2]
    if start < end:
        opens[start] = 1
    allowed = before[end] - before[start] < 2
    for row in range(n - 1):
        allowed |= tree[row, 0] == before[start] and tree[row, 1] == before[end]
    if allowed:
        for at in range(start + 1, end):
            cut[at] += weight


@subroutine
def _split(
    before: NDArray[np.int64],
    cut: NDArray[np.int64],
    opens: NDArray[np.int64],
    start: int,
    end: int,
    middle: int,
) -> int:
    """Where to split tokens start to end, whose words split at `middle`.

    The place that cuts the least wins, and then the best kind of place. Among equals, the last wins if the
    punctuation trails or is to go left, and otherwise the first.
    """
    split, best_kind = start, _NOWHERE
    for at in range(start + 1, end):
        if before[at] == before[end]:
            kind = _TRAILING
        elif before[at] == before[start]:
            kind = _LEADING
        elif before[at] == middle:
            kind = _BEFORE_OPENER if opens[at] else _BETWEEN_WORDS
        else:
            continue
        if best_kind == _NOWHERE:
            wins = True
        elif cut[at] != cut[split]:
            wins = cut[at] < cut[split]
        elif kind != best_kind:
            wins = kind < best_kind
        else:
            wins = kind in (_TRAILING, _BETWEEN_WORDS)
        if wins:
            split, best_kind = at, kind
    return split
