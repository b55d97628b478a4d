"""A model for one language: the multilingual one, anchored on the brackets that a pack's cues find."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tparse.errors import TparseError
from tparse.models.folder import ModelFolder, steps_after
from tparse.models.hardware import autocast, pick_device
from tparse.models.large.committee import LargeNetwork
from tparse.probes import Probe
from tparse.probes.files import Pack, to_table
from tparse.text import Sentence
from tparse.training.keys import key_of
from tparse.training.loop import Schedule, fit
from tparse.training.losses import label_loss, shared_marginals
from tparse.training.teachers.anchoring import anchor
from tparse.training.teachers.features import Features, stacked
from tparse.training.teachers.grafting import Anchored
from tparse.training.teachers.lessons import Lesson, stacked_lessons
from tparse.training.teachers.patterns import BONUS, PatternTeacher

_MOST_EPOCHS = 5
_UNCUED_WEIGHT = 0.1
"""Of a span's label from the starting model, beside one from a cue."""


@dataclass(frozen=True)
class CuesRecipe:
    """The Japanese dev trees chose the schedule and the calibration."""

    sentences: int = 8_000
    """The most. Fewer are gone through more often, unless the epochs are given."""
    epochs: int | None = None
    prior: float = 1.5
    """The bonus for a span of which the starting model is sure, so that a few cues do not undo the rest."""
    schedule: Schedule = Schedule(rate=3e-3, batch_tokens=1400, warmup=0.1, decay=0.3)
    calibration: tuple[float, float] = (0.3, -0.17)


def train_with_pack(
    sentences: Sequence[Sentence],
    pack: Pack,
    start: str,
    output: Path,
    device: str = "auto",
    seed: int = 0,
    recipe: CuesRecipe = CuesRecipe(),
) -> None:
    """Write a model for the sentences' language, going on from the multilingual model `start`."""
    folder = ModelFolder.open(start)
    with folder.reading():
        network = LargeNetwork.load(folder)
    cued = PatternTeacher(pack.probes, network.encoder.pieces.forms).anchored(sentences[: recipe.sentences])
    counts = _occurrences(pack.probes, cued)
    network.ready(pick_device(device))
    features = Features(network)
    epochs = recipe.epochs or min(_MOST_EPOCHS, max(1, CuesRecipe.sentences // len(cued)))
    schedule = replace(recipe.schedule, epochs=epochs, seed=seed)

    priors = _views(features, [example.sentence for example in cued])
    taught = [
        (example.sentence, _lesson(example, prior, recipe.prior, network.label_names))
        for example, prior in zip(cued, priors, strict=True)
    ]
    for member in network.members:
        anchor(member, taught, features, schedule)
    _learn_labels(taught, features, schedule)

    made_by = {"text": key_of(sentences), "examples": len(cued), "occurrences": counts}
    steps = steps_after([start], "cues", **asdict(replace(recipe, schedule=schedule)), **made_by)
    settings = {"calibration": recipe.calibration, "probes": to_table(pack.probes), "steps": steps}
    network.save(output, language_settings(sentences, pack) | settings)


def language_settings(sentences: Sequence[Sentence], pack: Pack) -> dict[str, Any]:
    """What a manifest needs, for text to be read as that of the training was."""
    return {"language": sentences[0].language.code, "punctuation": pack.punctuation}


def _occurrences(probes: Sequence[Probe], cued: Sequence[Anchored]) -> dict[str, int]:
    seen = Counter(probe.name for each in cued for found in each.anchors.values() for probe in found)
    if not seen:
        raise TparseError(
            'no cue, a probe with kind = "inside", occurs in the text; check the pack and --input'
        )
    if absent := [probe.name for probe in probes if probe.kind == "inside" and not seen[probe.name]]:
        print(f"tparse: the text lacks these cues: {', '.join(absent)}", file=sys.stderr)
    return dict(seen)


@torch.no_grad()
def _views(features: Features, sentences: Sequence[Sentence]) -> list[Lesson]:
    """The marginal and the label that the features' network now gives each span."""
    network, views = features.network, {}
    for batch, vectors, words in features.batched(sentences):
        with autocast(features.device):
            scores = network.agreed(vectors, words)
            labels = network.namer(vectors, words).argmax(-1).byte().cpu().numpy()
        lengths = np.array([len(sentence.words) for sentence in batch])
        shares = shared_marginals(scores.cpu().numpy(), lengths).astype(np.float16)
        for sentence, n, *charts in zip(batch, lengths + 1, shares, labels, strict=True):
            views[id(sentence)] = Lesson(*(chart[:n, :n].copy() for chart in charts))
    return [views[id(sentence)] for sentence in sentences]


def _lesson(example: Anchored, prior: Lesson, weight: float, names: Sequence[str]) -> Lesson:
    lesson = Lesson(prior.scores * np.float16(weight), prior.labels.copy())
    for span, probes in example.anchors.items():
        lesson.scores[span] += BONUS
        if label := next((probe.label for probe in probes if probe.label), None):
            lesson.labels[span] = names.index(label)
    return lesson


def _learn_labels(taught: Sequence[tuple[Sentence, Lesson]], features: Features, schedule: Schedule) -> None:
    lessons, namer = {id(sentence): lesson for sentence, lesson in taught}, features.network.namer

    def loss(batch: Sequence[Sentence]) -> Tensor:
        lengths, bonus, labels = stacked_lessons([lessons[id(sentence)] for sentence in batch])
        weights = np.where(bonus >= BONUS, 1, _UNCUED_WEIGHT * shared_marginals(BONUS * bonus, lengths))
        logits = namer(*stacked(features.of(batch)))
        return label_loss(logits, *(torch.from_numpy(chart).to(logits.device) for chart in (labels, weights)))

    batches = [batch for batch, _, _ in features.batched([sentence for sentence, _ in taught])]
    fit(namer, batches, loss, schedule, "Learning labels")
