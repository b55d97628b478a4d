import json
import pickle
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tparse import Parse, Parser, TparseError
from tparse.cli.main import main
from tparse.explain import Explainer
from tparse.explain import explainer as module
from tparse.languages import get_language
from tparse.models.choice import Choice
from tparse.probes import Probe

TEXT = "The committee rejected the proposal on Friday."


@pytest.fixture
def explain(explainer, monkeypatch, capsys):
    """Runs the command with the fake models."""
    monkeypatch.setattr(
        module, "load_scorer", lambda name, _: explainer.judges if name == "judges" else explainer.scorer
    )

    def explain(*arguments, status=0):
        assert main(["explain", *arguments]) == status
        out, err = capsys.readouterr()
        assert not (out if status else err)
        return err if status else out

    return explain


def test_the_tree_is_the_parsers_and_only_its_brackets_and_their_rivals_are_judged(explainer):
    explanation = explainer.explain(TEXT)
    assert [explanation.parse] == list(Parser(explainer.scorer).parse(TEXT, labels=True))
    assert [(span.text, span.label) for span in explanation.constituents] == [
        ("The committee rejected the proposal on Friday", "S"),
        ("The committee", "NP"),
        ("rejected the proposal on Friday", "VP"),
        ("rejected the proposal", "VP"),
        ("the proposal", "NP"),
        ("on Friday", "PP"),
    ]
    shown = [(span.start, span.end) for span in explanation.constituents]
    rivals = [span.rival[:2] for span in explanation.constituents[1:]]
    assert sorted(explainer.judges.asked) == sorted({*shown, *rivals})
    assert pickle.loads(pickle.dumps(explanation)) == explanation
    with pytest.raises(TparseError, match="every_span=True"):
        explanation.to_html()


def test_probabilities_rivals_and_crossings_agree_with_enumeration(explainer):
    explanation = explainer.explain("rejected the proposal on Friday", every_span=True)
    inner = [span for span in explanation.spans if 1 < span.end - span.start < 5]

    def cross(a, b):
        a, b = set(range(a.start, a.end)), set(range(b.start, b.end))
        return a & b and a - b and b - a

    trees = [
        tree for tree in combinations(inner, 3) if not any(cross(*pair) for pair in combinations(tree, 2))
    ]
    liked = {"the proposal", "on Friday", "rejected the proposal"}
    scores = {**dict.fromkeys(liked, 2), "the proposal on Friday": 1}
    weights = np.exp([sum(scores.get(span.text, 0) for span in tree) for tree in trees])
    shares = {span.text: weights[[span in tree for tree in trees]].sum() / weights.sum() for span in inner}
    assert [span.rival for span in explanation.spans if span not in inner] == [None] * 6
    assert (len(explanation.spans), len(trees)) == (15, 14)
    for span in inner:
        p = shares[span.text]
        crossing = {other.text: shares[other.text] for other in inner if cross(span, other)}
        assert span.probability == pytest.approx(p, abs=1e-4)
        assert crossing[span.rival.text] == pytest.approx(max(crossing.values()))
        assert span.rival.probability == pytest.approx(max(crossing.values()), abs=1e-4)
        assert span.confidence == pytest.approx(1 / (1 + np.exp(-0.8 * np.log(p / (1 - p)) - 0.3)), abs=1e-3)
        assert span.constituent == (span.text in liked)
        assert span.crosses == [(b.start, b.end) for b in inner if b.text in liked and cross(span, b)]


def test_a_span_as_json(explain, explainer):
    record = json.loads(explain(TEXT, "--span", "proposal on", "--format", "json"))
    rival = record["span"]["rival"]
    assert list(rival) == ["start", "end", "text", "probability"]
    assert explainer.judges.asked == [(4, 6), (rival["start"], rival["end"])]
    assert rival["probability"] > 0.5 > record["span"]["probability"]
    assert Parse.from_record(record).text == TEXT
    assert (record["span"]["constituent"], record["span"]["crosses"]) == (False, [[2, 5], [3, 5], [5, 7]])
    by_name = {verdict["probe"]: verdict for verdict in record["probes"]}
    assert list(by_name["it"]) == ["probe", "kind", "sentence", "score"]
    assert by_name["it"]["sentence"] == "The committee rejected the [it] Friday."
    assert by_name["frame 2"]["sentence"] == "They will [proposal on]."
    expected = [explainer.judges.score_of(verdict["sentence"]) for verdict in record["probes"]]
    assert [verdict["score"] for verdict in record["probes"]] == pytest.approx(sorted(expected, reverse=True))
    assert len(expected) == len(explainer.judges.probes)


