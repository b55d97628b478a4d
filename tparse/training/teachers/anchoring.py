"""Training the large network on the inside probes' natural occurrences, where they stand in their sentences.

An occurrence is one bracket of an otherwise unknown tree. The target is the network's own distribution over
trees, with a bonus for those brackets and a little sharpened. Nothing is said against any other span, so what
a pattern finds before "is" carries over to other verbs. The bonus is finite, so the network can overrule a
pattern. Training is short on purpose: given longer, it learns the patterns' mistakes too.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from tparse.batches import by_length
from tparse.errors import TparseError
from tparse.models.hardware import autocast, batch_tokens
from tparse.models.large.committee import LargeNetwork
from tparse.models.tensors import device_of
from tparse.probes import Probe
from tparse.probes.mining import find_occurrences
from tparse.progress import progress
from tparse.scoring import LABELS
from tparse.text import Sentence
from tparse.training.augment.grafting import Anchored, Anchors, grafts
from tparse.training.loop import Schedule, fit
from tparse.training.losses import crf, label_loss, shared_marginals
from tparse.training.student.distillation import Batch

BONUS = 3.0
SHARPENING = 1.08
_POOL = 1.5
"""The members draw their samples from so many times the occurrences that one of them takes."""


def anchor(
    network: LargeNetwork,
    sentences: Sequence[Sentence],
    probes: Sequence[Probe],
    each: int,
    most_grafts: int,
    schedule: Schedule,
) -> None:
    """Train each member on the grafts and on its own sample of the sentences, up to `each` for a probe."""
    anchors = _anchors(sentences, [probe for probe in probes if probe.kind == "inside"], network)
    pool = [Anchored(sentences[k], anchors[k]) for k in _balanced(anchors, range(len(anchors)), each * _POOL)]
    if not pool:
        raise TparseError("no inside probe of the judges occurs in the text; give more text")
    rng = random.Random(schedule.seed)
    examples = pool + grafts(pool, network.encoder.pieces.forms, most_grafts, rng)
    anchors = [example.anchors for example in examples]
    features = _features(network, [example.sentence for example in examples])

    def batches(sample: Sequence[int], schedule: Schedule) -> list[Batch]:
        groups = by_length([len(features[k][0]) for k in sample], schedule.batch_tokens)
        counts = Counter(probe.name for k in sample for probes in anchors[k].values() for probe in probes)
        return [
            _batch([features[sample[k]] for k in g], [anchors[sample[k]] for k in g], counts) for g in groups
        ]

    natural, grafted = range(len(pool)), range(len(pool), len(examples))
    for member in network.members:
        sample = [*_balanced(anchors, rng.sample(natural, len(natural)), each), *grafted]
        own = replace(schedule, seed=rng.getrandbits(32))
        fit(member, batches(sample, own), partial(_tree_loss, member), own, "Learning where probes occur")
    naming = Schedule(epochs=2 * schedule.epochs, seed=schedule.seed)
    loss = partial(_naming_loss, network.namer)
    fit(network.namer, batches(natural, naming), loss, naming, "Learning the probes' labels")


def _anchors(sentences: Sequence[Sentence], probes: Sequence[Probe], network: LargeNetwork) -> list[Anchors]:
    anchors: list[Anchors] = [{} for _ in sentences]
    found = find_occurrences(probes, sentences, network.encoder.pieces.forms)
    for probe, sites in zip(probes, found, strict=True):
        for index, start, end in sites:
            anchors[index].setdefault(sentences[index].words_in(start, end), []).append(probe)
    return anchors


def _balanced(anchors: Sequence[Anchors], order: Sequence[int], each: float) -> list[int]:
    """The sentences, in that order, that hold a probe which has not yet been seen in `each` of them."""
    seen: Counter[str] = Counter()
    chosen = []
    for k in order:
        names = {probe.name for probes in anchors[k].values() for probe in probes}
        if any(seen[name] < each for name in names):
            chosen.append(k)
            seen.update(names)
    return chosen


@torch.no_grad()
def _features(network: LargeNetwork, sentences: Sequence[Sentence]) -> list[tuple[Tensor, Tensor]]:
    """What the frozen encoder makes of each sentence's tokens, and where its words are among them."""
    device, read = device_of(network), {}
    with progress("Reading the examples", len(sentences)) as advance, autocast(device):
        for batch in by_length([len(sentence.tokens) for sentence in sentences], batch_tokens(device)):
            *pieces, words = (tensor.to(device) for tensor in network.inputs([sentences[k] for k in batch]))
            for k, vectors, places in zip(batch, network.read(*pieces).bfloat16(), words, strict=True):
                read[k] = vectors[: len(sentences[k].tokens) + 2], places[: len(sentences[k].words)]
            advance(len(batch))
    return [read[k] for k in range(len(sentences))]


def _batch(
    features: Sequence[tuple[Tensor, Tensor]], anchors: Sequence[Anchors], counts: Counter[str]
) -> Batch:
    """A span has the label of its rarest probe, the most particular, and weighs more the rarer that is."""
    vectors, words = (nn.utils.rnn.pad_sequence(list(part), True) for part in zip(*features, strict=True))
    shape = (len(anchors), words.shape[1] + 1, words.shape[1] + 1)
    bonus, labels, weights = (
        np.zeros(shape, np.float32),
        np.zeros(shape, np.uint8),
        np.zeros(shape, np.float32),
    )
    most = max(counts.values())
    for row, spans in enumerate(anchors):
        for span, probes in spans.items():
            bonus[row, *span] = BONUS
            if named := [(counts[probe.name], probe.label) for probe in probes if probe.label]:
                count, label = min(named)
                labels[row, *span], weights[row, *span] = LABELS.index(label), (most / count) ** 0.6
    lengths = np.array([len(places) for _, places in features])
    return Batch(lengths, [vectors, words.clamp(min=1), *map(torch.from_numpy, (bonus, labels, weights))])


def _tree_loss(member: nn.Module, batch: Batch) -> Tensor:
    features, words, bonus, _, _ = batch.tensors
    scores = member(features.float(), words)
    target = shared_marginals(SHARPENING * scores.detach().cpu().numpy() + bonus.numpy(), batch.lengths)
    return crf(scores, torch.from_numpy(target).to(scores.device), batch.lengths)


def _naming_loss(namer: nn.Module, batch: Batch) -> Tensor:
    features, words, _, labels, weights = batch.tensors
    return label_loss(namer(features.float(), words), labels.to(words.device), weights.to(words.device))
