"""A batch's trees in a few objects, which are cheap to hold and to send to another process."""

import marshal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tparse.trees import Tree


@dataclass
class Forest:
    """Each Tree is made when it is asked for, so that one that is not kept never troubles the collector."""

    tokens: Sequence[list[str] | bytes]
    """A sentence's are bytes if they came from another process. A forest makes that trip only once."""
    lines: list[str]
    first_span: list[int]
    brackets: tuple[NDArray[np.int32], NDArray[np.float64] | None, Sequence[str] | None]
    """A Table's spans, confidences and names."""
    tags: NDArray[np.uint8] | None
    tag_names: tuple[str, ...]

    def tree(self, k: int) -> Tree:
        held = self.tokens[k]
        tokens = marshal.loads(held) if isinstance(held, bytes) else held
        tags = (
            None
            if self.tags is None
            else _as_array(self.tag_names).take(self.tags[k, : len(tokens)]).tolist()
        )
        return Tree(
            tokens, _Rows(*self.brackets, self.first_span[k], self.first_span[k + 1]), tags, self.lines[k]
        )

    def __iter__(self) -> Iterator[Tree]:
        return map(self.tree, range(len(self.tokens)))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"tokens": list(map(marshal.dumps, self.tokens))}


@lru_cache(maxsize=16)
def _as_array(names: tuple[str, ...]) -> NDArray[np.object_]:
    return np.array(names, object)


@dataclass(slots=True)
class _Rows:
    """One tree's part of a Table, as the fields of Spans."""

    spans: NDArray[np.int32]
    confidences: NDArray[np.float64] | None
    names: Sequence[str] | None
    first: int
    last: int

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        own = slice(self.first, self.last)
        _, starts, ends, labels = self.spans[own].T.tolist()
        confidences = repeat(None) if self.confidences is None else self.confidences[own].tolist()
        names = repeat(None) if self.names is None else map(self.names.__getitem__, labels)
        return zip(starts, ends, confidences, names, strict=False)
