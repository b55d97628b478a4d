"""Binary trees made from the gold trees alone, to put a score in context."""

from collections.abc import Callable, Iterator
from itertools import compress
from random import Random

from evalb.convention import Convention, as_convention
from evalb.errors import EvalbError
from evalb.sources import Trees, as_trees
from evalb.tree import NO_LABEL, NO_TAG, Span, Tree, words_before

BASELINES = ("left", "right", "random", "oracle")

_Split = Callable[[int, int], int]


def baseline(
    name: str, gold: Trees, convention: Convention | str = "sentence", seed: int = 0
) -> Iterator[Tree]:
    """A binary tree over the words of each gold tree.

    `left` and `right` branch that way, `random` splits each span at a uniformly drawn point, and
    `oracle` is the best possible binary tree: it has every gold span of two or more words.
    """
    if name not in BASELINES:
        raise EvalbError(f"no baseline is called {name!r}; choose from {', '.join(BASELINES)}")
    rules = as_convention(convention)
    random = Random(seed)
    splits: dict[str, _Split] = {
        "left": lambda _, end: end - 1,
        "right": lambda start, _: start + 1,
        "random": lambda start, end: random.randrange(start + 1, end),
    }
    for tree in as_trees(gold):
        is_word = rules.is_word(tree)
        words = list(compress(tree.tokens, is_word))
        split = _gold_split(tree, is_word) if name == "oracle" else splits[name]
        yield Tree(words, [NO_TAG] * len(words), _binary_spans(len(words), split))


def _binary_spans(length: int, split: _Split) -> list[Span]:
    spans = [(0, 1, NO_LABEL)] if length == 1 else []
    stack = [(0, length)]
    while stack:
        start, end = stack.pop()
        if end - start > 1:
            spans.append((start, end, NO_LABEL))
            middle = split(start, end)
            stack += [(middle, end), (start, middle)]
    return spans


def _gold_split(tree: Tree, is_word: list[bool]) -> _Split:
    """Split after the longest gold span that starts where the span does. Spans must come in pre-order."""
    before = words_before(is_word)
    ends: list[list[int]] = [[start + 1] for start in range(before[-1] + 1)]
    for start, end in sorted((before[start], before[end]) for start, end, _ in tree.spans):
        if start < end:
            ends[start].append(end)

    def split(start: int, end: int) -> int:
        while ends[start][-1] >= end:
            ends[start].pop()
        return ends[start][-1]

    return split
