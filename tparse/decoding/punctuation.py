"""From a tree over words to a binary tree over all tokens.

From the root down, a node sheds its trailing punctuation, then its leading punctuation, and then splits
where the tree over words does; punctuation at that split goes left, unless it opens something. Groups
override this order: a node is never split inside a smaller group. They are the ranges that the user
fixed, a pair of quotes or brackets, its content, and a currency sign with its word. A group that is
not a constituent of the tree over words is ignored, so that tree never changes.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, compress, count

import numpy as np
from numpy.typing import NDArray

from tparse.chart.jit import kernel
from tparse.text import MAX_TOKENS, Sentence
from tparse.text.memo import Memo
from tparse.text.punctuation import OPEN_QUOTE, is_word, leads_word, pair_up

_FIXED = 2 * MAX_TOKENS  # the weight of a fixed range, which outweighs all the other groups together
_opens = Memo(
    lambda form: not is_word(form) and (form in (OPEN_QUOTE, *"([{") or leads_word(form))
).__getitem__


def attach(
    sentences: Sequence[Sentence], trees: NDArray[np.int32], fixed: Sequence[Sequence[tuple[int, int]]]
) -> NDArray[np.int64]:
    """The nodes of each sentence's tree over tokens, in pre-order, given its tree over words.

    A sentence of t tokens has t - 1 nodes. The five rows of the result are each node's sentence, its
    start and end in tokens, and its start and end in words.
    """
    sizes = [(len(sentence.tokens), len(sentence.words)) for sentence in sentences]
    words = chain.from_iterable([sentence.words for sentence in sentences])
    groups = []
    for b, sentence in enumerate(sentences):
        if any(map(_opens, sentence.forms)):
            groups += [(b, start, end, 1) for start, end in _groups(sentence.forms)]
        if fixed[b]:
            groups += [(b, start, end, _FIXED) for start, end in fixed[b]]
    nodes = np.empty((5, sum(tokens - 1 for tokens, _ in sizes if tokens)), np.int64)
    _attach(
        np.array(sizes, np.int64),
        np.fromiter(words, np.int64),
        np.ascontiguousarray(trees),
        np.array(groups, np.int64).reshape(-1, 4),
        np.empty((3, max(sizes)[0] + 1), np.int64),
        nodes,
    )
    return nodes


def _groups(forms: Sequence[str]) -> Iterator[tuple[int, int]]:
    partners = pair_up(forms)
    for k in compress(count(), map(_opens, forms)):
        if k in partners:
            yield k, partners[k] + 1
            yield k + 1, partners[k]
        elif leads_word(forms[k]) and k + 1 < len(forms) and is_word(forms[k + 1]):
            yield k, k + 2
        else:
            yield k, k + 1


@kernel
def _attach(
    sizes: NDArray[np.int64],
    words: NDArray[np.int64],
    trees: NDArray[np.int32],
    groups: NDArray[np.int64],
    boundaries: NDArray[np.int64],
    nodes: NDArray[np.int64],
) -> None:
    # For the boundary before each token: how many words precede it, the weight of the groups that a
    # split there would cut, and whether a group starts there.
    before, cut, opens = boundaries[0], boundaries[1], boundaries[2]
    word = group = first = 0
    for b in range(len(sizes)):
        tokens, n, tree = sizes[b, 0], sizes[b, 1], trees[b]
        seen = 0
        for at in range(tokens + 1):
            before[at], cut[at], opens[at] = seen, 0, 0
            if seen < n and words[word + seen] == at:
                seen += 1
        word += n

        while group < len(groups) and groups[group, 0] == b:
            start, end = groups[group, 1], groups[group, 2]
            if start < end:
                opens[start] = 1
            allowed = before[end] - before[start] < 2
            for row in range(n - 1):
                allowed |= tree[row, 0] == before[start] and tree[row, 1] == before[end]
            if allowed:
                for at in range(start + 1, end):
                    cut[at] += groups[group, 3]
            group += 1

        if tokens < 2:
            continue
        nodes[1, first], nodes[2, first] = 0, tokens
        row = 0
        for node in range(first, first + tokens - 1):
            start, end = nodes[1, node], nodes[2, node]
            i, j = before[start], before[end]
            nodes[0, node], nodes[3, node], nodes[4, node] = b, i, j
            middle = tree[row + 1, 1] if j - i > 2 and tree[row + 1, 0] == i else i + 1
            split = _split(before, cut, opens, start, end, middle)
            if i < before[split] < j:
                row += 1
            if split - start >= 2:
                nodes[1, node + 1], nodes[2, node + 1] = start, split
            if end - split >= 2:
                nodes[1, node + split - start], nodes[2, node + split - start] = split, end
        first += tokens - 1


@kernel
def _split(
    before: NDArray[np.int64],
    cut: NDArray[np.int64],
    opens: NDArray[np.int64],
    start: int,
    end: int,
    middle: int,
) -> int:
    """Where to split tokens start to end, whose words split at `middle`."""
    split, lowest = start, 2**62
    for at in range(start + 1, end):
        if before[at] == before[end]:
            order = end - at
        elif before[at] == before[start]:
            order = end + at
        elif before[at] == middle:
            order = 2 * end + at if opens[at] else 4 * end - at
        else:
            continue
        cost = cut[at] * 4 * end + order
        if cost < lowest:
            split, lowest = at, cost
    return split
