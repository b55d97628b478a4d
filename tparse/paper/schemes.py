"""Training Roth and Çano's judge, by any of their three schemes."""

import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import torch

from tparse.errors import TparseError
from tparse.models import tensors
from tparse.models.encoder import Base
from tparse.models.folder import MANIFEST, ModelFolder, check_target, steps_after, write_folder
from tparse.models.judges.grammaticality import Question
from tparse.models.judges.rewriting import WEIGHTS, PaperJudge, check_outside, unmarked
from tparse.models.pieces import Pieces
from tparse.paper import rewrites
from tparse.paper.rewrites import Rewrite
from tparse.probes import Probe, load_probes
from tparse.probes.files import to_table
from tparse.text import Sentence
from tparse.training.judges.trainer import train_judge
from tparse.training.keys import key_of
from tparse.training.loop import Schedule

SCHEMES = ("focused", "non-focused", "cola")


@dataclass(frozen=True)
class Recipe:
    """A budget. The default one suits a CPU."""

    base: Base = field(default_factory=Base)
    schedule: Schedule = field(default_factory=lambda: Schedule(rate=1e-3, batch_tokens=1024))
    sentences: int = 16_000
    """Non-focused: the most sentences."""
    each: int = 1_500
    """Focused: the most occurrences of a pro-form."""
    repeats: int = 3
    """Focused: the most times that a rarer pro-form's examples are used in an epoch."""


WHOLE = Base(layers=12, frozen=0, rank=0, dropout=0.1)
"""All of roberta-base, fine-tuned."""
COLA = Recipe(WHOLE, Schedule(epochs=2, rate=3e-5, batch_tokens=512, warmup=0.06, decay=0.1))
SHORT = Recipe(schedule=Schedule(rate=1e-3, batch_tokens=512), sentences=8_000, each=750)
"""For when several judges are trained on a CPU."""


def train_paper(
    source: Sequence[Sentence] | Path,
    scheme: str,
    probes: Sequence[Probe],
    output: Path,
    device: torch.device,
    seed: int = 0,
    checkpoint: Path | None = None,
    recipe: Recipe | None = None,
    dev: Callable[[PaperJudge], float] | None = None,
    start: Path | None = None,
) -> None:
    """Write a model folder. The source is CoLA's file for the scheme "cola", or else shuffled sentences.

    With `dev`, the epoch to which it gives the best accuracy is kept; otherwise the last. With `start`,
    training goes on from that judge, which has the recipe's base.
    """
    if scheme not in SCHEMES or isinstance(source, Path) != (scheme == "cola"):
        raise TparseError(
            "the scheme must be cola, with CoLA's file, or focused or non-focused, with sentences"
        )
    check_outside(probes)
    check_target(output)
    recipe = recipe or (COLA if scheme == "cola" else Recipe())
    recipe = replace(recipe, schedule=replace(recipe.schedule, seed=seed))
    notes: dict[str, Any] = {}
    if tuple(probes) != load_probes("full"):  # that judge scores best with the greedy set
        notes["probes"] = to_table(probes)
    if isinstance(source, Path):
        examples = rewrites.cola(source)
    elif not (sentences := [sentence for sentence in source if len(sentence.tokens) >= 3]):
        raise TparseError("the text has no sentence of three or more tokens")
    elif scheme == "non-focused":
        examples = rewrites.non_focused(sentences[: recipe.sentences], probes, random.Random(seed))
    else:
        found = rewrites.occurrences(
            sentences, probes, Pieces(recipe.base.tokenizer(), quotes=True), recipe.each
        )
        notes["occurrences"] = {probe.name: len(each) for probe, each in zip(probes, found, strict=True)}
        examples = rewrites.focused(sentences, found, recipe.each, recipe.repeats, random.Random(seed))
    train_on(examples, scheme, recipe, output, device, notes, checkpoint, dev, start)


def train_on(
    examples: Sequence[Rewrite],
    scheme: str,
    recipe: Recipe,
    output: Path,
    device: torch.device,
    notes: dict[str, Any],
    checkpoint: Path | None = None,
    dev: Callable[[PaperJudge], float] | None = None,
    start: Path | None = None,
) -> None:
    """Train on ready examples by binary cross-entropy. The notes go into the manifest."""
    schedule = recipe.schedule
    torch.manual_seed(schedule.seed)
    judge = PaperJudge(recipe.base, marked=scheme == "focused").to(device)
    if start:
        tensors.restore(judge, ModelFolder.open(start).read(WEIGHTS))
    settings = {
        "scheme": scheme,
        "calibration": [1.0, 0.0],
        **asdict(recipe),
        "examples": len(examples),
        "steps": steps_after([start], f"{scheme} judge", recipe=asdict(recipe), examples=key_of(examples)),
        **notes,
    }
    resumed = checkpoint and checkpoint.exists() and (output / MANIFEST).exists()
    best = ModelFolder.open(output).manifest.get("dev_accuracy", -1.0) if resumed else -1.0

    def save(**more: float) -> None:
        write_folder(output, "paper", settings | more, {WEIGHTS: tensors.dump(judge)})

    def keep_if_best(epoch: int) -> None:
        nonlocal best
        judge.float()  # the loop may have left frozen weights in bf16
        if dev and (accuracy := dev(judge)) > best:
            best = accuracy
            save(epoch=epoch, dev_accuracy=accuracy)

    natural, corrupted = (
        [_question(judge, e) for e in examples if e.grammatical == g] for g in (True, False)
    )
    description, after_epoch = f"Training the {scheme} judge", keep_if_best if dev else None
    train_judge(judge, [natural], corrupted, schedule, description, checkpoint, after_epoch=after_epoch)
    if not dev:
        save(epoch=schedule.epochs)


def _question(judge: PaperJudge, example: Rewrite) -> Question:
    sentence, _, form, start, end = example
    view = judge.pieces.view(sentence)
    return judge.question(sentence, view, start, end, form) if form else unmarked(view.ids)
