"""CSV, TSV and JSON Lines."""

import json

import pytest

from tparse.errors import TparseError
from tparse.text import records, split, tables

WANTED = [("a", 0, "Good, cheap."), ("a", 13, 'I said "yes".'), ("c", 0, "Slow;\nvery slow")]
CLEAN = 'id,text\na,"Good, cheap. I said ""yes""."\nb,\nc,"Slow;\nvery slow"\n'


def found(text, mode, **fields):
    return [s.refusal or (s.document, s.start, s.text) for s in split(text, mode, **fields)]


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("id,text", " ID , Text "),
        "Reviews of May,\n\nFrom the shop\n" + CLEAN,
        CLEAN.replace("b,\n", "\n,\nid,text\nb,\n") + ",\n",
        'sep=;\nid;text;\na;"Good, cheap. I said ""yes"".";\nb;;\nc;"Slow;\nvery slow";\n',
        'text\tid\nGood, cheap. I said "yes".\ta\n"Slow;\nvery slow"\tc',
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(table):
    assert found(table, "csv", id_field="id") == WANTED


def test_json_lines_read_as_the_table_does():
    rows = [("a", 'Good, cheap. I said "yes".'), ("b", ""), ("c", "Slow;\nvery slow")]
    text = "\n\n".join(json.dumps({"Key": key, "body": body}) for key, body in rows)
    assert found(text, "jsonl", id_field="key", text_field="body") == WANTED


def test_records_are_numbered_from_0_and_know_their_line():
    assert [(s.document, s.line) for s in split("Title\n" + CLEAN, "csv")] == [(0, 3), (0, 3), (2, 5)]


def test_one_column_need_not_quote_its_commas():
    assert found('text\nYes, please\n"No, thanks"\n', "csv") == [(0, 0, "Yes, please"), (1, 0, "No, thanks")]


def test_quotes_in_tsv_may_be_text():
    table = 'id\ttext\n1\t"Fine" he said\n2\t"Never closed\n3\tLast\n'
    assert [text for _, _, text in found(table, "tsv")] == ['"Fine" he said', '"Never closed', "Last"]


@pytest.mark.parametrize(
    ("mode", "bad", "cause"),
    [
        ("csv", "2,Good, cheap", "2 columns and this row 3"),
        ("csv", "2", "2 columns and this row 1"),
        ("csv", '2,"Never closed', "quoted cell"),
        ("csv", '2,"Fine" he said', "quoted cell"),
        ("csv", "2," + "x" * 200, "more than"),
        ("jsonl", '{"id": 2, "text": "Cut', "not JSON"),
        ("jsonl", '["Hi"]', "not a JSON object"),
        ("jsonl", '{"id": 2, "body": "Hi"}', "no key 'text' among 'id', 'body'"),
        ("jsonl", '{"id": 2, "text": null}', "not a string"),
        ("jsonl", '{"id": [2], "text": "Hi"}', "whole number"),
        ("jsonl", '{"text": "Hi"}', "--id-field"),
        ("jsonl", "[" * 200, "more than"),
    ],
)
def test_a_bad_record_is_named_and_the_rest_are_read(monkeypatch, mode, bad, cause):
    for module in records, tables:
        monkeypatch.setattr(module, "MAX_RECORD_CHARACTERS", 100)
    row = '{0},"Row {0}"' if mode == "csv" else '{{"id": "{0}", "text": "Row {0}"}}'
    lines = ["id,text" if mode == "csv" else "", row.format(1), bad, row.format(3), row.format(4)]
    first, refusal, *rest = found("\n".join(lines), mode, id_field="id")
    assert refusal.startswith("<text>:3: ") and cause in refusal
    assert [first, *rest] == [(k, 0, f"Row {k}") for k in "134"]


def test_json_nested_too_deeply_is_a_bad_record():
    assert "nested too deeply" in found("[" * 100_000, "jsonl")[0]


@pytest.mark.parametrize(
    ("mode", "text", "message"),
    [
        (
            "csv",
            "id;review\n1;Good",
            "<text>:1: no column 'text' in the header, 'id', 'review'.*--text-field",
        ),
        ("csv", "Text,TEXT\nGood,Bad", "2 columns are called 'text'"),
        ("jsonl", '{"body": "Hi"}\n' * 500, "<text>:20: no key 'text'.*--text-field"),
    ],
)
def test_a_wrong_name_stops_the_file(mode, text, message):
    with pytest.raises(TparseError, match=message):
        found(text, mode)


def test_a_long_document_fits_in_a_cell():
    assert len(found("id,text\n1," + f"It is {'very' * 500} long. " * 100, "csv")) == 100
