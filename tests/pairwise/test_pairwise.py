import json
from collections import Counter

import numpy as np
import pytest

import evalb
from tparse import TparseError, pairwise
from tparse.cli.main import main
from tparse.pairwise import Pair
from tparse.probes import Probe, load_probes
from tparse.scoring import Charts
from tparse.text import Sentence

GOLD = """\
( (S (NP-SBJ (DT The) (NN gate)) (VP (VBD was) \
(VP (VBN shut) (NP (-NONE- *-1)) (PP (IN at) (NN dusk)))) (. .)))
( (S (NP (PRP We)) (VP (VBD left))))
( (S (ADVP (RB Later)) (, ,) (S (NP (DT the) (NN rain))) (VP (VBD stopped)) (. .)))
"""
TREES = list(evalb.parse_trees(GOLD.splitlines(keepends=True), "gold"))


def pair(text, constituent, other):
    return Pair(Sentence.from_tokens(text.split()), constituent, other, "NP")


def probes(*kinds):
    return [Probe(str(k), kind, ("it",), "") for k, kind in enumerate(kinds)]


def test_every_legal_pair_is_drawn_and_no_other():
    drawn = [pairwise.draw_pairs(TREES[:1], seed)[0][0] for seed in range(400)]
    gold = {(0, 2), (2, 6), (3, 6), (4, 6)}
    legal = {(a, (i, i + a[1] - a[0])) for a in gold for i in range(8 - (a[1] - a[0]))}
    assert {(p.constituent, p.other) for p in drawn} == {(a, b) for a, b in legal if b not in gold}
    assert min(Counter(p.constituent for p in drawn).values()) > 70


def test_the_draw_is_seeded_counts_what_it_skips_and_can_drop_punctuation():
    pairs, skipped = pairwise.draw_pairs(TREES, 3)
    assert (len(pairs), skipped) == (2, 1)
    assert pairs == pairwise.draw_pairs(TREES, 3)[0]
    assert (pairs[1].constituent, pairs[1].label) == ((2, 4), "S")
    bare = pairwise.draw_pairs(TREES, 3, punctuation=False)[0][1]
    assert (bare.sentence.text, bare.constituent) == ("Later the rain stopped", (1, 3))


@pytest.mark.parametrize(
    ("constituent", "other", "expected"),
    [
        ([5, -9, -9], [1, 1, 1], (True, False, False)),
        ([2, 2, -9], [1, 1, 3], (False, False, True)),
        ([2, 2, 2], [3, -3, 2.5], (False, True, False)),
        ([1, 2, 3], [1, 2, 3], (False, False, False)),
        ([41, 41, 41], [40, 40, 40], (True, True, True)),
        ([2, 0], [1, 1], (True, False, False)),
    ],
)
def test_max_average_and_voting(constituent, other, expected):
    logits, outside = np.array([[constituent, other]], np.float32), probes(*["outside"] * len(other))
    assert tuple(pairwise.combine(logits, outside, name)[0] for name in pairwise.COMBINERS) == expected


def test_inside_and_outside_logits_add():
    logits = np.array([[[2, 2], [3, 0]]], np.float32)
    assert pairwise.combine(logits, probes("inside", "outside"))[0]
    assert not pairwise.combine(logits, probes("outside", "outside"))[0]


def test_greedy_selection_takes_complementary_probes_and_stops():
    logits = np.zeros((5, 2, 3), np.float32)
    logits[:2, 0, 0] = logits[:3, 0, 1] = logits[3, 0, 2] = 1
    steps = pairwise.select_greedily(logits, probes(*["outside"] * 3))
    assert [(probe.name, wins.sum()) for probe, wins in steps] == [("1", 3), ("2", 4)]


class Prefers:
    """Likes words 0 to 2, in one pass."""

    batch_tokens, threads, calibration = 100, 1, (1.0, 0.0)

    def score(self, sentences, labels=False):
        size = max(len(sentence.words) for sentence in sentences) + 1
        scores = np.zeros((len(sentences), size, size), np.float32)
        scores[:, 0, 2] = 3
        return Charts(scores)


