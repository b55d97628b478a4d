"""A tree in box-drawing characters.

It lies on its side, with a token at the end of each line. A long sentence then grows down the
screen instead of wrapping, and no line depends on how wide the terminal draws a token.
"""

from typing import TYPE_CHECKING

from tparse.formats.drawing import Node, printable, readings

if TYPE_CHECKING:
    from tparse.trees.parse import Parse


def draw(parse: "Parse") -> str:
    """The parse's tree, or each alternative under its probability, with a blank line after each."""
    trees = (
        (caption and caption + "\n") + _lines(nodes[0], parse.tokens) for caption, nodes in readings(parse)
    )
    return "\n".join(trees) + "\n"


def _lines(root: Node, tokens: list[str]) -> str:
    lines = []
    waiting = [(root, "", "")]  # a node, its line so far, and the margin of the lines below it
    while waiting:
        node, line, margin = waiting.pop()
        if not node.children:
            lines.append(f"{line}─ {printable(tokens[node.start])}\n")
            continue
        stem = f"─{printable(node.label)}─" if node.label else "─"
        line += stem
        margin += " " * len(stem)
        first, *others = node.children
        if others:
            waiting.append((others.pop(), margin + "└", margin + " "))
            waiting += [(child, margin + "├", margin + "│") for child in reversed(others)]
            waiting.append((first, line + "┬", margin + "│"))
        else:
            waiting.append((first, line, margin))
    return "".join(lines)
