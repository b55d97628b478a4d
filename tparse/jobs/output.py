"""Writing to a file so that a failed run harms nothing, and a killed one can go on.

Output is appended, a block at a time, to FILE.tparse-partial, which replaces FILE once it is whole.
Beside it is a journal, FILE.tparse-job: one line that says what the job is, then each block's number
of sentences, size and checksum. A resumed job keeps the blocks that match the journal, so neither file
has to be in any particular state when the process dies.
"""

import gzip
import hashlib
import json
import os
import re
import shutil
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tparse.errors import TparseError

Job = Mapping[str, object]
"""Everything that an output depends on, as JSON, under the names that a message should use."""

_SUFFIXES = (".tparse-partial", ".tparse-job")


class Document(NamedTuple):
    """What a job writes."""

    blocks: Callable[[int], Iterable[tuple[int, str]]]
    """Given how many sentences to pass over, yields the rest in blocks: (number of sentences, text)."""
    head: str = ""
    tail: str = ""


def is_stream(name: str) -> bool:
    """Whether a name stands for a pipe, a device or an open descriptor, which can be used only once."""
    path = Path(name)
    descriptors = (Path("/dev"), Path("/dev/fd").resolve())
    return name == "-" or path.parent.resolve() in descriptors or (path.exists() and not path.is_file())


def digest(name: str) -> str:
    """A hash of a file's content."""
    with Path(name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_apart(inputs: Sequence[str], output: str) -> None:
    """Refuse an input that is missing, or that writing `output` would change. "-" is a standard stream."""
    written = ["/dev/stdout"] if output == "-" else [output, *(output + suffix for suffix in _SUFFIXES)]
    for name in inputs:
        if name != "-":
            Path(name).stat()
        source = Path("/dev/stdin" if name == "-" else name)
        if any(path.is_file() and source.exists() and path.samefile(source) for path in map(Path, written)):
            raise TparseError(f"{source} is both an input and the output: write to another file")


def write(output: str, document: Document, job: Job | None = None, resume: bool = False) -> None:
    """Write to a file or a stream. A file is compressed if it is named *.gz, and resumable given a `job`."""
    try:
        if output in ("-", "/dev/stdout"):
            _write_stream(sys.stdout.buffer, document)
        elif is_stream(output):
            with Path(output).open("ab") as stream:
                _write_stream(stream, document)
        else:
            _write_file(Path(output).resolve(), document, job, resume)
    except OSError as error:
        if error.errno and (error.filename is None or str(error.filename).endswith(_SUFFIXES)):
            error.filename = "standard output" if output == "-" else output
        raise


def _write_stream(stream: BinaryIO, document: Document) -> None:
    for text in chain([document.head], (text for _, text in document.blocks(0)), [document.tail]):
        _put(stream, text)


def _write_file(target: Path, document: Document, job: Job | None, resume: bool) -> None:
    partial, journal = (target.with_name(target.name + suffix) for suffix in _SUFFIXES)
    compress = target.suffix.lower() == ".gz"
    if target.exists():
        target.open("ab").close()  # renaming over it would ignore its permissions
    with _locked(partial) as file:
        entries = _recover(file, target, _read_journal(journal, job)) if job and resume else []
        done = sum(int(entry.split()[0]) for entry in entries)
        try:
            file.truncate(file.tell())
            if target.exists():
                shutil.copymode(target, partial)
            with journal.open("a", encoding="ascii", newline="\n", buffering=1) as log:
                header = json.dumps(job) + "\n"
                log.truncate(len(header) + sum(map(len, entries)) if entries else 0)
                if not entries:
                    log.write(header + _entry(0, _put(file, document.head, compress)))
                for count, text in document.blocks(done):
                    if text or count:
                        log.write(_entry(count, _put(file, text, compress)))
                        done += count
            _put(file, document.tail, compress)
            os.fsync(file.fileno())
        except BaseException as error:
            if job and done:
                error.add_note(
                    f"{done:,} sentences are done: keep {partial.name} and run again with --resume"
                )
            else:
                partial.unlink()
                journal.unlink(missing_ok=True)
            with suppress(OSError):  # on a full disk, closing fails too, and its error would hide this one
                file.close()
            raise
        if sys.platform == "win32":
            file.close()
        partial.replace(target)
        if not resume:
            journal.unlink()


@contextmanager
def _locked(partial: Path) -> Iterator[BinaryIO]:
    """Open the partial output at its start, unless another run has it."""
    partial.touch()
    with partial.open("r+b") as file:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise TparseError(f"another run is writing {partial}: wait for it, or stop it") from None
        try:
            yield file
        except TparseError:
            if partial.exists() and not partial.stat().st_size:
                partial.unlink()
            raise


def _read_journal(journal: Path, job: Job) -> list[str]:
    """The entries that an earlier run of this job left."""
    try:
        header, *entries = journal.read_text(encoding="ascii").splitlines(keepends=True)
        earlier = json.loads(header)
    except (FileNotFoundError, ValueError):
        return []
    if not isinstance(earlier, dict):
        return []
    changed = [name for name, value in json.loads(json.dumps(job)).items() if earlier.get(name) != value]
    if changed:
        raise TparseError(
            f"cannot resume: {' and '.join(changed)} changed since the job began; "
            "put that back, or leave out --resume to start again"
        )
    return entries


def _recover(file: BinaryIO, target: Path, entries: list[str]) -> list[str]:
    """The entries whose blocks are whole. Leaves `file` at the end of the last of them."""
    if entries and target.exists() and not os.fstat(file.fileno()).st_size:  # the job had finished
        with target.open("rb") as finished:
            shutil.copyfileobj(finished, file)
        file.seek(0)
    for number, entry in enumerate(entries):
        start = file.tell()
        fields = re.match(r"(\d+) (\d+) ", entry)
        if not fields or _entry(int(fields[1]), file.read(int(fields[2]))) != entry:
            file.seek(start)
            return entries[:number]
    return entries


def _entry(count: int, data: bytes) -> str:
    return f"{count} {len(data)} {zlib.crc32(data):08x}\n"


def _put(stream: BinaryIO, text: str, compress: bool = False) -> bytes:
    """Write text at once, and give the bytes that were written."""
    data = text.encode("utf-8", "backslashreplace")
    if compress:
        data = gzip.compress(data, compresslevel=4, mtime=0)
    stream.write(data)
    stream.flush()
    return data
