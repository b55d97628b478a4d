"""Decode a file, a .gz file or standard input, block by block."""

import codecs
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress

from evalb.errors import EvalbError
from evalb.files import name_of, read_bytes
from tparse.errors import TparseError


def read_blocks(path: str, encoding: str) -> Iterator[str]:
    """Yield text as it arrives, with \\n for every line end and without a leading byte-order mark."""
    line, column = 1, 1
    try:
        for block in _decode(read_bytes(path), encoding):
            if (line, column) == (1, 1):
                block = block.removeprefix("\ufeff")
            breaks = block.count("\n")
            line += breaks
            column = len(block) - block.rfind("\n") if breaks else column + len(block)
            yield block
    except EvalbError as error:
        raise TparseError(str(error)) from error
    except UnicodeError as error:
        raise TparseError(
            f"{name_of(path)}:{line}: the bytes at column {column} are not {encoding}; "
            "name the file's encoding with --encoding (such as cp1252 or utf-16)"
        ) from error


def whole_lines(blocks: Iterable[str], longest: int) -> Iterator[tuple[str, int]]:
    """Each line, without its \\n, and its offset. Of a line past `longest`, only a start that is past it."""
    pending, offset, skipping = "", 0, False
    for block in blocks:
        *ended, rest = block.split("\n")
        for piece in ended:
            line, pending = pending + piece, ""
            if not skipping:
                yield line, offset
            offset += len(line) + 1
            skipping = False
        pending += rest
        if skipping or len(pending) > longest:
            if not skipping:
                yield pending, offset
            pending, offset, skipping = "", offset + len(pending), True
    if pending:
        yield pending, offset


def _decode(chunks: Iterator[bytes], encoding: str) -> Iterator[str]:
    """Everything before a byte that does not decode is yielded before the error is raised."""
    try:
        "".encode(encoding)  # unlike a look-up, this refuses codecs that are not for text, such as hex
    except (LookupError, ValueError) as error:
        raise TparseError(f"unknown encoding {encoding!r}; --encoding takes names like cp1252") from error
    decoder = codecs.getincrementaldecoder(encoding)()
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for data in chunks:
        state = decoder.getstate()
        try:
            text = decoder.decode(data)
        except UnicodeError:
            decoder.setstate(state)
            good: list[str] = []
            with suppress(UnicodeError):
                good.extend(decoder.decode(bytes([byte])) for byte in data)
            yield newlines.decode("".join(good), final=True)
            raise
        yield newlines.decode(text)
    yield newlines.decode("", final=True)
    yield decoder.decode(b"", final=True)
