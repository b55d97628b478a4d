"""Finding probes' natural occurrences in a corpus."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from tparse.probes import Probe
from tparse.probes.pattern import Alphabet
from tparse.text import Sentence

_BOUNDARY = "\n"
"""The token that stands before and after every sentence."""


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
    alphabet = Alphabet([probe.pattern for probe in probes], dict.fromkeys(filter(None, tokens)))
    text = "".join(map(alphabet.letters.__getitem__, filter(None, tokens)))
    shown = np.flatnonzero(np.fromiter(map(bool, tokens), bool))
    firsts = np.cumsum([1, *map(len, lines)])
    line_of = np.searchsorted(firsts, shown, side="right") - 1
    openings = np.searchsorted(shown, firsts - 1)

    def sites(probe: Probe) -> Iterator[Site]:
        occurrence, earlier = alphabet.compile(probe.pattern)
        for start, end in (match.span("span") for match in occurrence.finditer(text)):
            if not 0 < start < end:
                continue
            line = int(line_of[start])
            if end <= openings[line + 1] and earlier.search(text, openings[line], start):
                site = Site(line, int(shown[start] - firsts[line]), int(shown[end - 1] + 1 - firsts[line]))
                i, j = sentences[line].words_in(site.start, site.end)
                if probe.kind == "outside" or j - i >= 2:
                    yield site

    return [
        list(dict.fromkeys(islice(sites(probe), limits[k] if limits else None)))
        for k, probe in enumerate(probes)
    ]
