"""A stream of sentences, as blocks that are held at once."""

from collections.abc import Iterable, Iterator

from tparse.errors import TparseError
from tparse.text import Sentence

BLOCK_TOKENS = 32_768
_FIRST_BLOCK_TOKENS = 2_048
_TREES_IN_A_FULL_BLOCK = 16


def in_blocks(
    sentences: Iterable[Sentence], most_tokens: int, k_best: int | None
) -> Iterator[list[Sentence]]:
    """Blocks that start small, for an early first result. An error comes after the sentences before it.

    With many alternatives to hold for each sentence, blocks are smaller.
    """
    most_tokens //= 1 + (k_best or 0) // _TREES_IN_A_FULL_BLOCK
    block: list[Sentence] = []
    size, limit = 0, min(_FIRST_BLOCK_TOKENS, most_tokens)
    try:
        for sentence in sentences:
            if sentence.refusal:
                raise TparseError(sentence.refusal)
            block.append(sentence)
            size += 1 + len(sentence.tokens) + len(sentence.text) // 256  # blanks and huge words count too
            if size >= limit:
                yield block
                block, size, limit = [], 0, min(2 * limit, most_tokens)
    except Exception:
        yield block
        raise
    yield block
