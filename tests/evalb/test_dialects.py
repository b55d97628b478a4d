"""Treebanks and predictions that are not written as the Penn Treebank is."""

import gzip
import json
import subprocess
import sys

import pytest

from evalb import Counts, EvalbError, MalformedTree, Tree, WordMismatch, as_tree, baseline, read_trees, score

BODY = "(NP (DT The) (NN dog)) (VP (VBD chased) (NP (DT a) (NN cat)))"
CLEAN = f"( (S {BODY} (. .)))"
OTHER = "( (S (NP (PRP We)) (VP (VBD left) (RB early)) (. .)))"
WORDS = ["The", "dog", "chased", "a", "cat"]
PERFECT = "(X (X The dog) (X chased (X a cat)))"


@pytest.mark.parametrize(
    "gold",
    [
        *(f"(S {BODY} ({tag} .))" for tag in ("PU", "PUN", "PUNCT", "PUNCT##lem=.##")),
        f"( (S {BODY}) (ID 1_news;EN))",
        f"( (META (ID-LOCAL 7) (COMMENT ) (URL a b)) (S {BODY}))",
        f"(TOP (S (META (NN laughs) (RB loudly)) {BODY}))",
        f"( (S {BODY} (-DFL- E_S)))",
        f"(S (NP-SBJ *pro*) (CONJ *) (P *に*) (C 0) {BODY} (NP (NP *T*-1)) (NP\n*ICH*-2))",
    ],
)
def test_what_is_not_a_word(gold):
    result = score([gold], [PERFECT])
    assert (result.sentences[0].words, result.corpus, result.doubts) == (WORDS, Counts(3, 3, 3), [])


def test_asterisks_and_zeros_that_are_words():
    assert as_tree("(S (SYM *) (RB *so*) (CD 0) (T *T*) (NFP *))").tokens == ["*", "*so*", "0", "*T*", "*"]


def test_a_prediction_may_keep_empty_elements():
    predicted = Tree.from_spans(["*pro*", *WORDS], [(0, 3), (3, 6), (4, 6)])
    assert score([f"(S (NP *pro*) {BODY})"], [predicted]).corpus == Counts(3, 3, 3)


@pytest.mark.parametrize(
    ("name", "scored", "right", "left"),
    [
        ("id/dev.mrg.gz", 1000, 43.03, 9.42),
        ("is/dev.mrg.gz", 1000, 53.11, 6.96),
        ("ja/dev.psd.gz", 977, 5.2, 24.39),
    ],
)
def test_known_values(shared, name, scored, right, left):
    gold = list(read_trees(shared / "data/languages" / name))
    results = [score(gold, baseline(side, gold)) for side in ("right", "left")]
    assert [(each.scored, round(each.f1, 2)) for each in results] == [(scored, right), (scored, left)]


def test_psd_files_in_a_folder(write):
    write("gold/a.psd", CLEAN)
    assert score("gold", [PERFECT]).f1 == 100


def test_punctuation_under_an_unknown_tag_is_pointed_out(run, write):
    gold, predicted = write("gold", f"(S {BODY} (Z .))"), write("predicted", f"(X {PERFECT} .)")
    status, out, err = run(gold, predicted, "--json")
    assert status == 0
    assert "such as '.' (gold:1): 1 tagged Z" in err
    assert json.loads(out)["doubts"] == [err.removeprefix("warning: ").strip()]
    _, out, err = run(gold, predicted, "--drop-tag", "Z")
    assert (out.split()[1], err) == ("100.00", "")
    assert "convention:sentence+Z|" in out


@pytest.mark.parametrize(
    "gold", ["( (S (NP The dog) (VP ran) .))", "(S (NP He) (VP said (SBAR 0 (S it ran))))"]
)
def test_untagged_gold_with_stops_or_traces_is_refused(run, write, gold):
    status, out, err = run(write("a.prd", gold), "--baseline", "right")
    assert (status, out) == (1, "")
    assert "(a.prd:1) has no tag for" in err


def test_untagged_gold_of_words_alone_is_scored():
    gold = ["(S (NP The dog) (VP chased (NP a cat)))"]
    assert (score(gold, [PERFECT]).f1, score(gold, [PERFECT]).doubts) == (100, [])
    assert "one-word phrase" in score(gold, [PERFECT], "collins").doubts[0]


def test_brackets_without_labels():
    with pytest.raises(MalformedTree, match=":1: 'The' may be a word or a label"):
        as_tree("( ( The dog ) ( chased ( a cat ) ) )")
    assert as_tree("( S ( NP-x ( DT The ) ( NN dog ) ) ( , , ) )").tokens == ["The", "dog", ","]
    tight = ["((The dog) (chased (a cat)))"]
    assert "the first word of each was taken" in score(tight, tight).doubts[0]


