"""Other languages with the shipped models, from the command line, Python and spaCy."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import tparse
from tparse.cli.main import main
from tparse.models.choice import choose

pytest.importorskip("torch")
spacy = pytest.importorskip("spacy")

INDONESIAN = "Adik saya membeli buku baru di toko itu. Dia akan membaca buku itu di rumah.\n"
JAPANESE = "私の友達は駅の近くで新しい本を買った。"


def phrases(record):
    return {" ".join(record["tokens"][s["start"] : s["end"]]): s.get("label") for s in record["spans"]}


def test_the_language_chooses_the_model_and_the_model_the_language():
    for given, model, code in [
        ((None, None), "default", "en"),
        ((None, "en"), "default", "en"),
        ((None, "is"), "multilingual", "is"),
        ((None, "ja"), "japanese", "ja"),
        (("japanese", None), "japanese", "ja"),
        (("multilingual", "ja"), "multilingual", "ja"),
    ]:
        choice = choose(*given)
        assert (choice.model, choice.language.code, choice.assumed) == (model, code, given == (None, None))


def test_indonesian_by_transfer(records):
    first, _ = records(INDONESIAN, "--language", "id", "--labels")
    assert phrases(first).items() >= {"Adik saya": "NP", "di toko itu": "PP", "buku baru": "NP"}.items()
    assert all(0 < span["confidence"] <= 1 for span in first["spans"])


def test_japanese_in_python_and_in_spacy():
    parser = pickle.loads(pickle.dumps(tparse.load(language="ja")))
    [parse] = parser.parse(JAPANESE, labels=True)
    expected = {"私 の 友達": "NP", "私 の 友達 は": "PP", "駅 の 近く で": "PP", "新しい 本 を": "PP"}
    assert phrases(parse.to_record()).items() >= expected.items()
    nlp = spacy.blank("ja")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("tparse")
    assert [sent._.parse_string for sent in nlp(JAPANESE).sents] == [str(parse)]
    with pytest.raises(tparse.TparseError, match="'ja', not 'id'"):
        parser.parse(INDONESIAN, language="id")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--language zz", "unknown language 'zz'"),
        ("--language id --style penn", "only binary trees"),
        ("--language id --model default", "is for the language 'en', not 'id'"),
        ("", "--language"),
    ],
)
def test_mistakes_get_one_line_and_no_output(parse, arguments, cause):
    status, out, err = parse(INDONESIAN * 20, *arguments.split())
    assert (status, out) == (1, "")
    assert cause in err and err.count("\n") == 1


def test_foreign_text_is_refused_everywhere_unless_english_is_insisted_on(parse, capsys):
    text = INDONESIAN * 20
    assert parse(text, "--language", "en")[1].count("\n") == 40
    Path("gold.mrg").write_text(("(S " + " ".join(f"(T {w})" for w in INDONESIAN.split()) + ")\n") * 20)
    for line in "evaluate gold.mrg", "train parser in.txt -o new", "train judge in.txt -o new":
        assert main(line.split()) == 1
        assert "--language en" in capsys.readouterr().err
    piped = subprocess.run(
        [sys.executable, "-m", "tparse", "parse"], input=text * 50, capture_output=True, text=True
    )
    assert piped.returncode == 1 and "--language en" in piped.stderr
    parser = tparse.load()
    with pytest.raises(tparse.TparseError, match="language="):
        list(parser.parse(text))
    assert len(list(parser.parse(text, language="en"))) == 40


def test_evaluate_takes_a_language(tmp_path, capsys):
    gold = "(IP (PP (NP (PP (N 私) (P の)) (N 友達)) (P は)) (PP (N 本) (P を)) (VB 読む) (PU 。))"
    (tmp_path / "gold.psd").write_text(gold, "utf-8")
    assert main(["evaluate", str(tmp_path / "gold.psd"), "--language", "ja", "--threads", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["f1"] > 85
