"""A stream of sentences, as blocks that are held at once."""

from collections.abc import Iterable, Iterator

from tparse.errors import TparseError
from tparse.text.sentence import SHORT_TEXT, Block, Sentence

BLOCK_TOKENS = 32_768
_FIRST_BLOCK_TOKENS = 2_048
_TREES_IN_A_FULL_BLOCK = 16
_USUAL_TOKENS = 25
"""What a sentence counts for, unless it is long. To count its tokens would be to cut them."""


def in_blocks(sentences: Iterable[Sentence], most_tokens: int, k_best: int | None) -> Iterator[Block]:
    """Blocks that start small, for an early first result. An error comes after the sentences before it.

    With many alternatives to hold for each sentence, blocks are smaller.
    """
    most_tokens //= 1 + (k_best or 0) // _TREES_IN_A_FULL_BLOCK
    block = Block()
    size, limit = 0, min(_FIRST_BLOCK_TOKENS, most_tokens)
    try:
        for sentence in sentences:
            if sentence.refusal:
                raise TparseError(sentence.refusal)
            block.append(sentence)
            size += _USUAL_TOKENS if len(sentence.text) <= SHORT_TEXT else _size_of_long(sentence)
            if size >= limit:
                yield block
                block, size, limit = Block(), 0, min(2 * limit, most_tokens)
    except Exception:
        yield block
        raise
    yield block


def _size_of_long(sentence: Sentence) -> int:
    """Up to a point it counts as a usual one, so that blocks do not depend on how a text is spaced."""
    tokens = len(sentence.tokens) + len(sentence.text) // 1024 * 4  # huge words count too
    return tokens if tokens > 4 * _USUAL_TOKENS else _USUAL_TOKENS
