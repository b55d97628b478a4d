"""What holds for any text at all."""

import itertools
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from tparse.text import MODES, Sentence, split
from tparse.text.segments import segments

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

PIECES = [
    *" \n\r\t\xa0\u2028\ufeff\u200b\u200d\u0301.!?…,;:'\"`“”‘’()[]$#-@/5👍",
    *[
        " ",
        " ",
        ". ",
        "\r\n",
        "\n\n",
        "The",
        "the",
        "dogs",
        "U.S.",
        "Mr.",
        "No.",
        "n't",
        "'s",
        "Tom",
        "asked",
        "\n",
        "\n",
        "1. ",
        "2) ",
        "- ",
        "• ",
        "com-\n",
        "Prices",
    ],
    *["http://", "www.", ":)", "-LRB-", "''"],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=3), max_size=40).map("".join)


@seeded
@given(texts, st.sampled_from(MODES[:4]))
def test_every_character_is_in_exactly_one_token(text, mode):
    covered = []
    for sentence in split(text, mode):
        assert text[sentence.start :].startswith(sentence.text)
        assert [sentence.text[a:b] for a, b in sentence.offsets] == sentence.tokens
        assert all(sentence.tokens) and len(sentence.forms) == len(sentence.tokens)
        covered += [sentence.start + k for a, b in sentence.offsets for k in range(a, b)]
    if mode == "text":
        covered = [k for k in covered if not text[k].isspace()]  # a broken word holds its line break
    assert covered == [k for k, c in enumerate(text) if not c.isspace() and (k, c) != (0, "\ufeff")]


@seeded
@given(texts, st.sampled_from(["lines", "tokens"]))
def test_sentence_k_is_line_k(text, mode):
    lines = re.split("\r\n|\r|\n", "x" + text + "x")
    assert [(s.line, s.text) for s in split("x" + text + "x", mode)] == [
        (k, line.strip()) for k, line in enumerate(lines, 1)
    ]


@seeded
@given(texts, st.sampled_from(MODES[:4]))
def test_how_text_arrives_does_not_matter(text, mode):
    assert list(segments(list(text), mode)) == list(segments([text], mode))


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=20))
def test_any_tokens_make_a_sentence(tokens):
    sentence = Sentence.from_tokens(tokens)
    assert [sentence.text[a:b] for a, b in sentence.offsets] == sentence.tokens == tokens
    assert all(sentence.forms[k] for k in sentence.words)


@seeded
@given(st.lists(st.sampled_from([*"aaaa()[]“”\"$,'", "dogs"]), max_size=14))
def test_extents_nest_as_their_spans_do(tokens):
    sentence = Sentence.from_tokens(tokens)
    extents = {
        span: sentence.extent(*span) for span in itertools.combinations(range(len(sentence.words) + 1), 2)
    }
    for ((i, j), (a, b)), ((k, m), (c, d)) in itertools.product(extents.items(), repeat=2):
        assert [w for w in sentence.words if a <= w < b] == sentence.words[i:j]
        if j <= k:
            assert b <= c
        if i <= k and m <= j:
            assert a <= c and d <= b
