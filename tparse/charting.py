"""Charts for any sentences from any SpanScorer: batched by length, windowed, and on the scorer's threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tparse.batches import by_length
from tparse.chart import log_marginals
from tparse.decoding import windows
from tparse.scoring import WINDOW, Charts, SpanScorer, inventory_of
from tparse.text import Sentence

T = TypeVar("T")


def log_marginal_charts(scorer: SpanScorer, sentences: Sequence[Sentence]) -> list[NDArray[np.float32]]:
    """For each sentence of n words, (n + 1, n + 1) log-probabilities that words i to j are a node.

    Only cells with i + 2 <= j mean anything, but all are finite.
    """
    result = {}
    with scoring_pool(scorer) as pool:
        for batch, charts in start_scoring(scorer, sentences, pool):
            lengths = [len(sentences[k].words) for k in batch]
            pasted = windows.is_long(sentences[batch[0]])
            logs = charts.scores if pasted else log_marginals(charts.scores, lengths)
            for k, n, chart in zip(batch, lengths, logs, strict=True):
                result[k] = chart[: n + 1, : n + 1].copy()
    return [result[k] for k in range(len(sentences))]


@contextmanager
def scoring_pool(scorer: SpanScorer, threads: int | None = None) -> Iterator[Executor | None]:
    """Threads for one job. None starts until it is needed, and leaving drops what is still queued.

    `threads` caps them. With a cap of one there is no pool, as the caller's own thread is that one.
    """
    if threads == 1:
        yield None
        return
    pool = ThreadPoolExecutor(min(scorer.threads, threads or scorer.threads), "tparse")
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def start_scoring(
    scorer: SpanScorer, sentences: Sequence[Sentence], pool: Executor | None, labels: bool = False
) -> Iterator[tuple[list[int], Charts]]:
    """Queue the sentences at once. The result gives each batch's indexes and charts when they are ready."""
    return start_work(scorer, sentences, pool, labels, lambda batch, charts: (batch, charts))


def start_work(
    scorer: SpanScorer,
    sentences: Sequence[Sentence],
    pool: Executor | None,
    labels: bool,
    finish: Callable[[list[int], Charts], T],
) -> Iterator[T]:
    """As `start_scoring`, but the thread that scored a batch goes on to `finish` it.

    A long sentence has a batch to itself, which the caller's thread finishes, so that only one of those
    large charts is held at a time. How sentences are batched depends on nothing but them and the scorer.
    """
    tagging = labels and inventory_of(scorer) is not None
    trivial, short, ordinary, long = [], [], [], []
    for k, sentence in enumerate(sentences):
        if len(sentence.words) < 2 and not (tagging and sentence.tokens):
            trivial.append(k)
        elif windows.is_long(sentence):
            long.append((k, _batch_windows(windows.cut(sentence, 0 if tagging else 2), scorer.batch_tokens)))
        elif len(sentence.words) < 2:
            short.append(k)  # apart, so that the others have the same batches in both styles
        else:
            ordinary.append(k)
    batches = [
        [group[k] for k in batch]
        for group in (ordinary, short)
        for batch in reversed(by_length([len(sentences[k].tokens) for k in group], scorer.batch_tokens))
    ]
    pieces = [[window.sentence for window in batch] for _, cut in long for batch in cut]
    # A lone batch is not worth starting a thread for.
    run = pool.map if pool is not None and len(batches) + len(pieces) > 1 else map
    finished = run(lambda batch: finish(batch, scorer.score([sentences[k] for k in batch], labels)), batches)
    scored = run(lambda batch: scorer.score(batch, labels), pieces)

    def collect() -> Iterator[T]:
        if trivial:
            yield finish(trivial, Charts(np.zeros((len(trivial), 2, 2), np.float32)))
        yield from finished
        for k, cut in long:
            yield finish([k], windows.paste(sentences[k], zip(cut, scored, strict=False)))

    return collect()


def _batch_windows(cut: list[windows.Window], budget: int) -> list[list[windows.Window]]:
    return [[cut[k] for k in batch] for batch in by_length([WINDOW] * len(cut), budget)]
