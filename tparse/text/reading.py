"""Sentences from a file or a string, in each input mode."""

import os
from collections.abc import Iterable, Iterator
from functools import partial

from evalb.files import name_of
from tparse.languages import ENGLISH, Language, get_language
from tparse.text.files import read_blocks
from tparse.text.modes import choose_mode
from tparse.text.plain import blocks_of, cleaned, of_string, plain_sentences
from tparse.text.records import Fields, json_records, record_sentences
from tparse.text.sentence import Sentence
from tparse.text.trees import tree_sentences


def read(
    path: str | os.PathLike[str],
    mode: str | None = None,
    encoding: str = "utf-8",
    *,
    language: Language | str = ENGLISH,
    text_field: str = "text",
    id_field: str | None = None,
) -> Iterator[Sentence]:
    """Stream the sentences of a file, a .gz file or standard input ("-"). With no mode, its name chooses.

    `start` and `text` refer to the file with \\n for each line end and no byte-order mark; for a table or
    JSON Lines, to the record's text.
    """
    path = os.fspath(path)
    mode, fields = choose_mode(path, mode), Fields(text_field, id_field)
    return _sentences(read_blocks(path, encoding), mode, name_of(path), get_language(language), fields)


def split(
    text: str,
    mode: str = "text",
    *,
    language: Language | str = ENGLISH,
    text_field: str = "text",
    id_field: str | None = None,
) -> Iterator[Sentence]:
    """The sentences of a string. `start` and `text` refer to the string exactly as it is given."""
    mode, fields = choose_mode("", mode), Fields(text_field, id_field)
    reader = partial(_sentences, mode=mode, source="<text>", language=get_language(language), fields=fields)
    if mode in ("csv", "tsv", "jsonl"):
        return reader(blocks_of(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")))
    return reader(blocks_of(cleaned(text))) if mode == "ptb" else of_string(text, reader)


def _sentences(
    blocks: Iterable[str], mode: str, source: str, language: Language, fields: Fields
) -> Iterator[Sentence]:
    if mode == "ptb":
        return tree_sentences(blocks, source, language)
    if mode == "jsonl":
        return record_sentences(json_records(blocks, source, fields), source, language)
    if mode in ("csv", "tsv"):
        from tparse.text.tables import table_records

        return record_sentences(table_records(blocks, source, fields, mode == "tsv"), source, language)
    if mode == "markdown":
        from tparse.text.markdown import markdown_sentences  # its library is slow to import

        return markdown_sentences(blocks, source, language)
    return plain_sentences(blocks, mode, source, language)
