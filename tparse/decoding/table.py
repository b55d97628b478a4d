"""The brackets of many trees as arrays, and their bracketed strings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from evalb.tree import NO_LABEL, NO_TAG
from tparse.chart.jit import kernel, subroutine
from tparse.decoding.forest import Forest
from tparse.text import Sentence
from tparse.trees.spelling import atom

TREE, START, END, LABEL = range(4)
_OPEN, _CLOSE, _SPACE, _NEWLINE = b"() \n"


@dataclass(frozen=True)
class Table:
    """One tree for each of some sentences."""

    sentences: Sequence[Sentence]
    spans: NDArray[np.int32]
    """A row of TREE, START, END and LABEL for each bracket: tree by tree, in pre-order."""
    names: Sequence[str] | None = None
    """What LABEL indexes. Without them it is 0."""
    confidences: NDArray[np.float64] | None = None
    tags: NDArray[np.uint8] | None = None
    """(sentences, tokens): indexes into `tag_names`."""
    tag_names: tuple[str, ...] = (NO_TAG,)

    def where(self, kept: NDArray[np.bool_]) -> "Table":
        """The table with only some brackets."""
        confidences = None if self.confidences is None else self.confidences[kept]
        return replace(self, spans=self.spans[kept], confidences=confidences)

    def keys(self) -> list[bytes]:
        """Two trees of one sentence have the same key if they have the same brackets."""
        rows = self.spans[:, START:].astype(np.int16)
        data = rows.tobytes()
        edges = self.spans[:, TREE].searchsorted(np.arange(len(self.sentences) + 1)) * 3 * rows.itemsize
        return [data[start:end] for start, end in pairwise(edges.tolist())]

    def trees(self) -> Forest:
        tokens = [sentence.tokens for sentence in self.sentences]
        lines, first_span = self._lines(tokens, list(map(len, tokens)))
        brackets = self.spans, self.confidences, self.names
        return Forest(tokens, lines, first_span, brackets, self.tags, self.tag_names)

    def _lines(self, tokens: list[list[str]], sizes: list[int]) -> tuple[list[str], list[int]]:
        """What `str` would make of each Tree, written all at once; and where each tree's rows begin."""
        names = (NO_LABEL, *self.tag_names, *(self.names or [NO_LABEL]))
        spelled, longest = _spelled(names)
        atoms = bytearray("\n".join([spelled, *map(atom, chain(*tokens)), ""]), "utf-8")
        nodes = sum(sizes) + len(self.spans) + len(sizes)
        text = np.empty(len(atoms) + nodes * (longest + len("( ) ")), np.uint8)
        first_span = np.empty(len(sizes) + 1, np.int64)
        tags = np.zeros((len(sizes), max(sizes)), np.uint8) if self.tags is None else self.tags
        if tags.shape[1] < max(sizes):
            raise ValueError(f"tags of shape {tags.shape} do not fit a sentence of {max(sizes)} tokens")
        length = _write(
            np.frombuffer(atoms, np.uint8),
            1 + len(self.tag_names),
            len(names),
            np.array(sizes),
            np.ascontiguousarray(tags, np.uint8),
            self.spans,
            np.empty((2, len(names) + nodes), np.int64),
            text,
            first_span,
        )
        return str(text[:length].data, "utf-8").split("\n"), first_span.tolist()


@lru_cache(maxsize=16)
def _spelled(names: tuple[str, ...]) -> tuple[str, int]:
    """The names' atoms, a line each, and the most bytes that one takes."""
    atoms = list(map(atom, names))
    return "\n".join(atoms), max(len(each.encode()) for each in atoms)


@kernel
def _write(
    atoms: NDArray[np.uint8],
    first_label: int,
    first_token: int,
    sizes: NDArray[np.int64],
    tags: NDArray[np.uint8],
    spans: NDArray[np.int32],
    workspace: NDArray[np.int64],
    text: NDArray[np.uint8],
    first_span: NDArray[np.int64],
) -> int:
    """Write a line for each tree into `text`, and return how many bytes they take.

    `atoms` has a line for X, for each tag, for each label and for each token, in that order.
    """
    starts, unclosed = workspace[0], workspace[1]  # where each atom starts; the ends of the open brackets
    count = starts[0] = 0
    for at in range(len(atoms)):
        if atoms[at] == _NEWLINE:
            count += 1
            starts[count] = at + 1

    at = row = 0
    for tree in range(len(sizes)):
        first_span[tree], depth = row, 0
        if sizes[tree] > 0 and (row == len(spans) or spans[row, TREE] != tree):
            text[at] = _OPEN
            at = _copy(atoms, starts[0], starts[1], text, at + 1)
            unclosed[0], depth = sizes[tree], 1
        for k in range(sizes[tree]):
            while row < len(spans) and spans[row, TREE] == tree and spans[row, START] == k:
                label = first_label + spans[row, LABEL]
                text[at] = _OPEN
                at = _copy(atoms, starts[label], starts[label + 1], text, at + 1)
                unclosed[depth] = spans[row, END]
                depth, row = depth + 1, row + 1
            tag = 1 + np.int64(tags[tree, k])
            text[at] = _OPEN
            at = _copy(atoms, starts[tag], starts[tag + 1], text, at + 1)
            at = _copy(atoms, starts[first_token + k], starts[first_token + k + 1], text, at)
            text[at - 1] = _CLOSE
            while depth > 0 and unclosed[depth - 1] == k + 1:
                text[at] = _CLOSE
                depth, at = depth - 1, at + 1
            if k + 1 < sizes[tree]:
                text[at] = _SPACE
                at += 1
        text[at] = _NEWLINE
        at, first_token = at + 1, first_token + sizes[tree]
    first_span[len(sizes)] = row
    return at


@subroutine
def _copy(atoms: NDArray[np.uint8], start: int, end: int, text: NDArray[np.uint8], at: int) -> int:
    """Write an atom, with a space in place of its newline."""
    for k in range(end - start - 1):
        text[at + k] = atoms[start + k]
    text[at + end - start - 1] = _SPACE
    return at + end - start
