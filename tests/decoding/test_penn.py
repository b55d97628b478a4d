import random
import re
from collections import Counter

import nltk
import numpy as np
import pytest

from tparse import TparseError
from tparse.text import MAX_TOKENS, Sentence
from tparse.trees import Tree

MARKED = [*"abcdefabcdef,,.()[]“”$€5", "--"]


def shape(tree):
    """Without tags."""
    return re.sub(r"\((?:NN|DT|\.) (\S+?)\)", r"\1", str(tree))


def assert_sound(tree):
    """Brackets nest under one root, and the decoder's string is that of its spans."""
    line, read = str(tree), nltk.Tree.fromstring(str(tree))
    assert len(read.leaves()) == len(tree.tokens) and [tag for _, tag in read.pos()] == tree.tags
    spans = tree.spans
    assert spans[0][:2] == (0, len(tree.tokens)) and str(tree) == line
    assert [span._replace(confidence=None) for span in spans] == Tree.read(line, tree.tokens, True).spans


def expected_phrases(scorer, sentence, binary):
    """The words and label of each phrase that a binary tree flattens to."""
    n = len(sentence.words)
    for i, j in sorted([*binary, *((k, k + 1) for k in range(n))], key=lambda span: (span[0], -span[1])):
        none, *others = scorer.chain(sentence, i, j)
        if none <= 0.5 or j - i == n:
            yield from ((i, j, label) for label in scorer.inventory.chains[1 + np.argmax(others)])


@pytest.mark.parametrize(
    ("tokens", "named", "expected"),
    [
        (
            "the old dog barked .",
            {"the old dog barked": "S", "the old dog": "NP", "barked": "VP"},
            "(S (NP the old dog) (VP barked) .)",
        ),
        ("go home !", {"go home": "S VP", "home": "NP"}, "(S (VP go (NP home)) !)"),
        ("pay $ 5 now", {"5": "NP", "pay 5 now": "VP"}, "(VP pay (NP $ 5) now)"),
        ("pay 5 € now", {"5": "NP", "pay 5 now": "VP"}, "(VP pay (NP 5 €) now)"),
        ("say “ a b ” .", {"a b": "NP", "say a b": "S VP"}, "(S (VP say “ (NP a b) ”) .)"),
        ("a [ b ! ] c", {"a b": "NP", "b": "PRN"}, "(S (NP a (PRN [ b ! ])) c)"),
        ("a [ b ] c", {"a b": "NP", "b": "NP"}, "(S (NP a [ (NP b) ]) c)"),
        ("a , b c , d", {"a b c": "NP", "b c": "PRN S"}, "(S (NP a (PRN , (S b c) ,)) d)"),
        ("a -- b -- c", {"b": "NP PRN NP"}, "(S a (NP (PRN -- (NP b) --)) c)"),
        ("a , b -- c “ d ” e", {"b": "PRN", "d": "PRN"}, "(S a , (PRN b) -- c “ (PRN d) ” e)"),
        ("a , b , c , d", {"b": "PRN", "c": "PRN"}, "(S a , (PRN b) (PRN , c ,) d)"),
        ("a , b c , d", {"a b c": "NP", "b c": "NP", "d": "VP"}, "(S (NP a , (NP b c) ,) (VP d))"),
        ("a , b , c , d", {"a b c": "NP", "b c": "NP", "c": "NP"}, "(S (NP a , (NP b , (NP c) ,)) d)"),
        ("a , b c , d", {"a b c": "NP", "c": "NP"}, "(S (NP a , b (NP c)) , d)"),
        ("a , b c , d", {"a b c": "VP", "b c": "NP"}, "(S (VP a , (NP b c)) , d)"),
        ("yes .", {"yes": "NP"}, "(NP yes .)"),
        ("yes", {"yes": "S VP"}, "(S (VP yes))"),
        ("? !", {"yes": "NP"}, "(FRAG ? !)"),
        ("?", {"yes": "NP"}, "(FRAG ?)"),
        ("", {"yes": "NP"}, ""),
    ],
)
def test_where_punctuation_goes(naming, tokens, named, expected):
    [parse] = naming(named).parse_tokens([tokens.split()], style="penn")
    assert shape(parse) == expected


def test_tags_are_in_the_tree_and_the_record(naming):
    [parse] = naming({"the dog": "NP"}).parse("the dog.", style="penn")
    assert str(parse) == "(NP (DT the) (NN dog) (. .))" == parse.to_nltk().pformat()
    assert parse.tags == parse.to_record()["tags"] == ["DT", "NN", "."]


def test_phrases_cover_the_extents_of_their_words(naming):
    rng, parser = random.Random(0), naming()
    parser.scorer.inventory = parser.scorer.inventory._replace(enclosing=())
    corpus = [rng.choices(MARKED, k=rng.randrange(1, 15)) for _ in range(300)]
    for parse in parser.parse_tokens(corpus, style="penn"):
        assert_sound(parse.structure)
        sentence = parse.origin
        for start, end, *_ in parse.spans[1:]:
            first, last = sentence.extent(*sentence.words_in(start, end))
            closed = "," in sentence.forms[first:last] and sentence.forms[last : last + 1] == [","]
            assert start == first and (end == last or (closed and end > last))
    assert sum(parser.scorer.asked) == sum(max(2 * len(Sentence.from_tokens(t).words) - 1, 0) for t in corpus)


