"""The model for any language: heads over frozen XLM-RoBERTa learn an English teacher's charts."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from tparse.languages.codes import ANY
from tparse.models.encoder import Base
from tparse.models.folder import ModelFolder, steps_after
from tparse.models.hardware import pick_device
from tparse.models.large.committee import LargeNetwork
from tparse.models.naming import Naming
from tparse.scoring import LABELS
from tparse.text import Sentence
from tparse.training.augment.favouring import favoured_lessons
from tparse.training.loop import Schedule, fit
from tparse.training.student.distillation import batch_loss, batched
from tparse.training.teachers.features import Features
from tparse.training.teachers.lessons import Lesson
from tparse.training.transfer.estranging import Splintered, without_commas
from tparse.training.transfer.heads import Heads
from tparse.training.workspace import Workspace

XLM_ROBERTA = Base("FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089")
NAMES = (*LABELS, "X")


@dataclass(frozen=True)
class MultilingualRecipe:
    """The Indonesian and Icelandic dev trees chose these settings."""

    base: Base = replace(XLM_ROBERTA, frozen=8)
    members: int = 3
    sentences: int = 28_000
    commaless: float = 0.5
    """The share of sentences that lose their commas."""
    splintered: float = 0.16
    """The share of words that are cut into more pieces."""
    favour: float = 2.5
    """What a phrase gains over a bracket that is none."""
    dropout: float = 0.1
    schedule: Schedule = Schedule(rate=2e-3, batch_tokens=1000, decay=1.0)
    calibration: tuple[float, float] = (0.78, 1.08)


def train_multilingual(
    sentences: Sequence[Sentence],
    teacher: str,
    output: Path,
    work: Workspace,
    seed: int = 0,
    recipe: MultilingualRecipe = MultilingualRecipe(),
) -> None:
    """Write a model that has learnt the teacher's brackets and coarse labels on English sentences."""
    recipe = replace(recipe, schedule=replace(recipe.schedule, seed=seed))
    sentences, folder = sentences[: recipe.sentences], ModelFolder.open(teacher)
    naming = Naming.of(folder)
    coarse = np.array(list(map(NAMES.index, naming.inventory.coarse if naming else folder.labels)), np.uint8)
    taught = favoured_lessons(sentences, teacher, recipe.favour, work)
    lessons = [Lesson(scores, coarse[np.triu(labels, 1)]) for _, (scores, labels) in taught]  # with no tags
    torch.manual_seed(seed)
    network = LargeNetwork(recipe.base, recipe.members, None, NAMES, recipe.dropout)
    network.ready(pick_device(work.device))
    features, rng = Features(network), random.Random(seed)
    network.encoder.pieces = Splintered(network.encoder.pieces.tokenizer, recipe.splintered, rng)
    sentences = [without_commas(each) if rng.random() < recipe.commaless else each for each in sentences]
    features.of(sentences)
    heads = Heads(features, network.members[0])
    batches = batched(heads, sentences, lessons, recipe.schedule.batch_tokens)
    for k, member in enumerate(network.members):
        heads.member, schedule = member, replace(recipe.schedule, seed=seed + k)
        fit(heads, batches, partial(batch_loss, heads), schedule, "Training the parser")
    steps = steps_after([teacher], "transfer", **asdict(recipe), examples=len(sentences))
    network.save(output, {"language": ANY, "calibration": recipe.calibration, "steps": steps})
