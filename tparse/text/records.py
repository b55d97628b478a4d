"""Files that hold many documents, a record each: what they share, and JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tparse.errors import TparseError
from tparse.languages import Language
from tparse.text.files import whole_lines
from tparse.text.plain import of_string, plain_sentences
from tparse.text.sentence import Sentence

MAX_RECORD_CHARACTERS = 10_000_000
TOO_LONG = f"the record has more than {MAX_RECORD_CHARACTERS:,} characters; break it up"

_MOST_MISSES = 20  # if so many records at the start lack a key, the name is at fault and not they


class Fields(NamedTuple):
    """The names of the columns or keys that hold a record's text and its identifier."""

    text: str
    id: str | None

    def options(self) -> list[tuple[str, str]]:
        """Each name that is wanted, with the option that sets it."""
        return [(self.text, "--text-field"), *([(self.id, "--id-field")] if self.id is not None else [])]


class Record(NamedTuple):
    """A document, or what is wrong with it."""

    line: int
    text: str = ""
    id: str | int | None = None
    fault: str | None = None


class BadRecord(Sentence):
    """The refusal of a whole record. Unlike that of a sentence, it has no place in the output."""

    __slots__ = ()


def record_sentences(records: Iterable[Record], source: str, language: Language) -> Iterator[Sentence]:
    """The sentences of each record's text. A record with no identifier has its number, from 0."""
    for number, (line, text, name, fault) in enumerate(records):
        if fault:
            yield BadRecord("", [], 0, source, line, f"{source}:{line}: {fault}")
            continue
        reader = partial(plain_sentences, mode="text", source=source, language=language, line=line)
        for sentence in of_string(text, reader):
            sentence.document = number if name is None else name
            yield sentence


def places(names: Sequence[str], wanted: str) -> list[int]:
    """Where a name is among others: as it is or, failing that, but for letter case and spacing."""
    exact = [k for k, name in enumerate(names) if name == wanted]
    return exact or [k for k, name in enumerate(names) if _folded(name) == _folded(wanted)]


def listed(names: Sequence[str]) -> str:
    """Some names, for a message."""
    return ", ".join([*(repr(name[:40]) for name in names[:12]), *["..."] * (len(names) > 12)]) or "none"


def _folded(name: str) -> str:
    return " ".join(name.replace("_", " ").replace("\ufeff", "").casefold().split())


def json_records(blocks: Iterable[str], source: str, fields: Fields) -> Iterator[Record]:
    """A record for each line that is not blank."""
    misses: int | None = 0
    for number, (line, _) in enumerate(whole_lines(blocks, MAX_RECORD_CHARACTERS), 1):
        if len(line) > MAX_RECORD_CHARACTERS:
            yield Record(number, fault=TOO_LONG)
        elif line := line.lstrip("\ufeff").strip():  # files that were joined have a mark each
            record = _json_record(line, number, fields)
            misses = misses + 1 if record.fault and misses is not None else None
            if misses == _MOST_MISSES:
                raise TparseError(
                    f"{source}:{number}: {record.fault}; the first {misses} records are all bad"
                )
            yield record


def _json_record(line: str, number: int, fields: Fields) -> Record:
    try:
        record = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        return Record(number, fault=f"not JSON at column {error.colno} ({error.msg}); put one object a line")
    except (ValueError, RecursionError):
        return Record(number, fault="the record has a number too long, or is nested too deeply, to read")
    if not isinstance(record, dict):
        return Record(number, fault="the record is not a JSON object; put one object a line")
    values, keys = [], list(record)
    for name, option in fields.options():
        if len(found := places(keys, name)) != 1:
            return Record(number, fault=f"no key {name!r} among {listed(keys)}; name one with {option}")
        values.append(record[keys[found[0]]])
    text = values[0]
    identifier = values[1] if fields.id is not None else None
    if not isinstance(text, str):
        return Record(number, fault=f"the value of {fields.text!r} is not a string")
    if isinstance(identifier, float) and identifier.is_integer():  # as pandas writes a column that has gaps
        identifier = int(identifier)
    if fields.id is not None and type(identifier) not in (str, int):
        return Record(number, fault=f"the value of {fields.id!r} is not a string or a whole number")
    return Record(number, text, identifier)
