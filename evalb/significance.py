"""How far a score can be trusted: bootstrap intervals and a paired test. Both are seeded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evalb.errors import EvalbError
from evalb.result import Result

SAMPLES = 1_000
TRIALS = 10_000
_BLOCK = 1 << 20  # random numbers drawn at once


class Comparison(NamedTuple):
    """The first system's F1 less the second's, its 95% interval, and the two-sided p-value."""

    difference: float
    interval: tuple[float, float]
    p_value: float


def bootstrap_interval(
    values: Sequence[float], weights: Sequence[float] | None = None, *, samples: int = SAMPLES, seed: int = 0
) -> tuple[float, float]:
    """The 95% percentile interval of the mean of per-item values, or of sum(values) / sum(weights)."""
    return _interval([(values, [1.0] * len(values) if weights is None else weights)], samples, seed)


def confidence_interval(result: Result, *, samples: int = SAMPLES, seed: int = 0) -> tuple[float, float]:
    """The 95% interval of a result's headline F1, resampling its sentences."""
    return bootstrap_interval(*_ratio(result), samples=samples, seed=seed)


def compare(first: Result, second: Result, *, trials: int = TRIALS, seed: int = 0) -> Comparison:
    """Test whether two systems differ, by swapping their outputs on random halves of the sentences."""
    import numpy as np

    if _scope(first) != _scope(second):
        raise EvalbError("a paired test needs two results on the same gold trees, with the same settings")
    ratios = [_ratio(first), _ratio(second)]
    one, other = np.array(ratios)
    difference = first.f1 - second.f1
    random = np.random.default_rng(seed)
    as_large = 0
    for rows in _blocks(trials, first.scored):
        swaps = random.integers(2, size=(rows, first.scored), dtype=bool)
        moved = swaps.astype(float) @ (other - one).T
        sums = np.array([one.sum(axis=1) + moved, other.sum(axis=1) - moved])
        scores = sums[..., 0] / np.maximum(sums[..., 1], 1)
        as_large += int((abs(scores[0] - scores[1]) >= abs(difference) - 1e-9).sum())
    return Comparison(difference, _interval(ratios, SAMPLES, seed), (as_large + 1) / (trials + 1))


_Ratio = tuple[Sequence[float], Sequence[float]]


def _ratio(result: Result) -> _Ratio:
    """Per-sentence numerators and denominators, whose sums divide to give the headline."""
    counts = [sentence.counts for sentence in result.sentences]
    if result.convention.every_node and any(map(any, counts)):
        return [200.0 * each.matched for each in counts], [each.gold + each.predicted for each in counts]
    return [each.f1 for each in result.sentences], [1.0] * len(counts)


def _interval(ratios: list[_Ratio], samples: int, seed: int) -> tuple[float, float]:
    """The interval of one ratio of sums, or of the first of two less the second."""
    import numpy as np

    table = np.array(ratios, dtype=float)
    items = table.shape[-1]
    if not items:
        raise EvalbError("an interval needs at least one item")
    random = np.random.default_rng(seed)
    estimates = []
    for _ in range(samples):
        sums, weights = (table @ np.bincount(random.integers(items, size=items), minlength=items)).T
        if weights.all():
            scores = sums / weights
            estimates.append(scores[0] - scores[1:].sum())
    low, high = np.percentile(estimates, [2.5, 97.5])
    return float(low), float(high)


def _scope(result: Result) -> object:
    return result.signature, [(each.number, each.words, each.counts.gold) for each in result.sentences]


def _blocks(rows: int, width: int) -> Iterator[int]:
    step = max(1, _BLOCK // width)
    return (min(step, rows - done) for done in range(0, rows, step))
