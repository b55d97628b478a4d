"""Worker processes for one long job, since one process's GIL cannot keep a large machine busy.

They are plain subprocesses. Those of `multiprocessing` would run the caller's script again, and outlive a
parent that is killed. These stop when their standard input closes.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, cycle
from multiprocessing import parent_process
from typing import Any, NoReturn

from tparse.cores import usable_cores, usable_memory
from tparse.garbage import spare_garbage_collection
from tparse.models import Loading
from tparse.scoring import SpanScorer

Work = Callable[[SpanScorer], Any]

_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from tparse.workers import serve; serve()"
_FEWEST_WORKERS = 3  # of two cores each: one process's threads can fill fewer
_MOST_CORES = 32  # one reader cannot feed more
_MOST_WORKERS = {"cpu": 8, "cuda": 4}
_BYTES_EACH = {"cpu": 5e8, "cuda": 4e9}  # of the usable memory, with room to spare


def shares(loading: Loading) -> list[int]:
    """Each worker's threads. A small machine has no workers, nor has a process of the caller's own pool."""
    if parent_process() or getattr(sys, "frozen", False) or not sys.executable:
        return []
    cores = min(usable_cores(loading.threads), _MOST_CORES)
    count = int(
        min(cores // 2, _MOST_WORKERS[loading.device], usable_memory() / _BYTES_EACH[loading.device] - 1)
    )
    return [(cores + k) // count for k in range(count)] if count >= _FEWEST_WORKERS else []


class Crew:
    """Workers that each load a model in the background. If one fails, none takes any more work."""

    def __init__(self, loading: Loading) -> None:
        self._workers: list[_Worker] = []
        self._loaded, threads = [], shares(loading)
        with suppress(OSError):  # there is no room for more processes
            for count in threads:
                self._workers.append(worker := _Worker())
                self._loaded.append(worker.ask((loading._replace(threads=1), count)))
        self._turns = cycle(chain(*([worker] * n for worker, n in zip(self._workers, threads, strict=False))))
        self.room = sum(threads) + len(threads)
        """How many pieces of work under way keep them all busy."""

    def is_ready(self) -> bool:
        return bool(self._workers) and all(each.done() and not each.exception() for each in self._loaded)

    def start(self, work: Work) -> Future[Any]:
        """The result of `work(scorer)`, or an exception that says only that the worker has failed."""
        return next(self._turns).ask(work)

    def dismiss(self) -> None:
        while self._workers:
            self._workers.pop().stop()


class _Worker:
    """A process that answers in the order in which it is asked."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[Any] = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )
        self._sender, self._receiver = (ThreadPoolExecutor(1, "tparse") for _ in range(2))

    def ask(self, message: object) -> Future[Any]:
        self._sender.submit(self._send, message)
        return self._receiver.submit(self._receive)

    def _send(self, message: object) -> None:
        assert self._process.stdin is not None
        try:
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()
        except Exception:
            self._process.kill()  # or its answer would be awaited for ever

    def _receive(self) -> Any:
        assert self._process.stdout is not None
        return pickle.load(self._process.stdout)

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()
        for thread in (self._sender, self._receiver):
            thread.shutdown(wait=False)


def serve() -> NoReturn:
    """A worker's whole life. It ends at the first error, which its parent meets again if it is the job's."""
    questions, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the answers

    def answer(result: Future[Any]) -> None:
        try:
            answers.write(pickle.dumps(result.result()))
            answers.flush()
        except BaseException:
            os._exit(1)

    try:
        spare_garbage_collection()
        loading, threads = pickle.load(questions)
        scorer = loading.load()
        pool, sender = ThreadPoolExecutor(threads), ThreadPoolExecutor(1)
        sender.submit(answer, pool.submit(bool))
        while True:
            sender.submit(answer, pool.submit(pickle.load(questions), scorer))
    finally:
        os._exit(0)
