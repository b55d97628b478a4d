"""Noticing when a pipe or a terminal has nothing more to say for now."""

import sys
from collections.abc import Iterable, Iterator
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

# A burst goes on while it has patience left, in seconds. Each item earns some, and waiting spends it.
_FIRST_PATIENCE = 0.005
_PATIENCE_EARNED = 0.001
_MOST_PATIENCE = 0.2
_STRIDE = 256  # the reader asks for room once in so many items: a bounded Queue would lock at each


def bursts(items: Iterable[T]) -> Iterator[Iterator[T]]:
    """Runs of items, each ending where the source pauses or slows to a trickle. Use each run up in turn.

    A thread reads a little ahead. What it raises is raised here, after the items before it.
    """
    queue: SimpleQueue[T | Exception] = SimpleQueue()
    room, taken, ended = Semaphore(1), 0, False

    def read() -> None:
        # Python aborts at exit if it has to close standard input while this thread waits on it.
        # This reference keeps it open.
        _stdin = sys.stdin
        try:
            for count, item in enumerate(items, 1):
                queue.put(item)
                if count % _STRIDE == 0:
                    room.acquire()
            queue.put(StopIteration())
        except Exception as error:
            queue.put(error)

    def burst(item: T | Exception) -> Iterator[T]:
        nonlocal taken, ended
        patience = _FIRST_PATIENCE
        while not isinstance(item, Exception):
            if (taken := taken + 1) % _STRIDE == 0:
                room.release()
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
