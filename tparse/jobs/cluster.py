"""An ordered map over the workers of a Dask cluster, each of which loads the model once."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache, partial
from threading import Lock
from typing import TYPE_CHECKING, TypeVar

from tparse.errors import TparseError, require
from tparse.models import Loading
from tparse.scoring import SpanScorer

if TYPE_CHECKING:
    from distributed import Client, Future

Block = TypeVar("Block")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10
_loading = Lock()


def map_blocks(
    address: str,
    function: Callable[[SpanScorer, Block], Result],
    blocks: Iterable[Block | None],
    model: str = "default",
    device: str = "auto",
    threads: int | None = None,
    probes: str | None = None,
) -> Iterator[Result]:
    """Yield `function(scorer, block)` for each block, in order, computed on the scheduler's workers.

    Two blocks for each worker thread are in flight, however many there are to come. A worker that
    dies has its blocks done again by the others. A None in `blocks` says that the next one may be
    long in coming, so every result is given before it is asked for.
    """
    require("cluster", "--scheduler")
    wanted = Loading.of(model, device, threads, probes)
    with _connect(address) as client:
        flying: deque[Future] = deque()
        for block in blocks:
            room = 0
            if block is not None:
                # Inside a partial, the block is opaque: Dask would search it for futures and keys.
                flying.append(client.submit(partial(_work, wanted, function, block), pure=False))
                room = 2 * max(sum(client.nthreads().values()), 1)
            while flying and (len(flying) >= room or flying[0].done()):
                yield flying.popleft().result()
        while flying:
            yield flying.popleft().result()


@contextmanager
def _connect(address: str) -> Iterator["Client"]:
    """A client whose failures are TparseErrors."""
    from distributed import Client, KilledWorker
    from distributed.comm import CommClosedError

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TparseError(
            f"no Dask scheduler answers at {address} ({error}); start one with `dask scheduler`"
        ) from error
    try:
        if not client.nthreads():
            print(f"tparse: waiting for a worker; start one with `dask worker {address}`", file=sys.stderr)
        yield client
    except KilledWorker as error:
        raise TparseError("one block killed several workers in turn; give them more memory") from error
    except Exception as error:
        if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
            raise TparseError(f"lost the Dask scheduler at {address}") from error
        raise
    finally:
        client.close()


def _work(model: Loading, function: Callable[[SpanScorer, Block], Result], block: Block) -> Result:
    with _loading:
        scorer = _scorer(model)
    return function(scorer, block)


@lru_cache(maxsize=2)
def _scorer(model: Loading) -> SpanScorer:
    try:
        return model.load()
    except TparseError as error:
        raise TparseError(f"on a worker: {error}") from None
