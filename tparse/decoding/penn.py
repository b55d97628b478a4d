"""Penn style: from a tree over words to flat, labelled phrases over tokens.

Each node of the binary tree, and each word, takes a chain of labels; most nodes take none, and vanish.
Punctuation stays as high as it can, so a phrase covers `Sentence.extent` of its words. An enclosing label
also takes the marks on both sides of it; a noun phrase takes the comma that closes its last phrase, if a
comma opened that; and the root's outermost label takes every token.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tparse.chart.jit import kernel, subroutine
from tparse.decoding.batch import Batch, Cells
from tparse.decoding.confidence import calibrated, span_marginals
from tparse.decoding.marks import BRACKET, COMMA, DASH, SIGN
from tparse.decoding.pinning import pin
from tparse.decoding.table import END, LABEL, START, TREE, Table
from tparse.scoring import Inventory

_WORDLESS = "FRAG"  # the root of a sentence that has only punctuation
_APPOSING = "NP"
_NONE = -1


class _Labels(NamedTuple):
    """An inventory as arrays. Label 0 is _WORDLESS."""

    names: tuple[str, ...]
    chains: NDArray[np.int64]
    """Each chain's labels, innermost first, and then _NONE."""
    encloses: NDArray[np.bool_]
    apposing: int
    has: NDArray[np.float32]
    """(labels, chains): 1 where the chain has the label."""


def best(batch: Batch, trees: NDArray[np.int32]) -> Table:
    """Each sentence's tree over tokens, given its best tree over words."""
    assert batch.inventory is not None
    owners = np.arange(len(trees))
    cells = _cells(batch, owners, trees)
    chosen, probabilities = batch.choose_chains(cells)
    table, sources, needed = _table(batch, owners, cells, chosen)
    if not batch.options.confidence:
        return table
    worded = sources != _NONE
    sources, has = sources[worded], _labels(batch.inventory).has[table.spans[worded, LABEL]]
    right = np.ones(len(worded))
    right[worded] = np.einsum("sc,sc->s", probabilities[sources], has).clip(0, 1)
    right[worded] *= span_marginals(batch.sentences, batch.scores, cells[:, sources])
    shares = calibrated(right, batch.inventory.calibration)
    table = replace(table, confidences=shares)
    return table.where(needed | (shares >= least)) if (least := batch.options.min_confidence) else table


def alternatives(batch: Batch, owners: NDArray[np.int64], trees: NDArray[np.int32]) -> Table:
    """Other trees, of the sentences `owners`. Some may come out the same."""
    cells = _cells(batch, owners, trees)
    return _table(batch, owners, cells, batch.recall_chains(cells))[0]


@lru_cache(maxsize=8)
def _labels(inventory: Inventory) -> _Labels:
    names = tuple(dict.fromkeys([_WORDLESS, *(label for chain in inventory.chains for label in chain)]))
    chains = np.full((len(inventory.chains), 1 + max(map(len, inventory.chains))), _NONE)
    for row, chain in zip(chains, inventory.chains, strict=True):
        row[: len(chain)] = [names.index(label) for label in reversed(chain)]
    has = np.array([[name in chain for chain in inventory.chains] for name in names], np.float32)
    apposing = names.index(_APPOSING) if _APPOSING in names else _NONE
    return _Labels(names, chains, np.isin(names, inventory.enclosing), apposing, has)


def _cells(batch: Batch, owners: NDArray[np.int64], trees: NDArray[np.int32]) -> Cells:
    """Each tree's nodes and words, in pre-order. A tree over n words has 2n - 1."""
    lengths = batch.lengths[owners]
    cells = np.empty((3, 2 * lengths.sum() - np.count_nonzero(lengths)), np.int64)
    _list_cells(owners, lengths, np.ascontiguousarray(trees), cells)
    return cells


def _table(
    batch: Batch, owners: NDArray[np.int64], cells: Cells, chosen: NDArray[np.int64]
) -> tuple[Table, NDArray[np.int64], NDArray[np.bool_]]:
    """A tree for each of the sentences `owners`; each bracket's cell; and whether it has to stay."""
    assert batch.inventory is not None
    labels, sentences = _labels(batch.inventory), [batch.sentences[b] for b in owners.tolist()]
    marks = batch.marks
    most = np.count_nonzero(chosen) * (labels.chains.shape[1] - 1) + len(owners)
    spans, sources, needed = np.empty((most, 4), np.int32), np.empty(most, np.int64), np.zeros(most, np.bool_)
    edges = np.empty((3, len(marks.words) + 1), np.int64)
    naming = labels.chains, labels.encloses, labels.apposing
    first = _flatten(*marks, owners, cells, chosen, *naming, edges, spans, sources, needed)
    spans, sources, needed = spans[first:], sources[first:], needed[first:]
    if batch.options.fix:
        spans, originals, needed = pin(sentences, spans, batch.constraints.fixed[owners])
        sources = sources[originals]
    phrases = batch.charts.phrases  # blank lines have none
    tags = np.zeros((len(owners), 0), np.uint8) if phrases is None else phrases.tags[owners]
    return Table(sentences, spans, labels.names, None, tags, batch.inventory.tags), sources, needed


