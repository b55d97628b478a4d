import json
from pathlib import Path

import numpy as np
import pytest

import tparse
from evalb.cli import main as evalb_main
from tparse.cli.main import main
from tparse.scoring import Charts

GOLD = """\
( (S (NP (DT A) (NN door)) (VP (VBD was) (VP (VBN opened) (NP (-NONE- *-1)))) (. .)))
( (CODE <p>))
( (S (-NONE- *)))
(TOP (S (NP (PRP She)) (VP (VBD saw) (NP (-LRB- -LRB-) (DT the) (JJ old) (NN mill) (-RRB- -RRB-))) (. .)))
"""


class RightBranching:
    batch_tokens, threads, calibration = 1000, 1, (1.0, 0.0)

    def __init__(self):
        self.seen = []

    def score(self, sentences, *_, **__):
        self.seen += [" ".join(sentence.tokens) for sentence in sentences]
        size = max(len(sentence.words) for sentence in sentences) + 1
        scores = np.zeros((len(sentences), size, size), np.float32)
        for chart, sentence in zip(scores, sentences, strict=True):
            chart[:, len(sentence.words)] = 5
        return Charts(scores)


@pytest.fixture(autouse=True)
def gold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold.mrg").write_text(GOLD)


@pytest.fixture
def scorer(monkeypatch):
    scorer = RightBranching()
    monkeypatch.setattr(tparse, "load", lambda model, device, **_: tparse.Parser(scorer))
    return scorer


@pytest.fixture
def evaluate(capsys):
    def evaluate(*arguments):
        assert main(["evaluate", "gold.mrg", *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return evaluate


def test_the_parsers_trees_are_scored(scorer, evaluate):
    record = evaluate("gold.mrg", "--against", "right")
    assert record["f1"] == record["against"]["f1"] == (50 + 80) / 2
    assert (record["scored"], record["total"]) == (4, 8)


def test_long_sentences_are_not_parsed(scorer, evaluate):
    record = evaluate("--max-length", "4")
    assert (record["f1"], record["scored"], record["too_long"]) == (50, 1, 1)
    assert "A door was opened ." in scorer.seen
    assert not any("mill" in sentence for sentence in scorer.seen)


def test_punctuation_is_hidden_without_a_look_at_the_tags(scorer, evaluate):
    Path("gold.mrg").write_text(
        "(S (NN ,) (NP (DT The) (, dog) (NN pen)) (, ,) (VP (VBD fell) (RB down)) (. .))"
    )
    record = evaluate("--drop-punctuation")
    assert scorer.seen == ["The dog pen fell down"]
    assert (record["corpus"]["matched"], record["corpus"]["predicted"]) == (1, 2)


def test_probes_are_refused_for_a_model_that_runs_none(capsys):
    assert main(["evaluate", "gold.mrg", "--probes", "greedy"]) == 1
    assert "runs no probes" in capsys.readouterr().err


def test_a_baseline_needs_no_model(evaluate):
    assert evaluate("--baseline", "oracle", "--model", "absent")["f1"] == (100 + 80) / 2


def test_a_parameter_file(scorer, evaluate, capsys):
    Path("prm").write_text("DELETE_LABEL .\n")
    assert main(["evaluate", "gold.mrg", "-p", "prm"]) == 1
    assert "set LABELED 0" in capsys.readouterr().err
    Path("prm").write_text("DELETE_LABEL .\nLABELED 0\n")
    record = evaluate("-p", "prm")
    assert (record["scored"], record["all"]["Number of Error sentence"]) == (3, 0)


@pytest.mark.parametrize(
    "tree", ["(S (NN word)", "(S" + " (NN word)" * 50_000 + ")"], ids=["malformed", "huge"]
)
def test_a_bad_tree_is_named(scorer, capsys, tree):
    Path("gold.mrg").write_text(GOLD + tree)
    assert main(["evaluate", "gold.mrg"]) == 1
    out, err = capsys.readouterr()
    assert out == ""
    assert err.startswith("tparse: gold.mrg:5: ")


@pytest.mark.parametrize("format", ["ptb", "jsonl"])
@pytest.mark.parametrize("convention", ["sentence", "collins"])
def test_the_shipped_model_scores_the_same_through_a_file(evaluate, capsys, format, convention):
    assert main(["parse", "gold.mrg", "--input", "ptb", "--format", format, "-o", "predicted"]) == 0
    assert evalb_main(["gold.mrg", "predicted", "--convention", convention, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == evaluate("--convention", convention)


def test_penn_style_trees_score_the_same_by_every_road(naming, monkeypatch, evaluate, capsys):
    parser = naming({"the dog saw mills": "S", "the dog": "NP", "saw mills": "S VP", "mills": "NP"})
    monkeypatch.setattr(tparse, "load", lambda *_, **__: parser)
    Path("gold.mrg").write_text("( (S (NP (DT the) (NN dog)) (VP (VBD saw) (NP (NNS mills))) (. .)))")
    Path("prm").write_text("LABELED 1\nDELETE_LABEL .\n")
    record = evaluate("--style", "penn")
    assert (record["labelled_f1"], record["tag_accuracy"]) == (pytest.approx(800 / 9), 50)
    assert evaluate("--style", "penn", "--drop-punctuation") == record
    assert evaluate("--style", "penn", "-p", "prm")["f1"] == pytest.approx(800 / 9)
    for name in "out.ptb", "out.jsonl":
        assert main(["parse", "gold.mrg", "--style", "penn", "--format", name[4:], "-o", name]) == 0
        assert evalb_main(["gold.mrg", name, "--labelled", "--json"]) == 0
        assert json.loads(capsys.readouterr().out) == record
        assert evalb_main(["-p", "prm", "gold.mrg", name, "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["f1"] == pytest.approx(800 / 9)
