"""tparse parse with the shipped model. Everything asserted holds for any weights."""

import gzip
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import nltk
import pytest

import evalb
import tparse
from tparse.cli.main import main
from tparse.models.folder import FORMAT, MANIFEST, NAMES, SHIPPED
from tparse.scoring import LABELS
from tparse.text import MAX_TOKENS

AMBIGUOUS = "She saw the man with the telescope."


def ranges(record):
    return {(span["start"], span["end"]) for span in record["spans"]}


@pytest.mark.parametrize(
    ("mode", "text"),
    [
        ("text", "Dogs\nbark. Cats (often) purr."),
        ("paragraphs", "Dogs bark. Cats (often) purr.\n"),
        ("lines", "Dogs bark.\nCats (often) purr.\n"),
        ("tokens", "Dogs bark .\nCats -LRB- often -RRB- purr .\n"),
        ("ptb", "(S (N Dogs) (V bark) (. .))\n(S (N Cats) (L -LRB-) (A often) (R -RRB-)\n(V purr) (. .))"),
    ],
)
def test_every_mode_gives_binary_trees_that_read_back(parse, mode, text):
    status, out, _ = parse(text, "--input", mode)
    trees = [nltk.Tree.fromstring(line) for line in out.splitlines()]
    assert status == 0
    assert [" ".join(tree.leaves()) for tree in trees] == ["Dogs bark .", "Cats -LRB- often -RRB- purr ."]
    assert {len(node) for tree in trees for node in tree.subtrees() if node.label() == "X"} == {2}
    assert [tree.tokens for tree in evalb.parse_trees([out])] == [tree.leaves() for tree in trees]


def test_records_point_into_their_files_and_ids_run_on(parse, capsys):
    texts = ["Dogs bark.  Zoë said “no”.", "\n\nCats purr."]
    Path("a.txt").write_text(texts[0], encoding="utf-8")
    Path("b.txt.gz").write_bytes(gzip.compress(texts[1].encode()))
    assert main(["parse", "a.txt", "b.txt.gz", "--format", "jsonl"]) == 0
    found = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [record["id"] for record in found] == [0, 1, 2]
    for record, text in zip(found, [texts[0], *texts], strict=True):
        assert text.startswith(record["text"], record["start"])
        assert [record["text"][a:b] for a, b in record["offsets"]] == record["tokens"]
        assert all(0 <= span["confidence"] <= 1 for span in record["spans"])


def test_a_record_is_one_line_even_to_splitlines(records):
    [record] = records("Dogs\u2028bark\x85loudly", "--input", "lines")
    assert record["text"] == "Dogs\u2028bark\x85loudly"


def test_a_refused_sentence_keeps_its_line_and_the_rest_is_parsed(parse):
    status, out, err = parse(f"One\n\n{'x ' * (MAX_TOKENS + 1)}\nTwo\n", "--input", "lines")
    assert (status, out) == (1, "(X (T One))\n\n\n(X (T Two))\n")
    assert err.startswith("tparse: in.txt:3: ") and err.count("\n") == 1


def test_bytes_in_another_encoding(parse):
    text = "One\ncafé\n".encode("cp1252")
    status, out, err = parse(text, "--input", "lines")
    assert (status, out) == (1, "(X (T One))\n")
    assert "in.txt:2" in err and "--encoding" in err
    assert parse(text, "--input", "lines", "--encoding", "cp1252")[1].endswith("(X (T café))\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.txt"], "missing.txt: No such file"),
        (["--model", "nowhere"], "nowhere: not a model"),
        (["--min-confidence", "90"], "from 0 to 1"),
        (["--resume"], "needs -o"),
        (["--probes", "greedy"], "runs no probes"),
        (["-o", "nowhere/out"], "nowhere/out: No such file"),
        (["-o", "."], "Is a directory"),
        (["--fix", "saw the", "--fix", "the man"], "cross"),
        (["--fix", "the man", "--forbid", "2:4"], "both fixed and forbidden"),
        (["--fix", "a unicorn"], "a unicorn"),
    ],
)
def test_mistakes_get_one_line_and_no_output(parse, arguments, cause):
    status, out, err = parse(AMBIGUOUS, *arguments)
    assert (status, out) == (1, "")
    assert cause in err and err.count("\n") == 1


