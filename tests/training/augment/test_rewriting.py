import random

import numpy as np

import evalb
from tparse.chart import best_trees
from tparse.text import Sentence
from tparse.training.augment.rewriting import rewrites
from tparse.training.augment.splicing import Names
from tparse.training.teachers.lessons import Lesson

NAMES = Names(
    ["", "NP", "VP", "S", "S VP", "SQ", "SBARQ", "SINV", "WHADVP", "WHNP", "SQ VP", "ADJP"],
    ["DT", "NN", "NNP", "PRP", "MD", "VB", "VBD", "VBZ", "WRB", "WP", "CC", "JJ"],
)
TREES = [
    "(S (NP (DT The) (NN cook)) (VP (MD will) (VP (VB taste) (NP (PRP it)))))",
    "(S (NP (NNP Ana) (NNP Ruiz)) (VP (VBD sang)))",
]


def taught(brackets):
    [tree] = evalb.parse_trees([brackets])
    lesson = Lesson.of_spans(len(tree.tokens), [(i, j) for i, j, _ in tree.spans if j - i > 1], 9)
    for i, j, label in tree.spans:
        lesson.labels[i, j] = NAMES.label(label)
    np.fill_diagonal(lesson.labels, [*map(NAMES.tag, tree.tags), 0])
    return Sentence.from_tokens([*tree.tokens, "."]), lesson


def written(sentence, lesson):
    n = len(sentence.words)
    spans = [*best_trees(lesson.scores[None], [n])[0].tolist(), *([k, k + 1] for k in range(n))]
    nodes = [(i, j, label) for i, j in spans for label in NAMES.labels[lesson.labels[i, j]].split()]
    tags = [NAMES.tags[tag] for tag in lesson.labels.diagonal()[:n]]
    return str(evalb.Tree([sentence.forms[t] for t in sentence.words], tags, nodes))


def test_questions_commands_and_quotations_have_the_trees_that_the_tests_predict():
    examples = list(map(taught, TREES))
    made = {
        written(*each) for seed in range(150) for each in rewrites(examples, 6, NAMES, random.Random(seed))
    }
    cook, taste = "(NP (DT the) (NN cook))", "(VP (VB taste) (NP (PRP it)))"
    assert made >= {
        f"(SQ (MD Will) {cook} {taste})",
        f"(SQ (VBZ Does) {cook} {taste})",
        f"(SBARQ (WHADVP (WRB Why)) (SQ (VBD did) {cook} {taste}))",
        "(S (VP (VB Taste) (NP (PRP it))))",
        f"(SBARQ (WHNP (WP Who)) (SQ (VP (MD will) {taste})))",
        "(NP (DT The) (NN cook))",
        f"(S (CC But) {cook} (VP (MD will) {taste}))",
        "(S (CC And) (NP (NNP Ana) (NNP Ruiz)) (VP (VBD sang)))",
        f"(S (NP (DT The) (NN cook)) (VP (MD will) (VP (VB taste) {cook})))",
        f"(SINV {TREES[0]} (VP (VBD said)) (NP (NNP Ana) (NNP Ruiz)))",
    }
    assert list(map(written, *zip(*examples, strict=True))) == TREES


def test_two_adjectives_stand_where_one_did():
    frame = "(S (NP (DT A) {} (NN cook)) (VP (VBD sang)))".format
    examples = [taught(frame(f"(JJ {word})")) for word in ("tall", "shy")]
    made = {
        written(*each) for seed in range(30) for each in rewrites(examples, 4, NAMES, random.Random(seed))
    }
    assert frame("(ADJP (JJ tall) (CC and) (JJ shy))") in made
