"""The one-pass network of the strict road. Its encoder is frozen, so it reads each sentence once."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from tparse.batches import by_length
from tparse.chart import marginals
from tparse.models.hardware import autocast, precision
from tparse.models.large.committee import LargeNetwork
from tparse.text import Sentence
from tparse.training.loop import Schedule, fit
from tparse.training.losses import crf, label_loss
from tparse.training.teachers.features import Features, Read, stacked

Chart = NDArray[Any]
"""(n + 1, n + 1), for one sentence of n words."""
Example = tuple[Read, tuple[Chart, ...]]
"""A sentence's vectors, and the charts that it teaches."""


def marginals_of(chart: Chart) -> Chart:
    return marginals(chart[None], [len(chart) - 1])[0]


class Pupil:
    def __init__(self, network: LargeNetwork, device: torch.device) -> None:
        network.encoder.merge(precision(device))
        self.network, self.device = network.to(device).eval(), device
        self._untrained = deepcopy(network.members.state_dict())
        self._features = Features(self.network)

    @torch.no_grad()
    def charts(self, sentences: Sequence[Sentence]) -> list[Chart]:
        """The members' mean scores. Before any learning, they are all zero."""
        charts = {}
        for batch, *inputs in self._features.batched(sentences):
            with autocast(self.device):
                scores = self.network.agreed(*inputs)
            for sentence, chart in zip(batch, scores.cpu().numpy(), strict=True):
                size = len(sentence.words) + 1
                charts[id(sentence)] = chart[:size, :size].copy()
        return [charts[id(sentence)] for sentence in sentences]

    def learn(self, sentences: Sequence[Sentence], charts: Sequence[Chart], schedule: Schedule) -> None:
        """Each member starts afresh, and learns the distributions over trees that the charts give."""
        self.network.members.load_state_dict(self._untrained)
        examples = self._examples(sentences, list(map(marginals_of, charts)))
        for k, member in enumerate(self.network.members):
            own = replace(schedule, seed=hash((schedule.seed, k)))
            self._fit(member, examples, self._tree_loss, own, "Learning the charts")

    def learn_labels(
        self, sentences: Sequence[Sentence], labels: Sequence[Chart], schedule: Schedule
    ) -> None:
        """A span's label weighs as much as the members believe in the span."""
        examples = self._examples(sentences, labels, list(map(marginals_of, self.charts(sentences))))
        self._fit(self.network.namer, examples, self._label_loss, schedule, "Learning the labels")

    def _fit(
        self,
        head: nn.Module,
        examples: Sequence[Example],
        loss: Callable[[nn.Module, Sequence[Example]], Tensor],
        schedule: Schedule,
        description: str,
    ) -> None:
        groups = by_length([len(read.tokens) for read, _ in examples], schedule.batch_tokens)
        fit(
            head,
            [[examples[k] for k in group] for group in groups],
            partial(loss, head),
            schedule,
            description,
        )

    def _tree_loss(self, member: nn.Module, batch: Sequence[Example]) -> Tensor:
        vectors, words, target = self._stacked(batch)
        return crf(member(vectors, words), target, np.array([len(read.words) for read, _ in batch]))

    def _label_loss(self, namer: nn.Module, batch: Sequence[Example]) -> Tensor:
        vectors, words, labels, weights = self._stacked(batch)
        return label_loss(namer(vectors, words), labels, weights)

    def _stacked(self, batch: Sequence[Example]) -> list[Tensor]:
        reads, charts = zip(*batch, strict=True)
        size = max(len(read.words) for read in reads) + 1
        padded = (
            np.stack([np.pad(chart, (0, size - len(chart))) for chart in each])
            for each in zip(*charts, strict=True)
        )
        return [*stacked(reads), *(torch.from_numpy(each).to(self.device) for each in padded)]

    def _examples(self, sentences: Sequence[Sentence], *charts: Sequence[Chart]) -> list[Example]:
        return list(zip(self._features.of(sentences), zip(*charts, strict=True), strict=True))
