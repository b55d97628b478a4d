"""From a teacher to a small model: a new one, an adapted one or a narrower one."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch

from tparse.models.folder import ModelFolder, steps_after
from tparse.models.hardware import pick_device
from tparse.models.naming import Naming
from tparse.models.small.network import Size, SmallNetwork
from tparse.text import Sentence
from tparse.training.augment.favouring import favoured_lessons
from tparse.training.augment.rewriting import rewrites
from tparse.training.augment.roughening import roughened, run_ons
from tparse.training.augment.splicing import Names, Taught
from tparse.training.loop import Schedule
from tparse.training.strict.road import teacher_from_judges
from tparse.training.student.distillation import batched, distil
from tparse.training.student.export import export
from tparse.training.student.narrowing import narrowed
from tparse.training.student.retabling import Retabling
from tparse.training.student.slimming import SOURCE, slimmed
from tparse.training.teachers.lessons import SOFTENING, Lesson, ModelTeacher, taught_by
from tparse.training.workspace import Workspace

_SAMPLES = 400
"""Sentences on which the small network is slimmed, and later quantized."""
_NARROWED_ON = 1_500


@dataclass(frozen=True)
class SmallRecipe:
    size: Size = Size()
    sentences: int = 68_000
    own_weight: float = 0.0
    """How much the starting model's own charts count, beside the teacher's."""
    favour: float = 1.0
    """What a phrase gains over a bracket that is none, if the teacher draws Penn-style trees."""
    run_ons: float = 0.06
    """How many are added by joining two, for each of the sentences."""
    rewrites: float = 0.05
    """How many of each kind are added by constituency tests, for each of the sentences."""
    schedule: Schedule = Schedule(epochs=7, rate=6e-4, batch_tokens=1000)
    loss: str = "crf"
    calibration: tuple[float, float] = (0.89, 0.63)
    penn_calibration: tuple[float, float] = (0.54, 0.09)


ADAPTATION = SmallRecipe(
    sentences=20_000, own_weight=1.5, schedule=Schedule(epochs=6, rate=2e-4, batch_tokens=500)
)
"""Sized to take under 20 minutes on two cores, however much text there is."""


@dataclass(frozen=True)
class NarrowRecipe(SmallRecipe):
    """The teacher's `sentences` count twice. More are taught by the wide network, which is far quicker."""

    width: int = 160
    size: Size = Size(heads=4, hidden=288)
    sentences: int = 62_000
    more: int = 262_000
    rewrites: float = 0.035
    schedule: Schedule = Schedule(epochs=3, rate=1e-3, batch_tokens=1400, warmup=0.02)
    calibration: tuple[float, float] = (0.92, 0.65)
    penn_calibration: tuple[float, float] = (0.62, 0.0)


def train_parser(
    sentences: Sequence[Sentence],
    judges: str | None,
    start: str | None,
    output: Path,
    recipe: SmallRecipe,
    work: Workspace,
) -> None:
    """The teacher is a large model that learns from the judges alone or, with none given, the shipped one.

    The recipe's calibration fits only the students of the shipped one. The others give their raw marginals.
    """
    teacher = "large"
    if judges:
        teacher, recipe = str(work.folder / "teacher"), replace(recipe, calibration=(1.0, 0.0))
        teacher_from_judges(sentences, judges, Path(teacher), work.within("judged"), recipe.schedule.seed)
    train_small(sentences, teacher, start, output, recipe, work)


