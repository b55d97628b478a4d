"""Training sentences as people type them, or as other tokenizers cut them, with the same trees.

The teacher has seen the tidy sentence, so the student learns what it could not from the teacher's own reading
of the rough one.
"""

import random
import re
from collections.abc import Sequence

import numpy as np

from tparse.text import Sentence
from tparse.training.augment.splicing import Names, Taught, expanded, fits
from tparse.training.teachers.lessons import Lesson
from tparse.training.teaching import teaching

_COMPOUND = re.compile(r"(\w+)(-)(\w+)|(\d+)([,.:])(\d+)")
_TABLE = teaching("sentences")["roughening"]
_CLITICS, _OPENERS = (frozenset(_TABLE[key].split()) for key in ("clitics", "openers"))
_MOST_JOINED = 24
"""Tokens in a sentence that is joined to another."""


def run_ons(taught: Sequence[Taught], count: int, names: Names, rng: random.Random) -> list[Taught]:
    """Pairs of short sentences, each made one by a conjunction or a mark."""
    short = [
        (sentence, lesson)
        for sentence, lesson in taught
        if len(sentence.forms) <= _MOST_JOINED
        and sentence.forms[-1] == "."
        and sentence.forms[0] not in _OPENERS
    ]
    labels = names.label("S"), names.tag("CC")
    links = rng.choices(_TABLE["links"], k=min(count, len(short) // 2))
    pairs = (_joined(rng.sample(short, 2), link, *labels) for link in links)
    return list(filter(fits, pairs))


def roughened(sentence: Sentence, lesson: Lesson, rng: random.Random) -> Taught:
    """Now and then: with no commas or apostrophes, in one case, with another stop or sign, or words cut."""
    forms, rough, case, ending = list(sentence.forms), lesson, rng.random(), rng.random()
    cutting, closing = rng.random() < 0.2, rng.random() < 0.15
    for word, token in reversed(list(enumerate(sentence.words))):
        if cutting and (compound := _COMPOUND.fullmatch(forms[token])):
            forms[token : token + 1] = filter(None, compound.groups())
            rough = expanded(rough, word, _cut_word(rough, word))
        elif closing and forms[token] in _CLITICS and word > 0 and len(rough.scores) > 3:
            forms[token - 1 : token + 1] = [forms[token - 1] + forms[token].replace("'", ""), ""]
            rough = Lesson._make(np.delete(np.delete(chart, word, 0), word, 1) for chart in rough)
    if "$" in forms[:-2] and rng.random() < 0.2:
        at = forms.index("$")
        forms[at] = rng.choice("€£¥")
        if rng.random() < 0.5 and forms[at + 1].isdigit():
            forms[at : at + 2] = forms[at + 1], forms[at]
    dropped = ("", ",") if rng.random() < 0.1 else ("",)
    forms = [form for form in forms if form not in dropped]
    if case < 0.16:
        forms = [form.lower() if case < 0.1 else form.upper() for form in forms]
    if ending < 0.16 and forms[-1] == ".":
        forms = forms[:-1] + ([] if ending < 0.12 else [rng.choice("?!")])
    if forms != sentence.forms and fits(changed := (Sentence.from_tokens(forms), rough)):
        return changed
    return sentence, lesson


def _joined(pair: Sequence[Taught], link: str, clause: int, conjunction: int) -> Taught:
    """Each keeps its tree, and a conjunction goes with the second."""
    (left, own), (right, other) = pair
    opening = right.forms[0] if right.forms[0] == _TABLE["capitalised"] else right.forms[0].lower()
    sentence = Sentence.from_tokens([*left.forms[:-1], *link.split(), opening, *right.forms[1:]])
    middle, linked = len(left.words), link[-1].isalpha()
    frame = Lesson.of_spans(2 + linked, [], 0)
    if linked:
        frame.scores[0, 2], frame.labels[1, 1] = -np.inf, conjunction
    frame.labels[0, -1] = clause
    return sentence, expanded(expanded(frame, 0, own), middle + linked, other)


def _cut_word(lesson: Lesson, word: int) -> Lesson:
    """A word as two of its class, which together are what it was."""
    halves = Lesson.of_spans(2, [], 0)
    halves.labels[[0, 1], [0, 1]] = lesson.labels[word, word]
    halves.labels[0, 2] = lesson.labels[word, word + 1]
    return halves
