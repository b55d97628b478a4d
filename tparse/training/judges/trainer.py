"""The one judge trainer: weighted binary cross-entropy on groups of questions."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from tparse.batches import by_length
from tparse.models.judges.grammaticality import Question
from tparse.models.tensors import device_of
from tparse.training.loop import Schedule, fit


def train_judge(
    judge: nn.Module,
    positives: Sequence[Sequence[Question]],
    negatives: Sequence[Question],
    schedule: Schedule,
    description: str,
    checkpoint: Path | None = None,
    weights: Tensor | None = None,
    after_epoch: Callable[[int], None] | None = None,
) -> None:
    """Train a module that gives logits for questions. A positive trains its own output, a negative all.

    `weights` has a row for each output's positives and a last for the negatives; its columns are outputs.
    """
    device, outputs = device_of(judge), len(positives)
    items = [(question, row) for row, group in enumerate([*positives, negatives]) for question in group]
    random.Random(schedule.seed).shuffle(items)
    lengths = [len(ids) + 2 for (ids, _, _), _ in items]
    batches = [[items[k] for k in batch] for batch in by_length(lengths, schedule.batch_tokens)]
    table = (torch.vstack([torch.eye(outputs), torch.ones(outputs)]) if weights is None else weights).to(
        device
    )

    def loss(batch: Sequence[tuple[Question, int]]) -> Tensor:
        questions, groups = zip(*batch, strict=True)
        rows = torch.tensor(groups, device=device)
        logits = judge(questions).float()
        targets = (rows < outputs)[:, None].expand_as(logits).float()
        return functional.binary_cross_entropy_with_logits(logits, targets, table[rows], reduction="sum")

    fit(judge, batches, loss, schedule, description, checkpoint, after_epoch)
