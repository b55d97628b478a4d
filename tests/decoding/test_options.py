import math
import random
from copy import copy
from dataclasses import replace

import pytest

import evalb
from tparse import Parser, TparseError
from tparse.scoring import LABELS
from tparse.text import Sentence

WORDS = ["we", "saw", "the", "man", "with", "the", "hat"]


def ranges(tree):
    return tuple(span[:2] for span in next(evalb.parse_trees([tree])).spans)


def assert_matches(parse, truth):
    assert tuple(span[:2] for span in parse.spans) == truth.trees[0]
    assert [s.confidence for s in parse.spans] == [round(truth.marginals[s[:2]], 3) for s in parse.spans]
    assert [ranges(tree) for tree, _ in parse.alternatives] == truth.trees
    assert [probability for _, probability in parse.alternatives] == pytest.approx(truth.probabilities, 1e-5)


def chart_of(parser, tokens):
    return parser.scorer.score([Sentence.from_tokens(tokens)]).scores[0]


def test_trees_confidences_and_alternatives_match_enumeration(noisy, enumeration):
    sentences = [WORDS[i:j] for i in range(6) for j in range(i + 2, 8)]
    for parse in noisy.parse_tokens(sentences, k_best=200):
        assert_matches(parse, enumeration(chart_of(noisy, parse.tokens), len(parse.tokens)))


def test_constraints_match_enumeration(noisy, enumeration):
    rng = random.Random(0)
    spans = [(i, j) for i in range(5) for j in range(i + 2, 7)]
    refused = 0
    for _ in range(300):
        fix, forbid = set(rng.sample(spans, rng.randrange(3))), set(rng.sample(spans, rng.randrange(6)))
        truth = enumeration(
            chart_of(noisy, WORDS[:6]), 6, lambda tree, a=fix, b=forbid: a <= set(tree) and b.isdisjoint(tree)
        )
        parses = noisy.parse_tokens([WORDS[:6]], k_best=50, fix=fix, forbid=forbid)
        if truth.trees:
            assert_matches(next(parses), truth)
        else:
            refused += 1
            with pytest.raises(TparseError):
                next(parses)
    assert 50 < refused < 250


def test_any_ranges_that_do_not_cross_can_be_fixed_whatever_the_punctuation(noisy):
    rng = random.Random(0)
    for _ in range(300):
        tokens = rng.choices("abc,.()“”$", k=9)
        [tree] = noisy.parse_tokens([[str(rng.random()) for _ in tokens]])
        fix = {span[:2] for span in rng.sample(tree.spans, rng.randrange(1, 5))}
        [parse] = noisy.parse_tokens([tokens], fix=fix, k_best=3, min_confidence=1)
        assert fix <= {span[:2] for span in parse.spans}
        assert all(fix <= set(ranges(tree)) for tree, _ in parse.alternatives)