def train_small(
    sentences: Sequence[Sentence],
    teacher: str,
    start: str | None,
    output: Path,
    recipe: SmallRecipe,
    work: Workspace,
) -> None:
    """Distil a teacher into a small model: a new one, or a copy of the model `start`.

    It draws Penn-style trees if the teacher does; but a model that is adapted keeps its own names for things.
    """
    sentences, source = sentences[: recipe.sentences], ModelFolder.open(teacher)
    taught, names = favoured_lessons(sentences, teacher, recipe.favour, work), Names.of_model(source)
    if start and recipe.own_weight:
        own = ModelTeacher(start, work.within("own"))(sentences)
        adapted = ModelFolder.open(start)
        alike = Names.of_model(adapted) == names
        source = adapted
        taught = [
            (
                sentence,
                Lesson(lesson.scores + recipe.own_weight * kept.scores, (lesson if alike else kept).labels),
            )
            for (sentence, lesson), kept in zip(taught, own, strict=True)
        ]
    sentences, lessons = _varied(taught, Names.of_model(source), recipe)

    torch.manual_seed(recipe.schedule.seed)
    network = _loaded(start) if start else slimmed(recipe.size, sentences[:_SAMPLES])
    network.name_as(_naming(source, recipe))
    network.to(pick_device(work.device))
    distil(network, sentences, lessons, recipe.schedule, recipe.loss, work.folder / "small.safetensors")
    steps = steps_after([teacher, start], "distillation", **asdict(recipe), examples=len(sentences))
    export(network, output, sentences[:_SAMPLES], _settings(source, recipe) | {"steps": steps})


def train_narrow(
    sentences: Sequence[Sentence],
    teacher: str,
    wide: str,
    output: Path,
    recipe: NarrowRecipe,
    work: Workspace,
) -> None:
    """Write a narrower, and so quicker, copy of the small model `wide`, which learnt from `teacher`."""
    source, network = ModelFolder.open(wide), _loaded(wide)
    taught = 2 * favoured_lessons(sentences[: recipe.sentences], teacher, recipe.favour, work)
    more = taught_by(ModelTeacher(wide, work.within("own")), sentences[recipe.sentences :][: recipe.more])
    # A student's scores are soft already.
    taught += [(sentence, own._replace(scores=own.scores / SOFTENING)) for sentence, own in more]
    sentences, lessons = _varied(taught, Names.of_model(source), recipe)

    torch.manual_seed(recipe.schedule.seed)
    network.name_as(_naming(source, recipe))
    samples = batched(network, sentences[:_NARROWED_ON], lessons[:_NARROWED_ON], recipe.schedule.batch_tokens)
    pupil = Retabling(narrowed(network, recipe.width, recipe.size, samples), network.table)
    pupil.to(pick_device(work.device))
    distil(pupil, sentences, lessons, recipe.schedule, recipe.loss, work.folder / "narrow.safetensors")
    steps = steps_after([wide], "narrowing", **asdict(recipe), examples=len(sentences))
    export(pupil.finished(), output, sentences[:_SAMPLES], _settings(source, recipe) | {"steps": steps})


def _varied(
    taught: Sequence[Taught], names: Names, recipe: SmallRecipe
) -> tuple[Sequence[Sentence], Sequence[Lesson]]:
    """The lessons and those that can be made from them, some as carelessly typed."""
    rng = random.Random(recipe.schedule.seed)
    added = rewrites(taught, round(recipe.rewrites * len(taught)), names, rng) if names.tags else []
    added += run_ons(taught, round(recipe.run_ons * len(taught)), names, rng)
    sentences, lessons = zip(*(roughened(*pair, rng) for pair in [*taught, *added]), strict=True)
    return sentences, lessons


def _loaded(model: str) -> SmallNetwork:
    folder = ModelFolder.open(model)
    with folder.reading():
        return SmallNetwork.load(folder)


def _naming(source: ModelFolder, recipe: SmallRecipe) -> Naming | None:
    naming = Naming.of(source)
    return naming and Naming(naming.inventory._replace(calibration=recipe.penn_calibration), naming.marks)


def _settings(source: ModelFolder, recipe: SmallRecipe) -> dict[str, Any]:
    return {
        "base": {"name": SOURCE.name, "revision": SOURCE.revision},
        "calibration": recipe.calibration,
        "language": source.language,
        "labels": source.labels,
    }
