"""Training heads over frozen features on brackets that are mostly right.

The target is the head's own distribution over trees, with a bonus for the taught brackets and a little
sharpened. Nothing is said against any other span, so what a pattern finds before "is" carries over to other
verbs. The bonus is finite, so the head can overrule its teacher. Training is short on purpose: given longer,
it learns the teacher's mistakes too.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from tparse.batches import by_length
from tparse.models.large.committee import LargeNetwork
from tparse.text import Sentence
from tparse.training.loop import Schedule, fit
from tparse.training.losses import crf, phrase_loss, shared_marginals
from tparse.training.teachers.features import Features, Read, stacked
from tparse.training.teachers.lessons import Lesson, stacked_lessons

SHARPENING = 1.08

Taught = Sequence[tuple[Sentence, Lesson]]
_Examples = Sequence[tuple[Read, Lesson]]


def anchor(member: nn.Module, taught: Taught, features: Features, schedule: Schedule) -> None:
    """Train a head that scores spans."""

    def loss(batch: _Examples) -> Tensor:
        reads, lessons = zip(*batch, strict=True)
        lengths, bonus, _ = stacked_lessons(lessons)
        scores = member(*stacked(reads))
        target = shared_marginals(SHARPENING * scores.detach().cpu().numpy() + bonus, lengths)
        return crf(scores, torch.from_numpy(target).to(scores.device), lengths)

    _fit(member, taught, features, loss, schedule, "Learning where phrases are")


def learn_names(network: LargeNetwork, taught: Taught, features: Features, schedule: Schedule) -> None:
    """Train the head that gives tags, and chains of labels, on the taught spans and the words."""

    def loss(batch: _Examples) -> Tensor:
        reads, lessons = zip(*batch, strict=True)
        lengths, bonus, labels = stacked_lessons(lessons)
        shares = shared_marginals(bonus, lengths)
        edges = network.namer(*stacked(reads))
        names, weights = (torch.from_numpy(chart).to(edges.device) for chart in (labels, shares))
        return phrase_loss(network.phrases, edges, names, weights, lengths)

    _fit(network.namer, taught, features, loss, schedule, "Learning tags and labels")


def _fit(
    head: nn.Module,
    taught: Taught,
    features: Features,
    loss: Callable[[_Examples], Tensor],
    schedule: Schedule,
    description: str,
) -> None:
    sentences, lessons = zip(*taught, strict=True)
    reads = features.of(sentences)
    groups = by_length([len(read.tokens) for read in reads], schedule.batch_tokens)
    fit(head, [[(reads[k], lessons[k]) for k in group] for group in groups], loss, schedule, description)
