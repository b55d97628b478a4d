"""Writing to a file so that a failed run harms nothing, and a killed one can go on.

Output is appended, a block at a time, to FILE.tparse-partial, which replaces FILE once it is whole.
Beside it is a journal, FILE.tparse-job. A later run of the same job keeps the blocks that are whole and
whose input has not changed. Another job is refused, for it would destroy them.
"""

import filecmp
import gzip
import hashlib
import os
import shutil
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tparse.errors import TparseError
from tparse.jobs.journal import Entry, Journal, first_line, last_line, read_journal

_SUFFIXES = (".tparse-partial", ".tparse-job")


class Piece(NamedTuple):
    """The output of one block."""

    sentences: int
    text: str
    mark: str = ""
    """Letters and digits that stand for the block's input. With none, a later run cannot keep it."""


class Document(NamedTuple):
    """What a job writes."""

    pieces: Callable[[int], Iterable[Piece]]
    """Given how many sentences are kept from an earlier run, yields the rest."""
    head: str = ""
    tail: str = ""
    is_void: Callable[[], bool] = lambda: False
    """Asked at the end: whether nothing was parsed."""


class Job(NamedTuple):
    """Everything that an output depends on."""

    settings: Mapping[str, object]
    """As JSON, under the names that a message should use."""
    digest: str
    """Of the whole input."""
    pass_over: Callable[[Sequence[str]], int]
    """Reads past the blocks of input for as long as they have these marks, and says how many did."""


def is_stream(name: str) -> bool:
    """Whether a name stands for a pipe, a device or an open descriptor, which can be used only once."""
    path = Path(name)
    descriptors = (Path("/dev"), Path("/dev/fd").resolve())
    return name == "-" or path.parent.resolve() in descriptors or (path.exists() and not path.is_file())


def digest(names: Sequence[str], encoding: str) -> str:
    """A hash of the content of some files, and of how it is decoded."""
    whole = hashlib.sha256(encoding.encode())
    for name in names:
        with Path(name).open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def check_apart(inputs: Sequence[str], output: str) -> None:
    """Refuse an input that is missing, or that writing `output` would change. "-" is a standard stream."""
    written = ["/dev/stdout"] if output == "-" else [output, *(output + suffix for suffix in _SUFFIXES)]
    for name in inputs:
        if name != "-":
            Path(name).stat()
        source = Path("/dev/stdin" if name == "-" else name)
        if any(path.is_file() and source.exists() and path.samefile(source) for path in map(Path, written)):
            raise TparseError(f"{source} is both an input and the output: write to another file")


def write(output: str, document: Document, job: Job | None = None, resume: bool = False) -> bool:
    """Write to a file or a stream. A file is compressed if it is named *.gz, and resumable given a `job`.

    With `resume`, the journal of a finished job is left, and is used. False says that it left nothing to do.
    """
    try:
        if output in ("-", "/dev/stdout"):
            _write_stream(sys.stdout.buffer, document)
        elif is_stream(output):
            with Path(output).open("ab") as stream:
                _write_stream(stream, document)
        else:
            return _write_file(Path(output).resolve(), document, job, resume)
    except OSError as error:
        if error.errno and (error.filename is None or str(error.filename).endswith(_SUFFIXES)):
            error.filename = "standard output" if output == "-" else output
        raise
    return True


def _write_stream(stream: BinaryIO, document: Document) -> None:
    for text in chain([document.head], (piece.text for piece in document.pieces(0)), [document.tail]):
        _put(stream, text)


