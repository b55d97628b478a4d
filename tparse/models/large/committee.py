"""The large one-pass network: a committee of small heads over a frozen RoBERTa. It teaches the small one."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from tparse.batches import padded
from tparse.models import tensors
from tparse.models.encoder import Base, Encoder
from tparse.models.folder import ModelFolder, write_folder
from tparse.models.hardware import precision
from tparse.models.heads import LabelHead, Network, PhraseHead, SpanHead
from tparse.models.naming import Naming
from tparse.scoring import LABELS
from tparse.text import Sentence

_TOKEN, _WORD = 192, 256


class Reader(nn.Module):
    """A head over the encoder's view of each word and the tokens on either side of it."""

    def __init__(self, features: int, head: nn.Module, dropout: float) -> None:
        super().__init__()
        self.token = nn.Sequential(nn.Linear(features, _TOKEN), nn.Dropout(dropout))
        self.word = nn.Sequential(nn.Linear(3 * _TOKEN, _WORD), nn.LayerNorm(_WORD))
        self.head = head

    def forward(self, features: Tensor, words: Tensor) -> Tensor:
        rows = torch.arange(len(words), device=words.device)[:, None, None]
        around = words[..., None] + torch.arange(-1, 2, device=words.device)
        return self.head(self.word(self.token(features)[rows, around].flatten(2)))


class LargeNetwork(Network):
    def __init__(
        self,
        base: Base,
        members: int,
        naming: Naming | None = None,
        labels: tuple[str, ...] = LABELS,
        dropout: float | None = None,
    ) -> None:
        """Heads that learn from patterns need heavy dropout, or they would learn the patterns' mistakes."""
        super().__init__()
        self.encoder, self.naming = Encoder(base), naming
        dropout = dropout or (0.3 if naming else 0.7)
        features = 2 * self.encoder.width
        self.members = nn.ModuleList(Reader(features, SpanHead(_WORD, 128), dropout) for _ in range(members))
        namer = PhraseHead(_WORD, naming) if naming else LabelHead(_WORD, len(labels))
        self.namer, self.label_names = Reader(features, namer, dropout), labels

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        weights = folder.read("heads.safetensors")
        network = cls(
            Base(**folder.manifest["base"]), folder.manifest["members"], Naming.of(folder), folder.labels
        )
        tensors.restore(network, weights)
        return network

    def save(self, path: Path, settings: dict[str, Any]) -> None:
        manifest = {"base": asdict(self.encoder.base), "members": len(self.members), **settings}
        manifest |= self.naming.manifest() if self.naming else {"labels": self.label_names}
        write_folder(path, "large", manifest, {"heads.safetensors": tensors.dump(self)})

    def ready(self, device: torch.device) -> None:
        self.encoder.merge(precision(device))
        super().ready(device)

    def inputs(self, sentences: Sequence[Sentence]) -> tuple[Tensor, ...]:
        """The pieces; the first and the last piece of each token that has any; the words among those."""
        views = [self.encoder.pieces.view(sentence) for sentence in sentences]
        bounds = [sorted({-1, *view.at, len(view.ids) + 1}) for view in views]  # with the opening and closing
        firsts, lasts = padded([b[:-1] for b in bounds]) + 1, padded([b[1:] for b in bounds])
        words = [
            np.searchsorted(bound, [view.at[word] for word in sentence.words or [0]])
            for sentence, view, bound in zip(sentences, views, bounds, strict=True)
        ]
        ids = self.encoder.pieces.padded([view.ids for view in views])
        return tuple(map(torch.from_numpy, (ids, firsts, lasts, padded(words).clip(min=1))))

    def read(self, ids: Tensor, firsts: Tensor, lasts: Tensor) -> Tensor:
        """A vector for each token: the top two layers, beside two from the middle."""
        layers = self.encoder(ids)
        middle = (len(layers) - 1) // 2
        states = torch.cat([layers[middle] + layers[middle + 1], layers[-2] + layers[-1]], -1)
        rows = torch.arange(len(ids), device=ids.device)[:, None]
        return (states[rows, firsts] + states[rows, lasts]) / 4

    def agreed(self, features: Tensor, words: Tensor) -> Tensor:
        """The mean of the members' charts."""
        return torch.stack([member(features, words) for member in self.members]).mean(0)

    def forward(self, *inputs: Tensor, labels: bool = False) -> tuple[Tensor, Tensor | None]:
        *pieces, words = inputs
        features = self.read(*pieces)
        return self.agreed(features, words), self.namer(features, words) if labels else None
