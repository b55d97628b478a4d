"""The strict road, with tiny judges on a toy language."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import tparse
from tparse.models.encoder import Base
from tparse.models.folder import ModelFolder
from tparse.models.judges.grammaticality import Judge
from tparse.probes import Probe, load_probes
from tparse.text import split
from tparse.training.judges.contrast import JudgesRecipe, train_judges
from tparse.training.loop import Schedule
from tparse.training.strict.panel import best_pairs
from tparse.training.strict.road import StrictRecipe, teacher_from_judges, train_strict
from tparse.training.workspace import Workspace

BASE = Base(layers=1, frozen=1)
QUICK = Schedule(epochs=4, rate=2e-3, batch_tokens=200)
TINY = StrictRecipe(
    BASE, 1, each=40, judging=QUICK, rounds=((20, 3, 8), (20, 3, 12)), refinings=1, learning=QUICK, charted=80
)
UNSEEN = "The young baker will sell the red lamp at noon."


def phrases(model):
    [parse] = tparse.load(model, "cpu").parse(UNSEEN)
    return {" ".join(parse.tokens[span.start : span.end]) for span in parse.spans}


def test_it_learns_from_its_judges_alone_and_reads_nothing_twice(sentences, tmp_path, monkeypatch):
    monkeypatch.setattr("tparse.models.folder.NAMES", ())  # no shipped model can be opened
    work = Workspace(tmp_path, "cpu")
    train_strict(sentences, tmp_path / "first", work, recipe=TINY)
    assert "The young baker" in phrases(tmp_path / "first")
    monkeypatch.delattr(Judge, "read")
    train_strict(sentences, tmp_path / "again", work, recipe=TINY)
    assert ModelFolder.open(tmp_path / "again").manifest == ModelFolder.open(tmp_path / "first").manifest


@pytest.mark.parametrize(
    ("span", "wanted", "rival"),
    [
        ('"sell" "the|a" ".*"{1,2}', "sell the red lamp", "the red lamp at noon"),
        ('"the|a" ".*"{1,2} "at|in" ".*"', "the red lamp at noon", "sell the red lamp"),
    ],
)
def test_a_users_test_decides_the_tree(sentences, tmp_path, span, wanted, rival):
    after = '"at|in"' if "sell" in span else '"[.]|yard"'
    text = f"[[probe]]\nkind = 'inside'\nforms = ['_']\nspan = '{span}'\nafter = '{after}'"
    (tmp_path / "mine.toml").write_text(text)
    judges, probes = tmp_path / "judges", load_probes(tmp_path / "mine.toml")
    train_judges(sentences, probes, judges, torch.device("cpu"), tmp_path, JudgesRecipe(BASE, QUICK))
    recipe = replace(TINY, rounds=((40, 8, 12),))
    selling = [sentence for sentence in sentences if "sell" in sentence.forms]
    teacher_from_judges(selling, str(judges), tmp_path / "m", Workspace(tmp_path, "cpu"), recipe=recipe)
    assert phrases(tmp_path / "m") & {wanted, rival} == {wanted}
    assert [step["step"] for step in ModelFolder.open(tmp_path / "m").steps] == ["judges", "strict"]


def test_text_with_no_sentence_to_judge_is_refused(tmp_path):
    recipe = replace(TINY, rounds=((5, 20, 30),))
    with pytest.raises(tparse.TparseError, match="no sentence of a length"):
        train_strict(list(split("We sold it today.")), tmp_path / "m", Workspace(tmp_path), recipe=recipe)


def test_a_span_gains_by_passing_inside_and_outside_as_one_category():
    kinds = [("inside", "NP"), ("inside", None), ("outside", "NP"), ("outside", "VP")]
    probes = [Probe("", kind, (), None, label) for kind, label in kinds]
    same, unlike, unlabelled = best_pairs(
        np.float32([[5, -9, 5, -9], [5, -9, -9, 5], [-9, 5, -9, 5]]), probes
    )
    assert same == unlabelled == pytest.approx(5) and unlike == pytest.approx(3.5)