def _write_file(target: Path, document: Document, job: Job | None, resume: bool) -> bool:
    partial, journal = (target.with_name(target.name + suffix) for suffix in _SUFFIXES)
    if target.exists():
        target.open("ab").close()  # renaming over it would ignore its permissions
    with _locked(partial) as file:
        earlier = read_journal(journal)
        if os.fstat(file.fileno()).st_size:
            entries = _unfinished_work(file, earlier, job, partial)
        elif job and resume and earlier.finished and target.exists():
            if (copied := _finished_work(file, earlier, job, target)) is None:
                partial.unlink()
                return False
            entries = copied
        else:
            entries = []
        try:
            if target.exists():
                shutil.copymode(target, partial)
            _append(file, journal, entries, document, job, compress=target.suffix.lower() == ".gz")
            if document.is_void() and target.exists() and target.stat().st_size:
                entries.clear()
                if not filecmp.cmp(partial, target, shallow=False):
                    raise TparseError(f"nothing was parsed, so {target.name} is left as it was")
        except BaseException as error:
            if job and (done := sum(entry.sentences for entry in entries)):
                step = (
                    "mend that and run again" if isinstance(error, TparseError) else "run again with --resume"
                )
                error.add_note(f"{done:,} sentences are saved in {partial.name}: {step}")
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
    return True


def _append(
    file: BinaryIO, journal: Path, entries: list[Entry], document: Document, job: Job | None, compress: bool
) -> None:
    """Write all that follows the blocks in `entries`, and add to them each block that is safely written."""
    file.seek(sum(entry.size for entry in entries))
    file.truncate()
    with journal.open("a", encoding="ascii", newline="\n", buffering=1) as log:

        def put(piece: Piece, keep: bool) -> None:
            data = _put(file, piece.text, compress)
            if keep:
                entry = Entry(piece.sentences, len(data), zlib.crc32(data), piece.mark)
                log.write(str(entry))
                entries.append(entry)

        if entries:
            log.truncate(sum(map(len, journal.read_bytes().splitlines(keepends=True)[: 1 + len(entries)])))
        else:
            log.truncate(0)
            log.write(first_line(job.settings if job else None))
            put(Piece(0, document.head), keep=True)
        for piece in document.pieces(sum(entry.sentences for entry in entries)):
            if piece.text or piece.sentences:
                put(piece, keep=piece.mark != "")
        put(Piece(0, document.tail), keep=False)
        os.fsync(file.fileno())
        if job:
            log.write(last_line(job.digest, file.tell()))


def _unfinished_work(file: BinaryIO, earlier: Journal, job: Job | None, partial: Path) -> list[Entry]:
    """The blocks to keep of those that a broken run left in `file`."""
    entries = earlier.whole_in(file)
    done = sum(entry.sentences for entry in entries)
    if not done:
        return []
    discard = f"delete {partial} to discard the {done:,} sentences that are saved in it"
    if job is None:
        raise TparseError(f"another job to this output is unfinished: write to another file, or {discard}")
    return _unchanged(entries, earlier, job, discard)


def _finished_work(file: BinaryIO, earlier: Journal, job: Job, target: Path) -> list[Entry] | None:
    """The blocks to keep of a finished job's, copied to `file`. None if the whole output stands."""
    with target.open("rb") as finished:
        entries = earlier.whole_in(finished)
        is_whole = len(entries) == len(earlier.entries) and not earlier.changes(job.settings)
        if is_whole and earlier.finished == (job.digest, target.stat().st_size):
            return None
        entries = _unchanged(entries, earlier, job, "leave out --resume to start again")
        finished.seek(0)
        for entry in entries:
            file.write(finished.read(entry.size))
    return entries


def _unchanged(entries: list[Entry], earlier: Journal, job: Job, remedy: str) -> list[Entry]:
    """The entries up to the first change in the input. With other settings or text, it is another job."""
    changed = earlier.changes(job.settings)
    marks = [entry.mark for entry in entries[1:]]  # the first is the document's head
    kept = 0 if changed else job.pass_over(marks)
    if changed or (marks and not kept):
        what = " and ".join(changed) or "the input"
        raise TparseError(f"cannot resume: {what} changed since the job began; put that back, or {remedy}")
    return entries[: 1 + kept]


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


def _put(stream: BinaryIO, text: str, compress: bool = False) -> bytes:
    """Write text at once, and give the bytes that were written."""
    data = text.encode("utf-8", "backslashreplace")
    if compress:
        data = gzip.compress(data, compresslevel=4, mtime=0)
    stream.write(data)
    stream.flush()
    return data
