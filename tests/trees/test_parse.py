import json
import pickle
import random

import pytest

from tparse import Parse, TparseError


def test_the_record(liking):
    _, parse = liking("The cat").parse("Look! The cat slept.")
    assert parse.to_record() == {
        "id": 1,
        "source": "<text>",
        "start": 6,
        "text": "The cat slept.",
        "tokens": ["The", "cat", "slept", "."],
        "offsets": [[0, 3], [4, 7], [8, 13], [13, 14]],
        "spans": [{"start": 0, "end": end, "confidence": 1.0} for end in (4, 3, 2)],
        "tree": "(X (X (X (T The) (T cat)) (T slept)) (T .))",
    }


@pytest.mark.parametrize("style", ["binary", "penn"])
@pytest.mark.parametrize("options", [{}, {"k_best": 3, "labels": True}, {"confidence": False}])
def test_a_parse_is_plain_data(naming, style, options):
    rng = random.Random(0)
    corpus = [rng.choices([*"abcdé,()", "a\\", "", "a b"], k=size) for size in range(12)]
    for parse in naming().parse_tokens(corpus, style=style, **options):
        record, pickled = json.dumps(parse.to_record(), allow_nan=False), pickle.dumps(parse)
        assert b"numpy" not in pickled
        assert Parse.from_record(json.loads(record)) == pickle.loads(pickled) == parse
        assert json.dumps(pickle.loads(pickled).to_record()) == record
        for copied in (Parse.from_record(json.loads(record)), pickle.loads(pickled)):
            assert copied._repr_svg_() == parse._repr_svg_()


def test_edited_spans_show_in_the_tree(liking):
    [parse] = liking().parse("a b c")
    parse.spans.pop()
    assert str(parse) == parse.to_record()["tree"] == "(X (T a) (T b) (T c))"


@pytest.mark.parametrize(
    "damage",
    [
        {"spans": [{"start": 0}]},
        {"spans": [{"start": 0, "end": 9}]},
        {"offsets": 3},
        {"tags": ["NN"]},
        {"alternatives": [{"tree": "(X (T a)", "probability": 1}]},
    ],
)
def test_a_damaged_record_is_refused(noisy, damage):
    with pytest.raises(TparseError, match="not a tparse record"):
        Parse.from_record(next(noisy.parse("a b")).to_record() | damage)


def test_the_record_names_the_document(noisy):
    [parse] = noisy.parse('{"key": "a7", "body": "Dogs bark."}', "jsonl", text_field="body", id_field="key")
    record = parse.to_record()
    assert record["document"] == Parse.from_record(record).document == "a7"


def test_an_alternative_is_a_pair_that_knows_its_tree(liking):
    [parse] = liking("a b").parse("a b c", k_best=2)
    tree, probability = parse.alternatives[1]
    assert (tree, probability) == parse.alternatives[1] and tree == "(X (T a) (X (T b) (T c)))"
    assert [span[:2] for span in parse.alternatives[1].structure.spans] == [(0, 3), (1, 3)]
