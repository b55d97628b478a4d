"""The arrays that every chart function takes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def checked(scores: ArrayLike, lengths: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Give the arrays the one layout that is compiled, and check what compiled code takes on trust."""
    scores = np.ascontiguousarray(scores, np.float32)
    lengths = np.ascontiguousarray(lengths, np.int64)
    if scores.ndim != 3 or scores.shape[1] != scores.shape[2] or lengths.shape != scores.shape[:1]:
        raise ValueError(f"scores {scores.shape} and lengths {lengths.shape} are not (B, n+1, n+1) and (B,)")
    if lengths.max(initial=0) >= scores.shape[1]:
        raise ValueError(f"a sentence of {lengths.max()} words does not fit scores of shape {scores.shape}")
    return scores, lengths
