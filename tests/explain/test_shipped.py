"""The shipped models. What is asserted holds for any good weights."""

import json
import subprocess
import sys

import pytest

from tparse import TparseError
from tparse.cli.main import main
from tparse.explain import Explainer
from tparse.probes import load_probes

TEXT = "The committee rejected the proposal on Friday."


@pytest.fixture(scope="module")
def shipped():
    return Explainer.load(device="cpu")


def best(span, kind):
    return max(verdict.score for verdict in span.probes if verdict.kind == kind)


@pytest.mark.parametrize("kind", ["outside", "inside"])
def test_a_phrase_passes_and_beats_what_crosses_it(shipped, kind):
    phrase, fragment = (shipped.explain(TEXT, span).focus for span in ("the proposal", "rejected the"))
    assert best(phrase, kind) > max(best(fragment, kind), 0)


def test_the_judges_can_draw_the_tree_too(shipped):
    explanation = Explainer(shipped.judges, shipped.judges).explain(TEXT, every_span=True)
    assert {"The committee", "the proposal", "on Friday"} <= {span.text for span in explanation.constituents}
    assert explanation.to_html().count('role="gridcell" ') == 28


def test_the_judges_tree_follows_the_probes(shipped):
    judging = Explainer(shipped.judges, shipped.judges)
    probes = {probe.name: probe for probe in load_probes("greedy")}
    for name in ("it", "of it"):
        explanation = judging.explain(
            "She put the keys on the table.", probes=[probes[name]], every_span=True
        )
        scores = {span.words: span.probes[0].score for span in explanation.spans}
        best = {(i, i + 1): 0 for i in range(7)}
        for i, j in sorted(scores.keys() - best, key=lambda span: span[1] - span[0]):
            best[i, j] = scores[i, j] + max(best[i, k] + best[k, j] for k in range(i + 1, j))
        assert sum(scores[span.words] for span in explanation.constituents) == pytest.approx(
            best[0, 7], abs=0.1
        )


def test_the_pronoun_test_takes_the_fork_from_the_pizza(shipped):
    span = shipped.explain("She ate the pizza with a fork.", "the pizza with a fork").focus
    assert span.rival.text == "ate the pizza"
    assert [(c.favours, c.sentence) for c in span.contrasts] == [("rival", "She ate [it] with a fork.")]
    assert span.outcome == ("disagree" if span.constituent else "agree")


def test_the_parsers_reasons_need_no_torch():
    code = (
        "import sys; sys.modules['torch'] = None; import tparse.cli.main as m; sys.exit(m.main(sys.argv[1:]))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, "explain", TEXT], capture_output=True, encoding="utf-8"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "for its rival [" in done.stdout
    assert 'tests needs the "torch" extra' in done.stdout.splitlines()[-1]


def test_a_trained_pro_form_is_scored_from_any_set(shipped):
    own = {verdict.probe: verdict for verdict in shipped.explain(TEXT, "the proposal").focus.probes}
    probes = [probe for probe in load_probes("greedy") if probe.name in ("it", "did so")]
    assert shipped.explain(TEXT, "the proposal", probes=probes).focus.probes == [own["it"], own["did so"]]
    assert own["it"].sentence == "The committee rejected [it] on Friday."


@pytest.mark.parametrize(
    ("probe", "message"),
    [
        ('forms = ["yonder"]', "cannot score the probe 'yonder' without training"),
        ('name = "it"\nforms = ["yonder"]', "other forms or another pattern"),
        ('forms = ["it"]\nafter = \'"too"\'', "other forms or another pattern"),
    ],
)
def test_an_untrained_probe_is_refused(shipped, tmp_path, probe, message):
    (tmp_path / "mine.toml").write_text(f"[[probe]]\n{probe}")
    with pytest.raises(TparseError, match=message):
        shipped.explain(TEXT, probes=tmp_path / "mine.toml")


def test_the_command(capsys):
    assert main(["explain", TEXT, "--span", "the proposal", "--format", "json"]) == 0
    probes = json.loads(capsys.readouterr().out)["probes"]
    assert {probe["kind"] for probe in probes} == {"outside", "inside"}
    assert all("[the proposal]" in probe["sentence"] for probe in probes if probe["kind"] == "inside")
