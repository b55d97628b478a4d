"""The tokens of bracketed trees, as sentences."""

import io
from collections import deque
from collections.abc import Iterable, Iterator

from evalb import EvalbError, parse_trees
from tparse.errors import TparseError
from tparse.languages import Language
from tparse.text.sentence import Sentence


def tree_sentences(blocks: Iterable[str], source: str, language: Language) -> Iterator[Sentence]:
    """A sentence for each tree. Its `start` is the offset of the line on which the tree begins."""
    starts: deque[tuple[int, int]] = deque()  # number and offset of each line that may yet begin a tree

    def pieces() -> Iterator[str]:
        line, line_start, offset = 1, 0, 0
        for block in blocks:
            for piece in io.StringIO(block):
                if "(" in piece and not (starts and starts[-1][0] == line):
                    starts.append((line, line_start))
                yield piece
                offset += len(piece)
                if piece.endswith("\n"):
                    line, line_start = line + 1, offset

    try:
        for tree in parse_trees(pieces(), source):
            while starts[0][0] < tree.line:
                starts.popleft()
            sentence = Sentence.from_tokens(tree.tokens, source, tree.line, language)
            sentence.start = starts[0][1]
            yield sentence
    except EvalbError as error:
        raise TparseError(str(error)) from error
