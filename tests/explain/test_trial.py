"""Which tests are said to tell a span from its rival. The parser prefers "rejected the proposal"."""

import pytest

from tparse.probes import Probe

TEXT = "The committee rejected the proposal on Friday."
PROBES = [
    Probe("it", "outside", ("it",), "", "NP"),
    Probe("something", "outside", ("something",), "", "NP"),
    Probe("did so", "outside", ("did so",), "", "VP"),
    Probe("object", "inside", ("See _.",), "", "NP"),
    Probe("predicate", "inside", ("They _.",), "", "VP"),
]
HEAD, WHOLE = "The committee rejected [it] on Friday.", "The committee rejected [it]."
VERB_OUTSIDE, VERB_INSIDE = "The committee [did so] on Friday.", "They [rejected the proposal]."
NOUN_INSIDE = "See [the proposal on Friday]."


@pytest.mark.parametrize(
    ("scores", "outcome", "rewrites"),
    [
        pytest.param({}, "undecided", [], id="neither passes"),
        pytest.param({VERB_INSIDE: 9, NOUN_INSIDE: 1}, "undecided", [], id="both pass"),
        pytest.param({VERB_INSIDE: 1, NOUN_INSIDE: -1}, "undecided", [], id="a narrow lead"),
        pytest.param({"They [the proposal on Friday].": 9}, "undecided", [], id="another category's probe"),
        pytest.param({"The committee rejected [something] on Friday.": 9}, "undecided", [], id="no pronoun"),
        pytest.param({VERB_OUTSIDE: 2, VERB_INSIDE: 2}, "agree", [VERB_OUTSIDE, VERB_INSIDE]),
        pytest.param({NOUN_INSIDE: 2}, "disagree", [NOUN_INSIDE]),
        pytest.param({VERB_OUTSIDE: 2, NOUN_INSIDE: 2}, "mixed", [VERB_OUTSIDE, NOUN_INSIDE]),
        pytest.param({HEAD: 3, WHOLE: 1, NOUN_INSIDE: 9}, "agree", [HEAD], id="the object is complete"),
        pytest.param({HEAD: -1, WHOLE: 1}, "disagree", [WHOLE], id="it is not"),
    ],
)
def test_both_sides_of_an_attachment_get_one_answer(told, scores, outcome, rewrites):
    verb, noun = (
        told(scores).explain(TEXT, span, probes=PROBES).focus
        for span in ("rejected the proposal", "the proposal on Friday")
    )
    assert (verb.rival.text, noun.rival.text) == (noun.text, verb.text)
    assert (verb.outcome, noun.outcome) == (outcome, outcome)
    for ours, theirs, rewrite in zip(verb.contrasts, noun.contrasts, rewrites, strict=True):
        assert ours.sentence == theirs.sentence == rewrite
        assert ours.favours == ("span" if rewrite in (HEAD, VERB_OUTSIDE, VERB_INSIDE) else "rival")
        assert theirs.favours != ours.favours
        assert verb.reason(ours) == noun.reason(theirs)


@pytest.mark.parametrize(
    ("rewrite", "expected"),
    [
        (HEAD, "agree with the parser.\n    for [rejected the proposal]: A pronoun fits, so"),
        (WHOLE, "disagree with the parser.\n    for [the proposal on Friday]: A pronoun fits the whole"),
    ],
)
def test_the_text_says_which_side_the_tests_take(told, rewrite, expected):
    text = str(told({rewrite: 2}).explain(TEXT, probes=PROBES))
    assert f"  The tests {expected}" in text
    assert f"(+2.00 against -5.00).\n      {rewrite}" in text


def test_a_subject_is_complete_and_its_clause_is_none_the_worse(told):
    explanation = told({"[it] rejected the proposal on Friday.": 9}).explain(
        TEXT, probes=PROBES, every_span=True
    )
    assert not [c for span in explanation.spans for c in span.contrasts if c.test == "complete"]
