"""Finding probes' natural occurrences in a corpus."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

import numpy as np
import regex

from tparse.errors import TparseError
from tparse.probes import Probe
from tparse.probes.pattern import AMBIGUOUS, PATIENCE, Alphabet, SlowToken
from tparse.text import Sentence

_BOUNDARY = "\n"
"""The token that stands before and after every sentence."""
_BLOCK = 100
"""Sentences that are searched at once."""


class Site(NamedTuple):
    """A range of tokens of one sentence of the corpus."""

    sentence: int
    start: int
    end: int


def find_occurrences(
    probes: Sequence[Probe],
    sentences: Sequence[Sentence],
    forms: Callable[[Sentence], list[str]],
    limits: Sequence[int] | None = None,
) -> list[list[Site]]:
    """Each probe's occurrences, which may overlap, in order and up to its limit.

    Those of an inside probe have two words or more.

    `forms` writes each token as patterns should see it, or as an empty string to hide it.
    """
    lines = [[*forms(sentence), _BOUNDARY] for sentence in sentences]
    tokens = [_BOUNDARY, *chain.from_iterable(lines)]
    try:
        alphabet = Alphabet([probe.pattern for probe in probes], dict.fromkeys(filter(None, tokens)))
    except SlowToken as error:
        token = f'"{error.args[0]}"'
        name = next((p.name for p in probes if token in "".join(p.pattern.parts)), None)
        where = f"the probe {name!r}" if name else "a class"
        raise TparseError(f"{token}, in {where}, takes too long to match a word: repeat no repeat") from None
    text = "".join(map(alphabet.letters.__getitem__, filter(None, tokens)))
    shown = np.flatnonzero(np.fromiter(map(bool, tokens), bool))
    firsts = np.cumsum([1, *map(len, lines)])
    line_of = np.searchsorted(firsts, shown, side="right") - 1
    openings = np.searchsorted(shown, firsts - 1)
    blocks = list(pairwise([*openings[:-1:_BLOCK].tolist(), len(text) - 1]))

    def sites(probe: Probe) -> Iterator[Site]:
        # Only regex can be given a time limit, and re is twice as fast.
        engine: Any = regex if probe.untried else re
        limit = {"timeout": PATIENCE} if probe.untried else {}
        occurrence, earlier = map(engine.compile, alphabet.spell(probe.pattern))
        matches = (list(occurrence.finditer(text, a, b + 1, **limit)) for a, b in blocks)
        for start, end in (match.span("span") for match in chain.from_iterable(matches)):
            if not 0 < start < end:
                continue
            line = int(line_of[start])
            if end <= openings[line + 1] and earlier.search(text, openings[line], start, **limit):
                site = Site(line, int(shown[start] - firsts[line]), int(shown[end - 1] + 1 - firsts[line]))
                i, j = sentences[line].words_in(site.start, site.end)
                if probe.kind == "outside" or j - i >= 2:
                    yield site

    found = []
    for k, probe in enumerate(probes):
        try:
            found.append(list(dict.fromkeys(islice(sites(probe), limits[k] if limits else None))))
        except TimeoutError:
            raise TparseError(f"the probe {probe.name!r} {AMBIGUOUS}") from None
    return found
