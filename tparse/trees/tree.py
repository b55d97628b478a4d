"""A constituency tree, stored flat so that no depth can overflow the stack."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from evalb.tree import NO_LABEL, NO_TAG
from tparse.trees.spelling import atom

if TYPE_CHECKING:
    import nltk

_PIECE = re.compile(r"\((?P<tag>\S+) [^\s()]+ ?\)|\((?P<label>\S+)|\)")


class Span(NamedTuple):
    """A bracket around tokens[start:end]. Confidence and label are None unless they were computed."""

    start: int
    end: int
    confidence: float | None = None
    label: str | None = None


@dataclass(slots=True, eq=False)
class Node:
    """A bracket or, if it has no children, a token. A token's label is its tag."""

    start: int
    end: int
    confidence: float | None = None
    label: str | None = None
    children: list["Node"] = field(default_factory=list)


class Tree:
    """Tokens, their tags if they have any, and brackets. `str` gives the tree in brackets, on one line.

    A bracket has any number of children and may cover one token. A unary chain is several brackets with
    one range, outermost first.

    `rows` gives the fields of each Span in pre-order, as often as it is iterated. Few callers read `spans`,
    and making those tuples costs more than finding the tree, so it waits until they do. `line` is the
    bracketed string, from a decoder that has written it already.
    """

    __slots__ = ("_line", "_spans", "rows", "tags", "tokens")

    def __init__(
        self,
        tokens: list[str],
        rows: Iterable[Sequence[Any]],
        tags: list[str] | None = None,
        line: str | None = None,
    ) -> None:
        self.tokens, self.rows, self.tags, self._line = tokens, rows, tags, line
        self._spans: list[Span] | None = None

    @classmethod
    def read(cls, line: str, tokens: list[str], tagged: bool) -> "Tree":
        """The tree whose `str` is `line`."""
        rows: list[list[Any]] = []
        unclosed, tags = [], []
        for piece in _PIECE.finditer(line):
            if piece["tag"]:
                tags.append(piece["tag"])
            elif piece["label"]:
                rows.append([len(tags), None, None, piece["label"]])
                unclosed.append(rows[-1])
            elif unclosed:
                unclosed.pop()[1] = len(tags)
        if unclosed or len(tags) != len(tokens):
            raise ValueError(f"{line[:40]!r} is not a tree of {len(tokens)} tokens")
        return cls(tokens, rows, tags if tagged else None)

    @property
    def spans(self) -> list[Span]:
        """The brackets, in pre-order. From now on they are the tree, so changes to the list show in it."""
        if self._spans is None:
            self.rows = self._spans = [Span(*row) for row in self.rows]
            self._line = None
        return self._spans

    def nodes(self) -> list[Node]:
        """Brackets and tokens in pre-order, each with its children. The first is the root."""
        nodes = [Node(*row) for row in self._rooted()]
        nodes += [Node(k, k + 1, None, tag) for k, tag in enumerate(self.tags or [None] * len(self.tokens))]
        nodes.sort(key=lambda node: (node.start, -node.end))
        around = nodes[:1]
        for node in nodes[1:]:
            while around[-1].end < node.end:
                around.pop()
            around[-1].children.append(node)
            around.append(node)
        return nodes

    def to_nltk(self) -> "nltk.Tree":
        """The tree, with the tokens as its leaves, verbatim."""
        import nltk

        made: dict[Node, nltk.Tree] = {}
        for node in reversed(self.nodes()):
            if node.children:
                made[node] = nltk.Tree(node.label or NO_LABEL, list(map(made.pop, node.children)))
            else:
                made[node] = nltk.Tree(node.label or NO_TAG, [self.tokens[node.start]])
        return next(iter(made.values()), nltk.Tree(NO_LABEL, []))

    def __str__(self) -> str:
        if self._line is not None:
            return self._line
        tags = self.tags or [NO_TAG] * len(self.tokens)
        parts = [f"({atom(tag)} {atom(token)})" for tag, token in zip(tags, self.tokens, strict=True)]
        for start, end, _, label in reversed(self._rooted()):
            parts[start] = f"({atom(label or NO_LABEL)} {parts[start]}"
            parts[end - 1] += ")"
        return " ".join(parts)

    def __repr__(self) -> str:
        return f"<Tree {self}>"

    def __reduce__(self) -> tuple[type["Tree"], tuple[Any, ...]]:
        return Tree, (self.tokens, list(self.rows), self.tags, self._line)

    def _rooted(self) -> list[Sequence[Any]]:
        """The rows, under a bracket around all the tokens. Only a lone tagged token can do without."""
        rows, size = list(self.rows), len(self.tokens)
        if size == 0 or (size == 1 and self.tags) or (rows and tuple(rows[0][:2]) == (0, size)):
            return rows
        return [Span(0, size), *rows]
