"""The judge that ships as "paper": trained on the full set, then on the greedy one, averaged and smoothed.

Copies that go on from one judge stay near each other, so the mean of their weights judges much as their
committee would, at the cost of one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import safetensors.torch
import torch

from tparse.models.folder import ModelFolder, steps_after, write_folder
from tparse.models.hardware import pick_device
from tparse.models.judges.rewriting import WEIGHTS
from tparse.paper.schemes import SHORT, Recipe, train_paper
from tparse.paper.smoothing import SmoothingRecipe, smooth
from tparse.probes import load_probes
from tparse.text import Sentence
from tparse.training.corpus import well_formed
from tparse.training.workspace import Workspace


@dataclass(frozen=True)
class AveragingRecipe:
    full: Recipe = field(default_factory=Recipe)
    greedy: Recipe = SHORT
    copies: int = 2
    """Each has its own random negatives."""
    smoothing: SmoothingRecipe = field(default_factory=SmoothingRecipe)


def train_averaged(
    sentences: Sequence[Sentence], output: Path, recipe: AveragingRecipe, work: Workspace, seed: int = 0
) -> None:
    sentences, device = well_formed(sentences), pick_device(work.device)

    def trained(number: int, probes: str, budget: Recipe, start: Path | None = None) -> Path:
        judge = work.folder / f"judge-{number}"
        if not judge.exists():
            own, checkpoint = load_probes(probes), judge.with_suffix(".safetensors")
            train_paper(
                sentences, "focused", own, judge, device, seed + number, checkpoint, budget, start=start
            )
        return judge

    first = trained(0, "full", recipe.full)
    mean = work.folder / "mean"
    average([trained(1 + k, "greedy", recipe.greedy, first) for k in range(recipe.copies)], mean)
    smoothing = replace(recipe.smoothing, schedule=replace(recipe.smoothing.schedule, seed=seed))
    smooth(sentences, mean, output, smoothing, device, work.folder / "smoothed.safetensors")


def average(judges: Sequence[Path], output: Path) -> None:
    """Write the judge whose weights are the mean of theirs."""
    folders = list(map(ModelFolder.open, judges))
    weights = [safetensors.torch.load(folder.read(WEIGHTS)) for folder in folders]
    mean = {name: torch.stack([own[name] for own in weights]).float().mean(0).half() for name in weights[0]}
    settings = {key: folders[0].manifest[key] for key in ("scheme", "calibration", "base")}
    settings["steps"] = steps_after(judges, "averaging")
    write_folder(output, "paper", settings, {WEIGHTS: safetensors.torch.save(mean)})
