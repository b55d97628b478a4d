"""Whether a preposition after a verb and its object is attached to the right one of the two."""

from collections.abc import Iterator
from dataclasses import dataclass

from evalb.counts import percent
from evalb.tree import Tree
from evalb.words import category


@dataclass
class Attachment:
    """How many of the gold trees' cases a parser gets right."""

    right: int = 0
    cases: int = 0

    @property
    def accuracy(self) -> float:
        """From 0 to 100."""
        return percent(self.right, self.cases)

    def add(self, gold: Tree, predicted: Tree | None, before: list[int]) -> None:
        """Count a prediction that is over the gold tokens, by its brackets' words. None is always wrong."""
        reach: dict[int, int] = {}
        for start, preposition, to_noun in cases(gold):
            self.cases += 1
            if predicted:
                reach = reach or {before[i]: before[j] for i, j, _ in reversed(predicted.spans)}
                self.right += (reach.get(before[start], 0) > before[preposition + 1]) == to_noun


def cases(gold: Tree) -> Iterator[tuple[int, int, bool]]:
    """For each verb with a case: its object's first token, the preposition, and whether one NP holds both."""
    tags = gold.tags
    verbs = {i: j for i, j, label in reversed(gold.spans) if tags[i][:2] == "VB" and category(label) == "VP"}
    objects: dict[int, list[int]] = {}
    for i, j, label in gold.spans:
        if i - 1 in verbs and j <= verbs[i - 1] and category(label) == "NP":
            objects.setdefault(i, []).append(j)
    phrases = {i for i, _, label in gold.spans if category(label) == "PP"} if objects else ()
    for start, ends in objects.items():
        after = ends[-1]  # of the smallest
        if after not in phrases or after == verbs[start - 1] or (after == start + 1 and tags[start] == "PRP"):
            continue
        if tags[after] in ("IN", "TO") and gold.tokens[after].lower() != "of":
            yield start, after, ends[0] > after + 1
