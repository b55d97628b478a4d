"""Where a training job runs and keeps what it has done so far, so that the same command resumes it."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from tparse.disk import write_file
from tparse.jobs.cluster import map_blocks
from tparse.models import fingerprint, load_scorer
from tparse.progress import progress
from tparse.scoring import SpanScorer
from tparse.text import Sentence
from tparse.training.keys import key_of

Item = TypeVar("Item")

_SHARDS = 40
"""A killed job loses at most one of so many parts of a model's pass over the text."""


@dataclass(frozen=True)
class Workspace:
    folder: Path
    device: str = "auto"
    scheduler: str | None = None

    def within(self, name: str) -> "Workspace":
        (self.folder / name).mkdir(parents=True, exist_ok=True)
        return replace(self, folder=self.folder / name)

    def step(self, name: str, *what_made_it: object) -> "Workspace":
        """A workspace that only the same inputs and settings find again; `key_of` says what they may be."""
        return self.within(f"{name}-{key_of(*what_made_it)}")

    def shards(
        self,
        model: str,
        function: Callable[[SpanScorer, Sequence[Item]], bytes],
        items: Sequence[Item],
        description: str,
    ) -> Iterator[tuple[Sequence[Item], bytes]]:
        """Blocks of the items, each with the function's result: made here, on the cluster, or earlier."""
        size, maker = max(16, len(items) // _SHARDS + 1), key_of(fingerprint(model), function)
        blocks = [items[at : at + size] for at in range(0, len(items), size)]
        stored = [(self.folder / f"{key_of(maker, block)}.safetensors", block) for block in blocks]
        if missing := {path: block for path, block in stored if not path.exists()}:
            if self.scheduler:
                results = map_blocks(self.scheduler, function, missing.values(), model, self.device)
            else:
                results = map(partial(function, load_scorer(model, self.device)), missing.values())
            with progress(description, sum(map(len, missing.values()))) as advance:
                for result, (path, block) in zip(results, missing.items(), strict=True):
                    write_file(path, result)
                    advance(len(block))
        return ((block, path.read_bytes()) for path, block in stored)


@contextmanager
def resumable(output: Path, settings: object, sentences: Sequence[Sentence] = ()) -> Iterator[Path]:
    """A folder beside `output`, removed on success. A job with other text or settings gets another."""
    output = output.resolve()
    folder = output.with_name(f"{output.name}.partial") / key_of(settings, sentences)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield folder
        shutil.rmtree(folder)
    except (KeyboardInterrupt, OSError) as error:
        error.add_note("run the same command again to resume")
        raise
    finally:
        for each in [*sorted(folder.rglob("*"), reverse=True), folder, folder.parent]:
            with suppress(OSError):  # only empty folders go
                each.rmdir()
