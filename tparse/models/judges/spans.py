"""Spans of words, as judges are asked about them."""

from collections.abc import Iterator, Sequence

from tparse.models.pieces import Pieces, View
from tparse.text import Sentence

Item = tuple[Sentence, int, int]
"""A span of a sentence."""


def viewed(pieces: Pieces, items: Sequence[Item]) -> Iterator[tuple[Sentence, View, int, int]]:
    """Each span with its sentence's view, which is made once."""
    views = {key: pieces.view(sentence) for key, sentence in {id(s): s for s, _, _ in items}.items()}
    return ((sentence, views[id(sentence)], start, end) for sentence, start, end in items)
