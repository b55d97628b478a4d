import gzip
import io
import itertools
import sys
import tracemalloc
from types import SimpleNamespace

import pytest

from tparse.errors import TparseError
from tparse.text import MAX_SENTENCE_CHARACTERS, MAX_TOKEN_CHARACTERS, MAX_TOKENS, MODES, read, split

PROSE = "Notes\n\nDr. Öz of Acme Corp. said that sales rose 4.5% in\nJan. and fell later. Did\nanyone mind?\n"
TREES = "( (S (NP-SBJ (-NONE- *))\n  (VP (VB Go) (-LRB- -LRB-))) )\n\n(X (T a) (T b)) (X (T c) (T d))\n"


@pytest.fixture
def pipe(monkeypatch):
    """Make standard input deliver these chunks, one a read."""

    def feed(chunks):
        chunks = iter(chunks)
        stream = SimpleNamespace(read1=lambda size: next(chunks, b""))
        monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=stream))

    return feed


def records(sentences):
    return [(s.start, s.line, s.text, s.tokens, s.offsets) for s in sentences]


@pytest.mark.parametrize("mode", MODES[:6])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("written", "named"), [("utf-8-sig", "utf-8"), ("utf-16", "utf-16"), ("cp1252",) * 2]
)
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, pipe, mode, newline, written, named):
    clean = TREES if mode == "ptb" else PROSE
    data = clean.replace("\n", newline).encode(written)
    (tmp_path / "a").write_bytes(data)
    (tmp_path / "a.gz").write_bytes(gzip.compress(data))
    pipe(bytes([byte]) for byte in data)
    for path in tmp_path / "a", tmp_path / "a.gz", "-":
        assert records(read(path, mode, named)) == records(split(clean, mode))


def test_a_string_is_indexed_as_given():
    sentences = split("\ufeffOne\r\ntwo.\r\n\r\nThree")
    assert [(s.start, s.line, s.text) for s in sentences] == [(1, 1, "One\r\ntwo."), (14, 4, "Three")]


def test_trees_give_their_tokens_without_traces():
    assert [(s.tokens, s.line, s.start) for s in split(TREES, "ptb")] == [
        (["Go", "-LRB-"], 1, 0),
        (["a", "b"], 4, TREES.index("(X")),
        (["c", "d"], 4, TREES.index("(X")),
    ]
    with pytest.raises(TparseError, match="<text>:2: "):
        list(split("(X (T a))\n(X (T b)", "ptb"))


@pytest.mark.parametrize("mode", ["lines", "tokens"])
def test_lines_stay_aligned(mode):
    sentences = split("a\x0cb\u2028c\x85d\x1ce\n\n \t\nf\rg", mode)
    assert [s.tokens for s in sentences] == [list("abcde"), [], [], ["f"], ["g"]]
    assert list(split("", mode)) == []


@pytest.mark.parametrize(
    ("mode", "chunk"),
    [
        ("text", b"It rained.\n"),
        ("text", b"Did it rain?\n"),
        ("text", b"In the U.S.\n\n"),
        ("text", b"It rained. Then it"),
        ("text", b"It rained in\nParis.\n"),
        ("text", b"The News\nIt rained.\n"),
        ("jsonl", b'{"text": "It rained"}\n'),
        ("csv", b"id,text\n1,It rained\n"),
        ("paragraphs", b"In the U.S.\n"),
        ("lines", b"It rained\n"),
        ("tokens", b"\n"),
        ("ptb", b"(X (T It) (T rained))\n"),
    ],
)
def test_a_sentence_does_not_wait_for_more_input(pipe, mode, chunk):
    chunks = iter([chunk, b"unread"])
    pipe(chunks)
    next(read("-", mode))
    assert list(chunks) == [b"unread"]


@pytest.mark.parametrize(
    ("mode", "unit"), [("text", b"It rained. "), ("ptb", b"(X (T It) (T rained) (T .))")]
)
def test_an_endless_line_yields_sentences(pipe, mode, unit):
    pipe(itertools.repeat(unit * 100))
    assert [s.tokens for s in itertools.islice(read("-", mode), 500)] == [["It", "rained", "."]] * 500


