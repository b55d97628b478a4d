"""The sentences of a job's files, as blocks that a later run can recognize."""

import hashlib
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from tparse.jobs.pipes import bursts
from tparse.models.folder import ModelFolder
from tparse.text import Sentence
from tparse.text.blocks import BLOCK_TOKENS, in_blocks
from tparse.text.records import BadRecord
from tparse.text.screening import Screen, screened
from tparse.text.sentence import Block

_JUDGED_BLOCK_TOKENS = 512  # judges are so slow that full blocks would leave minutes between results


class Inputs:
    """Files are always cut in the same places. A sentence past a limit is reported, and has no tokens."""

    def __init__(
        self,
        files: Iterable[Iterable[Sentence]],
        live: bool,
        model: str,
        k_best: int | None,
        english: bool = False,
    ) -> None:
        """`live` says that some file is a pipe, whose pauses end blocks.

        With `english`, a file that is plainly in another language is an error.
        """
        self.refused = 0
        self.has_tokens = False
        self._failed = False
        size = _JUDGED_BLOCK_TOKENS if ModelFolder.open(model).kind in ("judges", "paper") else BLOCK_TOKENS
        self._screen = Screen().run if english and live else iter
        files = map(screened, files) if english and not live else files
        self._blocks = self._cut(self._sentences(files), live, size, k_best)

    def pass_over(self, marks: Sequence[str]) -> int:
        """Drop the first blocks, for as long as they have these marks, and say how many did."""
        for count, mark in enumerate(marks):
            block = next(filter(None, self._blocks), Block())
            if self._failed:
                deque(self._blocks, 0)  # raises the error: what cannot be read is not known to have changed
            if _mark(block) != mark:
                self._blocks = chain([block], self._blocks)
                return count
        return len(marks)

    def blocks(self, marks: deque[str] | None = None) -> Iterator[Block]:
        """The blocks that are left. The mark of each that is not empty is appended to `marks`.

        An empty block marks a pause in the input: whatever came before it is to be output now.
        One that an error cut short has an empty mark, since the mended input will give a longer one.
        """
        for block in self._blocks:
            if block and marks is not None:
                marks.append("" if self._failed else _mark(block))
            yield block

    def _cut(
        self, sentences: Iterator[Sentence], live: bool, size: int, k_best: int | None
    ) -> Iterator[Block]:
        try:
            for run in bursts(sentences) if live else [sentences]:
                yield from filter(None, in_blocks(self._screen(run), size, k_best))
                yield Block()
        except Exception:
            yield Block()
            raise

    def _sentences(self, files: Iterable[Iterable[Sentence]]) -> Iterator[Sentence]:
        try:
            for sentence in chain.from_iterable(files):
                self.has_tokens = self.has_tokens or bool(sentence.tokens)
                if sentence.refusal:
                    with suppress(OSError):  # a log that is full or gone must not stop the trees
                        print(f"tparse: {sentence.refusal}", file=sys.stderr)
                    sentence.refusal = None
                    self.refused += 1
                    if isinstance(sentence, BadRecord):
                        continue
                yield sentence
        except Exception:
            self._failed = True
            raise


def _mark(block: Block) -> str:
    places = [sentence.start for sentence in block], [sentence.document for sentence in block]
    content = "\n".join([repr(places), *[sentence.text for sentence in block]])
    return hashlib.blake2b(content.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()
