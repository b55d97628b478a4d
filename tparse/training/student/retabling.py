"""Training a narrow network's embeddings, as a function of wider ones. The result is still only a table."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tparse.models.heads import Network
from tparse.models.small.network import EMBEDDING_SCALE, SmallNetwork
from tparse.text import Sentence
from tparse.training.student.slimming import as_bytes


class Retabling(Network):
    """A function, and not a free vector for each piece, so that rare pieces move with the common ones."""

    def __init__(self, network: SmallNetwork, wide_table: Tensor) -> None:
        super().__init__()
        self.network, self.naming = network, network.naming
        self.source = nn.Buffer(wide_table / EMBEDDING_SCALE, persistent=False)
        width = wide_table.shape[1]
        self.hidden, self.change = nn.Linear(width, width), nn.Linear(2 * width, network.width, bias=False)
        nn.init.zeros_(self.change.weight)

    def inputs(self, sentences: Sequence[Sentence]) -> tuple[Tensor, ...]:
        return self.network.inputs(sentences)

    def forward(self, *inputs: Tensor, labels: bool = False) -> tuple[Tensor, Tensor | None]:
        firsts, lasts, shapes, words = inputs
        pieces, places = torch.stack([firsts, lasts]).unique(return_inverse=True)
        first, last = nn.functional.embedding(places, self._embeddings(pieces))
        vectors = self.network.encode(first, last, shapes, words)
        return self.network.spans(vectors), self.network.labels(vectors) if labels else None

    def _embeddings(self, pieces: Tensor) -> Tensor:
        source = self.source[pieces]
        change = self.change(torch.cat([source, self.hidden(source).relu()], 1))
        return self.network.table[pieces] + EMBEDDING_SCALE * change

    @torch.no_grad()
    def finished(self) -> SmallNetwork:
        """The network, on the CPU, with what its embeddings have become."""
        network = self.cpu().network
        table = self._embeddings(torch.arange(len(self.source))) / EMBEDDING_SCALE
        spread = table.square().mean(0).sqrt()
        network.blend.mul_(spread)
        network.lexicon.embeddings = as_bytes(table / spread)
        network.table = torch.tensor(network.lexicon.embeddings)
        return network
