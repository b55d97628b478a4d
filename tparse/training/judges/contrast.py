"""Focused contrastive training of the inside and outside judges."""

import random
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tparse.batches import by_length
from tparse.errors import TparseError
from tparse.models.encoder import Base
from tparse.models.judges.grammaticality import Judge, Question
from tparse.models.judges.pair import save_judges
from tparse.models.judges.questions import question
from tparse.models.pieces import Pieces
from tparse.probes.mining import Site, find_occurrences
from tparse.probes.probe import Kind, Probe
from tparse.text import Sentence
from tparse.training.judges.examples import negatives
from tparse.training.loop import Schedule, fit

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
    training = {
        "schedule": asdict(recipe.schedule),
        "sentences": len(sentences),
        "occurrences": {probe.name: len(found[probe]) for probe in kept},
    }
    save_judges(output, judges, kept, {"calibration": recipe.calibration, "training": training})


def _train(
    kind: Kind,
    sentences: Sequence[Sentence],
    positives: Sequence[Sequence[Site]],
    recipe: JudgesRecipe,
    device: torch.device,
    checkpoint: Path,
) -> Judge:
    """A positive trains its own probe's output, and a negative trains them all."""
    rng, outputs = random.Random(recipe.schedule.seed), len(positives)
    torch.manual_seed(recipe.schedule.seed)
    judge = Judge(recipe.base, outputs).to(device)
    pieces = judge.encoder.pieces
    groups = [*positives, negatives(kind, sentences, [site for sites in positives for site in sites], rng)]
    items = [
        (question(kind, pieces.view(sentences[index]), start, end, pieces.mask), group)
        for group, sites in enumerate(groups)
        for index, start, end in sites
    ]
    rng.shuffle(items)
    lengths = [len(ids) + 2 for (ids, _, _), _ in items]
    batches = [[items[k] for k in batch] for batch in by_length(lengths, recipe.schedule.batch_tokens)]
    weights = _weights([len(sites) for sites in groups]).to(device)

    def loss(batch: Sequence[tuple[Question, int]]) -> Tensor:
        questions, groups = zip(*batch, strict=True)
        rows = torch.tensor(groups, device=device)
        logits = judge(questions).float()
        targets = (rows < outputs)[:, None].expand_as(logits).float()
        return functional.binary_cross_entropy_with_logits(logits, targets, weights[rows], reduction="sum")

    fit(judge, batches, loss, recipe.schedule, f"Training the {kind} judge", checkpoint)
    return judge


def _weights(counts: Sequence[int]) -> Tensor:
    """A row for each probe's positives and a last for the negatives; in each column, the two balance."""
    positives = np.array(counts[:-1])
    mass = np.minimum(positives.mean(), _MOST_WEIGHT * positives)
    return torch.tensor(np.vstack([np.diag(mass / positives), mass / counts[-1]]), dtype=torch.float32)
