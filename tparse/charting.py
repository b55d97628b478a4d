"""Charts for any sentences from any SpanScorer: batched by length, windowed, and on the scorer's threads."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from tparse.batches import by_length
from tparse.chart import log_marginals
from tparse.decoding import windows
from tparse.scoring import WINDOW, Charts, SpanScorer
from tparse.text import Sentence

Scored = Iterator[tuple[list[int], Charts]]
"""Batches of charts, each with the indexes of its sentences."""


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
def scoring_pool(scorer: SpanScorer) -> Iterator[Executor]:
    """Threads for one job. None starts until it is needed, and leaving drops what is still queued."""
    pool = ThreadPoolExecutor(scorer.threads, "tparse")
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def start_scoring(
    scorer: SpanScorer, sentences: Sequence[Sentence], pool: Executor, labels: bool = False
) -> Scored:
    """Queue the sentences at once; the result gives each one's chart when it is ready.

    The pool's threads do nothing but call the scorer, so they seldom wait for the GIL. A long sentence
    has a batch to itself. How sentences are batched depends on nothing but them and the scorer.
    """
    trivial, ordinary, long = [], [], []
    for k, sentence in enumerate(sentences):
        if len(sentence.words) < 2:
            trivial.append(k)
        elif windows.is_long(sentence):
            long.append((k, _batch_windows(sentence, scorer.batch_tokens)))
        else:
            ordinary.append(k)
    lengths = [len(sentences[k].tokens) for k in ordinary]
    batches = [[ordinary[k] for k in batch] for batch in reversed(by_length(lengths, scorer.batch_tokens))]
    jobs = [[sentences[k] for k in batch] for batch in batches]
    jobs += [[window.sentence for window in batch] for _, pieces in long for batch in pieces]
    # A lone batch is not worth starting a thread for.
    results = (pool.map if len(jobs) > 1 else map)(lambda job: scorer.score(job, labels), jobs)

    def collect() -> Scored:
        if trivial:
            yield trivial, Charts(np.zeros((len(trivial), 2, 2), np.float32))
        yield from zip(batches, results, strict=False)
        for k, pieces in long:
            yield [k], windows.paste(len(sentences[k].words), zip(pieces, results, strict=False), labels)

    return collect()


def _batch_windows(sentence: Sentence, budget: int) -> list[list[windows.Window]]:
    pieces = windows.cut(sentence)
    return [[pieces[k] for k in batch] for batch in by_length([WINDOW] * len(pieces), budget)]
