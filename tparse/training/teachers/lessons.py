"""What a student is taught of each sentence, and the teacher that any model makes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from tparse.chart import marginals
from tparse.charting import scoring_pool, start_scoring
from tparse.scoring import Charts, SpanScorer
from tparse.text import Sentence
from tparse.training.workspace import Workspace

SOFTENING = 0.5
"""Scales a lesson's scores before their marginals are taken, so that the teacher's second choices show."""
_NAMED = 0.01
"""A span less likely than this is given no chain of labels."""


class Lesson(NamedTuple):
    """Two charts over one sentence's words."""

    scores: NDArray[np.float16]
    """How much the teacher favours each span."""
    labels: NDArray[np.uint8]
    """Each span's label. In Penn style it is a chain, words have one too, and [i, i] is word i's tag."""

    @classmethod
    def of_spans(cls, words: int, spans: Iterable[tuple[int, int]], weight: float) -> "Lesson":
        """A lesson that favours some spans, and says nothing against any other."""
        lesson = cls(np.zeros((words + 1,) * 2, np.float16), np.zeros((words + 1,) * 2, np.uint8))
        for span in spans:
            lesson.scores[span] = weight
        return lesson


class Teacher(Protocol):
    """From sentences to weighted spans. A teacher may have nothing to say of a sentence."""

    def __call__(self, sentences: Sequence[Sentence]) -> Sequence[Lesson | None]: ...


@dataclass(frozen=True)
class ModelTeacher:
    """A model's charts, be it a network or judges. They are kept in the workspace."""

    model: str
    work: Workspace

    def __call__(self, sentences: Sequence[Sentence]) -> list[Lesson]:
        shards = self.work.shards(self.model, _teach, sentences, "Charting the text")
        return [lesson for block, shard in shards for lesson in _unpack(shard, block)]


def taught_by(teacher: Teacher, sentences: Sequence[Sentence]) -> list[tuple[Sentence, Lesson]]:
    """The sentences of which the teacher has something to say, each with its lesson."""
    return [
        (sentence, lesson) for sentence, lesson in zip(sentences, teacher(sentences), strict=True) if lesson
    ]


def lessons_in(sentences: Sequence[Sentence], charts: Charts) -> Iterator[Lesson]:
    """From one batch's charts, which have labels."""
    lengths = np.array([len(sentence.words) for sentence in sentences])
    labels = charts.labels
    if charts.phrases:
        labels, places = np.zeros(charts.scores.shape, np.uint8), np.arange(lengths.max())
        wanted = marginals(SOFTENING * charts.scores, lengths) > _NAMED
        wanted[:, places, places + 1] = places < lengths[:, None]
        labels[wanted] = charts.phrases.chains(np.array(np.nonzero(wanted))).argmax(1)
        for row, (sentence, n) in enumerate(zip(sentences, lengths, strict=True)):
            labels[row, places[:n], places[:n]] = charts.phrases.tags[row, sentence.words]
    assert labels is not None
    for scores, names, size in zip(charts.scores, labels, lengths + 1, strict=True):
        yield Lesson(scores[:size, :size].astype(np.float16), names[:size, :size].copy())


def _teach(scorer: SpanScorer, sentences: Sequence[Sentence]) -> bytes:
    """The sentences' charts, flattened and joined."""
    taught: dict[int, Lesson] = {}
    with scoring_pool(scorer) as pool:
        for batch, charts in start_scoring(scorer, sentences, pool, labels=True):
            taught.update(zip(batch, lessons_in([sentences[k] for k in batch], charts), strict=True))
    columns = zip(*(taught[k] for k in range(len(sentences))), strict=True)
    flat = (np.concatenate(column, axis=None) for column in columns)
    return safetensors.numpy.save(dict(zip(Lesson._fields, flat, strict=True)))


def _unpack(shard: bytes, sentences: Sequence[Sentence]) -> Iterator[Lesson]:
    flat, at = safetensors.numpy.load(shard), 0
    for sentence in sentences:
        size = len(sentence.words) + 1
        scores, labels = (flat[name][at : at + size * size].reshape(size, size) for name in Lesson._fields)
        yield Lesson(scores, labels)
        at += size * size


def stacked_lessons(
    lessons: Sequence[Lesson],
) -> tuple[NDArray[np.int64], NDArray[np.float32], NDArray[np.uint8]]:
    """Lengths in words, scores and labels, as a padded batch."""
    lengths = np.array([len(lesson.scores) - 1 for lesson in lessons])
    shape = (len(lessons), lengths.max() + 1, lengths.max() + 1)
    scores, labels = np.zeros(shape, np.float32), np.zeros(shape, np.uint8)
    for row, (size, lesson) in enumerate(zip((lengths + 1).tolist(), lessons, strict=True)):
        scores[row, :size, :size], labels[row, :size, :size] = lesson
    return lengths, scores, labels