def test_phrases_confidences_and_alternatives_match_enumeration(naming, enumeration):
    rng, parser = random.Random(1), naming()
    scorer = parser.scorer
    scorer.inventory = scorer.inventory._replace(calibration=(0.5, -0.3))
    corpus = [rng.choices(MARKED, k=rng.randrange(2, 9)) for _ in range(60)]
    for parse in parser.parse_tokens(corpus, style="penn", k_best=30):
        sentence = parse.origin
        if not sentence.words:
            continue
        truth, merged = enumeration(scorer.chart(sentence), len(sentence.words)), Counter()
        for binary, probability in zip(truth.trees, truth.probabilities, strict=True):
            merged[tuple(expected_phrases(scorer, sentence, binary))] += probability
        best = next(iter(merged))

        def phrases(tree, sentence=sentence):
            return tuple((*sentence.words_in(span.start, span.end), span.label) for span in tree.spans)

        assert phrases(parse) == best and parse.alternatives[0].tree == str(parse)
        for (i, j, label), span in zip(best, parse.spans, strict=True):
            shares = zip(scorer.inventory.chains, scorer.chain(sentence, i, j), strict=True)
            p = sum(share for chain, share in shares if label in chain)
            p *= truth.marginals[i, j] if j - i > 1 else 1
            assert span.confidence == pytest.approx(1 / (1 + np.exp(0.3) * (1 / p - 1) ** 0.5), abs=0.001)
        found = {phrases(each.structure): each.probability for each in parse.alternatives}
        assert len(found) == len(parse.alternatives) == min(30, len(merged))
        assert found == pytest.approx({tree: min(merged[tree], merged[best]) for tree in found}, rel=1e-4)
        assert list(found.values()) == sorted(found.values(), reverse=True)


def test_min_confidence_drops_doubtful_labels_but_not_the_root(naming):
    rng, parser = random.Random(2), naming()
    corpus = [rng.choices(MARKED, k=rng.randrange(1, 15)) for _ in range(50)]
    full, flat = (parser.parse_tokens(corpus, style="penn", min_confidence=least) for least in (None, 0.4))
    for whole, parse in zip(full, flat, strict=True):
        assert_sound(parse.structure)
        assert parse.spans == [whole.spans[0], *(span for span in whole.spans[1:] if span.confidence >= 0.4)]


def test_any_ranges_with_words_that_do_not_cross_can_be_fixed(naming, noisy):
    rng, parser = random.Random(3), naming()
    for _ in range(200):
        sentence = Sentence.from_tokens(tokens := rng.choices(MARKED[4:], k=7))
        [tree] = noisy.parse_tokens([[str(rng.random()) for _ in tokens]])
        ranges = [span[:2] for span in tree.spans] + [(k, k + 1) for k in range(7)]
        fix = {each for each in rng.sample(ranges, 5) if len(set(sentence.words_in(*each))) == 2}
        [parse] = parser.parse_tokens([tokens], style="penn", fix=fix, k_best=2, min_confidence=0.5)
        for tree in (parse.structure, *(each.structure for each in parse.alternatives)):
            assert_sound(tree)
            assert fix <= {span[:2] for span in tree.spans}


def test_fixing_and_forbidding(naming):
    parser = naming({"the dog": "NP", "barked": "VP"})

    def tree(**options):
        return shape(next(parser.parse("the dog barked.", style="penn", **options)))

    assert tree(fix=["dog"]) == "(S (NP the (S dog)) (VP barked) .)"
    assert tree(fix=["barked."]) == "(S (NP the dog) (VP barked .))"
    assert tree(forbid=["barked"]) == "(S (NP the dog) barked .)"
    assert tree(forbid=["the dog"]) == "(S the dog (VP barked) .)"
    for name in ("fix", "forbid"):
        with pytest.raises(TparseError, match=f"cannot {name} '.' .* word"):
            tree(**{name: ["."]})


def test_a_long_sentence_has_the_phrases_and_tags_of_its_windows(naming):
    named = {f"the a{k} b{k}": "NP" for k in range(100)} | {f"c{k}": "VP" for k in range(100)}
    tokens = " ".join(f"the a{k} b{k} c{k} ," for k in range(100)).split()
    [parse] = naming(named).parse_tokens([tokens], style="penn", k_best=2)
    assert shape(parse) == "(S " + " ".join(f"(NP the a{k} b{k}) (VP c{k}) ," for k in range(100)) + ")"
    assert parse.tags == ["DT", "NN", "NN", "NN", "."] * 100
    assert min(span.confidence for span in parse.spans[1:]) > 0.99
    assert parse.alternatives[0].tree == str(parse)


@pytest.mark.parametrize("words", [[], [7], [0, MAX_TOKENS - 1], [5, 6, 2000, 3000, 3001]])
def test_the_longest_sentence_with_few_words(naming, words):
    tokens = ["word" if k in words else "," for k in range(MAX_TOKENS)]
    [parse] = naming().parse_tokens([tokens], style="penn", k_best=2)
    assert_sound(parse.structure)
    assert parse.tags == ["NN" if k in words else "." for k in range(MAX_TOKENS)]


def test_degenerate_lines_keep_their_places(naming):
    parses = list(naming().parse("\nNo\n? !\nStay here\n\n", "lines", style="penn", k_best=2, fix=[]))
    assert [parse.tags for parse in parses] == [[], ["NN"], [".", "."], ["NN", "NN"], []]
    assert all(parse.alternatives == [(str(parse), 1)] for parse in parses)