class Judge:
    """Likes words 0 to 2, by any probe."""

    probes = load_probes("cao")

    def logits(self, items, probes=None):
        assert all(i < j for _, i, j in items)
        return np.array([[(i, j) == (0, 2)] * len(probes) for _, i, j in items], np.float32)


@pytest.mark.parametrize("scorer", [Prefers(), Judge()])
def test_spans_of_tokens_are_scored_by_their_words_less_stray_punctuation(scorer):
    pairs = [
        pair("big dogs bark loudly", (0, 2), (1, 3)),
        pair("big dogs bark loudly", (1, 3), (0, 2)),
        pair("big dogs , we hear often , bark", (3, 6), (0, 3)),
        pair("big dogs cost $ 5 million", (3, 6), (1, 4)),
        pair("big dogs bark loudly . ''", (1, 3), (4, 6)),
    ]
    assert pairwise.wins(scorer, pairs).tolist() == [True, False, True, True, True]


def test_a_one_pass_model_has_no_probes():
    with pytest.raises(TparseError, match="no probes"):
        pairwise.wins(Prefers(), [pair("a b c", (0, 2), (1, 3))], combiner="voting")


def test_the_built_in_sets_are_the_papers():
    full, greedy, cao, rest = (set(load_probes(name)) for name in ("full", "greedy", "cao", "complement"))
    assert (len(full), len(greedy), len(cao)) == (18, 4, 3)
    assert greedy | cao <= full
    assert rest == full - greedy


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.mrg").write_text(GOLD)
    return lambda line: (main(["pairwise", *line.split()]), *capsys.readouterr())


def test_another_systems_scores_are_read_from_the_saved_pairs(run, tmp_path):
    def scored(*scores):
        pair = {"tokens": ["a", "b", "c"], "constituent": [0, 2], "other": [1, 3], "label": "NP"}
        (tmp_path / "s.jsonl").write_text("".join(json.dumps(pair | {"scores": s}) + "\n" for s in scores))
        return run("--scores s.jsonl --json")

    record = json.loads(scored([0.5, -1], [2, 2], [0, 1], [3, float("-inf")])[1])
    assert (record["accuracy"], record["by_label"]["NP"]["pairs"]) == (0.5, 4)
    for bad in None, [1], ["1", "0"], [float("nan"), 0], [True, False]:
        status, out, err = scored([1, 0], bad)
        assert (status, out) == (1, "")
        assert 's.jsonl:2: expected "scores"' in err
    assert "add no option" in run("--scores s.jsonl --model paper")[2]


def test_saved_pairs_give_the_default_model_the_same_result(run, tmp_path):
    drawn = json.loads(run("gold.mrg --json --seed 4 --save-pairs p.jsonl")[1])
    assert (drawn["pairs"], drawn["skipped"]) == (2, 1)
    assert drawn["interval"][0] <= drawn["accuracy"] <= drawn["interval"][1]
    assert [sum(row["pairs"] for row in drawn[key].values()) for key in ("by_label", "by_length")] == [2, 2]
    saved = tmp_path / "p.jsonl"
    assert pairwise.load_pairs(saved)[0].constituent == pairwise.draw_pairs(TREES, 4)[0][0].constituent
    assert run("gold.mrg --seed 4 --save-pairs p.jsonl")[0] == 0
    saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert json.loads(run("--pairs p.jsonl --json")[1]) == drawn | {"skipped": 0}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "give GOLD"),
        ("gold.mrg --pairs p.jsonl", "already drawn"),
        ("--pairs gold.mrg", "gold.mrg:1: not a pair"),
        ("--pairs long.jsonl", "long.jsonl:2: a pair is two"),
        ("short.mrg", "no pairs"),
        ("gold.mrg --probes greedy", "no probes"),
        ("gold.mrg --select", "no probes"),
        ("gold.mrg --save-pairs gold.mrg", "exists"),
    ],
)
def test_mistakes_get_one_line(run, tmp_path, line, message):
    (tmp_path / "short.mrg").write_text(GOLD.splitlines()[1])
    record = {"tokens": ["a", "b", "c"], "constituent": [0, 2], "other": [2, 4], "label": "NP"}
    (tmp_path / "long.jsonl").write_text("\n" + json.dumps(record))
    status, out, error = run(line)
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert message in error
    assert (tmp_path / "gold.mrg").read_text() == GOLD