@pytest.mark.parametrize("cause", ["truncated", "missing", "upgrade tparse"])
def test_a_broken_model_folder_is_refused(parse, cause):
    model = Path(shutil.copytree(SHIPPED / "default", "model"))
    graph, manifest = model / "scores.onnx", json.loads((model / MANIFEST).read_text())
    if cause == "truncated":
        graph.write_bytes(graph.read_bytes()[:-1])
    elif cause == "missing":
        graph.unlink()
    else:
        (model / MANIFEST).write_text(json.dumps({**manifest, "format": FORMAT + 1}))
    status, out, err = parse(AMBIGUOUS, "--model", "model")
    assert (status, out) == (1, "")
    assert cause in err and err.count("\n") == 1


def test_threads_that_share_a_parser_get_the_commands_records(records):
    texts = [" ".join(f"Boat {n} left dock {k} after the storm." for n in range(80)) for k in range(6)]
    parser = tparse.load()
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda text: [p.to_record() for p in parser.parse(text, labels=True)], texts))
    commands = [records(text, "--labels") for text in texts]
    assert found == [[{**record, "source": "<text>"} for record in each] for each in commands]


def test_labels_and_minimum_confidence(records):
    [full] = records(AMBIGUOUS, "--labels")
    assert {span["label"] for span in full["spans"]} <= {*LABELS, "X"}
    least = min(span["confidence"] for span in full["spans"]) + 0.0005
    [flat] = records(AMBIGUOUS, "--labels", "--min-confidence", str(least))
    assert flat["spans"] == [span for span in full["spans"] if span["confidence"] >= least]


def test_k_best_lists_all_five_trees_of_four_words(parse, records):
    [record] = records("Old men and women", "--k-best", "9")
    trees = [alternative["tree"] for alternative in record["alternatives"]]
    assert len(set(trees)) == 5 and trees[0] == record["tree"]
    out = parse("Old men and women", "--k-best", "9")[1]
    rows = [line.split("\t") for line in out.removesuffix("\n\n").splitlines()]
    assert [tree for _, tree in rows] == trees
    assert sum(float(probability) for probability, _ in rows) == pytest.approx(1, abs=1e-4)


def test_fixed_and_forbidden_brackets(records):
    [record] = records(AMBIGUOUS, "--fix", "man with", "--fix", "0:2")
    assert {(3, 5), (0, 2)} <= ranges(record)
    start, end = min(ranges(records(AMBIGUOUS)[0]), key=lambda span: span[1] - span[0])
    assert (start, end) not in ranges(records(AMBIGUOUS, "--forbid", f"{start}:{end}")[0])


@pytest.mark.parametrize("count", [0, 1, 700])
def test_svg_is_one_document_for_any_number_of_sentences(parse, count):
    root = ElementTree.fromstring(parse("Dogs bark.\n\n" * count, "--input", "lines", "--format", "svg")[1])
    pictures = [group[0] for group in root]
    assert len(pictures) == count
    assert int(root.get("height")) >= sum(int(picture.get("height")) for picture in pictures)


def test_html_and_terminal_pictures_show_each_sentence(parse):
    page = parse("Dogs bark. Cats purr.", "--format", "html")[1]
    assert page.startswith("<!DOCTYPE html>") and page.endswith("</html>\n") and page.count("<svg") == 2
    assert parse("Dogs bark.", "--format", "tree")[1] == "─┬─┬─ Dogs\n │ └─ bark\n └─ .\n\n"


def test_a_word_broken_at_a_lines_end_reads_as_one_word(parse, records):
    text = "The commit-\ntee met a well-\n  known man."
    leaves = nltk.Tree.fromstring(parse(text)[1]).leaves()
    assert leaves == ["The", "committee", "met", "a", "well-known", "man", "."]
    for form in ("tree", "svg", "latex"):
        assert "committee" in parse(text, "--format", form)[1]
    assert records(text)[0]["tokens"][1] == "commit-\ntee"


def test_threads_change_neither_the_trees_nor_a_resumed_job(parse):
    assert parse(AMBIGUOUS, "--threads", "1") == parse(AMBIGUOUS)
    assert parse(AMBIGUOUS, "-o", "out", "--resume", "--threads", "1")[0] == 0
    status, _, err = parse(AMBIGUOUS, "-o", "out", "--resume", "--threads", "2")
    assert status == 0 and "is finished" in err


def test_options_that_the_model_cannot_follow_are_refused_before_any_output(parse):
    old = str(Path(__file__).parents[1] / "fixtures/model-format-1")
    status, out, err = parse(AMBIGUOUS, "--model", old, "--style", "penn", "--format", "html")
    assert (status, out) == (1, "") and "only binary trees" in err


def test_help_names_every_shipped_model(capsys):
    with pytest.raises(SystemExit):
        main(["parse", "--help"])
    said = capsys.readouterr().out.partition("  --model M")[2].partition("--device")[0]
    assert all(name in said for name in NAMES)
