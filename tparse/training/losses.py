"""Losses of a chart against a teacher's span marginals.

The gradient of each is a difference between two sets of spans, which the numba chart supplies; so a loss
here is the scores times that difference.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from tparse.chart import best_trees, marginals
from tparse.models.heads import PhraseHead

_LABEL_WEIGHT = 0.1
_PHRASE_WEIGHT = 0.4
_ROWS_A_THREAD = 48


def crf(scores: Tensor, target: Tensor, lengths: NDArray[np.int64]) -> Tensor:
    """Cross-entropy between the teacher's and the student's distributions over trees."""
    own = shared_marginals(scores.detach().cpu().numpy(), lengths)
    return (scores * (torch.from_numpy(own).to(scores.device) - target)).sum()


def margin(scores: Tensor, target: Tensor, lengths: NDArray[np.int64], cost: float = 0.0) -> Tensor:
    """The score of the predicted tree less that of the teacher's best.

    With a cost, the prediction is decoded with that bonus for each span outside the teacher's tree.
    """
    wanted = _best_spans(target.float().cpu().numpy(), lengths)
    predicted = _best_spans(scores.detach().cpu().numpy() + cost * (1 - wanted), lengths)
    return (scores * torch.from_numpy(predicted - wanted).to(scores.device)).sum()


def cost_augmented(scores: Tensor, target: Tensor, lengths: NDArray[np.int64]) -> Tensor:
    """The margin loss that asks for a lead of 1 for each wrong span."""
    return margin(scores, target, lengths, cost=1.0)


LOSSES = {"crf": crf, "margin": margin, "cost-augmented": cost_augmented}


def label_loss(logits: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy of the labels of the spans that weigh anything."""
    cells = weights > 0.05
    wrong = functional.cross_entropy(logits[cells].float(), labels[cells].long(), reduction="none")
    return _LABEL_WEIGHT * (wrong * weights[cells]).sum()


def phrase_loss(
    head: PhraseHead, edges: Tensor, labels: Tensor, weights: Tensor, lengths: NDArray[np.int64]
) -> Tensor:
    """Cross-entropy of the words' tags, and of the chains of the words and the spans that weigh anything."""
    places = torch.arange(edges.shape[1], device=edges.device)
    words = places < torch.from_numpy(lengths).to(edges.device)[:, None]
    weights = weights.to(torch.float32, copy=True)
    weights[:, places, places + 1] = words.float()
    cells = weights > 0.05
    chains = head.chains(edges, cells.nonzero().T).float()
    wrong = functional.cross_entropy(chains, labels[cells].long(), reduction="none")
    tags = head.tags(edges)[words].float(), labels[:, places, places][words].long()
    return _PHRASE_WEIGHT * (
        (wrong * weights[cells]).sum() + functional.cross_entropy(*tags, reduction="sum")
    )


def shared_marginals(scores: NDArray[np.float32], lengths: NDArray[np.int64]) -> NDArray[np.float32]:
    """Marginals with the batch shared among the cores, since a GPU waits for them."""
    parts = min(torch.get_num_threads(), len(scores) // _ROWS_A_THREAD + 1)
    return np.concatenate(
        list(_pool().map(marginals, np.array_split(scores, parts), np.array_split(lengths, parts)))
    )


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor()


def _best_spans(scores: NDArray[np.float32], lengths: NDArray[np.int64]) -> NDArray[np.float32]:
    """A chart with 1 at the spans of each best tree."""
    trees = best_trees(scores, lengths)
    rows, places = np.nonzero(np.arange(trees.shape[1]) < lengths[:, None] - 1)
    chart = np.zeros(scores.shape, np.float32)
    chart[rows, *trees[rows, places].T] = 1
    return chart
