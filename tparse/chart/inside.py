"""Sums over all binary trees: span marginals and the partition function.

A sum is kept as mantissa * 2 ** exponent, with an integer exponent of its own. That has the range of
log space, yet costs one exponential a span where log space costs one a split.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tparse.chart.arrays import checked
from tparse.chart.jit import kernel, subroutine

_ZERO = -(2**29)  # the exponent of a sum of no trees; two of these still add up within 32 bits
_HUGE = 2_500  # words; past this, mantissas are float32, which saves a quarter of the memory
_LOG2_E = math.log2(math.e)
_NEGLIGIBLE = 1e-60  # a probability that float32 cannot tell from zero


def marginals(scores: ArrayLike, lengths: ArrayLike) -> NDArray[np.float32]:
    """The probability that each span of two or more words is in the tree; zero in every other cell."""
    scores, lengths = checked(scores, lengths)
    result = np.zeros_like(scores)
    _sum_trees(scores, lengths, result)
    return result


def log_marginals(scores: ArrayLike, lengths: ArrayLike) -> NDArray[np.float32]:
    """The logs of `marginals`. They are all finite: a zero becomes about -87."""
    return np.log(np.clip(marginals(scores, lengths), np.finfo(np.float32).tiny, 1))


def log_partitions(scores: ArrayLike, lengths: ArrayLike) -> NDArray[np.float64]:
    """For each sentence, the log of the sum over its trees of exp(the tree's score)."""
    scores, lengths = checked(scores, lengths)
    return _sum_trees(scores, lengths, np.zeros((0, 0, 0), np.float32))


def _sum_trees(
    scores: NDArray[np.float32], lengths: NDArray[np.int64], result: NDArray[np.float32]
) -> NDArray[np.float64]:
    shape = scores.shape[1:]
    outside = shape if len(result) else (0, 0)  # a long sentence's charts are hundreds of megabytes
    sums = np.empty(shape, np.float32 if shape[0] > _HUGE else np.float64), np.empty(shape, np.int32)
    for_marginals = np.empty(outside), np.empty(outside, np.int32), np.empty(outside)
    totals = np.zeros(len(lengths))
    _inside_outside(scores, lengths, *sums, *for_marginals, totals, result)
    return totals


@kernel
def _inside_outside(
    scores: NDArray[np.float32],
    lengths: NDArray[np.int64],
    mantissa: NDArray[np.floating],  # a span's inside sum
    exponent: NDArray[np.int32],
    split_mantissa: NDArray[np.float64],  # the same before its own score is counted
    split_exponent: NDArray[np.int32],
    flow: NDArray[np.float64],  # the probability that it is a left child [i, j] or a right child [j, i]
    totals: NDArray[np.float64],
    result: NDArray[np.float32],
) -> None:
    """Fill `totals` with log partitions and, unless it is empty, `result` with marginals."""
    for b in range(len(lengths)):
        n = lengths[b]
        if n < 2:
            continue
        for j in range(1, n + 1):
            mantissa[j - 1, j] = mantissa[j, j - 1] = 1.0
            exponent[j - 1, j] = exponent[j, j - 1] = 0
            for i in range(j - 2, -1, -1):
                top = 2 * _ZERO
                for k in range(np.uint64(i + 1), np.uint64(j)):
                    power = exponent[i, k] + exponent[j, k]
                    top = power if power > top else top
                total = 0.0
                for k in range(np.uint64(i + 1), np.uint64(j)):
                    total += mantissa[i, k] * mantissa[j, k] * _two_to(exponent[i, k] + exponent[j, k] - top)
                if len(result):
                    split_mantissa[i, j], split_exponent[i, j] = total, top
                bits = np.float64(scores[b, i, j]) * _LOG2_E
                value, power = 0.0, _ZERO
                if total > 0.0 and top + bits > _ZERO:
                    whole = math.floor(bits)
                    value, power = math.frexp(total * math.exp((bits - whole) / _LOG2_E))
                    power += top + whole
                mantissa[i, j] = mantissa[j, i] = value
                exponent[i, j] = exponent[j, i] = power
        totals[b] = np.log(mantissa[0, n]) + exponent[0, n] / _LOG2_E
        if len(result) == 0 or mantissa[0, n] == 0.0:
            continue

        for i in range(n + 1):
            for j in range(n + 1):
                flow[i, j] = 0.0
        flow[0, n] = 1.0
        for j in range(n, 1, -1):
            for i in range(j - 1):
                probability = flow[i, j] + flow[j, i]
                if probability > _NEGLIGIBLE:
                    result[b, i, j] = probability
                    scale, top = probability / split_mantissa[i, j], split_exponent[i, j]
                    for k in range(np.uint64(i + 1), np.uint64(j)):
                        share = (
                            mantissa[i, k] * mantissa[j, k] * _two_to(exponent[i, k] + exponent[j, k] - top)
                        )
                        flow[i, k] += scale * share
                        flow[j, k] += scale * share


@subroutine
def _two_to(power: int) -> np.float64:
    """2 ** power for power <= 0, built from its bits. It stops at 2 ** -500, short of slow subnormals."""
    return np.int64(np.int64(1023 + (power if power > -500 else -500)) << 52).view(np.float64)
