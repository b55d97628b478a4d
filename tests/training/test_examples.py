import random
import re

import pytest

from tparse import TparseError
from tparse.probes import load_probes
from tparse.probes.files import from_table
from tparse.probes.mining import find_occurrences
from tparse.text import Sentence, split
from tparse.training.corpus import gather, well_formed, with_more_speech
from tparse.training.judges.examples import negatives


def forms(sentence):
    return ["" if form in ("``", "''") else form for form in sentence.forms]


@pytest.mark.parametrize("seed", range(5))
def test_patterns_match_what_a_plain_expression_matches(seed):
    classes = {"any": '"a|b|c"', "other": '(?!"a") {any}', "pair": '"a" {other}', "odd": '(?!{pair}) "a"'}
    entry = {"forms": ["x"], "before": '"c" | "\\n"', "span": "({pair} | {odd})+", "after": "(?!{other})"}
    rng = random.Random(seed)
    lines = ["".join(rng.choices("aabc", k=rng.randint(1, 9))) for _ in range(200)]
    plain = re.compile("(?=(?:c|#)((?:a[bc]|(?!a[bc])a)+)(?![bc]))")
    expected = [
        (k, m.start(1) - 1, m.end(1) - 1) for k, line in enumerate(lines) for m in plain.finditer(f"#{line}")
    ]
    probes = from_table({"classes": classes, "probe": [entry]})
    assert find_occurrences(probes, [Sentence.from_tokens(list(line)) for line in lines], forms) == [expected]


@pytest.mark.parametrize(
    ("name", "text", "span"),
    [
        ("subject", 'the "new" owner of the mill has left.', 'the " new " owner of the mill'),
        ("subject with an aside", "Ana Ruiz, a nurse, was there.", "Ana Ruiz , a nurse"),
        ("predicate", "she will stay, but he will not.", "will stay"),
        ("quantity", "it cost more than $5 million in all.", "more than $ 5 million"),
        ("did so", "few have done so yet, or did so.", "did so"),
    ],
)
def test_the_shipped_probes_find_their_phrases(name, text, span):
    [probe] = [probe for probe in load_probes("judges") if probe.name == name]
    [sentence] = split(text, "lines")
    [sites] = find_occurrences([probe], [sentence], forms)
    assert span in [" ".join(sentence.tokens[start:end]) for _, start, end in sites]


def test_inside_negatives_match_their_positives_in_length(sentences):
    [probe] = [probe for probe in load_probes("judges") if probe.name == "subject"]
    [positives] = find_occurrences([probe], sentences, forms, [50])
    found = negatives("inside", sentences, positives, random.Random(0))
    assert [site.end - site.start for site in found] == [site.end - site.start for site in positives]
    assert len(positives) == 50 and len({site.start for site in found}) > 3


def test_sources_take_turns_and_repeats_go():
    first, second = split("A b c.\nA b c.\nD e f.\nToo short.", "lines"), split("G h i.", "lines")
    texts = [sentence.text for sentence in gather([first, second], seed=0)]
    assert texts[1] == "G h i." and sorted(texts) == ["A b c.", "D e f.", "G h i."]
    with pytest.raises(TparseError, match="no sentence"):
        gather([split("Hi.")], seed=0)


def test_filters_and_reordering():
    found = list(split("A b c.\nno capital here.\nA b c d.\nNo stop here\nSo I said.", "lines"))
    assert [sentence.text for sentence in well_formed(found)] == ["A b c.", "A b c d.", "So I said."]
    assert with_more_speech(found) == [found[k] for k in (0, 1, 2, 4, 3)]
