"""A parsed sentence, and the one tree type that every format reads."""

from tparse.trees.parse import Alternative, Parse
from tparse.trees.tree import Node, Span, Tree

__all__ = ["Alternative", "Node", "Parse", "Span", "Tree"]
