"""Noticing when a pipe or a terminal has nothing more to say for now."""

import sys
from collections.abc import Iterable, Iterator
from queue import Empty, Queue
from threading import Thread
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

# A burst goes on while it has patience left, in seconds. Each item earns some, and waiting spends it.
_FIRST_PATIENCE = 0.005
_PATIENCE_EARNED = 0.001
_MOST_PATIENCE = 0.2


def bursts(items: Iterable[T]) -> Iterator[Iterator[T]]:
    """Runs of items, each ending where the source pauses or slows to a trickle. Use each run up in turn.

    A thread reads a little ahead. What it raises is raised here, after the items before it.
    """
    queue: Queue[T | Exception] = Queue(256)
    ended = False

    def read() -> None:
        # Python aborts at exit if it has to close standard input while this thread waits on it.
        # This reference keeps it open.
        _stdin = sys.stdin
        try:
            for item in items:
                queue.put(item)
            queue.put(StopIteration())
        except Exception as error:
            queue.put(error)

    def burst(item: T | Exception) -> Iterator[T]:
        nonlocal ended
        patience = _FIRST_PATIENCE
        while not isinstance(item, Exception):
            yield item
            began = monotonic()
            try:
                item = queue.get(timeout=max(patience, 0))
            except Empty:
                return
            patience = min(patience + _PATIENCE_EARNED - (monotonic() - began), _MOST_PATIENCE)
        ended = True
        if not isinstance(item, StopIteration):
            raise item

    Thread(target=read, daemon=True).start()
    while not ended:
        yield burst(queue.get())
