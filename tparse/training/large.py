"""From text to the model `large`: patterns teach a guide, which with a judge and a grammar teaches it."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import torch

from tparse.models.encoder import Base
from tparse.models.folder import ModelFolder, steps_after
from tparse.models.hardware import pick_device
from tparse.models.large.committee import LargeNetwork
from tparse.probes import load_probes
from tparse.text import Sentence
from tparse.training.augment.rewriting import rewrites
from tparse.training.augment.splicing import Names
from tparse.training.corpus import well_formed, with_more_speech
from tparse.training.loop import Schedule
from tparse.training.teachers.anchoring import anchor, learn_names
from tparse.training.teachers.features import Features
from tparse.training.teachers.lessons import taught_by
from tparse.training.teachers.passives import train_attachment_judge
from tparse.training.teachers.patterns import learn_patterns
from tparse.training.teachers.penn import GrammarTeacher, Weights
from tparse.training.teachers.word_classes import WordClasses, train_tagger
from tparse.training.teaching import teaching
from tparse.training.workspace import Workspace


@dataclass(frozen=True)
class GuideRecipe:
    """The guide is a committee that learns binary trees from patterns, and then guides the grammar."""

    base: Base = Base(frozen=8)
    members: int = 10
    sentences: int = 200_000
    """The most that are searched for the probes' occurrences."""
    each: int = 220
    grafts: int = 3_200
    schedule: Schedule = Schedule(rate=3e-3, batch_tokens=1400, warmup=0.1, decay=0.3)


@dataclass(frozen=True)
class LargeRecipe:
    members: int = 3
    tagged: int = 12_000
    """The most sentences in which seed words are found."""
    passives: int = 5_000
    """The most examples of each class for the attachment judge."""
    sentences: int = 72_000
    """The most that the grammar shapes."""
    rewrites: float = 0.02
    weights: Weights = field(default_factory=Weights)
    schedule: Schedule = Schedule(epochs=2, rate=2e-3, batch_tokens=1000, warmup=0.05, decay=0.1)
    calibration: tuple[float, float] = (0.67, 0.33)
    penn_calibration: tuple[float, float] = (0.76, -0.32)


def train_guide(sentences: Sequence[Sentence], output: Path, recipe: GuideRecipe, work: Workspace) -> None:
    sentences = with_more_speech(well_formed(sentences))[: recipe.sentences]
    torch.manual_seed(recipe.schedule.seed)
    network = LargeNetwork(recipe.base, recipe.members).to(pick_device(work.device))
    features = Features(network)
    learn_patterns(load_probes("judges"), sentences, features, recipe.each, recipe.grafts, recipe.schedule)
    network.save(output, {"calibration": (1.0, 0.0), "steps": steps_after([], "patterns", **asdict(recipe))})


def grammar_teacher(sentences: Sequence[Sentence], features: Features, recipe: LargeRecipe) -> GrammarTeacher:
    """With its tagger and its attachment judge trained. The features' network is the guide."""
    seed, tagged = recipe.schedule.seed, sentences[: recipe.tagged]
    torch.manual_seed(seed)
    vectors = [read.of_words for read in features.of(tagged)]
    schedule = Schedule(epochs=3, rate=2e-3, batch_tokens=256, decay=0.1, seed=seed)
    tagger = train_tagger(WordClasses(teaching("words")), tagged, vectors, schedule)
    schedule = replace(schedule, epochs=1, batch_tokens=128)
    judge = train_attachment_judge(teaching("passive"), sentences, features, recipe.passives, schedule)
    return GrammarTeacher(features, tagger, judge, recipe.weights)


def learn_shapes(sentences: Sequence[Sentence], teacher: GrammarTeacher, recipe: LargeRecipe) -> LargeNetwork:
    """A new committee that has learnt the teacher's trees."""
    features, rng = teacher.features, random.Random(recipe.schedule.seed)
    taught = taught_by(teacher, sentences[: recipe.sentences])
    torch.manual_seed(recipe.schedule.seed)
    base, naming = features.network.encoder.base, teacher.naming(recipe.penn_calibration)
    network = LargeNetwork(base, recipe.members, naming).to(features.device)
    taught += rewrites(taught, round(recipe.rewrites * len(taught)), Names.of(naming), rng)
    for member in network.members:
        anchor(member, taught, features, replace(recipe.schedule, seed=rng.getrandbits(32)))
    learn_names(network, taught, features, recipe.schedule)
    return network


def train_large(
    sentences: Sequence[Sentence], guide: Path, output: Path, recipe: LargeRecipe, work: Workspace
) -> None:
    network = LargeNetwork.load(ModelFolder.open(guide))
    network.ready(pick_device(work.device))
    network = learn_shapes(sentences, grammar_teacher(sentences, Features(network), recipe), recipe)
    steps = steps_after([guide], "grammar", **asdict(recipe))
    network.save(output, {"calibration": recipe.calibration, "steps": steps})
