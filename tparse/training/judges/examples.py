"""Focused contrastive examples: natural occurrences of each probe, against the same test on random spans."""

import random
from collections.abc import Sequence

from tparse.models.judges.questions import may_take_comma
from tparse.probes.mining import Site
from tparse.probes.probe import Kind
from tparse.text import Sentence

_TRIES = 60


def negatives(
    kind: Kind, sentences: Sequence[Sentence], positives: Sequence[Site], rng: random.Random
) -> list[Site]:
    """A random span for each positive. Few are constituents, so nearly all fail the test."""
    if kind == "outside":
        return [_any_span(sentences, rng) for _ in positives]
    return [_span_like(positive, sentences, rng) for positive in positives]


def _any_span(sentences: Sequence[Sentence], rng: random.Random) -> Site:
    """Of any length from two words to all but one, since the chart asks about every length."""
    index = rng.randrange(len(sentences))
    sentence, i, j = sentences[index], 0, 0
    while not 2 <= j - i < len(sentence.words):
        i, j = sorted(rng.sample(range(len(sentence.words) + 1), 2))
    start, end = sentence.extent(i, j)
    return Site(index, start, end + (may_take_comma(sentence.forms, start, end) and rng.random() < 0.5))


def _span_like(positive: Site, sentences: Sequence[Sentence], rng: random.Random) -> Site:
    """As long as the positive, and with a comma if it has one, so that neither tells the two apart."""
    i, j = sentences[positive.sentence].words_in(positive.start, positive.end)
    site = _any_span(sentences, rng)
    for _ in range(_TRIES):
        index = rng.randrange(len(sentences))
        if (room := len(sentences[index].words) - (j - i)) > 0:
            first = rng.randint(0, room)
            site = Site(index, *sentences[index].extent(first, first + j - i))
            if _has_comma(site, sentences) == _has_comma(positive, sentences):
                break
    return site


def _has_comma(site: Site, sentences: Sequence[Sentence]) -> bool:
    return "," in sentences[site.sentence].forms[site.start : site.end]
