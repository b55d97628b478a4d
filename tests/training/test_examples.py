import random
import re

import numpy as np
import pytest

from tparse import TparseError
from tparse.chart import best_trees
from tparse.probes import load_probes
from tparse.probes.files import from_table
from tparse.probes.mining import find_occurrences
from tparse.text import Sentence, split
from tparse.training.augment.roughening import roughened, run_ons
from tparse.training.corpus import gather, well_formed, with_more_speech
from tparse.training.judges.examples import negatives
from tparse.training.teachers.lessons import Lesson, favouring_commas


def forms(sentence):
    return ["" if form in ("``", "''") else form for form in sentence.forms]


@pytest.mark.parametrize("seed", range(5))
def test_patterns_match_what_a_plain_expression_matches(seed):
    classes = {"any": '"a|b|c"', "other": '(?!"a") {any}', "pair": '"a" {other}', "odd": '(?!{pair}) "a"'}
    entry = {"forms": ["x"], "before": '"c" | "\\n"', "span": "({pair} | {odd})+", "after": "(?!{other})"}
    rng = random.Random(seed)
    lines = ["".join(rng.choices("aabc", k=rng.randint(1, 9))) for _ in range(200)]
    plain = re.compile("(?=(?:c|#)((?:a[bc]|(?!a[bc])a)+)(?![bc]))")
    expected = [
        (k, m.start(1) - 1, m.end(1) - 1) for k, line in enumerate(lines) for m in plain.finditer(f"#{line}")
    ]
    probes = from_table({"classes": classes, "probe": [entry]})
    assert find_occurrences(probes, [Sentence.from_tokens(list(line)) for line in lines], forms) == [expected]


@pytest.mark.parametrize(
    ("name", "text", "span"),
    [
        ("subject", 'the "new" owner of the mill has left.', 'the " new " owner of the mill'),
        ("subject with an aside", "Ana Ruiz, a nurse, was there.", "Ana Ruiz , a nurse"),
        ("predicate", "she will stay, but he will not.", "will stay"),
        ("quantity", "it cost more than $5 million in all.", "more than $ 5 million"),
        ("did so", "few have done so yet, or did so.", "did so"),
    ],
)
def test_the_shipped_probes_find_their_phrases(name, text, span):
    [probe] = [probe for probe in load_probes("judges") if probe.name == name]
    [sentence] = split(text, "lines")
    [sites] = find_occurrences([probe], [sentence], forms)
    assert span in [" ".join(sentence.tokens[start:end]) for _, start, end in sites]


def test_inside_negatives_match_their_positives_in_length(sentences):
    [probe] = [probe for probe in load_probes("judges") if probe.name == "subject"]
    [positives] = find_occurrences([probe], sentences, forms, [50])
    found = negatives("inside", sentences, positives, random.Random(0))
    assert [site.end - site.start for site in found] == [site.end - site.start for site in positives]
    assert len(positives) == 50 and len({site.start for site in found}) > 3


def test_sources_take_turns_and_repeats_go():
    first, second = split("A b c.\nA b c.\nD e f.\nToo short.", "lines"), split("G h i.", "lines")
    texts = [sentence.text for sentence in gather([first, second], seed=0)]
    assert texts[1] == "G h i." and sorted(texts) == ["A b c.", "D e f.", "G h i."]
    with pytest.raises(TparseError, match="no sentence"):
        gather([split("Hi.")], seed=0)


def test_filters_and_reordering():
    found = list(split("A b c.\nno capital here.\nA b c d.\nNo stop here\nSo I said.", "lines"))
    assert [sentence.text for sentence in well_formed(found)] == ["A b c.", "A b c d.", "So I said."]
    assert with_more_speech(found) == [found[k] for k in (0, 1, 2, 4, 3)]


def test_roughening_keeps_the_tree():
    [sentence] = split("Long-term debts weigh on well-run firms.")
    scores = np.zeros((7, 7), np.float16)
    scores[0, 2] = scores[2, 6] = scores[3, 6] = scores[4, 6] = 5
    rng, seen = random.Random(0), set()
    for _ in range(200):
        rough, lesson = roughened(sentence, Lesson(scores, np.zeros((7, 7), np.uint8)), rng)
        [tree] = best_trees(lesson.scores[None], [len(rough.words)])
        spans = {"".join(rough.forms[slice(*rough.extent(i, j))]).lower() for i, j in tree[1:]}
        assert spans - {"long-term", "well-run"} == {
            "long-termdebts",
            "weighonwell-runfirms",
            "onwell-runfirms",
            "well-runfirms",
        }
        seen.add(rough.text)
    assert {
        "Long - term debts weigh on well - run firms .",
        "long-term debts weigh on well-run firms .",
    } < seen


def taught(text, *spans):
    [sentence] = split(text)
    scores = np.zeros((len(sentence.words) + 1,) * 2, np.float16)
    scores[*zip(*spans, strict=True)] = 5
    return sentence, Lesson(scores, np.zeros(scores.shape, np.uint8))


def phrases(sentence, lesson):
    [tree] = best_trees(lesson.scores[None], [len(sentence.words)])
    return {" ".join(sentence.forms[sentence.words[k]] for k in range(i, j)).lower() for i, j in tree[1:]}


def test_lost_commas_and_apostrophes_keep_the_tree():
    example = taught("Last week, we didn't pay rent.", (0, 2), (2, 7), (3, 7), (4, 7), (5, 7))
    rng = random.Random(0)
    found = {
        rough.text: phrases(rough, lesson) for rough, lesson in (roughened(*example, rng) for _ in range(999))
    }
    assert found["Last week we didnt pay rent ."] == {
        "last week",
        "we didnt pay rent",
        "didnt pay rent",
        "pay rent",
    }


def test_a_run_on_keeps_the_trees_of_both_sentences():
    examples = [taught("The oven broke.", (0, 2)), taught("We ate out.", (1, 3))]
    joined = [run_on for seed in range(99) for run_on in run_ons(examples, 5, random.Random(seed))]
    found = {sentence.text: phrases(sentence, lesson) for sentence, lesson in joined}
    both = {"the oven", "the oven broke", "ate out", "we ate out"}
    assert len(joined) == 99
    assert found["We ate out , the oven broke ."] == both
    assert found["The oven broke so we ate out ."] == both | {"so we ate out"}


def test_only_spans_that_hold_a_comma_are_favoured():
    sentence, lesson = taught("Ann, a nurse, left.", (1, 3))
    gained = favouring_commas(sentence, lesson, 1).scores - lesson.scores
    assert np.argwhere(gained).tolist() == [[0, 2], [0, 3], [0, 4], [1, 4], [2, 4]]