@pytest.mark.parametrize("root", ["S1", "VROOT"])
def test_other_root_wrappers(root):
    result = score([f"({root} (S {BODY}))"], [f"(S {BODY})"], "collins", labelled=True)
    assert (result.f1, result.labelled_f1) == (100, 100)


def test_spmrl_features(run, write):
    gold = write("gold", "(S (NP-SB##case=nom## (D##x## a) (N b)) (VP##t=past## (V c)))")
    test = write("test", "(S (NP (D a) (N##y## b)) (VP (V c)))")
    summary = json.loads(run("-p", write("prm", "LABELED 1"), gold, test, "--json")[1])["all"]
    assert (summary["Bracketing FMeasure"], summary["Tagging accuracy"]) == (100, 100)


def test_a_failed_parse_scores_nothing_and_is_counted(run, write):
    gold = write("gold", f"{CLEAN}\n(S (A a) (B b))\n{CLEAN}\n")
    status, out, err = run(gold, write("predicted", f"(())\n(())\n{PERFECT}\n"), "--json")
    record = json.loads(out)
    assert (status, record["scored"], record["failed"], round(record["f1"], 2)) == (0, 3, 2, 33.33)
    assert (record["corpus"]["recall"], record["corpus"]["precision"]) == (50, 100)
    assert "failed parses, which score 0: 2; the first is sentence 1" in err


@pytest.mark.parametrize(
    ("predicted", "scores"),
    [
        (["(())", PERFECT, "(X We (X left early))"], [100, 100]),
        (["(())", "(X We (X left early))"], [0, 100]),
        (["(())", "(())"], [0, 0]),
    ],
)
def test_a_failed_parse_after_a_sentence_that_needs_none(predicted, scores):
    assert [each.f1 for each in score(["(S (UH Oh))", CLEAN, OTHER], predicted).sentences] == scores


def test_matching_by_position(run, write):
    gold, predicted = write("gold", CLEAN), write("predicted", PERFECT.replace("cat", "N"))
    assert run(gold, predicted)[0] == 1
    assert run(gold, predicted, "--by-position")[1].split()[1] == "100.00"
    assert score(gold, ["(X (X N N) (X N (X N N)) N)"], by_position=True).f1 == 100
    with pytest.raises(WordMismatch):
        score(gold, ["(X N N)"], by_position=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mrg.gz", gzip.compress(CLEAN.encode())),
        ("out.trees", PERFECT),
        ("out.mrg", f"(S {BODY} (. .))"),
        ("out.jsonl", json.dumps({"tokens": [*WORDS, "."], "tags": ["NN"] * 6, "spans": []})),
        ("whole.mrg", CLEAN + OTHER),
    ],
    ids=range(5),
)
def test_predictions_or_copies_in_the_gold_folder(write, name, content):
    write("gold/a.mrg", CLEAN)
    write("gold/b.mrg", OTHER)
    write(f"gold/{name}", content)
    with pytest.raises(EvalbError, match=rf"^gold/{name} "):
        list(read_trees("gold"))


def test_a_treebank_may_repeat_an_article_but_not_hold_the_predictions(run, write):
    for name, tree in ("a", CLEAN), ("b", OTHER), ("c", CLEAN):
        write(f"gold/{name}.mrg", tree)
    assert run("gold", "gold")[0] == 0
    assert "gold/c.mrg is in the gold folder" in run("gold", "gold/c.mrg")[2]


def test_escape_codes_stay_text(run, write):
    gold = write("gold", CLEAN.replace("dog", "\x1b[2J\x9b").replace("(NP", "(N\x07P"))
    out = run(gold, "--baseline", "right", "--worst", 1, "--breakdown")[1]
    assert "missed    N\\x07P [The \\x1b[2J\\x9b]" in out
    err = run("-p", write("prm", "DELETE_LABEL ."), gold, write("test", CLEAN))[2]
    assert "(\\x1b[2J\\x9b|dog)" in err
    assert not set(out + err) & set("\x1b\x07\x9b")


def test_closed_streams(write):
    write("gold", f"(S {BODY} (Z .))")
    command = f"'{sys.executable}' -m evalb gold gold --json "
    assert json.loads(subprocess.check_output(command + "2>&-", shell=True))["f1"] == 100
    done = subprocess.run(command + ">&-", shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "evalb: standard output is closed\n")
