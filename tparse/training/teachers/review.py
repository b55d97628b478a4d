"""The judges' second opinion on the spans that a one-pass network is unsure of."""

from collections.abc import Sequence

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from tparse.chart import marginals
from tparse.models.judges.pair import verdicts
from tparse.probes.scorer import ProbeScorer
from tparse.scoring import SpanScorer
from tparse.text import Sentence
from tparse.training.teachers.lessons import SOFTENING, Lesson
from tparse.training.workspace import Workspace

_DOUBT = 0.1
"""A span is judged if its marginal is further than this from both 0 and 1: about six a sentence."""
_WEIGHT = 0.4


def reviewed(
    judges: str, sentences: Sequence[Sentence], first: Sequence[Lesson], work: Workspace
) -> list[Lesson]:
    """The lessons, with each doubtful span moved by how much better the judges like it than its rivals."""
    doubts = list(map(_doubts, first))
    cases = [(sentence, spans) for sentence, (spans, _) in zip(sentences, doubts, strict=True)]
    shards = work.shards(judges, _judge, cases, "Judging doubtful spans")
    found = np.concatenate([safetensors.numpy.load(shard)["verdicts"] for _, shard in shards])
    ends = np.cumsum([len(spans) for spans, _ in doubts])
    revised = []
    for lesson, (spans, shares), own in zip(first, doubts, np.split(found, ends[:-1]), strict=True):
        scores = lesson.scores.copy()
        if len(own):
            scores[*spans.T] += _WEIGHT * (own - np.average(own, weights=shares))
        revised.append(Lesson(scores, lesson.labels))
    return revised


def _doubts(lesson: Lesson) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The doubtful spans, and their marginals."""
    [shares] = marginals(SOFTENING * lesson.scores[None], [len(lesson.scores) - 1])
    doubtful = (shares > _DOUBT) & (shares < 1 - _DOUBT)
    return np.argwhere(doubtful), shares[doubtful]


def _judge(scorer: SpanScorer, cases: Sequence[tuple[Sentence, NDArray[np.intp]]]) -> bytes:
    assert isinstance(scorer, ProbeScorer)
    logits = scorer.logits([(sentence, i, j) for sentence, spans in cases for i, j in spans.tolist()])
    return safetensors.numpy.save({"verdicts": verdicts(logits, scorer.probes)})
