import re

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evalb
from tparse.text import Sentence

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
MARKED = st.lists(st.sampled_from([*"abcd,.()[]“”$", "--", '"']), max_size=14)


def shape(parse):
    return re.sub(r"\(T (\S+)\)", r"\1", str(parse)).replace("(X ", "(")


def word_spans(sentence, parse):
    inside = ([k for k, word in enumerate(sentence.words) if s.start <= word < s.end] for s in parse.spans)
    return {(words[0], words[-1] + 1) for words in inside if len(words) >= 2}


@pytest.mark.parametrize(
    ("tokens", "phrases", "expected"),
    [
        ("The dog barked .", ["The dog"], "(((The dog) barked) .)"),
        ("-- a b ? !", [], "(((-- (a b)) ?) !)"),
        ("a b , c d", ["a b"], "(((a b) ,) (c d))"),
        ("it cost $ 5 million", [], "(it (cost (($ 5) million)))"),
        ("it cost 20 € here", ["cost 20"], "(it ((cost (20 €)) here))"),
        ("US$ 5 bought it .", [], "(((US$ 5) (bought it)) .)"),
        ("“ go home , ” she said .", ["go home"], "((((“ ((go home) ,)) ”) (she said)) .)"),
        ("she said , “ go home . ”", [], "(she ((said ,) ((“ ((go home) .)) ”)))"),
        ("she said , “ go home .", [], "((she ((said ,) (“ (go home)))) .)"),
        ("a [ b ] , c", ["a b"], "(((a (([ b) ])) ,) c)"),
        ("a [ “ $ 5 ” ] .", [], "((a (([ ((“ ($ 5)) ”)) ])) .)"),
        ("a [ ! ] b", [], "(a ((([ !) ]) b))"),
        ("“ a b ” c", ["b c"], "(“ (a ((b ”) c)))"),
        ("] a [", [], "((] a) [)"),
        ("! ? !", [], "((! ?) !)"),
        ("Yes .", [], "(Yes .)"),
        ("Yes", [], "(Yes)"),
        ("", [], ""),
    ],
)
def test_where_punctuation_goes(liking, tokens, phrases, expected):
    [parse] = liking(*phrases).parse_tokens([tokens.split()])
    assert shape(parse) == expected


@seeded
@given(MARKED)
def test_punctuation_leaves_the_tree_over_words_alone(noisy, tokens):
    sentence = Sentence.from_tokens(tokens)
    [marked, bare] = noisy.parse_tokens([tokens, [tokens[k] for k in sentence.words]])
    assert word_spans(sentence, marked) == {span[:2] for span in bare.spans}
    assert len({span[:2] for span in marked.spans}) == max(len(tokens) - 1, 0)


@seeded
@given(MARKED, MARKED, MARKED)
def test_a_pair_closes_whenever_its_words_are_a_node(noisy, before, content, after):
    content = [token for token in content[:4] if token not in '()[]“”"']
    tokens = [*before, "{", *content, "}", *after]
    sentence = Sentence.from_tokens(tokens)
    [parse] = noisy.parse_tokens([tokens])
    start, end = len(before), len(before) + len(content) + 2
    words = [k for k, word in enumerate(sentence.words) if start <= word < end]
    is_node = len(words) < 2 or (words[0], words[-1] + 1) in word_spans(sentence, parse)
    assert ((start, end) in {span[:2] for span in parse.spans}) == is_node


@seeded
@given(st.lists(st.text(max_size=3) | st.text("()\\ \n\xa0\x1c\u2028a", max_size=3), min_size=1, max_size=9))
def test_any_tokens_give_a_binary_tree_that_reads_back(noisy, tokens):
    [parse] = noisy.parse_tokens([tokens])
    [line] = str(parse).splitlines()
    tree, [read] = nltk.Tree.fromstring(line), evalb.parse_trees([line])
    assert len(tree.leaves()) == len(read.tokens) == len(tokens)
    assert [span[:2] for span in read.spans] == ([span[:2] for span in parse.spans] or [(0, 1)])
    assert len(tokens) == 1 or all(len(node) == 2 for node in tree.subtrees() if node.label() != "T")
    assert parse.to_nltk().leaves() == [parse.text[a:b] for a, b in parse.offsets] == tokens
    assert parse.to_nltk().treepositions() == tree.treepositions()


def test_typography_does_not_change_spans(noisy):
    curly = "“We can’t sell the growers’ crop—not yet…” he said."
    straight = "\"We can't sell the growers' crop--not yet...\" he said."
    first, second = noisy.parse(f"{curly}\n{straight}", "lines")
    assert first.spans == second.spans


def test_round_brackets_and_backslashes_are_escaped_in_the_tree_only(liking):
    [parse] = liking().parse_tokens([["f(x)", "D:\\", ":)"]])
    assert str(parse) == "(X (X (T f-LRB-x-RRB-) (T D:\\ )) (T :-RRB-))"
    assert parse.to_record()["tokens"] == ["f(x)", "D:\\", ":)"]


def test_degenerate_lines_keep_their_places(noisy):
    parses = noisy.parse(
        "\n  \nNo\n? ! ?\nStay here\n\t\n", "lines", labels=True, k_best=2, min_confidence=0.9
    )
    assert [(len(p.tokens), len(p.spans), len(p.alternatives)) for p in parses] == [
        (0, 0, 1),
        (0, 0, 1),
        (1, 0, 1),
        (3, 2, 1),
        (2, 1, 1),
        (0, 0, 1),
    ]
