"""Treebanks on disk: files, folders and the sections of the Wall Street Journal."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path

from evalb.errors import EvalbError
from evalb.files import BLOCK, StrPath, name_of, read_bytes
from evalb.folders import FolderCheck
from evalb.jsonl import parse_record
from evalb.ptb import parse_trees
from evalb.tree import Tree

Sections = str | int | Iterable[int] | None

SUFFIXES = (".mrg", ".ptb", ".tree", ".trees", ".parse", ".penn", ".psd", ".jsonl")
MAX_LINE = 100_000_000  # characters, where a line must be held whole
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_trees(path: StrPath, sections: Sections = None) -> Iterator[Tree]:
    """Stream the trees of a file (bracketed or JSON Lines, plain or .gz), of a folder, or of "-".

    `sections`, such as "23", "02-21" or "22,24", picks Wall Street Journal sections.
    """
    return read_treebanks([path], sections)


def read_treebanks(paths: Iterable[StrPath], sections: Sections = None) -> Iterator[Tree]:
    """`read_trees` over several paths. The sections may be spread among them."""
    paths = list(paths)
    files = tree_files(paths, sections)
    checks = {Path(path): FolderCheck() for path in paths if Path(path).is_dir()}
    for file in files:
        trees = parse_lines(read_lines(file), name_of(file))
        folder = next((folder for folder in checks if file.is_relative_to(folder)), None)
        yield from checks[folder].watch(file, trees) if folder else trees
    for check in checks.values():
        check.finish()


def tree_files(paths: Iterable[StrPath], sections: Sections = None) -> list[Path]:
    """The files that some paths stand for: a folder's in name order, subfolders included."""
    files = [file for path in paths for file in _files_under(Path(path))]
    if sections is None:
        return files
    wanted = _section_numbers(sections)
    files = [file for file in files if _section_of(file) in wanted]
    if missing := wanted - {_section_of(file) for file in files}:
        number = f"{min(missing):02}"
        raise EvalbError(f"found no file of section {number}, such as wsj/{number}/wsj_{number}01.mrg")
    seen: dict[tuple[int | None, str], Path] = {}
    for file in files:
        first = seen.setdefault((_section_of(file), file.name.lower().partition(".")[0]), file)
        if first is not file and file.name.lower().startswith("wsj_"):
            raise EvalbError(f"{first} and {file} would both be read; name a folder with only one copy")
    return files


def read_lines(file: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, long ones in pieces. The last piece ends a line."""
    utf8 = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(utf8, translate=True)
    line, held, piece = 1, "", "\n"
    for data in chain(read_bytes(file), [b""]):
        pieces = io.StringIO(held + decoder.decode(data, final=not data)).readlines()
        held = pieces.pop() if data and pieces and pieces[-1][-1] != "\n" and len(pieces[-1]) < BLOCK else ""
        for piece in pieces:
            if not piece.isascii() and _UNDECODED.search(piece):
                raise EvalbError(f"{name_of(file)}:{line}: not UTF-8 text; save the file as UTF-8")
            yield piece
            line += piece.endswith("\n")
    if not piece.endswith("\n"):
        yield "\n"


def whole_lines(pieces: Iterable[str], source: str) -> Iterator[tuple[int, str]]:
    """Join the pieces that `read_lines` gives, and number the lines."""
    line, held, size = 1, [], 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size > MAX_LINE:
            raise EvalbError(f"{source}:{line}: the line is longer than {MAX_LINE:,} characters")
        if piece.endswith("\n"):
            yield line, "".join(held)
            line, held, size = line + 1, [], 0


def parse_lines(lines: Iterator[str], source: str, *, traces: bool = False) -> Iterator[Tree]:
    """Read JSON Lines if the text begins with a brace, and bracketed trees otherwise."""
    blank = 0
    for first in lines:
        if first.strip():
            whole = chain(repeat("\n", blank), [first], lines)
            if first.lstrip().startswith("{"):
                return (
                    parse_record(text, source, n) for n, text in whole_lines(whole, source) if text.strip()
                )
            return parse_trees(whole, source, traces=traces)
        blank += first.endswith("\n")
    return iter(())


def _files_under(path: Path) -> list[Path]:
    if not path.is_dir():
        if str(path) != "-" and not path.exists():
            raise EvalbError(f"{path}: no such file or folder")
        return [path]
    files = []
    for folder, subfolders, names in os.walk(path, followlinks=True):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        files += [Path(folder, name) for name in names if _holds_trees(name)]
    if not files:
        raise EvalbError(f"{path}: no file in this folder ends in {', '.join(SUFFIXES)}; name the files")
    for packed in sorted(set(files) & {file.with_name(file.name + ".gz") for file in files}):
        raise EvalbError(f"{packed} and {packed.with_suffix('')} would both be read; keep only one of them")
    return sorted(files)


def _holds_trees(name: str) -> bool:
    return not name.startswith(".") and name.lower().removesuffix(".gz").endswith(SUFFIXES)


def _section_of(file: Path) -> int | None:
    match = re.match(r"wsj_(\d\d)\d\d\.", file.name.lower()) or re.fullmatch(r"(\d\d)", file.parent.name)
    return int(match[1]) if match else None


def _section_numbers(sections: str | int | Iterable[int]) -> set[int]:
    if not isinstance(sections, str | int):
        return set(sections)
    numbers: set[int] = set()
    for part in str(sections).split(","):
        match = re.fullmatch(r"(\d\d?)(?:-(\d\d?))?", part.strip())
        if not match or not (run := range(int(match[1]), int(match[2] or match[1]) + 1)):
            raise EvalbError(f"sections {sections!r} should look like 23, 02-21 or 22,24")
        numbers.update(run)
    return numbers
