"""What a student is taught of each sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from tparse.charting import scoring_pool, start_scoring
from tparse.scoring import SpanScorer
from tparse.text import Sentence
from tparse.training.workspace import Workspace

SOFTENING = 0.5
"""Scales a lesson's scores before their marginals are taken, so that the teacher's second choices show."""


class Lesson(NamedTuple):
    """Two charts over one sentence's words."""

    scores: NDArray[np.float16]
    labels: NDArray[np.uint8]


def lessons(teacher: str, sentences: Sequence[Sentence], work: Workspace) -> list[Lesson]:
    """A model's lesson on each sentence."""
    shards = work.shards(teacher, _teach, sentences, "Charting the text")
    return [lesson for block, shard in shards for lesson in _unpack(shard, block)]


def favouring_commas(sentence: Sentence, lesson: Lesson, bonus: float) -> Lesson:
    """The lesson, with a bonus for each span that holds a comma."""
    commas = np.cumsum([form == "," for form in sentence.forms])[sentence.words]
    scores = lesson.scores.copy()
    scores[:-1, 1:] += np.float16(bonus) * (commas > commas[:, None])
    return Lesson(scores, lesson.labels)


def _teach(scorer: SpanScorer, sentences: Sequence[Sentence]) -> bytes:
    """The sentences' charts, flattened and joined."""
    taught = {}
    with scoring_pool(scorer) as pool:
        for batch, charts in start_scoring(scorer, sentences, pool, labels=True):
            assert charts.labels is not None
            for k, scores, labels in zip(batch, charts.scores, charts.labels, strict=True):
                size = len(sentences[k].words) + 1
                taught[k] = scores[:size, :size].astype(np.float16).ravel(), labels[:size, :size].ravel()
    columns = zip(*(taught[k] for k in range(len(sentences))), strict=True)
    return safetensors.numpy.save(dict(zip(Lesson._fields, map(np.concatenate, columns), strict=True)))


def _unpack(shard: bytes, sentences: Sequence[Sentence]) -> Iterator[Lesson]:
    flat, at = safetensors.numpy.load(shard), 0
    for sentence in sentences:
        size = len(sentence.words) + 1
        scores, labels = (flat[name][at : at + size * size].reshape(size, size) for name in Lesson._fields)
        yield Lesson(scores, labels)
        at += size * size
