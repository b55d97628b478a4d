"""Real training, of tiny models on a toy language."""

import os
from dataclasses import replace
from pathlib import Path

import pytest
import torch

import tparse
from tparse.cli.main import main
from tparse.models import fingerprint
from tparse.models.encoder import Base
from tparse.probes import load_probes
from tparse.text import split
from tparse.training import loop, recipes
from tparse.training.judges.contrast import JudgesRecipe, train_judges
from tparse.training.loop import Schedule
from tparse.training.workspace import Workspace

NAMES = {
    "it",
    "they",
    "did so",
    "subject",
    "predicate",
    "final phrase",
    "object",
    "short object",
    "after a modal",
}
UNSEEN = "The young baker will sell the red lamp at noon."


@pytest.fixture(scope="module")
def judges(sentences, tmp_path_factory):
    folder = tmp_path_factory.mktemp("judges")
    probes = [probe for probe in load_probes("judges") if probe.name in NAMES]
    recipe = JudgesRecipe(Base(layers=2, frozen=0), Schedule(epochs=2, rate=2e-3, batch_tokens=200), each=60)
    train_judges(sentences, probes, folder / "model", torch.device("cpu"), folder, recipe)
    return str(folder / "model")


def phrases(model):
    [parse] = tparse.load(model).parse(UNSEEN)
    return {" ".join(parse.tokens[span.start : span.end]) for span in parse.spans}


def test_a_judge_learns_its_probes_and_drops_those_the_text_lacks(judges):
    scorer, [sentence] = tparse.load(judges).scorer, split(UNSEEN)
    assert {probe.name for probe in scorer.probes} == NAMES - {"did so"}
    probes = [probe for probe in scorer.probes if probe.name in ("they", "subject")]
    subject, junk = scorer.logits([(sentence, 0, 3), (sentence, 2, 6)], probes)
    assert (subject > junk + 1).all()


def test_adapting_a_stored_model_with_no_tags_keeps_its_own_labels(sentences, tmp_path):
    stored = str(Path(__file__).parents[1] / "fixtures" / "model-format-1")
    recipe = replace(recipes.ADAPTATION, sentences=20, schedule=Schedule(rate=1e-6, batch_tokens=150))
    recipes.train_small(sentences, "large", stored, tmp_path / "new", recipe, Workspace(tmp_path, "cpu"))
    before, after = (next(tparse.load(m).parse(UNSEEN, labels=True)) for m in (stored, tmp_path / "new"))
    named = {span[:2]: span.label for span in before.spans}
    shared = [span for span in after.spans if span[:2] in named]
    assert len(shared) > 5 and all(span.label == named[span[:2]] for span in shared)


def test_adaptation_resumes_after_an_interruption(prose, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(recipes, "ADAPTATION", replace(recipes.ADAPTATION, sentences=60))
    Path("mine.txt").write_text(prose)
    command = ["train", "parser", "mine.txt", "--from", "default", "--device", "cpu", "-o", "mine"]

    def interrupt(*args):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(recipes, "export", interrupt)
        assert main(command) == 130
    assert "again to resume" in capsys.readouterr().err and not Path("mine").exists()

    monkeypatch.setattr("tparse.training.workspace.load_scorer", interrupt)  # nothing is charted twice
    assert main(command) == 0
    assert sorted(os.listdir()) == ["mine", "mine.txt"] and fingerprint("mine") != fingerprint("default")
    assert "The young baker" in phrases("mine")


def test_a_users_pro_form_trains_from_the_command_line(prose, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.txt").write_text(prose)
    Path("mine.toml").write_text('[[probe]]\nforms = ["at noon"]')
    assert main(["train", "judge", "mine.txt", "--probes", "mine.toml", "--examples", "8", "-o", "j"]) == 0
    assert [probe.name for probe in tparse.load("j").scorer.probes] == ["at noon"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("judge none.txt -o out", "none.txt"),
        ("judge empty.txt -o out", "no sentence"),
        ("judge empty.txt -o judges", "./judges"),
        ("judge empty.txt -o .", "no part of a model"),
        ("parser empty.txt --from judges -o out", "--from takes"),
        ("parser empty.txt --judges default -o out", "--judges takes"),
    ],
)
def test_mistakes_get_one_line_and_leave_nothing(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("empty.txt").touch()
    assert main(["train", *arguments.split()]) == 1
    error = capsys.readouterr().err
    assert cause in error and error.count("\n") == 1 and os.listdir() == ["empty.txt"]
