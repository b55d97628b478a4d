"""A judge learns its own verdicts again, each drawn towards the mean over the pro-forms at that place.

Much of what sets one pro-form's logit apart from another's is noise, and the maximum picks that noise out.
The targets keep the pro-forms' order at each place.
"""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from tparse.batches import by_length
from tparse.models import tensors
from tparse.models.folder import ModelFolder, steps_after, write_folder
from tparse.models.judges.grammaticality import Question
from tparse.models.judges.rewriting import WEIGHTS, PaperJudge
from tparse.paper import rewrites
from tparse.probes import load_probes
from tparse.text import Sentence
from tparse.training.loop import Schedule, fit


@dataclass(frozen=True)
class SmoothingRecipe:
    each: int = 40
    """Occurrences of each pro-form of the full set. They and their negatives give the places."""
    kept: float = 0.35
    """How much of a logit's distance from the mean stays."""
    schedule: Schedule = Schedule(rate=5e-4, batch_tokens=512)


def smooth(
    sentences: Sequence[Sentence],
    start: Path,
    output: Path,
    recipe: SmoothingRecipe,
    device: torch.device,
    checkpoint: Path | None = None,
) -> None:
    """Each place is shown with every pro-form of the greedy set."""
    folder, rng = ModelFolder.open(start), random.Random(recipe.schedule.seed)
    teacher, judge = PaperJudge.load(folder).ready(device), PaperJudge.load(folder).to(device)
    sentences, greedy = rng.sample(sentences, len(sentences)), load_probes("greedy")
    found = rewrites.occurrences(sentences, load_probes("full"), judge.pieces, recipe.each)
    places = [(e.sentence, e.start, e.end) for e in rewrites.focused(sentences, found, recipe.each, 1, rng)]
    logits = teacher.token_logits(places, greedy)
    targets = recipe.kept * logits + (1 - recipe.kept) * logits.mean(1, keepdims=True)
    items = [
        (judge.question(sentence, judge.pieces.view(sentence), first, last, probe.forms[0]), target)
        for (sentence, first, last), row in zip(places, targets.tolist(), strict=True)
        for probe, target in zip(greedy, row, strict=True)
    ]
    rng.shuffle(items)
    lengths = [len(ids) + 2 for (ids, _, _), _ in items]
    batches = [[items[k] for k in batch] for batch in by_length(lengths, recipe.schedule.batch_tokens)]

    def loss(batch: Sequence[tuple[Question, float]]) -> Tensor:
        questions, wanted = zip(*batch, strict=True)
        given = judge(questions)[:, 0].float()
        return functional.smooth_l1_loss(given, torch.tensor(wanted, device=device), reduction="sum")

    fit(judge, batches, loss, recipe.schedule, "Smoothing the judge", checkpoint)
    settings = {key: folder.manifest[key] for key in ("scheme", "calibration", "base")}
    settings["steps"] = steps_after([start], "smoothing", **asdict(recipe))
    write_folder(output, "paper", settings, {WEIGHTS: tensors.dump(judge)})
