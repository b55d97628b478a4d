"""A floor under the shipped models, so that a wrong export or a change in a library cannot ship unseen.

The trees are model-labelled, by the Penn Treebank's conventions, and no model learns from them.
"""

from pathlib import Path

import pytest

import evalb
import tparse

GOLD = list(evalb.read_trees(Path(__file__).parents[1] / "fixtures" / "everyday.mrg"))


def scored(model, **options):
    parses = tparse.load(model).parse_tokens((tree.tokens for tree in GOLD), **options)
    return evalb.score(GOLD, parses, labelled=bool(options))


@pytest.mark.parametrize("model", ["default", "large"])
def test_penn_style_trees(model):
    result = scored(model, style="penn")
    assert result.labelled_f1 > 93 and result.tag_accuracy > 95


@pytest.mark.parametrize(
    ("model", "floor"), [("default", 94), ("large", 94), ("strict", 75), ("multilingual", 85)]
)
def test_binary_trees_hold_the_phrases(model, floor):
    assert scored(model).corpus.recall > floor
