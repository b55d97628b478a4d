"""A sentence as RoBERTa sees it: ordinary writing, with no quotation marks, cut into pieces."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tparse.batches import padded
from tparse.models.vocabulary import piece_id
from tparse.text import Sentence
from tparse.text.memo import Memo

MAX_PIECES = 510
"""RoBERTa's window, less the pieces that open and close it."""

_JOINED = frozenset([*",.;:?!%)]}'", "...", "'s", "'re", "'ve", "'ll", "'m", "'d"])
_JOINING = frozenset("$#")
_REWRITTEN = {"``": "", "''": "", "`": "", "n't": "not"}
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall"}


class View(NamedTuple):
    """A sentence's pieces."""

    ids: tuple[int, ...]
    at: list[int]
    """Token t has the pieces ids[at[t] : at[t + 1]]."""


class Pieces:
    """RoBERTa's vocabulary."""

    def __init__(self, tokenizer: Tokenizer, quotes: bool = False) -> None:
        """With `quotes`, quotation marks are shown after all."""
        self._rewritten = {form: new for form, new in _REWRITTEN.items() if new or not quotes}
        tokenizer.encode_special_tokens = True  # "<mask>" in a user's text is text
        self.tokenizer = tokenizer
        self.bos, self.eos, self.pad, self.mask = map(
            partial(piece_id, tokenizer), ("<s>", "</s>", "<pad>", "<mask>")
        )
        self.encode = Memo(self._encode).__getitem__

    def _encode(self, text: str) -> tuple[int, ...]:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def forms(self, sentence: Sentence) -> list[str]:
        """The tokens as they are written for the model; a quotation mark is an empty string."""
        forms = [self._rewritten.get(form, form) for form in sentence.forms]
        if "n't" in sentence.forms:
            forms = [
                _BEFORE_NOT.get(a, a) if b == "not" else a
                for a, b in zip(forms, [*forms[1:], ""], strict=True)
            ]
        if sentence.words:
            first = sentence.words[0]
            forms[first] = self._commoner_case(forms[first])
        return forms

    def _commoner_case(self, word: str) -> str:
        """A capital must not give away that a span opens the sentence. Lower ids are commoner pieces."""
        lower, given = self.encode(f" {word.lower()}"), self.encode(f" {word}")
        return word.lower() if (len(lower), lower) < (len(given), given) else word

    def view(self, sentence: Sentence) -> View:
        forms = self.forms(sentence)
        tokens = [
            self.encode(form if not form or form in _JOINED or previous in _JOINING else f" {form}")
            for previous, form in zip(["", *forms], forms, strict=False)
        ]
        if sum(map(len, tokens)) > MAX_PIECES:  # very long words keep their first pieces and their last
            most = max(1, MAX_PIECES // len(tokens))
            tokens = [ids if len(ids) <= most else (*ids[: most - 1], ids[-1]) for ids in tokens]
        return View(tuple(chain.from_iterable(tokens)), [0, *accumulate(map(len, tokens))])

    def padded(self, rows: Sequence[Sequence[int]]) -> NDArray[np.int64]:
        """Rows of pieces as a matrix, each between the opening and the closing piece."""
        return padded([(self.bos, *row, self.eos) for row in rows], self.pad)
