"""What a user asks to have explained, checked before any model is loaded."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tparse.decoding import Options
from tparse.decoding.constraints import Bracket, Range, locate
from tparse.errors import TparseError
from tparse.languages import Language
from tparse.probes import Probe, load_probes
from tparse.scoring import WINDOW
from tparse.text import Sentence, split

MAX_CHARACTERS = 2_000
MAX_CHART_WORDS = 60
"""Judging every span takes time that grows with the cube of the length."""

Probes = str | Path | Sequence[Probe]
"""The name of a built-in set, a probe file, or the probes themselves."""


class Request(NamedTuple):
    sentence: Sentence
    focus: Range | None
    """The words that were asked about."""
    probes: Sequence[Probe] | None
    every_span: bool
    style: str


def read_request(
    text: str,
    span: Bracket | None,
    probes: Probes | None,
    every_span: bool,
    mode: str,
    style: str,
    language: Language,
) -> Request:
    """Check the arguments of `Explainer.explain`."""
    sentence = _one_sentence(text, mode, language)
    if every_span and len(sentence.words) > MAX_CHART_WORDS:
        raise TparseError(
            f"the sentence has {len(sentence.words)} words, and a page of every span takes at most"
            f" {MAX_CHART_WORDS}: use --format text or json"
        )
    focus = None
    if span is not None:
        focus = sentence.words_in(*locate(sentence, span))
        if focus[0] == focus[1]:
            raise TparseError("the span has only punctuation; probes test words")
    if isinstance(probes, str | Path):
        probes = load_probes(probes)
    return Request(sentence, focus, probes, every_span, Options(style=style).style)


def _one_sentence(text: str, mode: str, language: Language) -> Sentence:
    if not isinstance(text, str):
        raise TparseError(f"explain takes a string, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise TparseError(f"explain takes one sentence of at most {MAX_CHARACTERS:,} characters")
    sentences = list(islice(split(" ".join(text.split()), mode, language=language), 2))
    if len(sentences) > 1:
        raise TparseError(
            f"explain takes one sentence, and a second begins at {sentences[1].text[:30]!r}:"
            " give them one at a time, or use --input lines to read them as one"
        )
    if not sentences or not sentences[0].words:
        raise TparseError("there are no words to explain")
    if (length := len(sentences[0].tokens)) > WINDOW:
        raise TparseError(f"the sentence has {length} tokens, and explain takes at most {WINDOW}")
    return sentences[0]
