"""The judges of the strict road: what they say of spans, and refining them on a network's trees."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from tparse.models.encoder import Base
from tparse.models.folder import ModelFolder
from tparse.models.hardware import autocast, pick_device
from tparse.models.judges.grammaticality import Judge, Question, head_for
from tparse.models.judges.pair import Judges
from tparse.models.judges.questions import questions_about
from tparse.models.judges.spans import Item
from tparse.models.tensors import device_of
from tparse.probes.probe import Kind, Probe
from tparse.text import Sentence
from tparse.training.judges.contrast import JudgesRecipe, by_kind, contrasted, occurring, train_balanced
from tparse.training.loop import Schedule
from tparse.training.strict.readings import Readings
from tparse.training.workspace import Workspace

_TESTS = {"inside": 0.6, "outside": 0.4}
_MISMATCH = 1.5
"""The cost of passing inside as one category and outside as another."""
_KEPT = 0.7
"""What the tests still weigh, once there are refined judges. With less, a second refining drifts."""
_REFINED = {"inside": 0.4, "outside": 0.55}
_CONFIDENT, _MISSED = 0.7, 0.1
"""The marginals above which a span is a positive for refining, and below which it is a negative."""
_DROPOUT = 0.3
_AT_ONCE = 2_000


class Head(nn.Module):
    """The part of a judge that learns, when its encoder does not."""

    def __init__(self, readings: Readings, groups: Sequence[Sequence[Question]]) -> None:
        """It has an output for each group but the last, and standardises its input as theirs would be."""
        super().__init__()
        self.readings = readings
        sample = readings([question for group in groups for question in group])[::5].float()
        self.mean, self.spread = sample.mean(0), sample.std(0, correction=0) + 1e-3
        self.layers = head_for(sample.shape[1], len(groups) - 1)

    def forward(self, questions: Sequence[Question]) -> Tensor:
        kept = functional.dropout(1 / self.spread, _DROPOUT, self.training)  # one mask for a batch is quick
        return self.layers(((self.readings(questions) - self.mean) * kept).to(device_of(self)))


class StoredHead(nn.Module):
    """The head of a judge from a model folder."""

    def __init__(self, readings: Readings) -> None:
        super().__init__()
        self.readings, self.layers = readings, readings.judge.head

    def forward(self, questions: Sequence[Question]) -> Tensor:
        return self.layers(self.readings(questions).float().to(device_of(self)))


@dataclass
class Panel:
    """For each kind of probe, a judge of the tests and perhaps a refined one. The two share an encoder."""

    probes: Sequence[Probe]
    tests: Mapping[Kind, Head | StoredHead]
    refined: dict[Kind, Head] = field(default_factory=dict)

    @classmethod
    def trained(
        cls, sentences: Sequence[Sentence], probes: Sequence[Probe], recipe: JudgesRecipe, work: Workspace
    ) -> Self:
        """Focused contrastive training, over the recipe's base just as it was pretrained."""
        readings = _pretrained(recipe.base, work)
        pieces, schedule = readings.judge.encoder.pieces, recipe.schedule
        found = occurring(sentences, probes, pieces, recipe.each)
        tests = {
            kind: _head(readings, contrasted(kind, sentences, sites, pieces, schedule.seed), schedule)
            for kind, sites in by_kind(found).items()
        }
        return cls(list(found), tests)

    @classmethod
    def stored(cls, model: str, work: Workspace) -> Self:
        folder = ModelFolder.open(model).expect("judges", "--judges")
        with folder.reading():
            pair = Judges.load(folder, pick_device(work.device))
        tests = {
            kind: StoredHead(Readings(judge, work.step("readings", folder.fingerprint, kind).folder))
            for kind, judge in pair.judges.items()
        }
        return cls(pair.probes, tests)

    def logits(self, items: Sequence[Item]) -> NDArray[np.float32]:
        """(items, probes)"""
        logits = np.empty((len(items), len(self.probes)), np.float32)
        for kind, head in self.tests.items():
            logits[:, [probe.kind == kind for probe in self.probes]] = _ask(head, kind, items)
        return logits

    def scores(self, items: Sequence[Item], logits: NDArray[np.float32]) -> NDArray[np.float32]:
        """Each span's log-potential, given its `logits`."""
        scores = best_pairs(logits, self.probes) * np.float32(_KEPT if self.refined else 1)
        for kind, head in self.refined.items():
            scores += _REFINED[kind] * _ask(head, kind, items)[:, 0]
        return scores

    def refine(self, items: Sequence[Item], marginals: NDArray[np.float32], schedule: Schedule) -> None:
        """Teach each judge to tell a network's confident spans from the rivals that it rejects.

        A judge sees only the span or only its context, so it cannot copy the network: it keeps what its own
        view bears out.
        """
        found, rivals = (list(compress(items, s)) for s in (marginals > _CONFIDENT, marginals < _MISSED))
        sides = _comma_blind(found, rivals, random.Random(schedule.seed))
        for kind, head in self.tests.items() if all(sides) else ():
            pieces = head.readings.judge.encoder.pieces
            groups = [questions_about(kind, pieces, side) for side in sides]
            self.refined[kind] = _head(
                head.readings, [[q[k] for k in firsts] for q, firsts in groups], schedule
            )


def best_pairs(logits: NDArray[np.float32], probes: Sequence[Probe]) -> NDArray[np.float32]:
    """For each span, its best inside test plus its best outside one, less a cost if their labels differ."""
    by_label = []
    for label in {probe.label for probe in probes}:
        costs = np.array([probe.label not in (label, None) for probe in probes]) * np.float32(_MISMATCH)
        fitted = logits * np.array([_TESTS[probe.kind] for probe in probes], np.float32) - costs
        kinds = sorted({probe.kind for probe in probes})
        by_label.append(sum(fitted[:, [probe.kind == kind for probe in probes]].max(1) for kind in kinds))
    return np.max(by_label, 0)


def _comma_blind(positives: list[Item], negatives: list[Item], rng: random.Random) -> list[list[Item]]:
    """The same, less enough positives that a comma after a span says nothing in its favour.

    Left alone, judges come to end a phrase at the first comma.
    """

    def before_comma(item: Item) -> bool:
        sentence, _, end = item
        return "," in sentence.forms[sentence.words[end - 1] :][1:2]

    paused, others = ([item for item in positives if before_comma(item) == has] for has in (True, False))
    rivals = sum(map(before_comma, negatives))
    allowed = len(others) * rivals // max(1, len(negatives) - rivals)
    return [others + rng.sample(paused, min(allowed, len(paused))), negatives]


def _pretrained(base: Base, work: Workspace) -> Readings:
    return Readings(Judge(base, 1).ready(pick_device(work.device)), work.step("readings", base).folder)


def _head(readings: Readings, groups: Sequence[Sequence[Question]], schedule: Schedule) -> Head:
    torch.manual_seed(schedule.seed)
    head = Head(readings, groups).to(device_of(readings.judge))
    train_balanced(head, groups, schedule, "Training a judge")
    return head


@torch.no_grad()
def _ask(head: Head | StoredHead, kind: Kind, items: Sequence[Item]) -> NDArray[np.float32]:
    questions, firsts = questions_about(kind, head.readings.judge.encoder.pieces, items)
    head.readings.add(questions)
    with autocast(device_of(head)):
        parts = [head(questions[at : at + _AT_ONCE]).float() for at in range(0, len(questions), _AT_ONCE)]
    return np.maximum.reduceat(torch.cat(parts).cpu().numpy(), firsts)