def test_the_text_leads_with_each_bracket_and_its_rival(explain, explainer):
    tree, root, *blocks = explain(TEXT).split("\n\n")
    assert tree.splitlines()[0].endswith("NP─┬─ The")
    assert root.endswith("probability 1.00; nothing crosses the whole sentence")
    for span, block in zip(explainer.explain(TEXT).constituents[1:], blocks, strict=True):
        start, end, text, probability = span.rival
        assert block.splitlines()[:2] == [
            f"[{span.text}] {span.start}:{span.end}  {span.label}, confidence {span.confidence:.2f}",
            f"  probability {span.probability:.2f}, against {probability:.2f}"
            f" for its rival [{text}] {start}:{end}",
        ]


def test_the_text_of_a_span_has_its_crossings_and_every_probe(explain):
    text = explain(TEXT, "--span", "committee rejected", "--probes", "full")
    lines = text.split("\n\n")[1].splitlines()
    assert lines[0].startswith("[committee rejected] 1:3  not in the tree, confidence 0.")
    assert lines[2:5] == [
        "  crosses [The committee] 0:2",
        "  crosses [rejected the proposal on Friday] 2:7",
        "  crosses [rejected the proposal] 2:5",
    ]
    assert text.count("  outside  ") == 18


def test_good_english_is_not_shown_as_failing(told):
    text = str(told({"[the proposal] is here.": 4}).explain(TEXT, "the proposal"))
    assert "[the proposal] is here." in text
    assert "frame 0 -5.00" in text
    assert "They talked about" not in text
    assert not any(mark in text for mark in ("✗", "✓", "fail"))


def test_a_judge_draws_its_tree_from_the_probes_that_are_shown(explainer):
    class Drawing(type(explainer.judges), type(explainer.scorer)):
        def score(self, sentences, labels=False):
            charts = super().score(sentences, labels)
            for i, j in combinations(range(len(charts.scores[0])), 2):
                charts.scores[0, i, j] = self.logits([(sentences[0], i, j)]).max()
            return charts

    judge = Drawing()
    judge.score_of = lambda rewrite: 9.0 * (rewrite in ("[x] barked", "The [y]"))
    for form, expected in [("x", "The dog"), ("y", "dog barked")]:
        probes = [Probe(form, "outside", (form,), "")]
        _, inner = Explainer(judge, judge).explain("The dog barked", probes=probes).constituents
        assert (inner.text, inner.probes[0].score, inner.outcome) == (expected, 9, "agree")
    assert judge.probes is Drawing.probes


def test_penn_style_explains_the_attachment_that_a_flat_phrase_hides(penn):
    explanation = penn.explain(TEXT, style="penn")
    assert [explanation.parse] == list(Parser(penn.scorer).parse(TEXT, style="penn"))
    assert [span.label for span in explanation.constituents] == ["S", "NP", "S+VP", "NP", "NP"]
    drawn = {(span.end, span.start): span.confidence for span in reversed(explanation.parse.spans)}
    assert all(span.confidence == drawn[span.end, span.start] for span in explanation.constituents[1:])
    [flat] = explanation.to_record()["flattened"]
    assert (flat["text"], flat["rival"]["text"]) == ("rejected the proposal", "the proposal on Friday")
    assert (flat["constituent"], flat["confidence"]) == (False, 0)
    assert "[rejected the proposal] 2:5  flattened into its parent\n" in str(explanation)
    assert "[Friday] 6:7  NP, confidence 1.00; one word" in str(penn.explain(TEXT, "Friday", style="penn"))
    assert penn.explain(TEXT, "the proposal on Friday", style="penn").focus.crosses == []


def test_penn_style_needs_a_model_with_tags(explain, explainer):
    assert "only binary trees" in explain(TEXT, "--style", "penn", status=1)
    with pytest.raises(TparseError, match="binary or penn"):
        explainer.explain(TEXT, style="flat")


