"""What every picture of a tree needs: which trees to draw, their shape, and text that is safe to show."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tparse.trees.parse import Parse, Span

# Controls would drive a terminal, and XML has no way to write most of them, surrogates or U+FFFE.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass(slots=True, eq=False)
class Node:
    """A bracket or, if it has no children, a token."""

    start: int
    end: int
    label: str = ""
    confidence: float | None = None
    children: list["Node"] = field(default_factory=list)


def readings(parse: "Parse") -> Iterator[tuple[str, list[Node]]]:
    """A caption and the nodes of each tree to draw: the parse's own, or each of its alternatives."""
    if not parse.tokens:
        return
    if not parse.alternatives:
        yield "", _nodes(len(parse.tokens), parse.spans)
        return
    from evalb import parse_trees
    from tparse.trees.parse import Span

    for rank, (bracketed, probability) in enumerate(parse.alternatives, 1):
        [tree] = parse_trees(bracketed)
        spans = [Span(start, end, label=label) for start, end, label in tree.spans]
        yield f"{rank}. probability {probability:.3g}", _nodes(len(parse.tokens), spans)


def printable(text: str) -> str:
    """The text, with a space for white space that moves the cursor and U+FFFD for any other control."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def markup(text: str) -> str:
    """The text as the content of an HTML or SVG element or attribute."""
    return escape(printable(text))


def _nodes(length: int, spans: list["Span"]) -> list[Node]:
    """Brackets and tokens in pre-order, under one root."""
    from evalb.tree import NO_LABEL

    nodes = [
        Node(start, end, "" if label in (None, NO_LABEL) else str(label), confidence)
        for start, end, confidence, label in spans
    ]
    if not nodes or (nodes[0].start, nodes[0].end) != (0, length):
        nodes.insert(0, Node(0, length))
    nodes += [Node(k, k + 1) for k in range(length)]
    nodes.sort(key=lambda node: (node.start, -node.end))
    around = nodes[:1]
    for node in nodes[1:]:
        while around[-1].end < node.end:
            around.pop()
        around[-1].children.append(node)
        around.append(node)
    return nodes
