"""Rows of unequal lengths, as padded batches."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T", bound=np.generic)


def by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Indexes sorted by length, shortest first, and cut so that count * longest <= budget.

    An item that is longer than the budget has a batch to itself.
    """
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batches and (len(batches[-1]) + 1) * lengths[index] <= budget:
            batches[-1].append(index)
        else:
            batches.append([index])
    return batches


def padded(rows: Sequence[Collection[int]], fill: int = 0) -> NDArray[np.int64]:
    """Rows of any lengths as a matrix, with `fill` after the short ones."""
    return in_rows(np.fromiter(chain.from_iterable(rows), np.int64), list(map(len, rows)), fill)


def in_rows(values: NDArray[T], lengths: Sequence[int], fill: int = 0) -> NDArray[T]:
    """As `padded`, for rows that come end to end."""
    matrix = np.full((len(lengths), max(lengths)), fill, values.dtype)
    matrix[np.arange(max(lengths)) < np.array(lengths)[:, None]] = values
    return matrix


def pasted(batches: Sequence[Sequence[int]], parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """One array from an array for each batch of `by_length`: rows in their first order, padded with zeros."""
    _, *sizes = map(max, zip(*(part.shape for part in parts), strict=True))
    whole = np.zeros((sum(map(len, batches)), *sizes), parts[0].dtype)
    for batch, part in zip(batches, parts, strict=True):
        place: tuple[Any, ...] = batch, *map(slice, part.shape[1:])
        whole[place] = part
    return whole