def test_no_judges(explain, explainer):
    record = json.loads(explain(TEXT, "--judges", "none", "--format", "json"))
    assert "No constituency test" in record["notice"]
    for alone, judged in zip(record["constituents"], explainer.explain(TEXT).constituents, strict=True):
        assert alone == {**judged.to_record(), "probes": [], "contrasts": [], "outcome": None}
    assert "no judge to score" in explain(TEXT, "--judges", "none", "--probes", "full", status=1)


def test_another_language_is_read_as_such_and_gets_no_english_judges(explain, monkeypatch):
    chosen = Choice("default", get_language("is"), False)
    monkeypatch.setattr(module, "choose", lambda *_: chosen)
    explanation = Explainer.load(language="is").explain("Hundurinn geltir hátt.")
    assert explanation.parse.origin.language.code == "is"
    assert str(explanation).endswith("the shipped judges know only English.")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["a dog saw a dog", "--span", "3:5"], "a dog saw [it]\n"),
        ([TEXT, "--span", "Friday"], "[Friday] 6:7  one word, which every tree has\n"),
        ([TEXT, "--span", "on Friday."], "[on Friday] 5:7  PP"),
        (["She didn’t pay $5.", "--span", "didn’t pay $5"], "She [it].\n"),
        (["Go."], "Go\n"),
        (["Go", "--span", "Go"], "  [it]\n"),
        (["\ufeffThe dog\r\n\r\nbarked. ", "--span", "dog barked"], "The [it].\n"),
        (["It rained. We left.", "--input", "lines", "--span", "We left"], "It rained. [it].\n"),
        (["I ca n't go", "--input", "tokens", "--span", "2:4"], "I ca [it]\n"),
    ],
)
def test_awkward_requests(explain, arguments, expected):
    assert expected in explain(*arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a dog saw a dog", "--span", "a dog"], "occurs 2 times; give a range of tokens instead (0:2, 3:5)"),
        ([TEXT, "--span", "the prop"], "is not a run of whole tokens"),
        ([TEXT, "--span", ""], "is not a run of whole tokens"),
        ([TEXT, "--span", "3:30"], "not a range of the sentence's 8 tokens"),
        ([TEXT, "--span", "."], "only punctuation"),
        (["It rained. We left."], "a second begins at 'We left.'"),
        ([" "], "no words"),
        (["?!"], "no words"),
        (["word " * 161], "161 tokens, and explain takes at most 160"),
        (["word " * 61, "--format", "html"], "at most 60"),
        (["x" * 2001], "at most 2,000 characters"),
        ([TEXT, "--probes", "absent.toml"], "no such probe file"),
    ],
)
def test_bad_requests_are_refused_before_a_model_loads(explain, monkeypatch, arguments, message):
    monkeypatch.delattr(module, "load_scorer")
    assert message in explain(*arguments, status=1)


def test_a_refusal_does_not_wait_for_torch():
    code = "import sys, tparse.cli.main as m; m.main(['explain', '?']); print('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def test_which_model_judges(explainer, monkeypatch):
    parser, judge = type(explainer.scorer), type(explainer.judges)
    models = {"default": parser(), "large": parser(), "judges": judge(), "paper": judge()}
    monkeypatch.setattr(module, "load_scorer", lambda name, _: models[name])
    assert Explainer.load().judges is models["judges"]
    assert Explainer.load("paper").judges is models["paper"]
    both = Explainer.load("paper", "judges")
    assert (both.scorer, both.judges) == (models["paper"], models["judges"])
    assert Explainer.load("paper", "none").judges is None
    for name in ("default", "large"):
        with pytest.raises(TparseError, match=f"{name}: this model has no probes"):
            Explainer.load(judges=name)


@settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(pieces=st.lists(st.sampled_from([*'ab  ()"“$,.-_<\x1b\n\u200b\udcff🙂', " c ", "n't"]), max_size=14))
def test_any_text_is_explained_or_refused(explainer, pieces):
    try:
        explanation = explainer.explain("".join(pieces), every_span=True)
    except TparseError as error:
        assert "no words" in str(error) or "one sentence" in str(error)
        return
    words = explanation.spans[0].words[1]
    assert len(explanation.constituents) == words - 1
    assert all(span.probability + span.rival.probability < 1.001 for span in explanation.spans if span.rival)
    assert all(span.constituent != bool(span.crosses) for span in explanation.spans)
    assert b"\x1b" not in (str(explanation) + explanation.to_html()).encode()
    assert json.loads(json.dumps(explanation.to_record())) == explanation.to_record()
