import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tparse
from tparse.batches import by_length
from tparse.chart import best_trees, jit, k_best_trees, log_marginals, log_partitions, marginals

LENGTHS = [7, 2, 0, 5, 1, 3, 8, 4, 6] * 3
SHAPE = (len(LENGTHS), 10, 10)
KINDS = {
    "mild": lambda rng: rng.normal(size=SHAPE),
    "wild": lambda rng: rng.uniform(-100, 100, SHAPE),
    "extremes": lambda rng: rng.choice([-100.0, 100.0], SHAPE),
    "tied": lambda rng: rng.integers(0, 2, SHAPE),
    "holes": lambda rng: np.where(rng.random(SHAPE) < 0.3, -np.inf, rng.uniform(-100, 100, SHAPE)),
    "masked": lambda rng: np.where(rng.random(SHAPE) < 0.1, -np.inf, rng.normal(size=SHAPE)),
}


@pytest.fixture(params=[0, math.inf], ids=["compiled", "plain"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(jit, "_allowance", request.param)


@pytest.fixture(params=KINDS)
def scores(request, either_way):
    scores = KINDS[request.param](np.random.default_rng(0)).astype(np.float32)
    i, j = np.indices(SHAPE[1:])
    for chart, n in zip(scores, LENGTHS, strict=True):
        chart[(j < i + 2) | (j > n)] = np.nan
    return scores


def spans(tree, n):
    return tuple(map(tuple, tree[: max(n - 1, 0)].tolist()))


def test_best_tree_and_its_tie_break(scores, enumeration):
    for chart, n, tree in zip(scores, LENGTHS, best_trees(scores, LENGTHS), strict=True):
        if trees := enumeration(chart, n).trees:
            assert spans(tree, n) == trees[0]


def test_sums_over_trees(scores, enumeration):
    found, logs = marginals(scores, LENGTHS), log_partitions(scores, LENGTHS)
    for b, n in enumerate(LENGTHS):
        truth = enumeration(scores[b], n)
        np.testing.assert_allclose(found[b], truth.marginals, rtol=1e-5, atol=1e-37)
        assert logs[b] == pytest.approx(truth.log_partition)
    assert np.isfinite(log_marginals(scores, LENGTHS)).all()


@pytest.mark.parametrize("k", [2, 7, 500])
def test_k_best(scores, enumeration, k):
    trees, totals = k_best_trees(scores, LENGTHS, k)
    for b, n in enumerate(LENGTHS):
        truth = enumeration(scores[b], n)
        count = min(k, len(truth.trees))
        found = [spans(tree, n) for tree in trees[b, :count]]
        true_totals = dict(zip(truth.trees, truth.totals, strict=True))
        assert len(set(found)) == count
        assert [true_totals[tree] for tree in found] == pytest.approx(truth.totals[:count])
        assert totals[b] == pytest.approx([*truth.totals[:count], *[-np.inf] * (k - count)])


def test_k_best_begins_with_every_shorter_list(scores):
    longest, _ = k_best_trees(scores, LENGTHS, 40)
    for k in (1, 2, 9):
        assert np.array_equal(k_best_trees(scores, LENGTHS, k)[0], longest[:, :k])


@pytest.mark.parametrize("score", [-100, 0, 100])
def test_a_long_flat_chart_counts_catalan_trees_and_branches_right(score):
    n = 600
    scores = np.full((1, n + 1, n + 1), score)
    catalan = math.comb(2 * n - 2, n - 1) // n
    assert log_partitions(scores, [n])[0] == pytest.approx(math.log(catalan) + score * (n - 1))
    assert marginals(scores, [n]).sum() == pytest.approx(n - 1, rel=1e-5)
    assert best_trees(scores, [n])[0].tolist() == [[i, n] for i in range(n - 1)]


def test_a_huge_chart_sums_as_a_small_one_does():
    small = np.random.default_rng(0).normal(0, 2, (1, 301, 301)).astype(np.float32)
    huge = np.pad(small, [(0, 0), (0, 2300), (0, 2300)])
    assert log_partitions(huge, [300]) == pytest.approx(log_partitions(small, [300]), abs=1e-4)


@pytest.mark.parametrize("function", [best_trees, marginals])
@pytest.mark.parametrize(("shape", "lengths"), [((1, 4, 4), [4]), ((1, 4, 5), [3]), ((1, 4, 4), [2, 2])])
def test_arrays_that_do_not_fit_are_refused(function, shape, lengths):
    with pytest.raises(ValueError, match="scores"):
        function(np.zeros(shape), lengths)


def test_works_with_nowhere_to_cache(tmp_path):
    # Files stand where the folders would go, which stops root too.
    chart = tmp_path / "tparse" / "chart"
    shutil.copytree(
        Path(tparse.__file__).parent / "chart", chart, ignore=shutil.ignore_patterns("__pycache__")
    )
    (chart.parent / "__init__.py").touch()
    blocked = chart / "__pycache__"
    blocked.touch()
    env = os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    code = "import numpy, tparse.chart as c; c.jit._allowance = 0"
    code += "; print(c.__file__, c.best_trees(numpy.ones((1, 3, 3)), [2]))"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert output == f"{chart / '__init__.py'} [[[0 2]]]\n"
    assert not list(tmp_path.rglob("*.nbi"))


def test_batches_are_sorted_and_fill_the_budget():
    assert by_length([5, 2, 30, 2, 4, 3, 5], 10) == [[1, 3, 5], [4, 0], [6], [2]]
    assert by_length([], 10) == []
