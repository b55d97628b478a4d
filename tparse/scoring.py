"""What the chart, the pairwise evaluator and every command need of a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tparse.text import Sentence

LABELS = ("NP", "VP", "PP", "S", "SBAR", "ADJP", "ADVP", "QP")
"""What a model calls the brackets of binary trees, unless it names its own."""


class Inventory(NamedTuple):
    """What a model that draws Penn-style trees calls words and phrases."""

    tags: tuple[str, ...]
    chains: tuple[tuple[str, ...], ...]
    """The labels that one span can have, outermost first. The first is empty: the span is no phrase."""
    coarse: tuple[str, ...]
    """For each chain, its label in a binary tree; X if it has none."""
    enclosing: tuple[str, ...]
    """Labels of phrases that hold the marks on both sides of them, as a parenthetical does."""
    calibration: tuple[float, float]
    """As a scorer's, for p = the span's marginal times the probability that its chain has the label."""


class Phrases(NamedTuple):
    """A batch's tags and labels. Labels are worked out only for the spans that are asked about."""

    tags: NDArray[np.uint8]
    """(sentences, tokens): indexes into the inventory's tags, for punctuation too."""
    chains: Callable[[NDArray[np.int64]], NDArray[np.float32]]
    """From cells (3, m), whose rows are b, i and j with i < j, to (m, chains) probabilities."""


@dataclass(frozen=True)
class Charts:
    """What a model makes of each span of a batch of sentences.

    Both arrays have the shape (sentences, n + 1, n + 1), where n counts the words of the longest
    sentence. Cell [b, i, j] is about words i to j, half-open, of sentence b. Only cells with
    i + 2 <= j <= len(sentence.words) mean anything.
    """

    scores: NDArray[np.float32]
    """Log-potentials: a tree's probability is proportional to exp(the sum of its spans' scores)."""
    labels: NDArray[np.uint8] | None = None
    """Indexes into `names`, if labels were asked for and there are no `phrases`."""
    phrases: Phrases | None = None
    """From a scorer that has an inventory, if labels were asked for."""
    names: tuple[str, ...] = LABELS


class SpanScorer(Protocol):
    """A model that scores every span of a sentence."""

    batch_tokens: int
    """The padded size of a batch, in tokens, that suits the model on its device."""
    threads: int
    """How many batches are best scored at once. `score` is safe to call from any number of threads."""
    calibration: tuple[float, float]
    """(a, b): a span whose marginal is p has the confidence sigmoid(a * logit(p) + b)."""

    def score(self, sentences: Sequence[Sentence], labels: bool = False) -> Charts:
        """Score sentences that each have two or more words and at most WINDOW tokens."""
        ...


def inventory_of(scorer: SpanScorer) -> Inventory | None:
    """A scorer that has an `inventory` draws Penn-style trees, and takes any sentence that has a token."""
    return getattr(scorer, "inventory", None)


WINDOW = 160
"""The most tokens that a model sees at once; a longer sentence is scored in overlapping windows."""
