"""A narrowed network against the shipped one that it comes from."""

from dataclasses import replace
from pathlib import Path

import pytest
import torch

import evalb
import tparse
from tparse.models.folder import ModelFolder
from tparse.models.heads import NetworkScorer
from tparse.models.small.network import SmallNetwork
from tparse.text import Sentence
from tparse.training.loop import Schedule
from tparse.training.student.distillation import batched, distil
from tparse.training.student.narrowing import narrowed
from tparse.training.student.retabling import Retabling
from tparse.training.teachers.lessons import lessons_in

GOLD = list(evalb.read_trees(Path(__file__).parents[2] / "fixtures" / "everyday.mrg"))
EVERYDAY = [Sentence.from_tokens(tree.tokens) for tree in GOLD]


@pytest.fixture(scope="module")
def lessons():
    return list(lessons_in(EVERYDAY, tparse.load().scorer.score(EVERYDAY, labels=True)))


@pytest.fixture
def networks(lessons):
    torch.manual_seed(0)
    wide = SmallNetwork.load(ModelFolder.open("default"))
    size = replace(wide.size, heads=wide.size.heads - 1, hidden=192)
    return wide, narrowed(wide, 112, size, 4 * batched(wide, EVERYDAY, lessons, 200))


def test_with_no_training_it_keeps_most_of_the_trees(networks):
    wide, narrow = networks
    parser = tparse.Parser(NetworkScorer(narrow, torch.device("cpu"), (1, 0)))
    result = evalb.score(GOLD, parser.parse_sentences(EVERYDAY, style="penn"), labelled=True)
    assert narrow.lexicon.embeddings.shape == (len(wide.table), 112)
    assert result.labelled_f1 > 80 and result.tag_accuracy > 90


def test_the_finished_table_holds_what_the_embeddings_learnt(networks, lessons):
    wide, narrow = networks
    pupil, before = Retabling(narrow, wide.table), narrow.table
    distil(pupil, EVERYDAY, lessons, Schedule(epochs=3, batch_tokens=200))
    with torch.no_grad():
        inputs = pupil.inputs(EVERYDAY)
        wanted, stale = pupil(*inputs)[0], narrow(*inputs)[0]
        found = pupil.finished()(*inputs)[0]
    assert (found - wanted).abs().mean() < (stale - wanted).abs().mean() / 3
    assert (narrow.lexicon.embeddings == narrow.table.numpy()).all() and not narrow.table.equal(before)
