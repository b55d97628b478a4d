"""The records of CSV and TSV files, as spreadsheets and scripts write them."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tparse.errors import TparseError
from tparse.text.files import whole_lines
from tparse.text.records import MAX_RECORD_CHARACTERS, TOO_LONG, Fields, Record, listed, places

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # for a table of one column, where a spreadsheet need not quote a comma
_LINES_ABOVE_HEADER = 20

_Line = tuple[int, str]


class _Header(NamedTuple):
    names: list[str]
    delimiter: str


def table_records(blocks: Iterable[str], source: str, fields: Fields, tabs: bool) -> Iterator[Record]:
    """A record for each row below the header, but for empty rows and repeats of the header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS + 1))
    lines = enumerate((line for line, _ in whole_lines(blocks, MAX_RECORD_CHARACTERS)), 1)
    header = _find_header(lines, source, fields, tabs)
    if header is None:
        return
    number, (names, delimiter) = header
    columns = [_column(names, name, option, f"{source}:{number}") for name, option in fields.options()]
    for number, cells in _rows(lines, delimiter, tabs or delimiter == "\t"):
        if isinstance(cells, str):
            yield Record(number, fault=cells)
        elif not any(map(str.strip, cells)) or (len(names) > 1 and cells == names):
            continue
        elif len(cells) <= max(columns) or any(map(str.strip, cells[len(names) :])):
            fault = f"the header has {len(names)} columns and this row {len(cells)}"
            yield Record(number, fault=f"{fault}; quote a cell that holds {delimiter!r} or a line break")
        else:
            yield Record(number, cells[columns[0]], cells[columns[1]].strip() if columns[1:] else None)


def _find_header(
    lines: Iterator[_Line], source: str, fields: Fields, tabs: bool
) -> tuple[int, _Header] | None:
    """The first line that names the text's column, under the delimiter that gives it most cells."""
    above: list[tuple[int, _Header]] = []
    for number, line in lines:
        if len(line) > MAX_RECORD_CHARACTERS:
            raise TparseError(f"{source}:{number}: {TOO_LONG}")
        if not line.strip(_DELIMITERS + ' "'):
            continue
        readings = [_Header(_cells(line, delimiter), delimiter) for delimiter in _DELIMITERS]
        readings.sort(key=lambda header: (len(header.names), tabs and header.delimiter == "\t"), reverse=True)
        for names, delimiter in readings:
            if places(names, fields.text):
                return number, _Header(
                    names, delimiter if len(names) > 1 else "\t" if tabs else _NO_DELIMITER
                )
        above.append((number, readings[0]))
        if len(above) > _LINES_ABOVE_HEADER:
            break
    if above:
        number, header = max(above[:3], key=lambda row: sum(map(bool, row[1].names)))
        _column(header.names, fields.text, "--text-field", f"{source}:{number}")
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _column(names: list[str], name: str, option: str, place: str) -> int:
    found = places(names, name)
    if not found:
        raise TparseError(
            f"{place}: no column {name!r} in the header, {listed(names)}; name one with {option}"
        )
    if len(found) > 1:
        raise TparseError(f"{place}: {len(found)} columns are called {name!r}; rename all but one")
    return found[0]


def _rows(lines: Iterator[_Line], delimiter: str, bare_quotes: bool) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line, and its cells or its fault.

    A stray quote spoils only its own line: the lines that it swallowed are read again, though only once.
    With `bare_quotes` it spoils nothing, since most programs that write tabs give quotes no meaning.
    """
    again: deque[_Line] = deque()
    row: list[_Line] = []
    reread = 0

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(lines, None):
            row.append(line)
            size = len(line[1]) + (size + 1 if len(row) > 1 else 0)
            if size > MAX_RECORD_CHARACTERS:
                raise csv.Error
            yield line[1] + "\n"

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield row[0][0], cells
                row.clear()
            return
        except csv.Error:
            (first, line), last = row[0], row[-1][0]
            if len(row) > 1 and row[1][0] <= reread:
                yield first, f"quotes do not pair up from here to line {last}; double each quote in a cell"
            else:
                again.extendleft(reversed(row[1:]))
                reread = max(reread, last)
                yield first, _spoiled(line, delimiter, bare_quotes)
            row.clear()


def _spoiled(line: str, delimiter: str, bare_quotes: bool) -> list[str] | str:
    if len(line) > MAX_RECORD_CHARACTERS:
        return TOO_LONG
    if bare_quotes:
        return line.split(delimiter)
    return "a quoted cell does not end where it should; double each quote inside a cell"
