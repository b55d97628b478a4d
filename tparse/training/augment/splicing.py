"""Lessons cut apart and put together."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tparse.models.folder import ModelFolder
from tparse.models.naming import Naming
from tparse.text import Sentence
from tparse.training.teachers.lessons import Lesson

Taught = tuple[Sentence, Lesson]


class Names(NamedTuple):
    """What the numbers in a teacher's lessons stand for."""

    labels: Sequence[str]
    """A chain's labels have spaces between them."""
    tags: Sequence[str] = ()

    @classmethod
    def of(cls, naming: Naming) -> "Names":
        return cls(list(map(" ".join, naming.inventory.chains)), naming.inventory.tags)

    @classmethod
    def of_model(cls, folder: ModelFolder) -> "Names":
        naming = Naming.of(folder)
        return cls.of(naming) if naming else cls(folder.labels)

    def label(self, name: str) -> int:
        return self.labels.index(name) if name in self.labels else 0

    def tag(self, name: str) -> int:
        return self.tags.index(name) if name in self.tags else 0


def fits(taught: Taught) -> bool:
    return len(taught[0].words) + 1 == len(taught[1].scores)


def excerpt(lesson: Lesson, i: int, j: int) -> Lesson:
    """The lesson of words i to j alone."""
    return Lesson._make(chart[i : j + 1, i : j + 1].copy() for chart in lesson)


def expanded(lesson: Lesson, word: int, inner: Lesson) -> Lesson:
    """A phrase in a word's place. No other span begins or ends inside it."""
    size, end = len(lesson.scores) + len(inner.scores) - 2, word + len(inner.scores) - 1
    whole = Lesson(np.full((size, size), -np.inf, np.float16), np.zeros((size, size), np.uint8))
    edges = [*range(word + 1), *range(end, size)]
    charts: Iterable[tuple[Any, ...]] = zip(whole, lesson, inner, strict=True)
    for chart, outer, own in charts:
        chart[np.ix_(edges, edges)] = outer
        chart[word:end, word : end + 1] = own[:-1]
    whole.scores[word, end] = 0
    return whole
