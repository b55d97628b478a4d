"""From blocks of sentences to their parses or their text, in order: on threads, or on worker processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from functools import partial
from itertools import chain, count
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from tparse.charting import scoring_pool, start_work
from tparse.decoding import Options, decode
from tparse.scoring import Charts, SpanScorer
from tparse.text import Sentence
from tparse.trees import Alternative, Parse, Tree

if TYPE_CHECKING:
    from tparse.workers import Crew

T = TypeVar("T")
Blocks = Iterable[Sequence[Sentence]]
"""An empty one marks a pause in the input: all that came before it is given before any more is read."""

_LONG_JOB = 8_000
"""Workers are started after so many sentences."""


class _Block(NamedTuple):
    first_id: int
    sentences: Sequence[Sentence]


class _Drawn(NamedTuple):
    trees: list[Any]
    alternatives: list[list[Alternative] | None]


_Finish = Callable[[_Block, _Drawn], T]


def parsed(
    scorer: SpanScorer, threads: int | None, blocks: Blocks, first_id: int, options: Options
) -> Iterator[list[Parse]]:
    """Each block's parses. Later blocks are being parsed while it is used."""
    for block, drawn in _results(scorer, threads, _numbered(blocks, first_id), options, _as_drawn):
        for sentence, tree in zip(block.sentences, drawn.trees, strict=True):
            sentence.tokens = tree.tokens  # so that what a worker has cut is not cut again
        yield _parses(block, drawn)


def rendered(
    scorer: SpanScorer,
    threads: int | None,
    blocks: Blocks,
    first_id: int,
    options: Options,
    render: Callable[[Parse], str],
) -> Iterator[tuple[int, str]]:
    """Each block's size and the text of its parses, which is written wherever they are made."""
    results = _results(scorer, threads, _numbered(blocks, first_id), options, partial(_text, render))
    return ((len(block.sentences), text) for block, text in results)


def _as_drawn(_: _Block, drawn: _Drawn) -> _Drawn:
    return drawn


def _parses(block: _Block, drawn: _Drawn) -> list[Parse]:
    return list(map(Parse, count(block.first_id), block.sentences, *drawn))


def _text(render: Callable[[Parse], str], block: _Block, drawn: _Drawn) -> str:
    return "".join(map(render, _parses(block, drawn)))


def _numbered(blocks: Blocks, first_id: int) -> Iterator[_Block]:
    for sentences in blocks:
        yield _Block(first_id, sentences)
        first_id += len(sentences)


def _results(
    scorer: SpanScorer, threads: int | None, blocks: Iterable[_Block], options: Options, finish: _Finish[T]
) -> Iterator[tuple[_Block, T]]:
    """A block gives the same result here as on a worker, so it does not matter when they take over."""
    with scoring_pool(scorer, threads) as pool, ExitStack() as stack:

        def started() -> Iterator[tuple[tuple[_Block, Callable[[], T]], int]]:
            seen, crew, loading = 0, None, getattr(scorer, "loading", None)
            for block in blocks:
                if seen >= _LONG_JOB and loading and not crew:
                    from tparse.workers import Crew

                    cap = min(filter(None, (threads, loading.threads)), default=None)
                    crew = Crew(loading._replace(threads=cap), {Tree: Tree.as_held})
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
    block: _Block, options: Options, finish: _Finish[T], scorer: SpanScorer, pool: Executor | None
) -> Callable[[], T]:
    """Queue a block on this process's threads. What it returns waits for the result."""

    def draw(batch: list[int], charts: Charts) -> Iterable[tuple[int, Tree, list[Alternative] | None]]:
        return zip(batch, *decode([block.sentences[k] for k in batch], charts, scorer, options), strict=True)

    def result() -> T:
        drawn = _Drawn([None] * len(block.sentences), [None] * len(block.sentences))
        for k, tree, alternatives in chain.from_iterable(batches):
            drawn.trees[k], drawn.alternatives[k] = tree, alternatives
        return finish(block, drawn)

    batches = start_work(scorer, block.sentences, pool, options.labels, draw)
    return result


def _work(block: _Block, options: Options, finish: _Finish[T], scorer: SpanScorer) -> T:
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
