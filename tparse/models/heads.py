"""What the one-pass networks share: the heads that turn word vectors into charts, and running in torch."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from tparse.models.hardware import autocast, batch_tokens, in_halves
from tparse.models.naming import Naming
from tparse.scoring import LABELS, Charts
from tparse.text import Sentence


class SpanHead(nn.Module):
    """A span's score is biaffine in its first and its last word."""

    def __init__(self, width: int, edge: int) -> None:
        super().__init__()
        self.edges = nn.Linear(width, 2 * edge)
        self.pairing = nn.Linear(edge, edge)
        nn.init.zeros_(self.pairing.weight)  # so that training starts with all trees equally likely
        nn.init.zeros_(self.pairing.bias)

    def forward(self, words: Tensor) -> Tensor:
        left, right = self.edges(words).relu().chunk(2, -1)
        left = self.pairing(left)
        with torch.autocast(words.device.type, enabled=False):  # scores are large and their differences small
            scores = left.float() @ right.float().transpose(1, 2)
        return functional.pad(scores, (1, 0, 0, 1))


class LabelHead(nn.Module):
    """Logits of each span's label, (sentences, n + 1, n + 1, labels)."""

    def __init__(self, width: int, labels: int = len(LABELS), edge: int = 48) -> None:
        super().__init__()
        self.edges = nn.Linear(width, 2 * edge)
        self.out = nn.Linear(edge, labels)

    def forward(self, words: Tensor) -> Tensor:
        left, right = self.edges(words).chunk(2, -1)
        return functional.pad(self.out((left[:, :, None] + right[:, None]).relu()), (0, 0, 1, 0, 0, 1))


class PhraseHead(nn.Module):
    """Tags for words, and chains of labels for just the spans that are asked about."""

    def __init__(self, width: int, naming: Naming, edge: int = 96, paired: int = 32) -> None:
        super().__init__()
        self.sizes = [edge, paired, edge, paired, edge, naming.word_tags]
        self.edges = nn.Linear(width, sum(self.sizes))
        self.out = nn.Linear(edge + paired, len(naming.inventory.chains))

    def forward(self, words: Tensor) -> Tensor:
        """What `tags` and `chains` read."""
        return self.edges(words)

    def tags(self, edges: Tensor) -> Tensor:
        """Logits, (sentences, words, tags)."""
        return edges[..., -self.sizes[-1] :]

    def chains(self, edges: Tensor, cells: Tensor) -> Tensor:
        """Logits (m, chains), for cells (3, m). A span's first and last words meet in a sum and a product."""
        rows, first, last = (
            edges.flatten(0, 1),
            *(cells[0] * edges.shape[1] + k for k in (cells[1], cells[2] - 1)),
        )
        left, paired, _, _, alone, _ = functional.embedding(first, rows).split(self.sizes, 1)
        _, _, right, other, _, _ = functional.embedding(last, rows).split(self.sizes, 1)
        both = left + torch.where((first == last)[:, None], alone, right)
        return self.out(torch.cat([both.relu(), paired * other], 1))


class Network(nn.Module):
    """Reads a sentence once and scores all its spans."""

    naming: Naming | None
    """If it draws Penn-style trees."""
    label_names: tuple[str, ...] = LABELS
    """If it does not."""

    @property
    def phrases(self) -> PhraseHead:
        """Of a network that has a naming."""
        return next(module for module in self.modules() if isinstance(module, PhraseHead))

    def forward(self, *inputs: Tensor, labels: bool = False) -> tuple[Tensor, Tensor | None]:
        """A chart of scores for each sentence and, if asked for, its LabelHead's or PhraseHead's output."""
        raise NotImplementedError

    def inputs(self, sentences: Sequence[Sentence]) -> tuple[Tensor, ...]:
        """What `forward` takes. Each tensor has a row for each sentence."""
        raise NotImplementedError

    def ready(self, device: torch.device) -> None:
        """Turn a trained network into one that only scores."""
        self.to(device).eval()


class NetworkScorer:
    """A one-pass network as a SpanScorer."""

    def __init__(self, network: Network, device: torch.device, calibration: tuple[float, float]) -> None:
        network.ready(device)
        self.network, self.device, self.calibration = network, device, calibration
        self.inventory = network.naming and network.naming.inventory
        self.batch_tokens = batch_tokens(device)
        self.threads = 2 if device.type == "cuda" else 1  # one feeds the GPU while the other decodes

    @torch.inference_mode()
    def score(self, sentences: Sequence[Sentence], labels: bool = False) -> Charts:
        inputs, naming, names = self.network.inputs(sentences), self.network.naming, self.network.label_names

        def run(rows: Sequence[int]) -> tuple[Tensor, ...]:
            with autocast(self.device):
                part = (tensor[rows[0] : rows[-1] + 1].to(self.device) for tensor in inputs)
                scores, logits = self.network(*part, labels=labels)
                return (scores, logits if naming else logits.argmax(-1).byte()) if labels else (scores,)

        scores, *named = map(torch.cat, zip(*in_halves(run, range(len(sentences))), strict=True))
        if not (naming and labels):
            return Charts(scores.cpu().numpy(), named[0].cpu().numpy() if labels else None, None, names)
        head, edges = self.network.phrases, named[0].float()

        @torch.inference_mode()
        def chains(cells: NDArray[np.int64]) -> NDArray[np.float32]:
            return head.chains(edges, torch.tensor(cells, device=self.device)).softmax(1).cpu().numpy()

        tags = head.tags(edges).argmax(-1).byte().cpu().numpy()
        return Charts(scores.cpu().numpy(), phrases=naming.phrases(sentences, tags, chains))
