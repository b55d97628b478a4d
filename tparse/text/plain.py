"""The sentences of text that has no markup."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from evalb.files import BLOCK
from tparse.languages import Language
from tparse.text.hyphens import tokenize_wrapped
from tparse.text.segments import segments
from tparse.text.sentence import Sentence


def plain_sentences(
    blocks: Iterable[str], mode: str, source: str, language: Language, line: int | None = None
) -> Iterator[Sentence]:
    """Sentences in the mode text, paragraphs, lines or tokens. With a `line`, all are said to be on it."""
    cut: Callable[[str], list[str]] = str.split if mode == "tokens" else language.tokenize
    wrapped = partial(tokenize_wrapped, language=language) if mode == "text" else cut
    for text, start, number in segments(blocks, mode, language):
        yield Sentence.from_text(
            text, wrapped if "\n" in text else cut, start, source, line or number, language
        )


def of_string(text: str, reader: Callable[[Iterable[str]], Iterator[Sentence]]) -> Iterator[Sentence]:
    """What a reader of blocks finds in a string with any line ends, as slices of that very string."""
    if "\r" not in text and not text.startswith("\ufeff"):
        return reader(blocks_of(text))
    return (_as_given(sentence, text) for sentence in reader(blocks_of(cleaned(text))))


def cleaned(text: str) -> str:
    """A string with \\n for each line end and no byte-order mark, in which no character has moved."""
    clean = text.replace("\r\n", " \n").replace("\r", "\n")
    return " " + clean[1:] if clean.startswith("\ufeff") else clean


def blocks_of(text: str) -> Iterator[str]:
    """A string in pieces of the size that a file is read in."""
    return (text[at : at + BLOCK] for at in range(0, len(text), BLOCK))


def _as_given(sentence: Sentence, text: str) -> Sentence:
    if (given := text[sentence.start : sentence.start + len(sentence.text)]) != sentence.text:
        sentence.relocate(given, sentence.offsets)
    return sentence
