"""Where a batch's words and punctuation are, as arrays for the kernels."""

from collections.abc import Sequence
from itertools import accumulate, chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tparse.text import Sentence
from tparse.text.punctuation import OPEN_QUOTE, is_word, pair_up

# A token's role. From BRACKET on, it opens something and may have a partner.
PLAIN, COMMA, DASH, BRACKET, QUOTE, SIGN = range(6)
_ROLES = {",": COMMA, "--": DASH, "-": DASH, **dict.fromkeys("([{", BRACKET), OPEN_QUOTE: QUOTE}


class Marks(NamedTuple):
    """The sentences' tokens, end to end. Each value counts tokens from the start of its own sentence."""

    first_token: NDArray[np.int64]
    """Where each sentence begins in `roles` and `partners`, and where the last one ends."""
    first_word: NDArray[np.int64]
    """The same, in `words`."""
    words: NDArray[np.int64]
    roles: NDArray[np.uint8]
    partners: NDArray[np.int64]
    """For a quote or bracket, the other of its pair; for a currency sign, its word; otherwise -1."""

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Marks":
        forms, words = [each.forms for each in sentences], [each.words for each in sentences]
        first_token, first_word = (list(accumulate(map(len, each), initial=0)) for each in (forms, words))
        roles = np.frombuffer(bytearray(map(_ROLES.get, chain(*forms), repeat(PLAIN))), np.uint8)
        partners, starts = np.full(len(roles), -1), np.array(first_token)
        for b in set((starts.searchsorted(np.flatnonzero(roles >= BRACKET), "right") - 1).tolist()):
            for k, partner in pair_up(forms[b]).items():
                partners[first_token[b] + k] = partner
        for sentence, start in zip(sentences, first_token, strict=False):
            for k, _ in sentence.amounts:
                word, sign = (k, k + 1) if is_word(sentence.forms[k]) else (k + 1, k)
                roles[start + sign], partners[start + sign] = SIGN, word
        flat = np.fromiter(chain(*words), np.int64, first_word[-1])
        return cls(starts, np.array(first_word), flat, roles, partners)
