import random

from tparse.probes import load_probes
from tparse.text import split
from tparse.training.teachers.grafting import Anchored, grafts
from tparse.training.teaching import teaching

PROBES = {probe.name: probe for probe in load_probes("judges")}


def example(text, **spans):
    [sentence] = split(text)
    return Anchored(sentence, {span: [PROBES[name.replace("_", " ")]] for name, span in spans.items()})


def lowered(sentence):
    return [form.lower() for form in sentence.forms]


def test_a_grafts_brackets_are_its_parts_and_never_cross():
    clause = example(
        "The cook plans to eat at noon.", predicate=(2, 7), infinitive=(3, 7), final_phrase=(5, 7)
    )
    made = grafts([clause] * 50, lowered, 80, random.Random(0))
    assert len(made) == 80
    whole = "the cook plans to eat at noon"
    for sentence, anchors in made:
        words = [sentence.forms[token] for token in sentence.words]
        texts = [" ".join(words[i:j]) for i, j in anchors]
        assert texts.count(whole) == texts.count("plans to eat at noon") == words.count("cook") > 0
        assert all(text.endswith("at noon") for text in texts)
        assert not any(a < i < b < j for a, b in anchors for i, j in anchors)
    fronted = [
        sentence.forms
        for sentence, anchors in made[:: len(teaching("sentences")["grafts"]["frames"])]
        if (0, 8) in anchors
    ]
    assert len(fronted) == 10 and {forms[8] for forms in fronted} == {",", "the"}


def test_only_plain_clauses_are_grafted_and_frames_need_their_parts():
    unfit = [
        example("But the cook left early.", predicate=(3, 5)),
        example("Sadly, the cook left early.", predicate=(3, 5)),
        example("The old cook.", subject=(0, 3)),
    ]
    assert grafts(unfit, lowered, 9, random.Random(0)) == []
    made = grafts([example("The cook left early.", predicate=(2, 4))] * 9, lowered, 99, random.Random(0))
    assert len(made) == 18 and all(sentence.forms.count("cook") > 1 for sentence, _ in made)
