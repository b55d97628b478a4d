"""A constituency tree, stored flat so that no depth can overflow the stack."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, compress
from operator import index
from typing import Any

from evalb.errors import MalformedTree
from evalb.words import escape

Span = tuple[int, int, str]
"""A constituent: start, end and label. It covers tokens[start:end]."""

NO_TAG = "T"
NO_LABEL = "X"


def words_before(is_word: Iterable[bool]) -> list[int]:
    """For each edge of a token, how many words come before it."""
    return list(accumulate(is_word, initial=0))


@dataclass(slots=True)
class Tree:
    """Tokens, their tags, and the nodes above the tags in pre-order, a root wrapper included.

    Traces, and constituents that hold only traces, are left out. Tokens and labels are spelled as in
    the file. `source` and `line` are for messages, and `bare_words` says that some word stood outside any
    tag. These three play no part in equality.
    """

    tokens: list[str]
    tags: list[str]
    spans: list[Span]
    source: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)
    bare_words: bool = field(default=False, compare=False, repr=False)

    @classmethod
    def from_spans(
        cls, tokens: Sequence[str], spans: Iterable[Sequence[Any]], tags: Sequence[str] | None = None
    ) -> Tree:
        """A tree from half-open (start, end) or (start, end, label) ranges of tokens, in any order.

        Labelled spans with one range are a unary chain, outermost first. The span of the whole sentence
        is added if it is missing.
        """
        if tags is not None and len(tags) != len(tokens):
            raise MalformedTree(f"{len(tags)} tags for {len(tokens)} tokens")
        chains: dict[tuple[int, int], list[str]] = {(0, len(tokens)): []} if tokens else {}
        for span in spans:
            chain = chains.setdefault((index(span[0]), index(span[1])), [])
            if len(span) > 2 and isinstance(span[2], str):
                chain.append(span[2])
        ordered = sorted(chains, key=lambda span: (span[0], -span[1]))
        around: list[tuple[int, int]] = []
        for start, end in ordered:
            if not 0 <= start < end <= len(tokens):
                raise MalformedTree(f"span ({start}, {end}) is not a half-open range of {len(tokens)} tokens")
            while around and around[-1][1] <= start:
                around.pop()
            if around and around[-1][1] < end:
                raise MalformedTree(f"spans {around[-1]} and {(start, end)} cross")
            around.append((start, end))
        nodes = [(start, end, label) for start, end in ordered for label in chains[start, end] or [NO_LABEL]]
        return cls(list(tokens), list(tags or [NO_TAG] * len(tokens)), nodes)

    def keeping(self, kept: Sequence[bool]) -> Tree:
        """The tree over some of its tokens. A node that holds none of them goes."""
        before = words_before(kept)
        spans = [(before[i], before[j], label) for i, j, label in self.spans if before[i] < before[j]]
        tokens, tags = list(compress(self.tokens, kept)), list(compress(self.tags, kept))
        return Tree(tokens, tags, spans, self.source, self.line)

    def spread(self, tokens: list[str], places: Sequence[int]) -> Tree:
        """The tree over more tokens, among which its own stand at `places`. The new ones have no tag."""
        tags = [NO_TAG] * len(tokens)
        for place, tag in zip(places, self.tags, strict=True):
            tags[place] = tag
        spans = [(places[start], places[end - 1] + 1, label) for start, end, label in self.spans]
        return Tree(tokens, tags, spans, self.source, self.line)

    @property
    def place(self) -> str:
        """FILE:LINE, or nothing for a tree that was built in memory."""
        return f"{self.source}:{self.line}" if self.source else ""

    def __str__(self) -> str:
        """The tree in brackets, on one line."""
        leaves = [f"({tag} {escape(token)})" for tag, token in zip(self.tags, self.tokens, strict=True)]
        openings: list[list[str]] = [[] for _ in leaves]
        closings = [0] * len(leaves)
        for start, end, label in self.spans:
            openings[start].append(f"({label} ")
            closings[end - 1] += 1
        parts = zip(openings, leaves, closings, strict=True)
        return " ".join("".join(opening) + leaf + ")" * closing for opening, leaf, closing in parts) or "()"
