"""Labelled F1, tag accuracy and attachment."""

import json
import random
from dataclasses import replace

import pytest

from evalb import Attachment, Counts, EvalbError, Tree, read_trees, score

COLLINS = "LABELED 1\nEQ_LABEL ADVP PRT\n" + "".join(
    f"DELETE_LABEL {label}\n" for label in ("TOP", "-NONE-", ",", ":", "``", "''", ".")
)
GOLD = "( (S (NP-SBJ (PRP We)) (VP (VBD paid) (PRT (RP up)) (NP (NP ($ $) (CD 5)) (-NONE- *))) (. .)))"
PREDICTED = "(S (NP (PRP We)) (VP (VBN paid) (ADVP (RP up)) (QP (NP (NN $) (CD 5)))) (NN .))"


def test_labels_and_tags():
    result = score([GOLD], [PREDICTED], labelled=True)
    assert result.labelled.counts == Counts(5, 6, 6)
    assert (result.labelled_f1, result.tag_accuracy) == (pytest.approx(500 / 6), 75)
    assert result.labelled.by_label() == {
        "NP": (2, 3, 2),
        "S": (1, 1, 1),
        "VP": (1, 1, 1),
        "ADVP": (1, 1, 1),
        "QP": (0, 0, 1),
    }
    assert "labelled:yes" in result.signature
    assert (result.f1, result.doubts) == (100, [])
    with pytest.raises(EvalbError, match="labelled=True"):
        _ = score([GOLD], [PREDICTED]).labelled_f1


def test_one_word_sentences_count_and_absent_ones_are_missed():
    gold = [GOLD, "(INTJ (UH Oh) (. !))"]
    assert score(gold, gold, labelled=True).labelled.counts == Counts(7, 7, 7)
    result = score(gold, [GOLD], labelled=True)
    assert result.labelled.counts == Counts(6, 7, 6)
    assert "without a parse: 1" in result.doubts[0]


def test_unlabelled_predictions_are_pointed_out(run, gold_file):
    status, _, err = run(gold_file, "--baseline", "right", "--labelled")
    assert status == 0
    assert "have no labels" in err
    assert "have no tags" in err


def test_json_lines_carry_labels_tags_and_chains(run, write):
    spans = [(0, 6, "S"), (0, 1, "NP"), (1, 5, "VP"), (2, 3, "ADVP"), (3, 5, "QP"), (3, 5, "NP")]
    record = {
        "tokens": ["We", "paid", "up", "$", "5", "."],
        "tags": ["PRP", "VBN", "RP", "NN", "CD", "NN"],
        "spans": [{"start": start, "end": end, "label": label} for start, end, label in spans],
    }
    files = write("p.jsonl", json.dumps(record)), write("p.mrg", PREDICTED)
    assert list(read_trees(files[0])) == list(read_trees(files[1]))
    for file in files:
        labelled = json.loads(run(write("gold", GOLD), file, "--labelled", "--json")[1])
        assert (round(labelled["labelled_f1"], 2), labelled["tag_accuracy"]) == (83.33, 75)
        status, out, err = run("-p", write("prm", COLLINS), "gold", file)
        assert status == 0
        assert "Bracketing FMeasure       =  83.33" in out
        assert "only the gold trees have a root wrapper" in err
    assert "labelled      F1 83.33, precision 83.33, recall 83.33\n" in run("gold", file, "--labelled")[1]


def test_it_agrees_with_the_c_programs_rules_on_a_real_treebank(run, write, shared):
    path = shared / "data/treebanks/mctb/forum.mrg"
    rng = random.Random(0)

    def spoil(tree):
        spans = [span for span in tree.spans[1:] for _ in range(rng.choice([0, 1, 1, 1, 2]))]
        spans = [(i, j, rng.choice([label, label, "NP", "PRT"])) for i, j, label in spans]
        return replace(tree, spans=[tree.spans[0], *spans])

    predicted = write("predicted", "".join(f"{spoil(tree)}\n" for tree in read_trees(path)))
    classic = json.loads(run("-p", write("prm", COLLINS), path, predicted, "--json")[1])
    assert 40 < classic["f1"] < 70
    assert score(path, predicted, labelled=True).labelled_f1 == pytest.approx(classic["f1"])


def clause(obj="(DT the) (NN key)", preposition="(IN on)", to_noun=False):
    phrases = f"(NP {obj}) (PP {preposition} (NP (NNS hooks)))"
    return f"(S (NP (PRP We)) (VP (VBD put) {f'(NP {phrases})' if to_noun else phrases}) (. .))"


@pytest.mark.parametrize("gold", [False, True])
@pytest.mark.parametrize(("end", "to_noun"), [(4, False), (5, False), (6, True), (7, True)])
def test_attachment(gold, end, to_noun):
    predicted = Tree.from_spans(["We", "put", "the", "key", "on", "hooks", "."], [(2, end)])
    assert score([clause(to_noun=gold)], [predicted]).attachment == Attachment(gold == to_noun, 1)


def test_what_is_no_case_of_attachment(run, write):
    trees = clause("(PRP it)"), clause(preposition="(IN of)"), clause(preposition="(VBG following)"), clause()
    gold = write("gold", "\n".join(trees))
    assert "attachment    100.00 (1 of 1 cases)\n" in run(gold, gold, "--breakdown")[1]
    record = json.loads(run(gold, "--baseline", "right", "--json")[1])
    assert record["attachment"] == {"accuracy": 0, "right": 0, "cases": 1}
