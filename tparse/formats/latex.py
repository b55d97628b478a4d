"""Trees for LaTeX's forest package."""

from evalb.tree import NO_LABEL
from tparse.trees import Parse, Tree
from tparse.trees.spelling import printable

_COMMANDS = str.maketrans(
    {
        **{character: "\\" + character for character in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def forests(parse: Parse) -> str:
    """A forest environment for the parse's tree, or for each alternative under a comment."""
    lines = []
    for caption, tree in parse.readings():
        if caption:
            lines.append(f"% {caption}")
        lines += [r"\begin{forest}", _brackets(tree), r"\end{forest}", ""]
    return "".join(line + "\n" for line in lines)


def _brackets(tree: Tree) -> str:
    parts = [f"[{_content(token)}]" for token in tree.tokens]
    for node in reversed(tree.nodes()):
        if node.children or node.label:
            parts[node.start] = f"[{_content(node.label or NO_LABEL)} {parts[node.start]}"
            parts[node.end - 1] += "]"
    return " ".join(parts)


def _content(text: str) -> str:
    """Braces keep forest from reading commas, equals signs and square brackets as its own syntax."""
    if text.isascii() and text.isalnum():
        return text
    escaped = printable(text).translate(_COMMANDS)
    return "{" + escaped.replace("!`", "!{}`").replace("?`", "?{}`") + "}"  # or they would print as ¡ and ¿
