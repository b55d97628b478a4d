"""From blocks of sentences to their parses or their text, in order: on threads, or on worker processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from functools import partial
from itertools import count, starmap
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from tparse.charting import scoring_pool, start_work
from tparse.decoding import Options, decode
from tparse.decoding.forest import Forest
from tparse.scoring import Charts, SpanScorer
from tparse.text import Sentence
from tparse.trees import Alternative, Parse

if TYPE_CHECKING:
    from tparse.workers import Crew

T = TypeVar("T")
Blocks = Iterable[Sequence[Sentence]]
"""An empty one marks a pause in the input: all that came before it is given before any more is read."""

_LONG_JOB = 16_000
"""Workers are started after so many sentences."""


class Numbered(NamedTuple):
    first_id: int
    sentences: Sequence[Sentence]


_Batch = tuple[list[int], Forest, Sequence[list[Alternative] | None]]
"""Some sentences' places in their block, their trees and their alternatives."""


class _Drawn(NamedTuple):
    """A block's trees."""

    batches: list[_Batch]
    batch_of: list[int]
    row_of: list[int]

    @classmethod
    def of(cls, batches: list[_Batch], size: int) -> "_Drawn":
        batch_of, row_of = [0] * size, [0] * size
        for b, (places, _, _) in enumerate(batches):
            for row, k in enumerate(places):
                batch_of[k], row_of[k] = b, row
        return cls(batches, batch_of, row_of)


_Finish = Callable[[Numbered, _Drawn], T]


def parsed(
    scorer: SpanScorer, threads: int | None, blocks: Blocks, first_id: int, options: Options
) -> Iterator[Iterator[Parse]]:
    """Each block's parses. Later blocks are being parsed while it is used."""
    return starmap(_parses, _results(scorer, threads, numbered(blocks, first_id), options, _as_drawn))


def rendered(
    scorer: SpanScorer,
    threads: int | None,
    blocks: Blocks,
    first_id: int,
    options: Options,
    render: Callable[[Parse], str],
) -> Iterator[tuple[int, str]]:
    """Each block's size and the text of its parses, which is written wherever they are made."""
    results = _results(scorer, threads, numbered(blocks, first_id), options, partial(_text, render))
    return ((len(block.sentences), text) for block, text in results)


def _as_drawn(_: Numbered, drawn: _Drawn) -> _Drawn:
    return drawn


def _parses(block: Numbered, drawn: _Drawn) -> Iterator[Parse]:
    batches, batch_of, row_of = drawn
    for number, sentence, b, row in zip(count(block.first_id), block.sentences, batch_of, row_of):
        _, forest, alternatives = batches[b]
        yield Parse(number, sentence, forest.tree(row), alternatives[row])


def _text(render: Callable[[Parse], str], block: Numbered, drawn: _Drawn) -> str:
    return "".join(map(render, _parses(block, drawn)))


def numbered(blocks: Blocks, first_id: int) -> Iterator[Numbered]:
    """Each block with the id of its first sentence."""
    for sentences in blocks:
        yield Numbered(first_id, sentences)
        first_id += len(sentences)


def _results(
    scorer: SpanScorer, threads: int | None, blocks: Iterable[Numbered], options: Options, finish: _Finish[T]
) -> Iterator[tuple[Numbered, T]]:
    """A block gives the same result here as on a worker, so it does not matter when they take over."""
    with scoring_pool(scorer, threads) as pool, ExitStack() as stack:

        def started() -> Iterator[tuple[tuple[Numbered, Callable[[], T]], int]]:
            seen, crew, loading = 0, None, getattr(scorer, "loading", None)
            for block in blocks:
                if seen >= _LONG_JOB and loading and not crew:
                    from tparse.workers import Crew

                    cap = min(filter(None, (threads, loading.threads)), default=None)
                    crew = Crew(loading._replace(threads=cap))
                    stack.callback(crew.dismiss)
                seen += len(block.sentences)
                here = partial(_start, block, options, finish, scorer, pool)
                if block.sentences and crew and crew.is_ready():
                    yield (block, _send(crew, partial(_work, block, options, finish), here)), crew.room
                else:
                    yield (block, here()), 1 if block.sentences else 0

        for block, result in _ahead(started()):
            yield block, result()


def _start(
    block: Numbered, options: Options, finish: _Finish[T], scorer: SpanScorer, pool: Executor | None
) -> Callable[[], T]:
    """Queue a block on this process's threads. What it returns waits for the result."""

    def draw(places: list[int], charts: Charts) -> _Batch:
        return places, *decode([block.sentences[k] for k in places], charts, scorer, options)

    batches = start_work(scorer, block.sentences, pool, options.labels, draw)
    return lambda: finish(block, _Drawn.of(list(batches), len(block.sentences)))


def _work(block: Numbered, options: Options, finish: _Finish[T], scorer: SpanScorer) -> T:
    return _start(block, options, finish, scorer, None)()


def _send(
    crew: "Crew", work: Callable[[SpanScorer], T], here: Callable[[], Callable[[], T]]
) -> Callable[[], T]:
    """What a worker fails to do is done here, where an error of the job's own is raised as in a short job."""
    answer = crew.start(work)

    def result() -> T:
        if answer.exception() is None:
            return answer.result()
        crew.dismiss()
        return here()()

    return result


def _ahead(items: Iterable[tuple[T, int]]) -> Iterator[T]:
    """Each item comes with how many to hold back after it. An error comes after the items before it."""
    held: deque[T] = deque()
    try:
        for item, room in items:
            held.append(item)
            while len(held) > room:
                yield held.popleft()
    except Exception:
        yield from held
        raise
    yield from held
