"""The forms in which the Python API takes trees."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from evalb.errors import MalformedTree
from evalb.files import StrPath
from evalb.ptb import parse_trees
from evalb.tree import NO_TAG, Tree
from evalb.treebank import read_trees
from evalb.words import escape

Trees = StrPath | Tree | Iterable[Any]
"""A file or folder, a single tree, or an iterable of anything that `as_tree` takes."""


def as_trees(trees: Trees) -> Iterator[Tree]:
    if isinstance(trees, str | os.PathLike):
        return read_trees(trees)
    if not isinstance(trees, Iterable) or hasattr(trees, "label"):  # an nltk.Tree iterates over its children
        trees = [trees]
    return map(as_tree, trees)


def as_tree(tree: Any) -> Tree:
    """Take a `Tree`, a bracketed string, an `nltk.Tree`, or anything with `tokens` and `spans`."""
    if isinstance(tree, Tree):
        return tree
    if hasattr(tree, "tokens") and hasattr(tree, "spans"):
        spans = [(span.start, span.end, getattr(span, "label", None)) for span in tree.spans]
        return Tree.from_spans(tree.tokens, spans, getattr(tree, "tags", None))
    if hasattr(tree, "label"):
        tree = _bracketed(tree)
    if not isinstance(tree, str):
        raise TypeError(f"expected a tree, not {type(tree).__name__}")
    trees = list(parse_trees(tree.splitlines(keepends=True), "<string>"))
    if len(trees) != 1:
        raise MalformedTree(f"expected one tree, but {tree[:40]!r} holds {len(trees)}")
    trees[0].source = ""
    return trees[0]


def _bracketed(root: Any) -> str:
    """Write an `nltk.Tree`. Its own writer recurses, and leaves round brackets in tokens as they are."""
    parts = []
    stack = [root]
    while stack:
        node = stack.pop()
        if node is None:
            parts.append(")")
        elif hasattr(node, "label"):
            label = escape(str(node.label()))
            if len(node) == 1 and isinstance(node[0], str):
                parts.append(f"({label} {escape(node[0])})")
            else:
                parts.append(f"({label}")
                stack += [None, *reversed(node)]
        else:
            word, tag = node if isinstance(node, tuple) else (node, NO_TAG)
            parts.append(f"({escape(tag)} {escape(word)})")
    return " ".join(parts)
