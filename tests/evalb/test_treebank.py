import gzip

import pytest

from evalb import EvalbError, Tree, read_trees

TEXT = "(S (NN café) (NN один))\n( (S\n  (NN b)))\n"


def first_words(*arguments):
    return [tree.tokens[0] for tree in read_trees(*arguments)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("windows.mrg", "\ufeff" + TEXT.replace("\n", "\r\n") + "\r\n\r\n"),
        ("mac.mrg", TEXT.replace("\n", "\r")),
        ("unfinished.txt", TEXT.strip()),
        ("packed.mrg.gz", gzip.compress(TEXT.encode())),
    ],
)
def test_files_as_people_save_them(write, name, content):
    trees = list(read_trees(write(name, content)))
    assert trees == list(read_trees(write("clean.mrg", TEXT)))
    assert [tree.place for tree in trees] == [f"{name}:1", f"{name}:2"]


def test_a_treebank_on_one_long_line(write):
    assert first_words(write("long.mrg", "(S (NN word) (NN other))" * 10_000)) == ["word"] * 10_000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("latin.mrg", b"(A b)\n(NN caf\xe9)\n", "latin.mrg:2: not UTF-8"),
        ("wide.mrg", TEXT.encode("utf-16"), "wide.mrg:1: not UTF-8"),
        ("cut.gz", gzip.compress(TEXT.encode())[:-9], "cut.gz: not a whole gzip file"),
        ("plain.gz", TEXT, "plain.gz: not a whole gzip file"),
        (
            "p.jsonl",
            '\n{"tokens": ["a"], "spans": []}\n{"tokens": "ab", "spans": []}',
            "p.jsonl:3: not a JSON",
        ),
        ("p.jsonl", '{"tokens": ["a"], "spans": [{"start": 0, "end": 2}]}', r"p.jsonl:1: span \(0, 2\)"),
        ("p.jsonl", '{"tokens": ' + "[" * 100_000, "p.jsonl:1: not a JSON"),
    ],
    ids=range(7),
)
def test_bad_files_are_named(write, name, content, message):
    with pytest.raises(EvalbError, match=message):
        list(read_trees(write(name, content)))


def test_json_lines(write):
    text = '\ufeff{"id": 0, "tokens": ["a", "(", "c"], "spans": [{"start": 1, "end": 3}]}\r\n\r\n'
    assert list(read_trees(write("p", text))) == [
        Tree(["a", "(", "c"], ["T"] * 3, [(0, 3, "X"), (1, 3, "X")])
    ]


@pytest.fixture
def ldc(write):
    for number in ("0001", "0200", "0301", "2301", "2300"):
        write(f"ldc/parsed/mrg/wsj/{number[:2]}/wsj_{number}.mrg", f"\n( (S (CD {number}) ))\n")
    write("ldc/parsed/mrg/wsj/24/WSJ_2400.MRG", "( (S (CD 2400) ))\n")
    for name in ("prd/wsj/23/wsj_2300.prd", "mrg/wsj/MERGE.LOG", "mrg/wsj/23/._wsj_2300.mrg"):
        write(f"ldc/parsed/{name}", "not a tree")
    return "ldc"


@pytest.mark.parametrize(
    ("sections", "expected"),
    [
        (None, ["0001", "0200", "0301", "2300", "2301", "2400"]),
        ("23", ["2300", "2301"]),
        (0, ["0001"]),
        ("02-03,24", ["0200", "0301", "2400"]),
        (range(2, 4), ["0200", "0301"]),
    ],
)
def test_sections_of_the_ldc_layout(ldc, sections, expected):
    assert first_words(ldc, sections) == expected


@pytest.mark.parametrize(
    ("sections", "message"), [("02-21", "no file of section 04"), ("test", "look like"), ("3-2", "look like")]
)
def test_sections_that_are_not_there(ldc, sections, message):
    with pytest.raises(EvalbError, match=message):
        first_words(ldc, sections)


def test_a_section_is_not_read_twice(ldc, write):
    write("ldc/copy/wsj_2300.mrg", "(A b)")
    with pytest.raises(EvalbError, match="would both be read"):
        first_words(ldc, "23")


def test_no_trees_at_a_path(write):
    write("notes/readme.txt", "hello")
    with pytest.raises(EvalbError, match="no file in this folder"):
        first_words("notes")
    with pytest.raises(EvalbError, match="no such file"):
        first_words("absent")


@pytest.mark.parametrize(("name", "count"), [("masc", 4787), ("mctb", 3000)])
def test_real_treebanks(shared, name, count):
    assert sum(1 for _ in read_trees(shared / "data" / "treebanks" / name)) == count
