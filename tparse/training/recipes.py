"""From text to a parser: probes and judges teach the large network, which teaches the small one."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from tparse.models import fingerprint
from tparse.models.encoder import Base
from tparse.models.folder import ModelFolder
from tparse.models.hardware import pick_device
from tparse.models.large.committee import LargeNetwork
from tparse.models.small.network import Size, SmallNetwork
from tparse.probes.files import from_table
from tparse.text import Sentence
from tparse.training.augment.roughening import roughened, run_ons
from tparse.training.corpus import well_formed, with_more_speech
from tparse.training.loop import Schedule
from tparse.training.student.distillation import distil
from tparse.training.student.export import export
from tparse.training.student.slimming import SOURCE, slimmed
from tparse.training.teachers.anchoring import anchor
from tparse.training.teachers.lessons import Lesson, favouring_commas, lessons
from tparse.training.teachers.review import reviewed
from tparse.training.workspace import Workspace

_SAMPLES = 400
"""Sentences on which the small network is slimmed, and later quantized."""


@dataclass(frozen=True)
class LargeRecipe:
    base: Base = Base(frozen=8)
    members: int = 10
    anchored: int = 200_000
    """The most sentences that are searched for the probes' occurrences."""
    each: int = 220
    grafts: int = 3_200
    anchoring: Schedule = Schedule(rate=3e-3, batch_tokens=1400, warmup=0.1, decay=0.3)
    reviewed: int = 6_000
    """The most sentences whose doubtful spans are judged."""
    revising: Schedule = Schedule(rate=8e-4, batch_tokens=700, warmup=0.1, decay=1.0)
    calibration: tuple[float, float] = (0.41, 1.0)

    def seeded(self, seed: int) -> "LargeRecipe":
        return replace(
            self, anchoring=replace(self.anchoring, seed=seed), revising=replace(self.revising, seed=seed)
        )


@dataclass(frozen=True)
class SmallRecipe:
    size: Size = Size()
    sentences: int = 160_000
    own_weight: float = 0.0
    """How much the starting model's own charts count, beside the teacher's."""
    comma_bonus: float = 0.0
    """Added to the taught score of each span that holds a comma."""
    run_ons: float = 0.1
    """How many are added by joining two, for each of the sentences."""
    schedule: Schedule = Schedule(epochs=3, rate=6e-4, batch_tokens=1000)
    loss: str = "crf"
    calibration: tuple[float, float] = (0.66, 0.98)

    def seeded(self, seed: int) -> "SmallRecipe":
        return replace(self, schedule=replace(self.schedule, seed=seed))


FINISHING = SmallRecipe(
    sentences=40_000, comma_bonus=0.6, run_ons=0.03, schedule=Schedule(rate=2e-4, batch_tokens=1000)
)
"""The default model's last step. A small network finds fewer spans with commas than its teacher does."""

ADAPTATION = SmallRecipe(
    sentences=20_000, own_weight=1.5, schedule=Schedule(epochs=6, rate=2e-4, batch_tokens=500)
)
"""Sized to take under 20 minutes on two cores, however much text there is."""


def train_parser(
    sentences: Sequence[Sentence],
    judges: str | None,
    start: str | None,
    output: Path,
    recipe: SmallRecipe,
    work: Workspace,
) -> None:
    """The teacher is a large model trained from the judges or, with none given, the shipped one."""
    teacher = "large"
    if judges:
        teacher = str(work.folder / "large")
        train_large(sentences, judges, Path(teacher), LargeRecipe().seeded(recipe.schedule.seed), work)
    train_small(sentences, teacher, start, output, recipe, work)


def train_large(
    sentences: Sequence[Sentence], judges: str, output: Path, recipe: LargeRecipe, work: Workspace
) -> None:
    """Train on the occurrences of the judges' probes, and then on the judges' review of the result."""
    sentences = with_more_speech(well_formed(sentences))
    device, anchored = pick_device(work.device), work.folder / "anchored"
    settings = {"calibration": recipe.calibration, "judges": fingerprint(judges), "training": asdict(recipe)}
    if not anchored.exists():
        folder = ModelFolder.open(judges)
        with folder.reading():
            probes = from_table(folder.manifest["probes"])
        torch.manual_seed(recipe.anchoring.seed)
        network = LargeNetwork(recipe.base, recipe.members).to(device)
        anchor(network, sentences[: recipe.anchored], probes, recipe.each, recipe.grafts, recipe.anchoring)
        network.save(anchored, settings)

    sentences = sentences[: recipe.reviewed]
    first = lessons(str(anchored), sentences, work.within("first"))
    revised = reviewed(judges, sentences, first, work.within("verdicts"))
    network = LargeNetwork.load(ModelFolder.open(anchored)).to(device)
    distil(network, sentences, revised, recipe.revising, checkpoint=work.folder / "large.safetensors")
    network.save(output, settings)


def train_small(
    sentences: Sequence[Sentence],
    teacher: str,
    start: str | None,
    output: Path,
    recipe: SmallRecipe,
    work: Workspace,
) -> None:
    """Distil a teacher into a small model: a new one, or a copy of the model `start`."""
    sentences = with_more_speech(sentences)[: recipe.sentences]
    taught = lessons(teacher, sentences, work.within("lessons"))
    if start and recipe.own_weight:
        own = lessons(start, sentences, work.within("own"))
        taught = [
            Lesson(lesson.scores + recipe.own_weight * kept.scores, lesson.labels)
            for lesson, kept in zip(taught, own, strict=True)
        ]
    rng = random.Random(recipe.schedule.seed)
    pairs = list(zip(sentences, taught, strict=True))
    if bonus := recipe.comma_bonus:
        pairs = [(sentence, favouring_commas(sentence, lesson, bonus)) for sentence, lesson in pairs]
    pairs += run_ons(pairs, round(recipe.run_ons * len(pairs)), rng)
    pairs = [roughened(sentence, lesson, rng) for sentence, lesson in pairs]
    sentences, taught = [sentence for sentence, _ in pairs], [lesson for _, lesson in pairs]

    torch.manual_seed(recipe.schedule.seed)
    if start:
        folder = ModelFolder.open(start)
        with folder.reading():
            network, calibration = SmallNetwork.load(folder), folder.calibration
    else:
        network, calibration = slimmed(recipe.size, sentences[:_SAMPLES]), recipe.calibration
    network.to(pick_device(work.device))
    distil(network, sentences, taught, recipe.schedule, recipe.loss, work.folder / "small.safetensors")
    settings = {
        "base": {"name": SOURCE.name, "revision": SOURCE.revision},
        "calibration": calibration,
        "teacher": fingerprint(teacher),
        "from": start and fingerprint(start),
        "training": {"sentences": len(sentences), "loss": recipe.loss, "schedule": asdict(recipe.schedule)},
    }
    export(network, output, sentences[:_SAMPLES], settings)
