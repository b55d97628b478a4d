"""The default model's network: a slimmed BERT over frozen word embeddings, with one position a token."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn

from tparse.models import tensors
from tparse.models.folder import ModelFolder
from tparse.models.heads import LabelHead, Network, PhraseHead, SpanHead
from tparse.models.naming import Naming
from tparse.models.small.lexicon import SHAPES, Lexicon
from tparse.scoring import WINDOW
from tparse.text import Sentence

EMBEDDING_SCALE = 32
"""An int8 embedding is this many times the float one, whose components have variance 1."""
HEAD_WIDTH = 32
_SHAPE_GAIN = 8
"""Shape vectors are stored divided by this: they start from nothing, and must learn faster than the rest."""


@dataclass(frozen=True)
class Size:
    layers: int = 4
    heads: int = 8
    hidden: int = 448
    """The width of a feed-forward layer."""
    edge: int = 128


class Block(nn.Module):
    def __init__(self, width: int, size: Size) -> None:
        super().__init__()
        self.heads = size.heads
        self.project = nn.Linear(width, 3 * size.heads * HEAD_WIDTH)
        self.mix = nn.Linear(size.heads * HEAD_WIDTH, width)
        self.attention_norm = nn.LayerNorm(width)
        self.expand = nn.Linear(width, size.hidden)
        self.contract = nn.Linear(size.hidden, width)
        self.feed_norm = nn.LayerNorm(width)

    def attend(self, states: Tensor, padding: Tensor) -> Tensor:
        """The heads' outputs, side by side."""
        query, key, value = (
            part.unflatten(2, (self.heads, HEAD_WIDTH)).transpose(1, 2)
            for part in self.project(states).chunk(3, 2)
        )
        attention = (query @ key.transpose(2, 3) * HEAD_WIDTH**-0.5 + padding).softmax(-1)
        return (attention @ value).transpose(1, 2).flatten(2)

    def activate(self, states: Tensor) -> Tensor:
        return self.expand(states).relu()

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        states = self.attention_norm(states + self.mix(self.attend(states, padding)))
        return self.feed_norm(states + self.contract(self.activate(states)))


class SmallNetwork(Network):
    table: Tensor

    def __init__(self, lexicon: Lexicon, size: Size, naming: Naming | None = None) -> None:
        super().__init__()
        self.lexicon, self.size = lexicon, size
        self.width = width = lexicon.embeddings.shape[1]
        self.register_buffer("table", torch.tensor(lexicon.embeddings), persistent=False)
        self.blend = nn.Parameter(torch.full((2, width), 0.5))
        self.position = nn.Parameter(torch.zeros(WINDOW + 2, width))
        self.shape = nn.Parameter(torch.zeros(SHAPES, width))
        self.norm = nn.LayerNorm(width)
        self.blocks = nn.ModuleList(Block(width, size) for _ in range(size.layers))
        self.spans = SpanHead(width, size.edge)
        self.naming, self.labels = naming, self._label_head(naming)

    def name_as(self, naming: Naming | None) -> None:
        """Take other names. Unless they are the same tags and chains, the head for labels starts afresh."""
        if (naming and naming.inventory[:2]) != (self.naming and self.naming.inventory[:2]):
            self.labels = self._label_head(naming)
        self.naming = naming

    def _label_head(self, naming: Naming | None) -> nn.Module:
        return PhraseHead(self.width, naming) if naming else LabelHead(self.width)

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        network = cls(Lexicon.load(folder), Size(**folder.manifest["size"]), Naming.of(folder))
        tensors.restore(network, folder.read("layers.safetensors"))
        network.label_names = folder.labels
        return network

    def inputs(self, sentences: Sequence[Sentence]) -> tuple[Tensor, ...]:
        return tuple(map(torch.from_numpy, self.lexicon.features(sentences)))

    def forward(self, *inputs: Tensor, labels: bool = False) -> tuple[Tensor, Tensor | None]:
        firsts, lasts, shapes, words = inputs
        vectors = self.encode(self.table[firsts], self.table[lasts], shapes, words)
        return self.spans(vectors), self.labels(vectors) if labels else None

    def embed(self, first: Tensor, last: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        """The first block's input, and what attention adds to ignore padding."""
        blend = self.blend / EMBEDDING_SCALE
        states = first.float() * blend[0] + last.float() * blend[1]
        places = torch.arange(shapes.shape[1], device=shapes.device)
        states = states + nn.functional.embedding(shapes, _SHAPE_GAIN * self.shape) + self.position[places]
        return self.norm(states), (shapes == 0)[:, None, None] * -1e4

    def encode(self, first: Tensor, last: Tensor, shapes: Tensor, words: Tensor) -> Tensor:
        """The part after the look-up, which is what the ONNX file holds."""
        states, padding = self.embed(first, last, shapes)
        for block in self.blocks:
            states = block(states, padding)
        rows = words + torch.arange(words.shape[0], device=words.device)[:, None] * shapes.shape[1]
        return nn.functional.embedding(rows, states.flatten(0, 1))
