"""Questions, commands and fragments, made by constituency tests from sentences whose trees are taught.

A sentence with a pro-form keeps its shape when a phrase takes the pro-form's place; a subject trades places
with an auxiliary; a phrase can stand alone; a sentence keeps its shape after a conjunction; and two like
words, conjoined, stand where one did.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from tparse.chart import best_trees
from tparse.text import Sentence
from tparse.training.augment.splicing import Names, Taught, excerpt, expanded, fits
from tparse.training.teachers.lessons import Lesson
from tparse.training.teaching import teaching

_TABLE = teaching("sentences")["rewrites"]
_NUMBERS = ("singular", "plural")
_SPEAKER, _CLAUSE = "speaker", "clause"
_MOST_WORDS = 22
"""Of a sentence that is rewritten."""
_MOST_IN_PHRASE = 12


class _Clause(NamedTuple):
    """A taught sentence with no mark but its last."""

    forms: list[str]
    """Its words, written as in the middle of a sentence."""
    stop: list[str]
    lesson: Lesson
    tags: list[str]
    phrases: dict[tuple[int, int], str]

    def number(self, end: int) -> str | None:
        """Of a noun phrase that ends there."""
        form, tag = self.forms[end - 1], self.tags[end - 1]
        found = (n for n in _NUMBERS if form in _TABLE[n].split() or tag in _TABLE[f"{n}_tags"].split())
        return next(found, None)


_Phrase = tuple[list[str], Lesson]


def rewrites(taught: Sequence[Taught], count: int, names: Names, rng: random.Random) -> list[Taught]:
    """About `count` of each kind, fewer of quotations, and no more than the sentences can supply."""
    clauses = list(_clauses(taught, names))
    stock: dict[str | None, list[_Phrase]] = defaultdict(list)
    for clause in clauses:
        for (i, j), label in clause.phrases.items():
            if j - i <= _MOST_IN_PHRASE and (label != "VP" or clause.tags[i] == _TABLE["bare_tag"]):
                stock[label].append(phrase := (clause.forms[i:j], excerpt(clause.lesson, i, j)))
                if (
                    label == "NP"
                    and 1 < j - i < 5
                    and clause.phrases.keys().isdisjoint((i, k) for k in range(j))
                ):
                    stock[clause.number(j)].append(phrase)
                if (
                    label == "NP"
                    and j - i > 1
                    and {*clause.tags[i : i + 2]} <= {*_TABLE["name_tags"].split()}
                ):
                    stock[_SPEAKER].append(phrase)
                if label in ("S VP", "SBAR") and re.fullmatch(_TABLE["clausal_subject"], clause.forms[i]):
                    stock[_CLAUSE].append(phrase)
    rng.shuffle(clauses)
    questions = list(islice(filter(None, (_inverted(clause, names, rng) for clause in clauses)), count))
    # Questions and commands are the rarest in the text, so they have the first turn.
    rare = [clause for clause in clauses if clause.stop == ["?"] or clause.tags[0] == _TABLE["bare_tag"]]
    hosts = [*rare[: count * 2 // 3], *clauses]
    filled = list(islice(filter(None, (_substituted(clause, stock, rng) for clause in hosts)), count))
    labels = rng.choices([*_TABLE["fragments"]], [*_TABLE["fragments"].values()], k=min(count, len(clauses)))
    alone = [_alone(rng.choice(stock[label]), label, names, rng) for label in labels if stock[label]]
    said = [clause for clause in rng.sample(clauses, min(count // 3, len(clauses))) if clause.stop == ["."]]
    quoted = [_quoted(clause, rng.choice(stock[_SPEAKER]), names, rng) for clause in said if stock[_SPEAKER]]
    continued = (_continued(*pair, names, rng) for pair in rng.sample(taught, min(count, len(taught))))
    made = [*questions, *filled, *alone, *quoted, *filter(None, continued)]
    return list(filter(fits, made + _coordinated(clauses, count, names, rng)))


def _clauses(taught: Sequence[Taught], names: Names) -> Iterator[_Clause]:
    for sentence, lesson in taught:
        n = len(sentence.words)
        if n <= _MOST_WORDS and sentence.words[-1] == n - 1:
            tags = [names.tags[tag] for tag in lesson.labels.diagonal()[:n]]
            spans = [
                *map(tuple, best_trees(lesson.scores[None], [n])[0].tolist()),
                *((k, k + 1) for k in range(n)),
            ]
            phrases = {span: names.labels[lesson.labels[span]] for span in spans if lesson.labels[span]}
            yield _Clause(_embedded(sentence.forms[:n], tags[0]), sentence.forms[n:], lesson, tags, phrases)


def _embedded(forms: list[str], first_tag: str) -> list[str]:
    """As written in the middle of a sentence."""
    keeps_capital = first_tag in _TABLE["name_tags"].split() or forms[0] == "I"
    return forms if keeps_capital else [forms[0].lower(), *forms[1:]]


def _written(forms: Sequence[str], lesson: Lesson) -> Taught:
    return Sentence.from_tokens([forms[0][0].upper() + forms[0][1:], *forms[1:]]), lesson


def _substituted(
    clause: _Clause, stock: dict[str | None, list[_Phrase]], rng: random.Random
) -> Taught | None:
    forms = [*clause.forms, *clause.stop]
    places = [
        (k, number)
        for k, form in enumerate(clause.forms)
        for number in _NUMBERS
        if form in _TABLE[number].split() and stock[number] and clause.phrases.get((k, k + 1)) == "NP"
        if not "".join(forms[k + 1 : k + 2]).startswith("'")
    ]
    if not places:
        return None
    word, number = rng.choice(places)
    if word == 0 and forms[0] == _TABLE["clausal"] and stock[_CLAUSE] and rng.random() < 0.5:
        number = _CLAUSE
    forms[word : word + 1], inner = rng.choice(stock[number])
    return _written(forms, expanded(clause.lesson, word, inner))


def _inverted(clause: _Clause, names: Names, rng: random.Random) -> Taught | None:
    """[subject [verb rest]] as [[verb subject] rest], sometimes after a question word."""
    n, phrases = len(clause.forms), clause.phrases
    k = next((k for k in range(1, n - 1) if (phrases.get((0, k)), phrases.get((k, n))) == ("NP", "VP")), 0)
    verb, tag = clause.forms[k], clause.lesson.labels[k, k]
    if k and clause.tags[k] in _TABLE["asked_tags"].split() and rng.random() < 0.08:
        return _asked(clause, k, names, rng)
    perfect = verb in _TABLE["perfect"].split() and phrases.get((k + 1, n)) == "VP"
    if not k or phrases.get((0, n)) != "S" or not (perfect or verb in _TABLE["auxiliaries"].split()):
        return None
    if phrases.get((k, k + 1)) or any(
        i == k and j < n and label == "VP" for (i, j), label in phrases.items()
    ):
        return None  # the verb is in one of several verb phrases
    if clause.tags[k] == _TABLE["modal_tag"] and clause.forms[k + 1] != "be" and rng.random() < 0.6:
        verb = rng.choice(_TABLE["support"][clause.number(k) or "singular"].split())
        tag = names.tag(_TABLE["support_tags"][verb])
    predicate = excerpt(clause.lesson, k, n)
    predicate.labels[0] = 0
    opening = Lesson.of_spans(2, [], 0)
    opening.labels[0, 0] = tag
    lesson = expanded(predicate, 0, expanded(opening, 1, excerpt(clause.lesson, 0, k)))
    lesson.labels[0, -1] = names.label("SQ")
    forms = [verb, *clause.forms[:k], *clause.forms[k + 1 :], "?"]
    if rng.random() < 0.25:
        frame = Lesson.of_spans(2, [], 0)
        frame.labels[0] = names.tag("WRB"), names.label("WHADVP"), names.label("SBARQ")
        return _written([rng.choice(_TABLE["question_words"].split()), *forms], expanded(frame, 1, lesson))
    return _written(forms, lesson)


def _asked(clause: _Clause, k: int, names: Names, rng: random.Random) -> Taught:
    """A question word in the place of the subject, which ends at word k."""
    frame, predicate = Lesson.of_spans(2, [], 0), excerpt(clause.lesson, k, len(clause.forms))
    frame.labels[0] = names.tag("WP"), names.label("WHNP"), names.label("SBARQ")
    predicate.labels[0, -1] = names.label("SQ VP")
    return _written(
        [rng.choice(_TABLE["askers"].split()), *clause.forms[k:], "?"], expanded(frame, 1, predicate)
    )


def _quoted(clause: _Clause, speaker: _Phrase, names: Names, rng: random.Random) -> Taught:
    """As in: "It rains," said Kim. or "It rains," Kim said."""
    verb, tag = rng.choice(list(_TABLE["saying"].items()))
    inverted = rng.random() < 0.65
    frame, (at, other) = Lesson.of_spans(3, [], 0), (1, 2) if inverted else (2, 1)
    frame.scores[0, 2] = -np.inf
    frame.labels[at, at : at + 2] = names.tag(tag), names.label("VP")
    frame.labels[0, 3] = names.label("SINV" if inverted else "S")
    words = [clause.forms[0][0].upper() + clause.forms[0][1:], *clause.forms[1:], ","]
    forms = ["``", *words, "''"] if rng.random() < 0.8 else words
    forms += [verb, *speaker[0]] if inverted else [*speaker[0], verb]
    return _written([*forms, "."], expanded(expanded(frame, other, speaker[1]), 0, clause.lesson))


def _continued(sentence: Sentence, lesson: Lesson, names: Names, rng: random.Random) -> Taught | None:
    """As in: But it rains. Without these, networks draw the conjunction into the subject."""
    tag = names.tags[lesson.labels[0, 0]]
    if sentence.words[0] or tag == "CC" or names.labels[lesson.labels[0, -1]] != "S":
        return None
    frame, inner = Lesson.of_spans(2, [], 0), Lesson(lesson.scores, lesson.labels.copy())
    frame.labels[0, 0], frame.labels[0, 2], inner.labels[0, -1] = names.tag("CC"), names.label("S"), 0
    forms = [rng.choice(_TABLE["conjunctions"].split()), *_embedded(sentence.forms, tag)]
    return _written(forms, expanded(frame, 1, inner))


def _coordinated(clauses: Sequence[_Clause], count: int, names: Names, rng: random.Random) -> list[Taught]:
    """As in: a [small but growing] role, and: in [three or four] years."""
    made = []
    for tag, kind in _TABLE["conjoined"].items():
        sites = [
            (clause, k)
            for clause in clauses
            for k in range(1, len(clause.forms) - 1)
            if clause.tags[k] == tag and clause.forms[k].islower() and (k, k + 1) not in clause.phrases
            if clause.tags[k - 1] in kind["after"].split() and clause.tags[k + 1] in kind["before"].split()
        ]
        inner = Lesson.of_spans(3, [], 0)
        inner.labels[range(3), range(3)] = list(map(names.tag, (tag, "CC", tag)))
        inner.scores[0, 2], inner.labels[0, 3] = -np.inf, names.label(kind["label"])
        for clause, k in rng.sample(sites, min(len(sites), round(count * kind["share"]))):
            other, at = rng.choice(sites)
            words = [clause.forms[k], rng.choice(kind["links"].split()), other.forms[at]]
            forms = [*clause.forms[:k], *words, *clause.forms[k + 1 :], *clause.stop]
            made.append(_written(forms, expanded(clause.lesson, k, inner)))
    return made


def _alone(phrase: _Phrase, label: str, names: Names, rng: random.Random) -> Taught:
    forms, lesson = phrase[0], Lesson(phrase[1].scores, phrase[1].labels.copy())
    if label == "VP":
        lesson.labels[0, -1] = names.label("S VP")
    return _written([*forms, *rng.choice([".", ".", ".", "!", ""])], lesson)
