"""The public object: a scorer and the chart, from sentences to parses."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from tparse.charting import Scored, scoring_pool, start_scoring
from tparse.decoding import Options, decode
from tparse.errors import TparseError
from tparse.scoring import SpanScorer
from tparse.text import Sentence, split
from tparse.text.blocks import BLOCK_TOKENS, in_blocks
from tparse.trees.parse import Parse

T = TypeVar("T")


class Parser:
    """Parses text with one model. It keeps no state between calls, so threads can share it.

    Every method takes the keyword options k_best, labels, min_confidence, confidence, fix and forbid,
    which `tparse.decoding.Options` describes.
    """

    def __init__(self, scorer: SpanScorer) -> None:
        self.scorer = scorer

    def parse(self, text: str, mode: str = "text", **options: Any) -> Iterator[Parse]:
        """Split a string into sentences and tokens, as the input mode says, and parse them lazily."""
        if not isinstance(text, str):
            raise TparseError(
                f"parse takes a string, not {type(text).__name__}; for tokens, use parse_tokens"
            )
        return self.parse_sentences(split(text, mode), **options)

    def parse_tokens(self, sentences: Iterable[Iterable[str]], **options: Any) -> Iterator[Parse]:
        """Parse lists of tokens lazily, keeping the tokens as they are."""
        made = (Sentence.from_tokens(tokens, line=line) for line, tokens in enumerate(sentences, 1))
        return self.parse_sentences(made, **options)

    def parse_sentences(self, sentences: Iterable[Sentence], **options: Any) -> Iterator[Parse]:
        """Parse sentences lazily. One that was refused raises TparseError, after the parses before it."""
        blocks = in_blocks(sentences, max(BLOCK_TOKENS, self.scorer.batch_tokens), options.get("k_best"))
        return (parse for parses in self.parse_blocks(blocks, **options) for parse in parses)

    def parse_block(self, sentences: Sequence[Sentence], first_id: int = 0, **options: Any) -> list[Parse]:
        """Parse sentences together. The same block gives the same result; a refusal, an empty Parse."""
        [parses] = self.parse_blocks([sentences], first_id, **options)
        return parses

    def parse_blocks(
        self, blocks: Iterable[Sequence[Sentence]], first_id: int = 0, **options: Any
    ) -> Iterator[list[Parse]]:
        """`parse_block` for each block, which is scored while the one before is decoded and used."""
        return self._pipeline(blocks, first_id, Options(**options))

    def _pipeline(
        self, blocks: Iterable[Sequence[Sentence]], first_id: int, options: Options
    ) -> Iterator[list[Parse]]:
        with scoring_pool(self.scorer) as pool:
            started = ((block, start_scoring(self.scorer, block, pool, options.labels)) for block in blocks)
            for block, scored in _one_ahead(started):
                yield self._finish(block, scored, first_id, options)
                first_id += len(block)

    def _finish(
        self, block: Sequence[Sentence], scored: Scored, first_id: int, options: Options
    ) -> list[Parse]:
        parses = {}
        for batch, charts in scored:
            sentences = [block[k] for k in batch]
            decoded = decode(sentences, charts, self.scorer.calibration, options)
            for k, (spans, alternatives) in zip(batch, decoded, strict=True):
                parses[k] = Parse.deferred(first_id + k, block[k], spans, alternatives)
        return [parses[k] for k in range(len(block))]


def _one_ahead(items: Iterable[T]) -> Iterator[T]:
    """Take each item before giving the last. An error comes after the items before it."""
    held: list[T] = []
    try:
        for item in items:
            yield from held
            held = [item]
    except Exception:
        yield from held
        raise
    yield from held
