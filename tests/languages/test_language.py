import pickle

import pytest

from tparse.errors import TparseError
from tparse.languages import ENGLISH, Language
from tparse.text import Sentence, split


def characters(text):
    return [character for character in text if not character.isspace()]


def after_the_stop(text, begin, at, wrapped):
    return at + 1


TOY = Language("toy", characters, "。", after_the_stop)


@pytest.mark.parametrize(
    ("mode", "text"),
    [("text", "犬が。猫.だ"), ("markdown", "**犬が**。猫.だ"), ("jsonl", '{"text": "犬が。猫.だ"}')],
)
def test_four_fields_make_a_language(mode, text):
    sentences = list(split(text, mode, language=TOY))
    assert [s.tokens for s in sentences] == [list("犬が。"), list("猫.だ")]
    assert sentences[0].language is TOY


def test_only_english_has_possessives():
    tokens = ["dogs", "'", "bowls"]
    assert (
        Sentence.from_tokens(tokens).words == Sentence.from_tokens(tokens, language="en").words == [0, 1, 2]
    )
    assert Sentence.from_tokens(tokens, language=TOY).words == [0, 2]


def test_an_unknown_code_is_refused():
    with pytest.raises(TparseError, match="unknown language 'zz'"):
        split("Hello", language="zz")


def test_english_pickles_without_its_caches():
    assert len(pickle.dumps(ENGLISH)) < 1000
    assert pickle.loads(pickle.dumps(ENGLISH)) == ENGLISH
