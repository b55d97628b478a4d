"""Bracketed text to trees."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from evalb.errors import MalformedTree
from evalb.tags import META, is_text
from evalb.tree import NO_TAG, Span, Tree
from evalb.words import category

MAX_DEPTH = 100_000
MAX_NODES = 1_000_000
MAX_RUN = 1_000_000  # characters from one opening bracket to the next

# A no-break space may stand inside a token, as in CoreNLP's fractions, but MASC also indents with it.
_ITEM = re.compile(r"\)|[^\s)]+(?:\xa0+[^\s)]+)*")
_LDC_HEADER = "*x*"
# Deleting traces with a script leaves these empty, as does a failed parse. Any other empty node lost a word.
_PHRASE = re.compile("|TOP|ROOT|X|S|SBARQ?|SINV|SQ|VP|(WH)?(NP|PP|ADJP|ADVP)")


def parse_trees(
    lines: Iterable[str], source: str = "<input>", *, first_line: int = 1, traces: bool = False
) -> Iterator[Tree]:
    """Yield each bracketed tree as soon as it closes, however the trees are laid out over lines.

    `lines` keep their line ends, as a file gives them, and a long line may come in several pieces.
    A word without a tag, as in (NP the cat), is tagged T. With `traces`, every leaf is a token, traces
    and identifiers too, and any node may be empty, as in the C EVALB.
    """
    tokens: list[str] = []
    tags: list[str] = []
    nodes: list[Span | None] = []  # in pre-order; None until the node closes, and for good if it vanishes
    stack: list[tuple[int, int, str]] = []  # of the open nodes: index in nodes, start, label
    count = tree_line = 0
    lone_word = -1  # the node whose first child was the latest untagged word
    untagged = 0
    notes: list[range] = []  # the tokens of the outermost META nodes

    for line, text in _whole_nodes(lines, source, first_line):
        if not stack and text.startswith(_LDC_HEADER):
            continue
        for label, word, is_token, rest in _steps(text, source, line):
            if label is not None:
                if not stack:
                    tree_line = line
                if word is None:
                    stack.append((len(nodes), count, label))
                    nodes.append(None)
                    if len(nodes) > MAX_DEPTH:
                        _check_size(len(stack), len(nodes) + count, source, tree_line)
                    if not rest:
                        continue
                    if rest[0] == ")" and not traces and not _may_be_empty(label, stack):
                        raise MalformedTree(f"{source}:{line}: ({label[:40]}) lacks a tag or a word")
                elif is_token or traces:
                    tokens.append(word)
                    tags.append(label)
                    count += 1
                if not stack:  # a tree that is only a tagged word
                    yield Tree(tokens, tags, [], source, line)
                    tokens, tags, count = [], [], 0
            for item in rest:
                if not stack:
                    if item == "\ufeff":  # the byte-order mark of a file that was appended to another
                        continue
                    problem = (
                        "a ')' that closes nothing" if item == ")" else f"{item[:40]!r} is outside any tree"
                    )
                    raise MalformedTree(f"{source}:{line}: {problem}")
                if item != ")":
                    if stack[-1][:2] == (len(nodes) - 1, count):
                        lone_word = len(nodes) - 1
                    tokens.append(item)
                    tags.append(NO_TAG)
                    count += 1
                    untagged += 1
                    continue
                node, start, name = stack.pop()
                if node == lone_word and start + 1 == count:  # a tag and its word, on two lines
                    tags[-1] = name.partition("##")[0]
                    untagged -= 1
                    if not (traces or is_text(name, tokens[-1])):
                        del tokens[-1], tags[-1]
                        count -= 1
                elif name == META and not traces:
                    while notes and notes[-1].start >= start:
                        notes.pop()
                    if len(stack) == 1 and not stack[0][2]:  # beside the sentence, so no part of its text
                        del tokens[start:], tags[start:], nodes[node:]
                        count, lone_word = start, -1
                    else:
                        notes.append(range(start, count))
                elif start < count:
                    nodes[node] = (start, count, name)
                if not stack:
                    while notes:
                        for token in notes.pop():
                            tags[token] = META
                    yield Tree(tokens, tags, list(filter(None, nodes)), source, tree_line, untagged > 0)
                    tokens, tags, nodes, count, lone_word, untagged = [], [], [], 0, -1, 0
        _check_size(len(stack), len(nodes) + count, source, tree_line)
    if stack:
        raise MalformedTree(f"{source}:{tree_line}: the tree that starts here lacks {len(stack)} ')'")


def _may_be_empty(label: str, stack: list[tuple[int, int, str]]) -> bool:
    return bool(_PHRASE.fullmatch(category(label))) or any(name == META for _, _, name in stack[-2:])


_Step = tuple[str | None, str | None, bool, tuple[str, ...]]
"""A label; its word if it is a tag, and whether that is a token; then the words and ")" after it."""


def _steps(text: str, source: str, line: int) -> list[_Step]:
    """Cut text at each "("."""
    before, *nodes = text.split("(")
    try:
        steps = list(map(_step, nodes))
    except MalformedTree as error:
        raise MalformedTree(f"{source}:{line}: {error}") from None
    return [(None, None, False, tuple(_ITEM.findall(before))), *steps] if before.strip() else steps


@lru_cache(maxsize=1 << 16)  # most of a treebank is the same few thousand nodes
def _step(node: str) -> _Step:
    items = _ITEM.findall(node)
    if not items or items[0] == ")" or (node[0].isspace() and items[1:2] == [")"]):
        items.insert(0, "")
    elif node[0].isspace() and any(
        letter.isalpha() and not letter.isupper() for letter in category(items[0])
    ):
        raise MalformedTree(
            f"{items[0][:40]!r} may be a word or a label; start each bracket with a label, as in (X the dog)"
        )
    if items[2:3] == [")"] and items[1] != ")":
        tag = items[0].partition("##")[0]  # SPMRL's treebanks add features
        return tag, items[1], tag != META and is_text(tag, items[1]), tuple(items[3:])
    return items[0], None, False, tuple(items[1:])


def _whole_nodes(lines: Iterable[str], source: str, line: int) -> Iterator[tuple[int, str]]:
    """Number the lines, and move each cut inside a line back to an opening bracket."""
    held = ""
    for piece in chain(lines, ["\n"]):
        if piece.endswith("\n"):
            yield line, held + piece
            line, held = line + 1, ""
            continue
        text, bracket, tail = (held + piece).rpartition("(")
        yield line, text
        held = bracket + tail
        if len(held) > MAX_RUN:
            raise MalformedTree(f"{source}:{line}: more than {MAX_RUN:,} characters without a '('")


def _check_size(depth: int, size: int, source: str, line: int) -> None:
    if depth > MAX_DEPTH:
        raise MalformedTree(f"{source}:{line}: the tree is nested more than {MAX_DEPTH:,} deep")
    if size > MAX_NODES:
        raise MalformedTree(f"{source}:{line}: the tree has more than {MAX_NODES:,} nodes; is a ')' missing?")
