"""English made to look more as other languages do to the encoder: fewer commas, and words in more pieces."""

import random
from itertools import chain, pairwise

from tokenizers import Tokenizer

from tparse.models.pieces import Pieces
from tparse.text import Sentence


def without_commas(sentence: Sentence) -> Sentence:
    """It has the same words, and so the same lesson."""
    if "," not in sentence.forms:
        return sentence
    bare = Sentence.from_tokens([form for form in sentence.forms if form != ","])
    return bare if len(bare.words) == len(sentence.words) else sentence


class Splintered(Pieces):
    """Cuts a share of the words at random places first."""

    def __init__(self, tokenizer: Tokenizer, share: float, rng: random.Random) -> None:
        super().__init__(tokenizer)
        self._share, self._rng = share, rng

    def _token(self, text: str) -> tuple[int, ...]:
        if len(text) < 4 or not text[1:].isalpha() or self._rng.random() >= self._share:
            return self.encode(text)
        cuts = sorted(set(self._rng.choices(range(2, len(text)), k=1 + len(text) // 7)))
        return tuple(chain.from_iterable(self.encode(text[i:j]) for i, j in pairwise([0, *cuts, len(text)])))
