"""Charts from some of the verdicts, against charts from all of them."""

from itertools import combinations

import numpy as np
import pytest

from tparse.chart import best_trees
from tparse.models import load_scorer
from tparse.models.judges import sifting
from tparse.text import Sentence, split


def sifted(verdicts):
    """The chart, its labels and the spans that were asked about. A span's label is its end."""
    asked = []

    def ask(items):
        asked.extend((i, j) for _, i, j in items)
        return np.array([verdicts[i, j] for _, i, j in items]), np.array([j for *_, j in items])

    charts = sifting.sifted_charts([Sentence.from_tokens(["word"] * (len(verdicts) - 1))], ask, (), True)
    return charts.scores[0], charts.labels[0], asked


def tree_of(chart):
    return set(map(tuple, best_trees(np.triu(chart, 2)[None], [len(chart) - 1])[0].tolist()))


@pytest.mark.parametrize("words", [2, 3, sifting.WHOLLY_JUDGED])
def test_a_short_sentence_has_every_span_judged(words):
    verdicts = np.random.default_rng(words).normal(size=(words + 1,) * 2)
    chart, _, asked = sifted(verdicts)
    assert asked == [(i, j) for i, j in combinations(range(words + 1), 2) if j - i >= 2]
    assert chart == pytest.approx(sifting.SHARPNESS * np.triu(verdicts, 2), abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_tree_is_judged_even_if_nothing_can_be_predicted(seed):
    chart, labels, asked = sifted(np.random.default_rng(seed).normal(size=(31, 31)))
    assert tree_of(chart) <= set(asked) and len(asked) == len(set(asked))
    for i, j in combinations(range(31), 2):
        if j - i >= 2:
            assert labels[i, j] == max(end for start, end in asked if start == i and end <= j)


@pytest.mark.parametrize("seed", range(5))
def test_verdicts_that_go_by_the_edges_give_the_same_tree_from_few_spans(seed):
    rng = np.random.default_rng(seed)
    verdicts = np.add.outer(*rng.normal(0, 4, (2, 41))) + rng.normal(0, 0.5, (41, 41))
    chart, _, asked = sifted(verdicts)
    assert tree_of(chart) == tree_of(verdicts) and len(asked) < 40 * 39 / 2 / 4


def test_the_shipped_judges_draw_the_tree_that_all_their_verdicts_give(monkeypatch):
    judges = load_scorer("judges", "cpu")
    sentences = list(split("The owner of the mill sold two old barns to a farmer from Kent."))
    some = judges.score(sentences).scores[0]
    monkeypatch.setattr(sifting, "WHOLLY_JUDGED", 100)
    every = judges.score(sentences).scores[0]
    assert tree_of(some) == tree_of(every) and not np.allclose(some, every, atol=0.1)
