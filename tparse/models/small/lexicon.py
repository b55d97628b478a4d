"""A batch of sentences as the small network's input: one vector for each token."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tparse.batches import in_rows, padded
from tparse.memo import Memo
from tparse.models.folder import ModelFolder
from tparse.models.vocabulary import piece_id
from tparse.text import Sentence

SHAPES = 1 + 4 * 8
"""Padding, then four cases times three yes-or-no traits."""


class Features(NamedTuple):
    firsts: NDArray[np.int64]
    """(sentences, tokens): the row of the embeddings for each token's first piece."""
    lasts: NDArray[np.int64]
    """The same for its last piece."""
    shapes: NDArray[np.int64]
    """(sentences, tokens): what the pieces lose of a token's spelling; 0 is padding."""
    words: NDArray[np.int64]
    """(sentences, words): where each word is among the tokens."""

    def part(self, rows: Sequence[int], tokens: int, words: int) -> "Features":
        """Some of the sentences, with no more columns than they need."""
        at = np.array(rows)
        return Features(
            self.firsts[at, :tokens],
            self.lasts[at, :tokens],
            self.shapes[at, :tokens],
            self.words[at, :words],
        )


class Lexicon:
    """An uncased WordPiece vocabulary with its frozen int8 embeddings."""

    def __init__(self, tokenizer: Tokenizer, embeddings: NDArray[np.int8]) -> None:
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        tokenizer.no_padding()
        self.tokenizer, self.embeddings = tokenizer, embeddings
        self._unknown = piece_id(tokenizer, "[UNK]")
        self._opening, self._closing = (
            _pack(i, i, 1) for i in map(partial(piece_id, tokenizer), ("[CLS]", "[SEP]"))
        )
        self._code = Memo(self._describe).__getitem__

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        embeddings = safetensors.numpy.load(folder.read("embeddings.safetensors"))["embeddings"]
        return cls(Tokenizer.from_buffer(folder.read("tokenizer.json")), embeddings)

    def files(self) -> dict[str, bytes]:
        return {
            "embeddings.safetensors": safetensors.numpy.save({"embeddings": self.embeddings}),
            "tokenizer.json": self.tokenizer.to_str().encode(),
        }

    def _describe(self, form: str) -> bytes:
        spelling = {"``": "“", "''": "”", "--": "—", "...": "…"}.get(form, form)
        ids = self.tokenizer.encode(spelling, add_special_tokens=False).ids or [self._unknown]
        case = 0 if form == form.lower() else 1 if form.isupper() else 2 if form[0].isupper() else 3
        traits = 4 * any(map(str.isdigit, form)) + 2 * ("-" in form) + (len(ids) > 2)
        return _pack(ids[0], ids[-1], 1 + 8 * case + traits)

    def features(self, sentences: Sequence[Sentence]) -> Features:
        opening, closing, code = self._opening, self._closing, self._code
        rows = [b"".join(map(code, sentence.forms)) for sentence in sentences]
        flat = np.frombuffer(opening + (closing + opening).join(rows) + closing, "<i8")
        codes = in_rows(flat, [len(row) // flat.itemsize + 2 for row in rows])
        words = padded([sentence.words or [0] for sentence in sentences]) + 1
        return Features(codes >> 32, codes >> 8 & 0xFFFFFF, codes & 0xFF, words)


def _pack(first: int, last: int, shape: int) -> bytes:
    """The bytes of one integer, because joining bytes is the quickest way into an array."""
    return (first << 32 | last << 8 | shape).to_bytes(8, "little")
