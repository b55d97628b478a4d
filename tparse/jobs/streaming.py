"""From input files to blocks of formatted output, on this machine or on a cluster."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from tparse.formats import FORMATS
from tparse.jobs.output import is_stream
from tparse.jobs.pipes import bursts
from tparse.models.folder import ModelFolder
from tparse.parser import Parser
from tparse.scoring import SpanScorer
from tparse.text import Sentence, read
from tparse.text.blocks import BLOCK_TOKENS, in_blocks
from tparse.trees.parse import Parse

_JUDGED_BLOCK_TOKENS = 512  # judges are so slow that full blocks would leave minutes between results

Block = list[Sentence]
"""An empty one marks a pause in the input: whatever came before it is to be output now."""


@dataclass
class Inputs:
    """The sentences of some files, in order. Those past a limit are reported, and kept with no tokens."""

    names: Sequence[str]
    mode: str
    encoding: str
    refused: int = 0

    def blocks(self, model: str, k_best: int | None, skip: int) -> Iterator[Block]:
        """Blocks without the first `skip` sentences. Files are always cut in the same places."""
        size = _JUDGED_BLOCK_TOKENS if ModelFolder.open(model).kind in ("judges", "paper") else BLOCK_TOKENS
        runs: Iterable[Iterable[Sentence]] = [self._sentences()]
        if any(map(is_stream, self.names)):
            runs = bursts(self._sentences())
        try:
            for run in runs:
                for block in in_blocks(run, size, k_best):
                    if len(block) > skip:
                        yield block[skip:]
                    skip = max(skip - len(block), 0)
                yield []
        except Exception:
            yield []
            raise

    def _sentences(self) -> Iterator[Sentence]:
        for name in self.names:
            for sentence in read(name, self.mode, self.encoding):
                if sentence.refusal:
                    print(f"tparse: {sentence.refusal}", file=sys.stderr)
                    sentence.refusal = None
                    self.refused += 1
                yield sentence


def render_here(
    parser: Parser, blocks: Iterable[Block], first_id: int, form: str, options: dict[str, Any]
) -> Iterator[tuple[int, str]]:
    """Each block's size and its text in the format `form`. The next block is being scored meanwhile."""
    return (_render(parses, form) for parses in parser.parse_blocks(blocks, first_id, **options))


def render_on_cluster(
    address: str,
    model: str,
    device: str,
    blocks: Iterable[Block],
    first_id: int,
    form: str,
    options: dict[str, Any],
) -> Iterator[tuple[int, str]]:
    """What `render_here` gives, from a Dask scheduler's workers."""
    from tparse.jobs.cluster import map_blocks

    work = partial(_render_block, form=form, options=options)
    return map_blocks(address, work, _numbered(blocks, first_id), model, device)


def _numbered(blocks: Iterable[Block], first_id: int) -> Iterator[tuple[int, Block] | None]:
    for block in blocks:
        yield (first_id, block) if block else None
        first_id += len(block)


def _render_block(
    scorer: SpanScorer, numbered: tuple[int, Block], form: str, options: dict[str, Any]
) -> tuple[int, str]:
    first_id, block = numbered
    return _render(Parser(scorer).parse_block(block, first_id, **options), form)


def _render(parses: list[Parse], form: str) -> tuple[int, str]:
    return len(parses), "".join(map(FORMATS[form].render, parses))
