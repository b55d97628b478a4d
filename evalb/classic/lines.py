"""The C program's view of a file: a tree a line, and a blank line for a sentence that was not parsed."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from pathlib import Path

from evalb.errors import MalformedTree
from evalb.files import name_of
from evalb.ptb import parse_trees
from evalb.tree import Tree
from evalb.treebank import parse_lines, read_lines, whole_lines

Entry = Tree | MalformedTree | None
"""A line's tree, what is wrong with it, or None for a blank line."""

_LINES_TO_TELL_LAYOUT = 100


def read_entries(files: Iterable[Path]) -> Iterator[Entry]:
    """Read line by line. JSON Lines and multi-line trees, which EVALB cannot read, go tree by tree."""
    for file in files:
        source = name_of(file)
        lines = whole_lines(read_lines(file), source)
        head = list(islice(lines, _LINES_TO_TELL_LAYOUT))
        if _one_tree_a_line([text for _, text in head if text.strip()]):
            yield from (_entry(text, source, line) for line, text in chain(head, lines))
        else:
            yield from parse_lines((text for _, text in chain(head, lines)), source, traces=True)


def _one_tree_a_line(lines: list[str]) -> bool:
    if lines and lines[0].lstrip().startswith(("{", "*x*")):
        return False
    return not any(
        text.count("(") > text.count(")") and below[0].isspace() for text, below in pairwise(lines)
    )


def _entry(text: str, source: str, line: int) -> Entry:
    """Several trees on one line are one sentence without a root."""
    if not text.strip():
        return None
    whole = Tree([], [], [], source, line)
    try:
        for tree in parse_trees([text], source, first_line=line, traces=True):
            shift = len(whole.tokens)
            whole.spans += [(start + shift, end + shift, label) for start, end, label in tree.spans]
            whole.tokens += tree.tokens
            whole.tags += tree.tags
    except MalformedTree as error:
        return error
    return whole
