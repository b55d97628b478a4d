import pickle
from pathlib import Path

import pytest

import evalb
from tparse.errors import TparseError
from tparse.text import MAX_TOKENS, Sentence, split


def words(sentence):
    return " ".join(sentence.forms[k] for k in sentence.words)


def test_typography_does_not_reach_the_model():
    curly, straight = split(
        "“We don’t—ever… ‘sell’ the boys’ cafe\u0301,” he said.\n"
        "\"We don't--ever... 'sell' the boys' café,\" he said.",
        "lines",
    )
    expected = "`` We do n't -- ever ... `` sell '' the boys ' café , '' he said ."
    assert " ".join(curly.forms) == " ".join(straight.forms) == expected
    assert words(curly) == words(straight) == "We do n't ever sell the boys ' café he said"


def test_treebank_escapes():
    sentence = Sentence.from_tokens(["-LRB-", "1\\/2", "-RRB-", "`", "a-LSB-b", "'", "-LCB-"])
    assert sentence.forms == ["(", "1/2", ")", "``", "a[b", "''", "{"]


@pytest.mark.parametrize("mode", ["lines", "tokens"])
@pytest.mark.parametrize(
    ("text", "tokenized", "expected"),
    [
        ("the dogs' bowls", "the dogs ' bowls", "the dogs ' bowls"),
        ("the 'dogs' bark", "the ` dogs ' bark", "the dogs bark"),
        ("'the dogs' food' fell", "' the dogs ' food ' fell", "the dogs ' food fell"),
        ("'Cats' is the critics' pick", "' Cats ' is the critics ' pick", "Cats is the critics ' pick"),
        ("US$5 & 4% :D * 👍", "US$ 5 & 4 % :D * 👍", "5 & 4 %"),
    ],
)
def test_words(mode, text, tokenized, expected):
    (sentence,) = split(text if mode == "lines" else tokenized, mode)
    assert words(sentence) == expected


def test_straight_double_quotes_go_by_spacing_or_else_alternate():
    assert " ".join(next(split('over," he said, "go', "lines")).forms) == "over , '' he said , `` go"
    assert " ".join(next(split('a " b " c " d "', "tokens")).forms) == "a `` b '' c `` d ''"


@pytest.mark.parametrize(
    ("i", "j", "expected"),
    [
        (0, 1, "paid"),
        (1, 3, "$ 5 million"),
        (1, 4, "$ 5 million ( net )"),
        (3, 4, "net"),
        (3, 5, "( net ) for"),
        (4, 7, "for `` the firm , ''"),
        (5, 7, "the firm"),
        (5, 8, "`` the firm , '' reportedly"),
    ],
)
def test_extent(i, j, expected):
    (sentence,) = split("paid $ 5 million ( net ) for `` the firm , '' reportedly .", "tokens")
    assert " ".join(sentence.tokens[slice(*sentence.extent(i, j))]) == expected


def test_from_tokens_keeps_one_token_an_item():
    sentence = Sentence.from_tokens(iter(["New York", "", " ", "\n\n", 5, "a\ud800"]))
    assert sentence.tokens == ["New York", "", " ", "\n\n", "5", "a\ud800"]
    assert sentence.forms == ["New York", "", "", "", "5", "a"]
    assert sentence.words == [0, 4, 5]


def test_from_tokens_refuses_a_bare_string_and_too_many_tokens():
    with pytest.raises(TparseError, match="list of tokens"):
        Sentence.from_tokens("The dog barked")
    assert "4,000 tokens" in Sentence.from_tokens(["a"] * (MAX_TOKENS + 1)).refusal


@pytest.mark.parametrize("token", [("dog", "NN"), ["dog"], {"text": "dog"}, b"dog", None, object()])
def test_from_tokens_refuses_what_is_no_token(token):
    with pytest.raises(TparseError, match="<tokens>:3: a token must be a string"):
        Sentence.from_tokens(["The", token], line=3)


@pytest.mark.parametrize("tokens", [None, 5, {"tokens": ["dog"]}, {"dog"}])
def test_from_tokens_refuses_what_is_no_list(tokens):
    with pytest.raises(TparseError, match="must be a list of tokens"):
        Sentence.from_tokens(tokens)


def test_from_tokens_takes_spacys_tokens():
    doc = pytest.importorskip("spacy").blank("en")("Dogs bark.")
    assert Sentence.from_tokens(doc).tokens == ["Dogs", "bark", "."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs 20€ in Paris.", ["It", "costs", "20 €", "in", "Paris"]),
        ("50¢ each or 3 US$ a box", ["50 ¢", "each", "or", "3 US$", "a", "box"]),
        ("The £ fell.", ["The", "£", "fell"]),
        ("In 1990 $ 5 bought $AAPL", ["In", "1990", "$ 5", "bought", "$ AAPL"]),
        ("Pay 20€ 3 times, or €.50", ["Pay", "20 €", "3", "times", "or", "€ .50"]),
        ("We are # 1", ["We", "are", "# 1"]),
    ],
)
def test_a_sign_joins_its_number_and_alone_is_a_word(text, expected):
    (sentence,) = split(text)
    extents = [sentence.extent(k, k + 1) for k in range(len(sentence.words))]
    assert [" ".join(sentence.tokens[start:end]) for start, end in extents] == expected
    assert list(sentence.amounts) == [(start, end) for start, end in extents if end - start > 1]


def test_pickles():
    (sentence,) = split('  He said "no".')
    copy = pickle.loads(pickle.dumps(sentence))
    assert (copy, copy.offsets) == (sentence, sentence.offsets)


@pytest.mark.parametrize("treebank", ["mctb", "masc"])
def test_words_agree_with_gold_tags(treebank):
    folder = Path(__file__).parents[3] / "shared/data/treebanks" / treebank
    if not folder.exists():
        pytest.skip("needs the treebank")
    tokens = differences = 0
    for tree in evalb.read_trees(folder):
        gold = {k for k, is_word in enumerate(evalb.SENTENCE.is_word(tree)) if is_word}
        differences += len(gold.symmetric_difference(Sentence.from_tokens(tree.tokens).words))
        tokens += len(tree.tokens)
    assert differences < 0.01 * tokens
