"""Training a one-pass network on a teacher's lessons."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tparse.batches import by_length
from tparse.models.heads import Network
from tparse.models.tensors import device_of
from tparse.text import Sentence
from tparse.training.loop import Schedule, fit
from tparse.training.losses import LOSSES, label_loss, phrase_loss, shared_marginals
from tparse.training.teachers.lessons import SOFTENING, Lesson, stacked_lessons


@dataclass
class Batch(Sequence[Any]):
    """Sentences' lengths in words, and tensors with a row for each sentence."""

    lengths: NDArray[np.int64]
    tensors: list[Tensor]

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: Any) -> "Batch":
        return Batch(self.lengths[rows], [tensor[rows] for tensor in self.tensors])


def distil(
    network: Network,
    sentences: Sequence[Sentence],
    lessons: Sequence[Lesson],
    schedule: Schedule,
    loss: str = "crf",
    checkpoint: Path | None = None,
) -> None:
    """Train a network, on its device, to give the taught trees, and the taught labels of their spans."""
    batches = batched(network, sentences, lessons, schedule.batch_tokens)
    fit(
        network, batches, partial(batch_loss, network, loss=loss), schedule, "Training the parser", checkpoint
    )


def batched(
    network: Network, sentences: Sequence[Sentence], lessons: Sequence[Lesson], tokens: int
) -> list[Batch]:
    return [
        _batch(network, [sentences[k] for k in batch], [lessons[k] for k in batch])
        for batch in by_length([len(sentence.tokens) for sentence in sentences], tokens)
    ]


def batch_loss(network: Network, batch: Batch, loss: str = "crf") -> Tensor:
    device = device_of(network)
    target, labels, *inputs = (tensor.to(device) for tensor in batch.tensors)
    scores, logits = network(*inputs, labels=True)
    trees = LOSSES[loss](scores, target, batch.lengths)
    if network.naming:
        return trees + phrase_loss(network.phrases, logits, labels, target, batch.lengths)
    return trees + label_loss(logits, labels, target)


def _batch(network: Network, sentences: Sequence[Sentence], lessons: Sequence[Lesson]) -> Batch:
    lengths, scores, labels = stacked_lessons(lessons)
    target = torch.from_numpy(shared_marginals(scores * np.float32(SOFTENING), lengths)).half()
    return Batch(lengths, [target, torch.from_numpy(labels), *network.inputs(sentences)])
