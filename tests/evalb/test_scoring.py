import nltk
import pytest

from evalb import Counts, EvalbError, Tree, WordMismatch, baseline, score

GOLD = "(TOP (S (NP (DT The) (JJ old) (NN dog)) (VP (VBD chased) (NP (DT a) (NN cat))) (. .)))"
RIGHT = "(X The (X old (X dog (X chased (X a cat)))))"


def test_sentence_and_corpus_figures():
    result = score([GOLD, "(S (A a) (VP (B b) (C c)))"], [RIGHT, "(X a (X b c))"])
    assert [each.counts for each in result.sentences] == [Counts(2, 3, 4), Counts(1, 1, 1)]
    assert result.f1 == pytest.approx((400 / 7 + 100) / 2)
    assert (result.corpus.precision, result.corpus.recall) == (60, 75)
    assert result.recall_by_label() == {"NP": (50, 2), "VP": (100, 2)}
    assert result.f1_by_length() == {"1-10": (result.f1, 2)}
    worst = result.worst()[0]
    assert (worst.number, worst.missed) == (1, [(0, 3, "NP")])
    assert worst.crossing == [(1, 6, "X"), (2, 6, "X")]


def test_trivial_sentences():
    gold = ["(S (UH Oh) (. !))", "(S (A a) (B b))", "(S (A a) (B b) (C c))", "( (CODE <p>))"]
    result = score(gold, baseline("right", gold))
    assert [(each.number, each.counts.f1) for each in result.sentences] == [(2, 100), (3, 0)]
    assert (result.scored, result.total) == (2, 4)
    assert score(gold, ["(X a b)", "(X a (X b c))"]) == result


def test_a_unary_chain_counts_once_but_under_each_label():
    result = score(["(S (A a) (SBAR-1 (S (B b) (C c))))"], ["(X a (X (X b c)))"])
    assert result.corpus == Counts(1, 1, 1)
    assert result.recall_by_label() == {"SBAR": (100, 1), "S": (100, 1)}


@pytest.mark.parametrize("wrapper", ["{}", "({})", "(TOP {})", "(ROOT {})"])
def test_collins_counts_every_node_but_the_wrapper(wrapper):
    gold = wrapper.format("(S (NP (PRP I)) (S (VP (VB owe) (NP ($ $) (CD 5)))) (NP (-NONE- *)) (. .))")
    result = score([gold], ["(X I (X owe (X $ 5)))"], "collins")
    assert result.corpus == Counts(3, 5, 3)
    assert result.f1 == 75


def test_collins_counts_a_one_word_sentence_and_an_unlabelled_root():
    gold = ["( (INTJ (UH Oh) (. !)))", "(S (A a) (B b))"]
    assert score(gold, ["(X (T Oh))", "((T a) (T b))"], "collins").corpus == Counts(2, 2, 2)


@pytest.mark.parametrize(
    "tokens",
    ["`` Kids ' ' ( pay ) $ 1/2", '" Kids ’ ’ -LRB- pay -RRB- $ 1\\/2', "Kids ' pay 1/2", "Kids ' pay $ 1/2"],
)
def test_any_punctuation_may_be_missing_or_respelled(tokens):
    gold = "(S (`` ``) (NP (NNS Kids) ('' ') (POS ')) (-LRB- -LRB-) (NN pay) (-RRB- -RRB-) ($ $) (CD 1\\/2))"
    tokens = tokens.split()
    end = next(at for at, token in enumerate(tokens) if token == "pay")
    assert score([gold], [Tree.from_spans(tokens, [(0, end)])]).corpus == Counts(1, 1, 1)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (["(X a , b)", "(T Oh)", "(X c e)"], "sentence 3, at word 2: .* has 'd', .* has 'e'"),
        (["(X a b)", "(T Ah)", "(X c d)"], "sentence 2, at word 1: .* has 'Oh', .* has 'Ah'"),
        (["(X a ,)"], "sentence 1, at word 2: .* has 'b', .* has no more words"),
        (["(X a b z)"], "sentence 1, at word 3: .* has no more words, .* has 'z'"),
        (["(X A b)"], "has 'a', .* has 'A'"),
        (["(X a b)"], "predictions end before sentence 3: .* 'c d'"),
        (["(X a b)", "(X c d)", "(X e f)"], "gold trees end before sentence 4: .* 'e f'"),
    ],
)
def test_no_score_when_the_words_differ(predicted, message):
    with pytest.raises(WordMismatch, match=message):
        score(["(S (A a) (, ,) (B b))", "(S (UH Oh))", "(S (C c) (D d))"], predicted)


def test_ignoring_case():
    assert score([GOLD], [RIGHT.replace("The", "the")], ignore_case=True).corpus == Counts(2, 3, 4)


def test_length_cut_off():
    gold = [GOLD, "(S (A a) (B b) (. .))"]
    for predicted in ([RIGHT, "(X a b)"], ["(X a b)"]):
        result = score(gold, predicted, max_length=2)
        assert (result.scored, result.too_long, result.total) == (1, 1, 2)
    assert result.signature == "evalb:2|convention:sentence|labelled:no|average:sentence|length:2"
    with pytest.raises(EvalbError, match="nothing to score"):
        score(gold, gold, "collins", max_length=2)


def test_nltk_trees():
    gold = nltk.Tree.fromstring("( (S (NP (NN smile) (SYM :-RRB-)) (NP (-NONE- *)) (VP (VB please))))")
    predicted = nltk.Tree("X", [nltk.Tree("X", ["smile", ":)"]), ("please", "VB")])
    assert score([gold], [predicted]).corpus == Counts(1, 1, 1)
    assert score(gold, predicted) == score([gold], [predicted])


def test_a_tree_nested_2000_deep():
    gold = nltk.Tree("S", ["w", "w"])
    for _ in range(1_999):
        gold = nltk.Tree("S", ["w", gold])
    assert score([gold], baseline("right", [gold])).corpus == Counts(1_999, 1_999, 1_999)
    assert score([gold], baseline("oracle", [gold]), "collins").f1 == 100
    assert len(score([gold], baseline("left", [gold])).sentences[0].crossing) == 1_999
