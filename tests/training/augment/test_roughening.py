import random

import numpy as np

from tparse.chart import best_trees
from tparse.text import split
from tparse.training.augment.roughening import roughened, run_ons
from tparse.training.augment.splicing import Names
from tparse.training.teachers.lessons import Lesson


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
    joined = [
        run_on for seed in range(99) for run_on in run_ons(examples, 5, Names(["S"]), random.Random(seed))
    ]
    found = {sentence.text: phrases(sentence, lesson) for sentence, lesson in joined}
    both = {"the oven", "the oven broke", "ate out", "we ate out"}
    assert len(joined) == 99
    assert found["We ate out , the oven broke ."] == both
    assert found["The oven broke so we ate out ."] == both | {"so we ate out"}
