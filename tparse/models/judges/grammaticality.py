"""A grammaticality model: an encoder with one output for each thing that it is asked."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from tparse.batches import by_length
from tparse.models.encoder import Base, Encoder
from tparse.models.hardware import batch_tokens, in_halves, precision
from tparse.models.tensors import device_of

Question = tuple[tuple[int, ...], int, int]
"""Pieces to judge, and the positions among them of the first and the last piece of the part in focus."""

_HIDDEN = 384


def head_for(width: int, outputs: int, hidden: int = _HIDDEN) -> nn.Module:
    return nn.Sequential(nn.Linear(width, hidden), nn.GELU(), nn.Linear(hidden, outputs))


class Judge(nn.Module):
    def __init__(self, base: Base, outputs: int, hidden: int = _HIDDEN) -> None:
        super().__init__()
        self.encoder = Encoder(base)
        self.outputs = outputs
        self.head = head_for(2 * self.encoder.width, outputs, hidden)

    def forward(self, questions: Sequence[Question]) -> Tensor:
        """Logits, (questions, outputs)."""
        return self.head(self.read(questions).float())

    def read(self, questions: Sequence[Question]) -> Tensor:
        """The encoder's view of the two ends of the part in focus, and of the whole."""
        device = device_of(self)
        pieces, firsts, lasts = zip(*questions, strict=True)
        ids = torch.from_numpy(self.encoder.pieces.padded(pieces)).to(device)
        places = torch.from_numpy(np.array([firsts, lasts, [-1] * len(pieces)]).T + 1).to(device)
        first, last, opening = self.encoder.at(ids, places).unbind(1)
        return torch.cat([first, last + opening], 1)

    def ready(self, device: torch.device) -> Self:
        """Turn a trained judge into one that only answers, and does so quickly."""
        self.encoder.merge(precision(device))
        return self.to(device).eval()

    @torch.inference_mode()
    def ask(self, questions: Sequence[Question]) -> NDArray[np.float32]:
        """Logits for any number of questions. Identical ones are judged once."""
        rows: dict[Question, int] = {}
        order = [rows.setdefault(question, len(rows)) for question in questions]
        distinct = list(rows)
        logits = np.empty((len(distinct), self.outputs), np.float32)
        budget = batch_tokens(device_of(self)) // 4  # on a CPU, larger batches of such short rows are slower
        for batch in by_length([len(ids) + 2 for ids, _, _ in distinct], budget):
            logits[batch] = torch.cat(in_halves(self, [distinct[i] for i in batch])).cpu().numpy()
        return logits[order]
