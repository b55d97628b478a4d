"""The first teacher: each natural occurrence of an inside probe is one bracket of an unknown tree."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tparse.errors import TparseError
from tparse.probes import Probe
from tparse.probes.mining import find_occurrences
from tparse.text import Sentence
from tparse.training.loop import Schedule
from tparse.training.teachers.anchoring import anchor
from tparse.training.teachers.features import Features
from tparse.training.teachers.grafting import Anchored, Anchors, grafts
from tparse.training.teachers.lessons import Lesson

BONUS = 3.0
_POOL = 1.5
"""The members draw their samples from so many times the occurrences that one of them takes."""


@dataclass(frozen=True)
class PatternTeacher:
    probes: Sequence[Probe]
    forms: Callable[[Sentence], list[str]]
    """A sentence's tokens as patterns see them."""

    def __call__(self, sentences: Sequence[Sentence]) -> list[Lesson | None]:
        return [_lesson(example) if example.anchors else None for example in self.anchored(sentences)]

    def anchored(self, sentences: Sequence[Sentence]) -> list[Anchored]:
        """With the probes that occur at each bracket."""
        inside = [probe for probe in self.probes if probe.kind == "inside"]
        anchors: list[Anchors] = [{} for _ in sentences]
        for probe, sites in zip(inside, find_occurrences(inside, sentences, self.forms), strict=True):
            for index, start, end in sites:
                anchors[index].setdefault(sentences[index].words_in(start, end), []).append(probe)
        return list(map(Anchored, sentences, anchors))


def learn_patterns(
    probes: Sequence[Probe],
    sentences: Sequence[Sentence],
    features: Features,
    each: int,
    most_grafts: int,
    schedule: Schedule,
) -> None:
    """Train each member of the features' network on grafts and on its own sample of `each` for a probe."""
    teacher = PatternTeacher(probes, features.network.encoder.pieces.forms)
    if not (pool := _balanced(teacher.anchored(sentences), each * _POOL)):
        raise TparseError("no inside probe occurs in the text; give more text")
    rng = random.Random(schedule.seed)
    grafted = grafts(pool, teacher.forms, most_grafts, rng)
    for member in features.network.members:
        sample = [*_balanced(rng.sample(pool, len(pool)), each), *grafted]
        own = replace(schedule, seed=rng.getrandbits(32))
        anchor(member, [(example.sentence, _lesson(example)) for example in sample], features, own)


def _lesson(example: Anchored) -> Lesson:
    return Lesson.of_spans(len(example.sentence.words), example.anchors, BONUS)


def _balanced(examples: Sequence[Anchored], each: float) -> list[Anchored]:
    """Those that hold a probe which has not yet been seen in `each` of them."""
    seen: Counter[str] = Counter()
    chosen = []
    for example in examples:
        names = {probe.name for probes in example.anchors.values() for probe in probes}
        if any(seen[name] < each for name in names):
            chosen.append(example)
            seen.update(names)
    return chosen
