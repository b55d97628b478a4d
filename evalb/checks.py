"""Signs that gold trees were not read as their authors meant them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress

from evalb.align import describe
from evalb.errors import EvalbError
from evalb.tags import NEWER_MARKS, SYMBOLS, looks_empty
from evalb.tree import NO_LABEL, NO_TAG, Tree
from evalb.words import category

# Not the apostrophe, hyphen or slash, which treebanks also use as words.
_MARKS = frozenset(
    {*'.,;:!?"()[]{}…—“”„«»¿¡。、，．；：！？「」『』（）،؛؟।', "...", "--", "``", "''", "-LRB-", "-RRB-"}
)
_KEPT_BY_COLLINS = SYMBOLS | NEWER_MARKS


@dataclass
class GoldChecks:
    """What was seen in the gold trees so far."""

    marks: Counter[str] = field(default_factory=Counter)
    """The tags of scored tokens that are plainly punctuation."""
    first_mark: str = ""
    untagged: int = 0
    labels: set[str] = field(default_factory=set)

    def admit(self, gold: Tree) -> Tree:
        """Refuse a tree in which only the missing tags could tell words from punctuation and traces."""
        if gold.bare_words:
            for token, tag in zip(gold.tokens, gold.tags, strict=True):
                if tag == NO_TAG and (token in _MARKS or token == "0" or looks_empty(token)):
                    raise EvalbError(
                        f"{describe('a gold tree', gold)} has no tag for {token[:40]!r}, and only tags "
                        "say what is a word; give tagged trees as GOLD, such as the treebank's .mrg files"
                    )
            self.untagged += 1
        if gold.spans:
            self.labels.update((gold.spans[0][2], gold.spans[-1][2]))
        return gold

    def add(self, gold: Tree, is_word: list[bool], words: list[str]) -> None:
        """Look through the words of a scored sentence."""
        if _MARKS.isdisjoint(words):
            return
        for word, tag in zip(words, compress(gold.tags, is_word), strict=True):
            if word in _MARKS and tag not in _KEPT_BY_COLLINS:
                self.marks[tag] += 1
                self.first_mark = self.first_mark or describe(repr(word), gold)

    def doubts(self, every_node: bool) -> Iterator[str]:
        """`every_node` is whether one-word phrases count."""
        if self.labels == {NO_LABEL}:
            yield "GOLD has no labels, so its punctuation may count as words. Are the files swapped?"
        elif self.marks:
            tags = ", ".join(f"{count} tagged {tag[:20]}" for tag, count in self.marks.most_common(4))
            yield (
                f"GOLD has punctuation that was scored as words, such as {self.first_mark}: {tags}. "
                "If a tag always means punctuation, name it with --drop-tag"
            )
        if "" in self.labels and not self.untagged and not any(category(x).isupper() for x in self.labels):
            yield (
                "GOLD has no label in capitals. If its brackets have no labels, the first word of each "
                "was taken for one: write (X the dog) for (the dog)"
            )
        if self.untagged and every_node:
            yield "GOLD has words without tags, so a one-word phrase such as (NP it) was taken for a tag"
