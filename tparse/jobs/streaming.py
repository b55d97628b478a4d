"""From blocks of sentences to blocks of formatted output, on this machine or on a cluster."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from tparse.formats import FORMATS
from tparse.parser import Parser
from tparse.pipeline import Blocks, Numbered, numbered, rendered
from tparse.scoring import SpanScorer
from tparse.text.sentence import Block


def render_here(
    parser: Parser, blocks: Blocks, first_id: int, form: str, options: dict[str, Any]
) -> Iterator[tuple[int, str]]:
    """Each block's size and its text in the format `form`. Later blocks are being parsed meanwhile."""
    checked = parser.check(**options)
    return rendered(parser.scorer, parser.threads, blocks, first_id, checked, FORMATS[form].render)


def render_on_cluster(
    address: str,
    loading: dict[str, Any],
    blocks: Iterable[Block],
    first_id: int,
    form: str,
    options: dict[str, Any],
) -> Iterator[tuple[int, str]]:
    """What `render_here` gives, from a Dask scheduler's workers, which pass `loading` to `load`."""
    from tparse.jobs.cluster import map_blocks

    work = partial(_render_block, form=form, options=options)
    paused = (block if block.sentences else None for block in numbered(blocks, first_id))
    return map_blocks(address, work, paused, **loading)


def _render_block(scorer: SpanScorer, block: Numbered, form: str, options: dict[str, Any]) -> tuple[int, str]:
    [result] = render_here(Parser(scorer), [block.sentences], block.first_id, form, options)
    return result
