"""One member of a large network and its namer, so that all members learn from one reading of the text."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tparse.models.heads import Network
from tparse.text import Sentence
from tparse.training.teachers.features import Features, Read, stacked


class Heads(Network):
    """Its parameters are those of the features' network. Its input is the number of each reading."""

    naming = None

    def __init__(self, features: Features, member: nn.Module) -> None:
        super().__init__()
        self.member, self.namer = member, features.network.namer
        self.features = features
        self.reads: list[Read] = []

    def inputs(self, sentences: Sequence[Sentence]) -> tuple[Tensor, ...]:
        self.reads += self.features.of(sentences)
        return (torch.arange(len(self.reads) - len(sentences), len(self.reads)),)

    def forward(self, *inputs: Tensor, labels: bool = False) -> tuple[Tensor, Tensor | None]:
        given = stacked([self.reads[k] for k in inputs[0].tolist()])
        return self.member(*given), self.namer(*given) if labels else None
