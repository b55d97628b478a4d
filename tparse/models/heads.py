"""What the one-pass networks share: the heads that turn word vectors into charts, and running in torch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tparse.models.hardware import autocast, batch_tokens, in_halves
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

    def __init__(self, width: int, edge: int = 48) -> None:
        super().__init__()
        self.edges = nn.Linear(width, 2 * edge)
        self.out = nn.Linear(edge, len(LABELS))

    def forward(self, words: Tensor) -> Tensor:
        left, right = self.edges(words).chunk(2, -1)
        return functional.pad(self.out((left[:, :, None] + right[:, None]).relu()), (0, 0, 1, 0, 0, 1))


class Network(nn.Module):
    """Reads a sentence once and scores all its spans."""

    def forward(self, *inputs: Tensor, labels: bool = False) -> tuple[Tensor, Tensor | None]:
        """A chart of scores for each sentence and, if asked for, one of the labels' logits."""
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
        self.batch_tokens = batch_tokens(device)
        self.threads = 2 if device.type == "cuda" else 1  # one feeds the GPU while the other decodes

    @torch.inference_mode()
    def score(self, sentences: Sequence[Sentence], labels: bool = False) -> Charts:
        inputs = self.network.inputs(sentences)

        def run(rows: Sequence[int]) -> tuple[Tensor, ...]:
            with autocast(self.device):
                part = (tensor[rows[0] : rows[-1] + 1].to(self.device) for tensor in inputs)
                scores, logits = self.network(*part, labels=labels)
                return (scores, logits.argmax(-1).byte()) if labels else (scores,)

        parts = zip(*in_halves(run, range(len(sentences))), strict=True)
        return Charts(*(np.concatenate([part.cpu().numpy() for part in chart]) for chart in parts))
