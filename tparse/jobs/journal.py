"""The record of what a job has written, from which a later run can tell what to keep.

The first line holds the job's settings. Each further one is a block's number of sentences, the size and
checksum of its output, and the mark of its input. A job that has finished may add a last line with the
digest of its whole input. Only what matches the output on disk is believed, so neither file has to be in
any particular state when the process dies.
"""

import json
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

_ENTRY = re.compile(r"(\d{1,18}) (\d{1,18}) ([0-9a-f]{8}) ?(\w*)\n")
_FINISHED = re.compile(r"finished (\w+) (\d+)\n")
_MOST_BYTES_READ = 1 << 20


class Entry(NamedTuple):
    """One block of output."""

    sentences: int
    size: int
    checksum: int
    mark: str
    """Stands for the block's input."""

    def __str__(self) -> str:
        return f"{self.sentences} {self.size} {self.checksum:08x} {self.mark}\n"


class Journal(NamedTuple):
    """What an earlier run left."""

    settings: Mapping[str, object] | None = None
    entries: tuple[Entry, ...] = ()
    finished: tuple[str, int] | None = None
    """The digest of the input and the size of the output."""

    def changes(self, settings: Mapping[str, object]) -> list[str]:
        """The names of the settings that differ from the earlier run's."""
        earlier = self.settings or {}
        return [
            name for name, value in json.loads(json.dumps(settings)).items() if earlier.get(name) != value
        ]

    def whole_in(self, file: BinaryIO) -> list[Entry]:
        """The entries, from the first, whose blocks a file holds whole."""
        for number, entry in enumerate(self.entries):
            left, checksum = entry.size, 0
            while left and (data := file.read(min(left, _MOST_BYTES_READ))):
                left, checksum = left - len(data), zlib.crc32(data, checksum)
            if left or checksum != entry.checksum:
                return list(self.entries[:number])
        return list(self.entries)


def read_journal(path: Path) -> Journal:
    """As much of a journal as is whole."""
    try:
        header, *lines = path.read_text(encoding="ascii").splitlines(keepends=True)
        settings = json.loads(header)
    except (FileNotFoundError, ValueError):
        return Journal()
    if not isinstance(settings, dict):
        return Journal()
    entries, finished = [], None
    for line in lines:
        if not (fields := _ENTRY.fullmatch(line)):
            finished = (last[1], int(last[2])) if (last := _FINISHED.fullmatch(line)) else None
            break
        entries.append(Entry(int(fields[1]), int(fields[2]), int(fields[3], 16), fields[4]))
    return Journal(settings, tuple(entries), finished)


def first_line(settings: Mapping[str, object] | None) -> str:
    """How a journal begins."""
    return json.dumps(settings) + "\n"


def last_line(digest: str, size: int) -> str:
    """How the journal of a finished job ends."""
    return f"finished {digest} {size}\n"
