"""Focused contrastive training of the inside and outside judges."""

import random
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from tparse.errors import TparseError
from tparse.models.encoder import Base
from tparse.models.folder import steps_after
from tparse.models.judges.grammaticality import Judge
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
) -> None:
    """Write a model folder with a judge for each kind of probe. `work` holds the checkpoints."""
    forms = Pieces(recipe.base.tokenizer()).forms
    limits = [max(1, round(recipe.each * probe.share)) for probe in probes]
    found = dict(zip(probes, find_occurrences(probes, sentences, forms, limits), strict=True))
    if not any(found.values()):
        raise TparseError("no probe occurs in the text; give more text, or other probes")
    if absent := [probe.name for probe, sites in found.items() if not sites]:
        print(f"tparse: leaving out probes that the text lacks: {', '.join(absent)}", file=sys.stderr)
    kept = [probe for probe in probes if found[probe]]
    judges = {}
    for kind in sorted({probe.kind for probe in kept}):
        positives = [found[probe] for probe in kept if probe.kind == kind]
        judges[kind] = _train(kind, sentences, positives, recipe, device, work / f"{kind}.safetensors")
    steps = steps_after(
        (),
        "judges",
        recipe=asdict(recipe),
        text=key_of(sentences),
        sentences=len(sentences),
        occurrences={probe.name: len(found[probe]) for probe in kept},
    )
    save_judges(output, judges, kept, {"calibration": recipe.calibration, "steps": steps})


def _train(
    kind: Kind,
    sentences: Sequence[Sentence],
    positives: Sequence[Sequence[Site]],
    recipe: JudgesRecipe,
    device: torch.device,
    checkpoint: Path,
) -> Judge:
    rng = random.Random(recipe.schedule.seed)
    torch.manual_seed(recipe.schedule.seed)
    judge = Judge(recipe.base, len(positives)).to(device)
    pieces = judge.encoder.pieces
    groups = [*positives, negatives(kind, sentences, [site for sites in positives for site in sites], rng)]
    *natural, rewritten = (
        [question(kind, pieces.view(sentences[k]), start, end, pieces.mask) for k, start, end in sites]
        for sites in groups
    )
    weights = _weights([len(sites) for sites in groups])
    train_judge(judge, natural, rewritten, recipe.schedule, f"Training the {kind} judge", checkpoint, weights)
    return judge


def _weights(counts: Sequence[int]) -> Tensor:
    """A row for each probe's positives and a last for the negatives; in each column, the two balance."""
    positives = np.array(counts[:-1])
    mass = np.minimum(positives.mean(), _MOST_WEIGHT * positives)
    return torch.tensor(np.vstack([np.diag(mass / positives), mass / counts[-1]]), dtype=torch.float32)
