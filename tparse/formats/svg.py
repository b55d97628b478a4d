"""Trees as SVG, with the sentence along the bottom. Doubtful brackets are drawn fainter."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from tparse.formats.drawing import Node, markup, printable, readings

if TYPE_CHECKING:
    from tparse.trees.parse import Parse

# In pixels. The font is fixed-width, so that a token's width is known without the font at hand.
_FONT = 15
_CELL = 9
_GAP = 14
_MARGIN = 10
_LEVEL = 18
_LABELLED_LEVEL = 38
_SIZE = re.compile(r'width="(\d+)" height="(\d+)"')


def draw(parse: "Parse") -> str:
    """An SVG document on one line: the parse's tree, or each alternative under its probability.

    Each bracket is a <g> whose data-start and data-end give its range of tokens. The colour is
    currentColor, so a picture in a page or a notebook follows the text around it.
    """
    centres, width = [], _MARGIN - _GAP
    for token in parse.tokens:
        left = width + _GAP
        width = left + _CELL * max(_cells(token), 2)
        centres.append((left + width) / 2)
    parts, top = [], _MARGIN
    for caption, nodes in readings(parse):
        if caption:
            parts.append(f'<text x="{_MARGIN}" y="{top + _FONT}" text-anchor="start">{caption}</text>')
            width = max(width, _MARGIN + _CELL * len(caption))
            top += _FONT + _MARGIN
        elements, bottom = _tree(nodes, parse.tokens, centres, top)
        parts += elements
        top = bottom + _MARGIN
    return (
        f'<svg {_frame(width + _MARGIN, top)} role="img" aria-label="Tree of: {markup(parse.text)}" '
        f'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="{_FONT}" '
        f'text-anchor="middle" fill="currentColor">{"".join(parts)}</svg>'
    )


def picture_line(parse: "Parse") -> str:
    """A line for `stack`, or nothing for a sentence with no tokens."""
    return draw(parse) + "\n" if parse.tokens else ""


def stack(blocks: Iterable[str]) -> Iterator[str]:
    """One document with each picture below the last. They wait on the disk until its size is known."""
    width = height = 0
    with TemporaryFile("w+", encoding="utf-8", newline="\n") as body:
        for picture in (line for block in blocks for line in block.splitlines()):
            size = _SIZE.search(picture)
            assert size is not None
            body.write(f'<g transform="translate(0 {height})">{picture}</g>\n')
            width, height = max(width, int(size[1])), height + int(size[2])
        body.seek(0)
        yield f"<svg {_frame(width, height)}>\n"
        while piece := body.read(1 << 20):
            yield piece
    yield "</svg>\n"


def _frame(width: int, height: int) -> str:
    width, height = max(width, _MARGIN), max(height, _MARGIN)
    return (
        f'xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    )


def _tree(nodes: list[Node], tokens: list[str], centres: list[float], top: int) -> tuple[list[str], int]:
    """One tree's elements, and the y of its bottom edge. A bracket is a bar with a leg to each child."""
    xs: dict[Node, float] = {}
    rises: dict[Node, int] = {}  # how far above the tokens each node's top is
    for node in reversed(nodes):
        if children := node.children:
            xs[node] = (xs[children[0]] + xs[children[-1]]) // 2
            rises[node] = max(map(rises.__getitem__, children)) + (_LABELLED_LEVEL if node.label else _LEVEL)
        else:
            xs[node], rises[node] = centres[node.start] // 1, 0
    floor = top + rises[nodes[0]]
    elements = []
    for node in nodes:
        x, y = xs[node], floor - rises[node]
        if not node.children:
            elements.append(f'<text x="{x:.0f}" y="{y + _FONT + 2}">{markup(tokens[node.start])}</text>')
            continue
        label = ""
        if node.label:
            label = f'<text x="{x:.0f}" y="{y + _FONT}" font-weight="bold">{markup(node.label)}</text>'
            y += _LABELLED_LEVEL - _LEVEL
        legs = "".join(f"M{xs[child]:.0f} {y}V{floor - rises[child]}" for child in node.children)
        bar = f"M{xs[node.children[0]]:.0f} {y}H{xs[node.children[-1]]:.0f}"
        hint = faint = ""
        if node.confidence is not None:
            hint = f"<title>confidence {node.confidence:.2f}</title>"
            faint = f' opacity="{0.25 + 0.75 * node.confidence:.2f}"'
        elements.append(
            f'<g data-start="{node.start}" data-end="{node.end}">{hint}{label}<path d="{bar}{legs}" '
            f'fill="none" stroke="currentColor" stroke-width="1.5" stroke-linecap="round"{faint}/></g>'
        )
    return elements, floor + _FONT + _MARGIN


def _cells(token: str) -> int:
    """How many columns of a fixed-width font a token needs."""
    if token.isascii():
        return len(token)
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in printable(token)
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )
