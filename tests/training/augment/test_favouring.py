import numpy as np

from tparse.text import Sentence
from tparse.training.augment.favouring import favouring_phrases
from tparse.training.augment.splicing import Names
from tparse.training.teachers.lessons import Lesson

NAMES = Names(["", "NP", "PP", "VP"], ["DT", "NN", "IN", "VB"])


def favoured(preposition):
    sentence = Sentence.from_tokens(f"Put the red key {preposition} it .".split())
    lesson = Lesson.of_spans(6, [], 0)
    lesson.labels[range(6), range(6)] = list(map(NAMES.tag, ["VB", "DT", "NN", "NN", "IN", "NN"]))
    for span, label in {(0, 6): "VP", (1, 4): "NP", (1, 6): "NP", (4, 6): "PP", (5, 6): "NP"}.items():
        lesson.labels[span] = NAMES.label(label)
    scores = favouring_phrases(sentence, lesson, NAMES, 2).scores
    assert not lesson.scores.any() and {*scores.flat} == {0, 2}
    return set(map(tuple, np.argwhere(scores).tolist()))


def test_phrases_gain_and_both_sides_of_an_attachment_gain_alike():
    phrases = {(0, 6), (1, 4), (1, 6), (4, 6)}
    assert favoured("of") == phrases
    assert favoured("on") == phrases | {(0, 4)}
