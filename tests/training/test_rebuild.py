"""scripts/rebuild.py from an empty folder, with tiny models on a toy language."""

import runpy
from pathlib import Path

import pytest

import tparse
from tparse.models import fingerprint
from tparse.models.encoder import Base
from tparse.models.folder import ModelFolder
from tparse.models.small.network import Size
from tparse.training.large import GuideRecipe, LargeRecipe
from tparse.training.loop import Schedule
from tparse.training.recipes import NarrowRecipe, SmallRecipe

QUICK = Schedule(epochs=3, rate=1e-3, batch_tokens=150)
PASSIVES = "\nThe lamp was sold in the yard.\nA box for the jar was found.\n"


@pytest.fixture
def rebuild(tmp_path):
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "rebuild.py"))
    script["RECIPES"].update(
        guide=GuideRecipe(Base(layers=2, frozen=2), members=1, grafts=20, schedule=QUICK),
        large=LargeRecipe(members=1, schedule=QUICK),
        wide=SmallRecipe(Size(layers=1, heads=4, hidden=64, edge=32), schedule=QUICK),
        default=NarrowRecipe(Size(1, 2, 32, 32), sentences=150, width=64, schedule=QUICK),
    )

    def run(text, *options):
        (tmp_path / "text.txt").write_text(text)
        places = ["--work", str(tmp_path / "work"), "--output", str(tmp_path / "out")]
        script["main"]([str(tmp_path), *places, "--informal", "0", "--device", "cpu", *options])
        return tmp_path / "out"

    return run


def test_raw_text_gives_models_that_draw_penn_trees_and_list_their_steps(rebuild, prose):
    models = rebuild(prose + PASSIVES, "--only", "large", "default")
    for name in ("large", "default"):
        [parse] = tparse.load(models / name).parse(
            "The young baker will sell the red lamp at noon.", style="penn"
        )
        phrases = {(span.label, " ".join(parse.tokens[span.start : span.end])) for span in parse.spans}
        assert {("NP", "The young baker"), ("NP", "the red lamp"), ("PP", "at noon")} <= phrases
        assert parse.tags[3:6] == ["MD", "VB", "DT"]
    steps = ModelFolder.open(models / "default").steps
    assert [step["step"] for step in steps] == ["patterns", "grammar", "distillation", "narrowing"]


def test_other_text_or_another_seed_reuses_no_work(rebuild, prose, tmp_path):
    few = prose.splitlines()[::9]
    runs = [(few, "0"), (few, "0"), (few[1:], "0"), (few, "1")]
    made = [
        fingerprint(rebuild("\n".join(text), "--only", "large", "--seed", seed) / "large")
        for text, seed in runs
    ]
    assert made[0] == made[1] and len(set(made)) == 3 == len(list((tmp_path / "work").glob("guide-*")))
