"""Training Roth and Çano's judge, by any of their three schemes."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from tparse.batches import by_length
from tparse.errors import TparseError
from tparse.models import tensors
from tparse.models.encoder import Base
from tparse.models.folder import MANIFEST, ModelFolder, check_target, write_folder
from tparse.models.judges.grammaticality import Question
from tparse.models.judges.rewriting import WEIGHTS, PaperJudge, check_outside, unmarked
from tparse.models.pieces import Pieces
from tparse.pairwise import Pair, combine
from tparse.pairwise.verdicts import token_spans
from tparse.paper import rewrites
from tparse.paper.rewrites import Rewrite
from tparse.probes import Probe, load_probes
from tparse.probes.files import to_table
from tparse.text import Sentence
from tparse.training.corpus import well_formed
from tparse.training.loop import Schedule, fit

SCHEMES = ("focused", "non-focused", "cola")


@dataclass(frozen=True)
class Recipe:
    """A budget. The default one suits a CPU, and made the shipped judge."""

    base: Base = field(default_factory=Base)
    schedule: Schedule = field(default_factory=lambda: Schedule(rate=1e-3, batch_tokens=1024))
    sentences: int = 16_000
    """Non-focused: the most sentences."""
    each: int = 1_500
    """Focused: the most occurrences of a pro-form."""
    repeats: int = 3
    """Focused: the most times that a rarer pro-form's examples are used in an epoch."""


COLA = Recipe(schedule=Schedule(epochs=4, rate=5e-4, batch_tokens=1024))


def train_paper(
    source: Sequence[Sentence] | Path,
    scheme: str,
    probes: Sequence[Probe],
    output: Path,
    device: torch.device,
    seed: int = 0,
    checkpoint: Path | None = None,
    recipe: Recipe | None = None,
    dev: Sequence[Pair] = (),
) -> None:
    """Write a model folder. The source is CoLA's file for the scheme "cola", or else shuffled sentences.

    With `dev`, the epoch that does best on those pairs is kept; otherwise the last.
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
    train_on(examples, scheme, recipe, output, device, notes, checkpoint, dev)


def train_shipped(
    sentences: Sequence[Sentence],
    output: Path,
    device: torch.device,
    seed: int = 0,
    checkpoint: Path | None = None,
) -> None:
    """The model that ships as "paper": focused, on the full set."""
    train_paper(well_formed(sentences), "focused", load_probes("full"), output, device, seed, checkpoint)


def train_on(
    examples: Sequence[Rewrite],
    scheme: str,
    recipe: Recipe,
    output: Path,
    device: torch.device,
    notes: dict[str, Any],
    checkpoint: Path | None = None,
    dev: Sequence[Pair] = (),
) -> None:
    """Train on ready examples by binary cross-entropy. The notes go into the manifest."""
    schedule = recipe.schedule
    torch.manual_seed(schedule.seed)
    judge = PaperJudge(recipe.base, marked=scheme == "focused").to(device)
    settings = {
        "scheme": scheme,
        "calibration": [1.0, 0.0],
        **asdict(recipe),
        "examples": len(examples),
        **notes,
    }
    resumed = checkpoint and checkpoint.exists() and (output / MANIFEST).exists()
    best = ModelFolder.open(output).manifest.get("dev_accuracy", -1.0) if resumed else -1.0

    def loss(batch: Sequence[tuple[Question, bool]]) -> Tensor:
        questions, labels = zip(*batch, strict=True)
        targets = torch.tensor(labels, dtype=torch.float32, device=device)
        return functional.binary_cross_entropy_with_logits(
            judge(questions)[:, 0].float(), targets, reduction="sum"
        )

    def save(**more: float) -> None:
        write_folder(output, "paper", settings | more, {WEIGHTS: tensors.dump(judge)})

    def keep_if_best(epoch: int) -> None:
        nonlocal best
        probes = load_probes("greedy")
        judge.float()  # the loop may have left frozen weights in bf16
        logits = judge.token_logits(token_spans(dev), probes).reshape(len(dev), 2, -1)
        if (accuracy := float(combine(logits, probes).mean())) > best:
            best = accuracy
            save(epoch=epoch, dev_accuracy=accuracy)

    batches = _batches(judge, examples, schedule)
    fit(
        judge,
        batches,
        loss,
        schedule,
        f"Training the {scheme} judge",
        checkpoint,
        keep_if_best if dev else None,
    )
    if not dev:
        save(epoch=schedule.epochs)


def _batches(
    judge: PaperJudge, examples: Sequence[Rewrite], schedule: Schedule
) -> list[list[tuple[Question, bool]]]:
    items = []
    for sentence, grammatical, form, start, end in random.Random(schedule.seed).sample(
        examples, len(examples)
    ):
        view = judge.pieces.view(sentence)
        items.append(
            (judge.question(sentence, view, start, end, form) if form else unmarked(view.ids), grammatical)
        )
    lengths = [len(ids) + 2 for (ids, _, _), _ in items]
    return [[items[i] for i in batch] for batch in by_length(lengths, schedule.batch_tokens)]
