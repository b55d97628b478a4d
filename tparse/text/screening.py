"""Keeping text that is plainly not English from an English model, which would make nonsense of it."""

from collections.abc import Iterable, Iterator

from tparse.errors import TparseError
from tparse.languages.en.recognition import is_plainly_foreign, is_surely_english
from tparse.text.sentence import Sentence

_GLANCE, _LONG_LOOK = 300, 10_000
"""Tokens. Most English is known by the first of these; doubtful text is held for up to the second."""


def screened(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The sentences of one file, or an error in place of them all."""
    return Screen().run(sentences)


class Screen:
    """Judges one input by how it opens. That of a pipe may come in several runs, none of which can wait."""

    def __init__(self) -> None:
        self._passed = 0

    def run(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        rest = iter(sentences)
        if self._passed < _GLANCE:
            held: list[Sentence] = []
            try:
                _take(held, rest, _GLANCE)
                if not (sure := is_surely_english([sentence.forms for sentence in held])):
                    _take(held, rest, _LONG_LOOK)
            except Exception:
                yield from held
                raise
            if not sure and is_plainly_foreign([sentence.forms for sentence in held]):
                raise TparseError(
                    f"{held[0].source}: this text is not English, and the model is for English: name its"
                    " language with --language CODE (language= in Python), or insist with --language en"
                )
            self._passed += sum(map(_size, held))
            yield from held
        yield from rest


def _take(held: list[Sentence], rest: Iterator[Sentence], tokens: int) -> None:
    while tokens > 0 and (sentence := next(rest, None)) is not None:
        held.append(sentence)
        tokens -= _size(sentence)


def _size(sentence: Sentence) -> int:
    return 1 + len(sentence.tokens) + len(sentence.text) // 64  # blanks and huge words count too
