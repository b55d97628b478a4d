"""Labelled brackets as COLLINS.prm counts them, and tag accuracy."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress
from operator import eq

from evalb.align import failure
from evalb.convention import COLLINS, SENTENCE
from evalb.counts import Counts, percent
from evalb.tree import NO_LABEL, NO_TAG, Span, Tree, words_before
from evalb.words import category


@dataclass
class Labelled:
    """Brackets by label, and tags, over a corpus. One-word sentences count, whatever the convention."""

    matched: Counter[str] = field(default_factory=Counter)
    gold: Counter[str] = field(default_factory=Counter)
    predicted: Counter[str] = field(default_factory=Counter)
    words: int = 0
    tagged: int = 0
    right_tags: int = 0
    unparsed: int = 0

    def add(self, gold: Tree, predicted: Tree | None) -> None:
        """Count a prediction that is over the gold tokens. None misses every bracket and tag."""
        before = words_before(COLLINS.is_word(gold))
        expected = _brackets(gold, before)
        self.unparsed += bool(expected and not predicted)
        predicted = predicted or failure(gold)
        found = _brackets(predicted, before)
        for total, brackets in (
            (self.gold, expected),
            (self.predicted, found),
            (self.matched, expected & found),
        ):
            total.update(label for _, _, label in brackets.elements())
        is_word = SENTENCE.is_word(gold)
        tags = list(compress(predicted.tags, is_word))
        self.words += len(tags)
        self.tagged += len(tags) - tags.count(NO_TAG)
        self.right_tags += sum(map(eq, tags, compress(gold.tags, is_word)))

    @property
    def counts(self) -> Counts:
        """All labels together, with their precision, recall and F1."""
        return Counts(self.matched.total(), self.gold.total(), self.predicted.total())

    @property
    def tag_accuracy(self) -> float:
        return percent(self.right_tags, self.words)

    def by_label(self) -> dict[str, Counts]:
        """The commonest gold label comes first. PRT is counted under ADVP."""
        labels = dict(self.gold.most_common()) | dict(self.predicted.most_common())
        return {name: Counts(self.matched[name], self.gold[name], self.predicted[name]) for name in labels}

    def doubts(self) -> Iterator[str]:
        if self.predicted.keys() <= {NO_LABEL, ""}:
            yield "the predictions have no labels, so their labelled F1 says nothing"
        if not self.tagged:
            yield "the predictions have no tags, so their tag accuracy says nothing"
        if self.unparsed:
            yield f"labelled F1 counts every bracket as missed in sentences without a parse: {self.unparsed}"


def _brackets(tree: Tree, before: list[int]) -> Counter[Span]:
    nodes = ((key[0], key[1], category(label)) for key, label in COLLINS.brackets(tree.spans, before))
    return Counter((start, end, "ADVP" if label == "PRT" else label) for start, end, label in nodes)