@pytest.mark.parametrize("mode", MODES[:4])
@pytest.mark.parametrize("unit", [b"word ", b"x"])
def test_a_huge_sentence_is_refused_at_once_and_skipped_in_flat_memory(pipe, mode, unit):
    block = unit * (50_000 // len(unit))
    chunks = iter([block] * 200 + [b".\nThe end\n"])
    pipe(chunks)
    tracemalloc.start()
    try:
        sentences = read("-", mode)
        assert next(sentences).refusal.startswith("<stdin>:1: ")
        assert chunks.__length_hint__() > 190
        assert [(s.text, s.line, s.start) for s in sentences] == [("The end", 2, 10_000_002)]
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("mode", MODES[:4])
@pytest.mark.parametrize(
    ("longest", "extra", "reason"),
    [
        (" ".join(["word"] * MAX_TOKENS), " word", "4,000 tokens"),
        ("x" * MAX_TOKEN_CHARACTERS, "x", "a token of more than 50,000 characters"),
        (("x" * 999 + " ") * (MAX_SENTENCE_CHARACTERS // 1000 - 1) + "x" * 1000, "x", "250,000 characters"),
    ],
    ids=["tokens", "token characters", "sentence characters"],
)
def test_limits(mode, longest, extra, reason):
    kept, refused, last = (s for s in split(f"{longest}\n\n{longest}{extra}\n\nEnd", mode) if s.line % 2)
    assert (kept.text, kept.refusal) == (longest, None)
    assert refused.refusal.startswith("<text>:3: ") and reason in refused.refusal
    assert (refused.tokens, last.tokens, last.line) == ([], ["End"], 5)


@pytest.mark.parametrize("rest", [b"\xe9 au lait\n", b"\xc3"])
def test_bad_bytes_are_located_after_the_good_lines_are_read(tmp_path, rest):
    (tmp_path / "a.txt").write_bytes("é\r\n".encode() * 20_000 + b"caf" + rest)
    good = []
    with pytest.raises(TparseError, match=r"a\.txt:20001: .*column 4 .*--encoding"):
        good.extend(read(tmp_path / "a.txt", "lines"))
    assert len(good) == 20_000


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("missing", {}, "missing: cannot read it: No such file"),
        (".", {}, "folder"),
        ("plain.gz", {}, "plain.gz: not a whole gzip"),
        ("cut.gz", {}, "cut.gz: not a whole gzip"),
        ("a", {"encoding": "klingon"}, "unknown encoding 'klingon'"),
        ("a", {"encoding": "hex"}, "unknown encoding 'hex'"),
        ("a", {"encoding": "utf-16"}, "not utf-16"),
        ("a", {"mode": "words"}, "unknown input mode 'words'"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, name, options, message):
    for file, data in {"a": b"Text", "plain.gz": b"Text", "cut.gz": gzip.compress(b"Text")[:-5]}.items():
        (tmp_path / file).write_bytes(data)
    with pytest.raises(TparseError, match=message) as error:
        list(read(tmp_path / name, **options))
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "# *Dogs* bark"),
        ("a.CSV", "id,text\n7,Dogs bark"),
        ("a.tsv", "id\ttext\n7\tDogs bark"),
        ("a.jsonl", '{"text": "Dogs bark"}'),
        ("a.mrg", "(S (N Dogs) (V bark))"),
        ("a.csv.txt", "Dogs bark"),
        ("csv", "Dogs bark"),
    ],
)
def test_the_extension_chooses_the_mode(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(content.encode()))
    for path in tmp_path.iterdir():
        assert [s.tokens for s in read(path)] == [["Dogs", "bark"]]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.html", "HTML"),
        ("a.xml.gz", "XML"),
        ("a.srt", "subtitles"),
        ("a.PDF", "PDF"),
        ("a.docx", "word proc"),
    ],
)
def test_a_kind_of_file_that_is_not_read_is_named_unless_a_mode_is_given(tmp_path, name, cause):
    (tmp_path / name).write_bytes(gzip.compress(b"Hello") if name.endswith(".gz") else b"Hello")
    with pytest.raises(TparseError, match=f"{name}: .*{cause}.*--input"):
        read(tmp_path / name)
    assert [s.text for s in read(tmp_path / name, "text")] == ["Hello"]


def test_standard_input_is_left_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Hi")))
    assert [s.text for s in read("-")] == ["Hi"]
    assert not sys.stdin.closed
