"""Where a batch's words and punctuation are, as arrays for the kernels."""

from collections.abc import Sequence
from itertools import chain, repeat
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
        forms = chain.from_iterable([sentence.forms for sentence in sentences])
        roles = bytearray(map(_ROLES.get, forms, repeat(PLAIN)))
        partners = np.full(len(roles), -1)
        first_token, first_word = [0], [0]
        words: list[int] = []
        for sentence in sentences:
            start = first_token[-1]
            own = roles[start : start + len(sentence.forms)]
            if BRACKET in own or QUOTE in own:
                for k, partner in pair_up(sentence.forms).items():
                    partners[start + k] = partner
            for k, _ in sentence.amounts:
                word, sign = (k, k + 1) if is_word(sentence.forms[k]) else (k + 1, k)
                roles[start + sign], partners[start + sign] = SIGN, word
            words += sentence.words
            first_token.append(start + len(own))
            first_word.append(len(words))
        return cls(
            np.array(first_token),
            np.array(first_word),
            np.fromiter(words, np.int64, len(words)),
            np.frombuffer(roles, np.uint8),
            partners,
        )
