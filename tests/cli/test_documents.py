"""Files of each kind through tparse parse."""

import gzip
import json
from pathlib import Path

import pytest

from tparse.cli.main import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_record_names_its_file_and_document(capsys):
    Path("a.txt").write_text("Dogs bark.")
    Path("b.csv").write_text("Key;Review\nr7;Cats purr. Birds sing.\n")
    Path("c.jsonl").write_text('{"key": 8, "review": "Fish swim."}\n{"key": 9}\n{"key": 10, "review": "Go."}')
    arguments = ["--text-field", "review", "--id-field", "key", "-o", "out.jsonl"]
    assert main(["parse", "a.txt", "./b.csv", "c.jsonl", *arguments]) == 1
    assert capsys.readouterr().err.startswith("tparse: c.jsonl:2: no key 'review'")
    records = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert [(r["id"], r["source"], r.get("document"), r["start"], r["text"]) for r in records] == [
        (0, "a.txt", None, 0, "Dogs bark."),
        (1, "./b.csv", "r7", 0, "Cats purr."),
        (2, "./b.csv", "r7", 11, "Birds sing."),
        (3, "c.jsonl", 8, 0, "Fish swim."),
        (4, "c.jsonl", 10, 0, "Go."),
    ]


def test_a_file_that_is_not_read_is_refused_before_any_other_is_parsed(capsys):
    Path("a.txt").write_text("Dogs bark.")
    Path("b.pdf").write_bytes(b"%PDF-1.7\n\xe2\xe3")
    assert main(["parse", "a.txt", "b.pdf"]) == 1
    out, err = capsys.readouterr()
    assert out == "" and err.startswith("tparse: b.pdf: tparse does not read PDF")


@pytest.mark.parametrize(
    ("name", "arguments", "start"),
    [
        ("out.jsonl.gz", [], "{"),
        ("out.HTML", [], "<!DOCTYPE"),
        ("out.svg", [], "<svg"),
        ("out.tex", [], "\\begin{forest}"),
        ("out.txt", [], "(X"),
        ("out.jsonl", ["--format", "ptb"], "(X"),
    ],
)
def test_the_outputs_extension_chooses_the_format(name, arguments, start):
    Path("a.txt").write_text("Dogs bark.")
    assert main(["parse", "a.txt", "-o", name, *arguments]) == 0
    data = Path(name).read_bytes()
    assert (gzip.decompress(data) if name.endswith(".gz") else data).decode().startswith(start)
