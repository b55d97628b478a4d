"""Focused contrastive training of the inside and outside judges."""

import random
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from tparse.errors import TparseError
from tparse.models.encoder import Base
from tparse.models.folder import steps_after
from tparse.models.judges.grammaticality import Judge, Question
from tparse.models.judges.pair import save_judges
from tparse.models.judges.questions import question
from tparse.models.pieces import Pieces
from tparse.probes.mining import Site, find_occurrences
from tparse.probes.probe import Kind, Probe
from tparse.text import Sentence
from tparse.training.judges.examples import negatives
from tparse.training.judges.trainer import train_judge
from tparse.training.keys import key_of
from tparse.training.loop import Schedule

_MOST_WEIGHT = 3
"""How many times more a rare probe's positive may weigh than a typical one's."""


@dataclass(frozen=True)
class JudgesRecipe:
    base: Base = Base()
    schedule: Schedule = Schedule(rate=1e-3, batch_tokens=800)
    each: int = 700
    """The most occurrences of a probe whose share is 1."""
    calibration: tuple[float, float] = (1.0, 0.0)


def train_judges(
    sentences: Sequence[Sentence],
    probes: Sequence[Probe],
    output: Path,
    device: torch.device,
    work: Path,
    recipe: JudgesRecipe,
    **settings: Any,
) -> None:
    """Write a model folder with a judge for each kind of probe. `work` holds the checkpoints."""
    found = occurring(sentences, probes, Pieces(recipe.base.tokenizer()), recipe.each)
    judges = {}
    for kind, positives in by_kind(found).items():
        torch.manual_seed(recipe.schedule.seed)
        judge = judges[kind] = Judge(recipe.base, len(positives)).to(device)
        questions = contrasted(kind, sentences, positives, judge.encoder.pieces, recipe.schedule.seed)
        train_balanced(
            judge, questions, recipe.schedule, f"Training the {kind} judge", work / f"{kind}.safetensors"
        )
    steps = steps_after(
        (),
        "judges",
        recipe=asdict(recipe),
        text=key_of(sentences),
        sentences=len(sentences),
        occurrences={probe.name: len(sites) for probe, sites in found.items()},
    )
    save_judges(output, judges, list(found), {"calibration": recipe.calibration, "steps": steps, **settings})


def occurring(
    sentences: Sequence[Sentence], probes: Sequence[Probe], pieces: Pieces, each: int
) -> dict[Probe, list[Site]]:
    """The probes that the text has, each with up to its share of `each` occurrences."""
    limits = [max(1, round(each * probe.share)) for probe in probes]
    found = dict(zip(probes, find_occurrences(probes, sentences, pieces.forms, limits), strict=True))
    if not any(found.values()):
        raise TparseError("no probe occurs in the text; give more text, or other probes")
    if absent := [probe.name for probe, sites in found.items() if not sites]:
        print(f"tparse: leaving out probes that the text lacks: {', '.join(absent)}", file=sys.stderr)
    return {probe: sites for probe, sites in found.items() if sites}


def by_kind(found: Mapping[Probe, list[Site]]) -> dict[Kind, list[list[Site]]]:
    kinds = sorted({probe.kind for probe in found})
    return {kind: [sites for probe, sites in found.items() if probe.kind == kind] for kind in kinds}


def contrasted(
    kind: Kind, sentences: Sequence[Sentence], positives: Sequence[Sequence[Site]], pieces: Pieces, seed: int
) -> list[list[Question]]:
    """A group of questions about each probe's occurrences, and a last about as many random spans."""
    others = [
        site
        for sites in positives
        for site in negatives(kind, sentences, sites, random.Random(f"{seed} {sites[0]}"))
    ]
    return [
        [question(kind, pieces.view(sentences[k]), start, end, pieces.mask) for k, start, end in sites]
        for sites in (*positives, others)
    ]


def train_balanced(
    judge: nn.Module,
    groups: Sequence[Sequence[Question]],
    schedule: Schedule,
    description: str,
    checkpoint: Path | None = None,
) -> None:
    """The last group holds the negatives. They weigh as much as each output's positives."""
    weights = _weights([len(group) for group in groups])
    train_judge(judge, groups[:-1], groups[-1], schedule, description, checkpoint, weights)


def _weights(counts: Sequence[int]) -> Tensor:
    """A row for each probe's positives and a last for the negatives; in each column, the two balance."""
    positives = np.array(counts[:-1])
    mass = np.minimum(positives.mean(), _MOST_WEIGHT * positives)
    return torch.tensor(np.vstack([np.diag(mass / positives), mass / counts[-1]]), dtype=torch.float32)
