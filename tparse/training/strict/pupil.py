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
from tparse.models.hardware import autocast, batch_tokens, precision
from tparse.models.large.committee import LargeNetwork
from tparse.progress import progress
from tparse.text import Sentence
from tparse.training.loop import Schedule, fit
from tparse.training.losses import crf, label_loss

Chart = NDArray[Any]
"""(n + 1, n + 1), for one sentence of n words."""
Example = tuple[Tensor, ...]
"""A sentence's vectors, where its words are among them, and any charts that it teaches."""


def marginals_of(chart: Chart) -> Chart:
    return marginals(chart[None], [len(chart) - 1])[0]


class Pupil:
    def __init__(self, network: LargeNetwork, device: torch.device) -> None:
        network.encoder.merge(precision(device))
        self.network, self.device = network.to(device).eval(), device
        self._untrained = deepcopy(network.members.state_dict())
        self._read: dict[int, Example] = {}

    @torch.no_grad()
    def charts(self, sentences: Sequence[Sentence]) -> list[Chart]:
        """The members' mean scores. Before any learning, they are all zero."""
        examples, charts = self._examples(sentences), {}
        for batch in by_length([len(vectors) for vectors, _ in examples], batch_tokens(self.device)):
            inputs = self._stacked([examples[k] for k in batch])
            with autocast(self.device):
                scores = torch.stack([member(*inputs) for member in self.network.members]).mean(0)
            for k, chart in zip(batch, scores.cpu().numpy(), strict=True):
                size = len(sentences[k].words) + 1
                charts[k] = chart[:size, :size].copy()
        return [charts[k] for k in range(len(sentences))]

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
        groups = by_length([len(example[0]) for example in examples], schedule.batch_tokens)
        fit(
            head,
            [[examples[k] for k in group] for group in groups],
            partial(loss, head),
            schedule,
            description,
        )

    def _tree_loss(self, member: nn.Module, batch: Sequence[Example]) -> Tensor:
        vectors, words, target = self._stacked(batch)
        return crf(member(vectors, words), target, np.array([len(example[1]) for example in batch]))

    def _label_loss(self, namer: nn.Module, batch: Sequence[Example]) -> Tensor:
        vectors, words, labels, weights = self._stacked(batch)
        return label_loss(namer(vectors, words), labels, weights)

    def _stacked(self, batch: Sequence[Example]) -> list[Tensor]:
        vectors, words, *charts = zip(*batch, strict=True)
        size = max(map(len, words)) + 1
        stacked = [
            nn.utils.rnn.pad_sequence(list(vectors), True).to(precision(self.device)),
            nn.utils.rnn.pad_sequence(list(words), True, 1),
            *(torch.stack([nn.functional.pad(c, (0, size - len(c)) * 2) for c in each]) for each in charts),
        ]
        return [tensor.to(self.device) for tensor in stacked]

    def _examples(self, sentences: Sequence[Sentence], *charts: Sequence[Chart]) -> list[Example]:
        if new := [sentence for sentence in sentences if id(sentence) not in self._read]:
            self._encode(new)
        return [
            (*self._read[id(sentence)], *map(torch.from_numpy, own))
            for sentence, *own in zip(sentences, *charts, strict=True)
        ]

    @torch.no_grad()
    def _encode(self, sentences: Sequence[Sentence]) -> None:
        with progress("Reading the text", len(sentences)) as advance:
            for batch in by_length([len(s.tokens) for s in sentences], batch_tokens(self.device)):
                group = [sentences[k] for k in batch]
                *pieces, words = self.network.inputs(group)
                read = self.network.read(*(tensor.to(self.device) for tensor in pieces)).bfloat16().cpu()
                for each, vectors, places in zip(group, read, words, strict=True):
                    self._read[id(each)] = vectors[: len(each.tokens) + 2], places[: len(each.words)]
                advance(len(batch))
