"""A sentence as an encoder sees it: ordinary writing, cut into pieces that never cross a token's edge."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tparse.batches import padded
from tparse.errors import TparseError
from tparse.memo import Memo
from tparse.models.vocabulary import piece_id
from tparse.text import Sentence

MAX_PIECES = 510
"""A BERT's window, less the pieces that open and close it."""


class View(NamedTuple):
    """A sentence's pieces."""

    ids: tuple[int, ...]
    at: list[int]
    """Token t has the pieces ids[at[t] : at[t + 1]]."""


class Pieces:
    """An encoder's vocabulary: byte pairs, WordPiece or SentencePiece."""

    def __init__(self, tokenizer: Tokenizer, quotes: bool = False) -> None:
        """Quotation marks are hidden from the encoder unless `quotes` are wanted."""
        tokenizer.encode_special_tokens = True  # "<mask>" in a user's text is text
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer, self.quotes = tokenizer, quotes
        if len(edges := tokenizer.encode("").ids) != 2:
            raise TparseError("the base model's tokenizer does not open and close a text with one piece each")
        self.bos, self.eos = edges
        self.pad, self.mask, self.unknown = (
            piece_id(tokenizer, f"<{role}>", f"[{role.upper()}]") for role in ("pad", "mask", "unk")
        )
        self.encode = Memo(self._encode).__getitem__

    def _encode(self, text: str) -> tuple[int, ...]:
        """The pieces of a text that follows other text: after a space if it starts with one, or else joined.

        Many tokenizers take any text to start a word. So a joined one is cut behind a character of another
        kind, and the offsets say which pieces are its own.
        """
        if not text:
            return ()
        lead = "" if text[0] == " " else "$" if text[0].isalnum() else "a"
        cut = self.tokenizer.encode(lead + text, add_special_tokens=False)
        if any(start < len(lead) < end for start, end in cut.offsets):
            lead, cut = "", self.tokenizer.encode(text, add_special_tokens=False)
        own = [
            piece for piece, (_, end) in zip(cut.ids, cut.offsets, strict=True) if end > len(lead) or not lead
        ]
        reserved = (self.bos, self.eos, self.pad, self.mask)  # SentencePiece finds these in plain text too
        return tuple(self.unknown if piece in reserved else piece for piece in own) or (self.unknown,)

    def forms(self, sentence: Sentence) -> list[str]:
        """The tokens as they are written for the model; a hidden one is an empty string."""
        forms = sentence.language.written(sentence.forms, self.quotes)
        if sentence.words:
            first = sentence.words[0]
            forms[first] = self._commoner_case(forms[first])
        return forms

    def _commoner_case(self, word: str) -> str:
        """A capital must not give away that a span opens the sentence. Lower ids are commoner pieces."""
        lower, given = self.encode(f" {word.lower()}"), self.encode(f" {word}")
        return word.lower() if (len(lower), lower) < (len(given), given) else word

    def _token(self, text: str) -> tuple[int, ...]:
        """A token's pieces, which training may vary."""
        return self.encode(text)

    def view(self, sentence: Sentence) -> View:
        forms, joined = self.forms(sentence), sentence.language.joined
        tokens = [
            self._token(form if not form or joined(previous, form) else f" {form}")
            for previous, form in zip(["", *forms], forms, strict=False)
        ]
        if sum(map(len, tokens)) > MAX_PIECES:  # very long words keep their first pieces and their last
            most = max(1, MAX_PIECES // len(tokens))
            tokens = [ids if len(ids) <= most else (*ids[: most - 1], ids[-1]) for ids in tokens]
        return View(tuple(chain.from_iterable(tokens)), [0, *accumulate(map(len, tokens))])

    def padded(self, rows: Sequence[Sequence[int]]) -> NDArray[np.int64]:
        """Rows of pieces as a matrix, each between the opening and the closing piece."""
        return padded([(self.bos, *row, self.eos) for row in rows], self.pad)
