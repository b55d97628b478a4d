"""Training sentences as people type them, or as other tokenizers cut them, with the same trees.

The teacher has seen the tidy sentence, so the student learns what it could not from the teacher's own reading
of the rough one.
"""

import random
import re
from collections.abc import Sequence

import numpy as np

from tparse.scoring import LABELS
from tparse.text import Sentence
from tparse.training.teachers.lessons import Lesson

Taught = tuple[Sentence, Lesson]

_COMPOUND = re.compile(r"(\w+)(-)(\w+)|(\d+)([,.:])(\d+)")
_CLITICS = frozenset({"n't", "'m", "'s", "'re", "'ve"})
_LINKS = (*[", and", "and", ", but", "but"] * 2, ", so", "so", ",", ",", ",", "-", "- -", "...", ";")
_OPENERS = frozenset({"And", "But", "So", "Or", "``"})
_MOST_JOINED = 24
"""Tokens in a sentence that is joined to another."""


def run_ons(taught: Sequence[Taught], count: int, rng: random.Random) -> list[Taught]:
    """Pairs of short sentences, each made one by a conjunction or a mark."""
    short = [
        (sentence, lesson)
        for sentence, lesson in taught
        if len(sentence.forms) <= _MOST_JOINED
        and sentence.forms[-1] == "."
        and sentence.forms[0] not in _OPENERS
    ]
    pairs = (_joined(rng.sample(short, 2), rng.choice(_LINKS)) for _ in range(min(count, len(short) // 2)))
    return list(filter(_fits, pairs))


def roughened(sentence: Sentence, lesson: Lesson, rng: random.Random) -> Taught:
    """Now and then: with no commas or apostrophes, in one case, with another stop, or with compounds cut."""
    forms, rough, case, ending = list(sentence.forms), lesson, rng.random(), rng.random()
    cutting, closing = rng.random() < 0.2, rng.random() < 0.15
    for word, token in reversed(list(enumerate(sentence.words))):
        if cutting and (compound := _COMPOUND.fullmatch(forms[token])):
            forms[token : token + 1] = filter(None, compound.groups())
            rough = _with_word_cut(rough, word)
        elif closing and forms[token] in _CLITICS and word > 0 and len(rough.scores) > 3:
            forms[token - 1 : token + 1] = [forms[token - 1] + forms[token].replace("'", ""), ""]
            rough = Lesson._make(np.delete(np.delete(chart, word, 0), word, 1) for chart in rough)
    dropped = ("", ",") if rng.random() < 0.1 else ("",)
    forms = [form for form in forms if form not in dropped]
    if case < 0.16:
        forms = [form.lower() if case < 0.1 else form.upper() for form in forms]
    if ending < 0.16 and forms[-1] == ".":
        forms = forms[:-1] + ([] if ending < 0.12 else [rng.choice("?!")])
    if forms != sentence.forms and _fits(changed := (Sentence.from_tokens(forms), rough)):
        return changed
    return sentence, lesson


def _fits(taught: Taught) -> bool:
    return len(taught[0].words) + 1 == len(taught[1].scores)


def _joined(pair: Sequence[Taught], link: str) -> Taught:
    """Each keeps its tree, and a conjunction goes with the second."""
    (left, own), (right, other) = pair
    opening = right.forms[0] if right.forms[0] == "I" else right.forms[0].lower()
    sentence = Sentence.from_tokens([*left.forms[:-1], *link.split(), opening, *right.forms[1:]])
    middle, start = len(left.words), len(left.words) + link[-1].isalpha()
    size = start + len(right.words) + 1
    scores = np.full((size, size), -np.inf, np.float16)
    labels = np.full((size, size), LABELS.index("S"), np.uint8)
    scores[: middle + 1, : middle + 1], labels[: middle + 1, : middle + 1] = own
    scores[start:, start:], labels[start:, start:] = other
    scores[[0, middle], -1] = 0
    return sentence, Lesson(scores, labels)


def _with_word_cut(lesson: Lesson, word: int) -> Lesson:
    """The word becomes two, which make a span; no other span begins or ends between them."""
    cut = word + 1
    scores = np.insert(np.insert(lesson.scores, cut, -np.inf, axis=0), cut, -np.inf, axis=1)
    labels = np.insert(np.insert(lesson.labels, cut, 0, axis=0), cut, 0, axis=1)
    scores[word, word + 2] = 0
    return Lesson(scores, labels)
