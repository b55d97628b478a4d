"""A tree in box-drawing characters.

It lies on its side, with a token at the end of each line. A long sentence then grows down the
screen instead of wrapping, and no line depends on how wide the terminal draws a token.
"""

from tparse.trees import Parse, Tree
from tparse.trees.picture import shown_label
from tparse.trees.spelling import printable


def draw(parse: Parse) -> str:
    """The parse's tree, or each alternative under its probability, with a blank line after each."""
    return "\n".join((caption and caption + "\n") + _lines(tree) for caption, tree in parse.readings()) + "\n"


def _lines(tree: Tree) -> str:
    lines = []
    waiting = [(tree.nodes()[0], "", "")]  # a node, its line so far, and the margin of the lines below it
    while waiting:
        node, line, margin = waiting.pop()
        if not node.children:
            tag = f"{node.label} " if node.label else ""
            lines.append(f"{line}─ {printable(tag + tree.tokens[node.start])}\n")
            continue
        stem = f"─{printable(label)}─" if (label := shown_label(node)) else "─"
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
