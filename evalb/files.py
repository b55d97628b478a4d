"""The bytes of a file, a .gz file or standard input."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from evalb.errors import EvalbError

StrPath = str | os.PathLike[str]

BLOCK = 1 << 16


def name_of(path: StrPath) -> str:
    """What messages call a file."""
    return "<stdin>" if str(path) == "-" else str(path)


def read_bytes(path: StrPath) -> Iterator[bytes]:
    """Yield bytes as they arrive. A name that ends in .gz is decompressed, and "-" is standard input."""
    name = os.fspath(path)
    if name == "-" and sys.stdin is None:
        raise EvalbError("standard input is closed; name a file to read")
    opener = gzip.open if name.lower().endswith(".gz") else open
    stream: Any  # each kind has read1, which returns what has arrived without waiting for more
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else opener(name, "rb") as stream:
            while data := stream.read1(BLOCK):
                yield data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise EvalbError(f"{name}: not a whole gzip file ({error})") from error
    except IsADirectoryError as error:
        raise EvalbError(f"{name}: this is a folder; name the files in it") from error
    except OSError as error:
        raise EvalbError(f"{name_of(name)}: cannot read it: {error.strerror or error}") from error