def test_brackets_as_phrases(liking):
    parser = liking()
    [parse] = parser.parse(
        "Old dogs don't bark, ever.", fix=["Old dogs", "don't  bark"], forbid="don't bark, ever."
    )
    assert [span[:2] for span in parse.spans] == [(0, 8), (0, 7), (0, 6), (0, 5), (0, 2), (2, 5), (3, 5)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"fix": [(0, 3), (2, 4)]},
            r"<tokens>:1: fixed brackets 'we saw the' \(0:3\) and 'the man' .* cross",
        ),
        ({"fix": ["the hat"], "forbid": [(5, 8)]}, "both fixed and forbidden"),
        ({"fix": [(0, 3)], "forbid": [(0, 2), (1, 3)]}, "no binary tree"),
        ({"forbid": [(0, 7)]}, "all the sentence's words"),
        ({"forbid": ["hat ."]}, "fewer than two words"),
        ({"fix": [(5, 9)]}, "5:9 is not a range of the sentence's 8 tokens"),
        ({"fix": [(-2, 3)]}, "not a range"),
        ({"forbid": [(3, 3)]}, "not a range"),
        ({"fix": (0, 2)}, "a phrase or a .start, end. pair"),
        ({"fix": ["he man"]}, "not a run of whole tokens"),
        ({"fix": [""]}, "not a run of whole tokens"),
        ({"fix": ["the"]}, r"occurs 2 times.*\(2:3, 5:6\)"),
        ({"fix": 3}, "fix takes a list"),
        ({"forbid": b"the hat"}, "forbid takes a list"),
        ({"fix": {"the hat": 1}}, "fix takes a list"),
        ({"fix": [None]}, "a phrase or a .start, end. pair"),
        ({"fix": [(0.5, 2)]}, "a phrase or a .start, end. pair"),
        ({"label": True}, "no option 'label'; the options are .*labels"),
        ({"labels": "no"}, "labels must be True or False"),
        ({"confidence": 0.9}, "confidence must be True or False"),
        ({"style": ["penn"]}, "binary or penn"),
        ({"style": "penn"}, "only binary trees"),
        ({"k_best": True}, "from 1 to 1,000"),
        ({"k_best": "3"}, "from 1 to 1,000"),
        ({"k_best": 0}, "from 1 to 1,000"),
        ({"k_best": 10**9}, "from 1 to 1,000"),
        ({"min_confidence": 90}, "from 0 to 1"),
        ({"min_confidence": math.nan}, "from 0 to 1"),
    ],
)
def test_bad_options_are_named(noisy, options, message):
    with pytest.raises(TparseError, match=message):
        list(noisy.parse_tokens([[*WORDS, "."]], **options))


def test_confidence_is_the_calibrated_marginal(noisy, enumeration):
    scorer = copy(noisy.scorer)
    scorer.calibration = (0.4, -0.7)
    marginals = enumeration(chart_of(noisy, WORDS), 7).marginals
    [parse] = Parser(scorer).parse_tokens([[*WORDS, "."]])
    assert [span.confidence for span in parse.spans[:2]] == [1, 1]
    for start, end, confidence, _ in parse.spans[2:]:
        logit = math.log(marginals[start, end] / (1 - marginals[start, end]))
        assert confidence == round(1 / (1 + math.exp(-(0.4 * logit - 0.7))), 3)


def test_min_confidence_flattens(liking):
    parser = liking("the man")
    [parse] = parser.parse("we saw the man today.", min_confidence=0.9, confidence=False, k_best=1)
    assert str(parse) == "(X (X (T we) (T saw) (X (T the) (T man)) (T today)) (T .))"
    assert parse.to_nltk().pformat(margin=100) == str(parse)
    assert len(ranges(parse.alternatives[0].tree)) == 5


def test_skipping_confidence_keeps_the_tree(noisy):
    [full], [quick] = (noisy.parse_tokens([WORDS], confidence=confidence) for confidence in (True, False))
    assert quick.spans == [span._replace(confidence=None) for span in full.spans]


def test_labels_are_those_of_the_words_in_a_bracket(liking):
    [parse] = liking("we paid").parse("we paid $5.", labels=True, k_best=2)
    root, subject = LABELS[0 + 3], LABELS[0 + 2]
    assert str(parse) == f"(X ({root} ({subject} (T we) (T paid)) (X (T $) (T 5))) (T .))"
    assert parse.alternatives[0].tree == str(parse) == parse.to_nltk().pformat(margin=100)


def test_a_scorer_names_its_own_labels(noisy):
    scorer = copy(noisy.scorer)
    scorer.score = lambda *arguments: replace(noisy.scorer.score(*arguments), names=tuple("abcdefgh"))
    short, long = Parser(scorer).parse_tokens([WORDS[:2], WORDS * 30], labels=True)
    assert str(short) == "(c (T we) (T saw))"
    assert {span.label for span in long.spans} == {*"abcdefgh", "X"}


def test_binary_labels_are_the_coarse_ones_of_a_scorer_with_tags(naming):
    parser = naming({"we sell the old shop": "S", "sell the old shop": "S VP", "the old shop": "NP"})
    [parse] = parser.parse("we sell the old shop.", labels=True, k_best=1)
    assert [span.label for span in parse.spans] == ["X", "S", "VP", "NP", "X"]
    assert parse.tags is None and parse.alternatives[0].tree == str(parse)