@kernel
def _list_cells(
    owners: NDArray[np.int64], lengths: NDArray[np.int64], trees: NDArray[np.int32], cells: Cells
) -> None:
    cell = 0
    for t in range(len(trees)):
        row = 0
        for i in range(lengths[t]):
            j = 0
            while j != i + 1:
                if row < lengths[t] - 1 and trees[t, row, 0] == i:
                    j, row = trees[t, row, 1], row + 1
                else:
                    j = i + 1
                cells[0, cell], cells[1, cell], cells[2, cell] = owners[t], i, j
                cell += 1


@kernel
def _flatten(
    first_token: NDArray[np.int64],
    first_word: NDArray[np.int64],
    all_words: NDArray[np.int64],
    all_roles: NDArray[np.uint8],
    all_partners: NDArray[np.int64],
    owners: NDArray[np.int64],
    cells: Cells,
    chosen: NDArray[np.int64],
    chains: NDArray[np.int64],
    encloses: NDArray[np.bool_],
    apposing: int,
    edges: NDArray[np.int64],
    spans: NDArray[np.int32],
    sources: NDArray[np.int64],
    is_root: NDArray[np.bool_],
) -> int:
    """Fill the last three arrays from their ends, children before parents. Returns the first row."""
    # How far the phrases so far reach into the gap before word i: those that start there begin at token
    # starts[i], and those that end there stop at ends[i]. A parent reaches as far, and no phrase further.
    # tails[j] is where the latest node that ends at word j begins, or 0 if it is no phrase.
    starts, ends, tails = edges[0], edges[1], edges[2]
    row, cell = len(spans), len(chosen)
    for t in range(len(owners) - 1, -1, -1):
        b = owners[t]
        words = all_words[first_word[b] : first_word[b + 1]]
        roles = all_roles[first_token[b] : first_token[b + 1]]
        partners = all_partners[first_token[b] : first_token[b + 1]]
        n, tokens = len(words), len(roles)
        ends[0], starts[n] = 0, tokens
        for i in range(n):
            word = words[i]
            starts[i], ends[i + 1], tails[i + 1] = word, word + 1, 0
            if word > ends[i] and roles[word - 1] == SIGN and partners[word - 1] == word:
                starts[i] -= 1
            if word + 1 < tokens and roles[word + 1] == SIGN and partners[word + 1] == word:
                ends[i + 1] += 1

        for _ in range(2 * n - 1):
            cell -= 1
            i, j = cells[1, cell], cells[2, cell]
            tail, tails[j] = tails[j], i if chosen[cell] else 0
            aside = tail > 0 and COMMA in roles[words[tail - 1] : starts[tail]]
            for label in chains[chosen[cell]]:
                if label == _NONE:
                    break
                starts[i], ends[j] = _reach(
                    roles, partners, ends[i], starts[i], ends[j], starts[j], encloses[label]
                )
                if aside and label == apposing and ends[j] < starts[j] and roles[ends[j]] == COMMA:
                    ends[j], aside = ends[j] + 1, False
                row -= 1
                spans[row, TREE], spans[row, START], spans[row, END] = t, starts[i], ends[j]
                spans[row, LABEL], sources[row] = label, cell
        if n == 0 and tokens > 0:
            row -= 1
            spans[row, TREE], spans[row, LABEL], sources[row] = t, 0, _NONE
        if tokens > 0:
            spans[row, START], spans[row, END], is_root[row] = 0, tokens, True
    return row


@subroutine
def _reach(
    roles: NDArray[np.uint8],
    partners: NDArray[np.int64],
    floor: int,
    start: int,
    end: int,
    ceiling: int,
    encloses: bool,
) -> tuple[int, int]:
    """The range of a phrase that holds tokens start to end, and may take marks from floor to ceiling."""
    first, last = start, end
    for k in range(start - 1, floor - 1, -1):
        if start <= partners[k] < end:
            first = k
    for k in range(end, ceiling):
        if start <= partners[k] < end:
            last = k + 1
    if encloses and floor < first and last < ceiling:
        for k in range(first - 1, floor - 1, -1):
            if roles[k] == BRACKET and last <= partners[k] < ceiling:
                return k, partners[k] + 1
        if roles[first - 1] == roles[last] and (roles[last] == COMMA or roles[last] == DASH):
            return first - 1, last + 1
    return first, last
