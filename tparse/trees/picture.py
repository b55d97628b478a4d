"""Trees as SVG, with the sentence along the bottom. Doubtful brackets are drawn fainter."""

import unicodedata
from collections.abc import Sequence

from evalb.tree import NO_LABEL
from tparse.trees.spelling import markup, printable
from tparse.trees.tree import Node, Tree

# In pixels. The font is fixed-width, so that a token's width is known without the font at hand.
_FONT = 15
_CELL = 9
_GAP = 14
_MARGIN = 10
_LEVEL = 18
_LINE = 20
_NUMBER = 32  # the room that a confidence needs, under and to the right of its bracket's middle


def draw(text: str, readings: Sequence[tuple[str, Tree]], focusable: bool = False) -> str:
    """An SVG document on one line, with each tree of one sentence under its caption.

    Each bracket is a <g> whose data-start and data-end give its range of tokens. The colour is
    currentColor, so a picture in a page or a notebook follows the text around it. With `focusable`, a
    bracket takes the focus, and has its confidence in a <text> for the page's style sheet to show.
    """
    parts, width, top = [], 0, _MARGIN
    for caption, tree in readings:
        if caption:
            parts.append(f'<text x="{_MARGIN}" y="{top + _FONT}" text-anchor="start">{caption}</text>')
            width = max(width, _MARGIN + _CELL * len(caption))
            top += _FONT + _MARGIN
        elements, right, bottom = _tree(tree, top, focusable)
        parts += elements
        width, top = max(width, right), bottom + _MARGIN
    return (
        f'<svg {frame(width + _MARGIN + _NUMBER * focusable, top)} role="{"group" if focusable else "img"}" '
        f'aria-label="Tree of: {markup(text)}" '
        f'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="{_FONT}" '
        f'text-anchor="middle" fill="currentColor">{"".join(parts)}</svg>'
    )


def frame(width: int, height: int) -> str:
    """The attributes that give an <svg> element its size."""
    width, height = max(width, _MARGIN), max(height, _MARGIN)
    return (
        f'xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    )


def shown_label(node: Node) -> str:
    """A picture leaves out the label that says nothing."""
    return "" if node.label in (None, NO_LABEL) else str(node.label)


def _tree(tree: Tree, top: int, focusable: bool) -> tuple[list[str], int, int]:
    """One tree's elements, and its right and bottom edges. A bracket is a bar with a leg to each child."""
    nodes = tree.nodes()
    centres, right = _columns(tree.tokens, nodes)
    xs: dict[Node, int] = {}
    rises: dict[Node, int] = {}  # how far above the tokens each node's top is
    for node in reversed(nodes):
        if children := node.children:
            xs[node] = (xs[children[0]] + xs[children[-1]]) // 2
            rises[node] = max(map(rises.__getitem__, children)) + _LEVEL + _LINE * bool(shown_label(node))
        else:
            xs[node], rises[node] = centres[node.start], _LINE * bool(node.label)
    floor = top + rises[nodes[0]]
    elements = []
    for node in nodes:
        x, y = xs[node], floor - rises[node]
        if not node.children:
            if node.label:
                elements.append(f'<text x="{x}" y="{y + _FONT}" font-size="12">{markup(node.label)}</text>')
            elements.append(f'<text x="{x}" y="{floor + _FONT + 2}">{markup(tree.tokens[node.start])}</text>')
            continue
        feet = [(xs[child], floor - rises[child]) for child in node.children]
        elements.append(_bracket(node, x, y, feet, focusable))
    return elements, right, floor + _FONT + _MARGIN


def _bracket(node: Node, x: int, y: int, feet: list[tuple[int, int]], focusable: bool) -> str:
    label, content, number, focus, faint = shown_label(node), "", "", "", ""
    if label:
        content = f'<text x="{x}" y="{y + _FONT}" font-weight="bold">{markup(label)}</text>'
        y += _LINE
    lines = f"M{feet[0][0]} {y}H{feet[-1][0]}" + "".join(f"M{at} {y}V{foot}" for at, foot in feet)
    if node.confidence is not None:
        faint = f' opacity="{0.25 + 0.75 * node.confidence:.2f}"'
        content = f"<title>confidence {node.confidence:.2f}</title>{content}"
        if focusable:
            focus = (
                f' tabindex="0" role="img" aria-label="{markup(label or "bracket")}, {node.confidence:.2f}"'
            )
            content += f'<path class="reach" d="{lines}"/>'
            number = f'<text class="confidence" x="{x + 4}" y="{y + 13}">{node.confidence:.2f}</text>'
    return (
        f'<g data-start="{node.start}" data-end="{node.end}"{focus}>{content}<path d="{lines}" '
        f'fill="none" stroke="currentColor" stroke-width="1.5" stroke-linecap="round"{faint}/>{number}</g>'
    )


def _columns(tokens: list[str], nodes: list[Node]) -> tuple[list[int], int]:
    """The middle of each token's column, which also fits the labels that stand over it alone, and the end."""
    sizes = [max(_cells(token), 2) for token in tokens]
    for node in nodes:
        if node.label and node.end - node.start == 1:
            sizes[node.start] = max(sizes[node.start], _cells(node.label))
    centres, right = [], _MARGIN - _GAP
    for size in sizes:
        right += _GAP + _CELL * size
        centres.append(right - (_CELL * size + 1) // 2)
    return centres, right


def _cells(token: str) -> int:
    """How many columns of a fixed-width font a token needs."""
    if token.isascii():
        return len(token)
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in printable(token)
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )
