"""Text in: sentences of tokens, with character offsets. What it knows of a language, it is given."""

from tparse.text.modes import MODES
from tparse.text.reading import read, split
from tparse.text.records import MAX_RECORD_CHARACTERS
from tparse.text.sentence import MAX_SENTENCE_CHARACTERS, MAX_TOKEN_CHARACTERS, MAX_TOKENS, Sentence

__all__ = [
    "MAX_RECORD_CHARACTERS",
    "MAX_SENTENCE_CHARACTERS",
    "MAX_TOKENS",
    "MAX_TOKEN_CHARACTERS",
    "MODES",
    "Sentence",
    "read",
    "split",
]
