"""Where a teacher doubts between a phrase and a bracket that is no phrase, its student takes the phrase.

A binary tree needs both kinds, but only a phrase can be right. The choice that the passive test makes is left
as it is: a verb with its object is no phrase when a modifier follows, and would lose every close call.
"""

from collections.abc import Sequence

import numpy as np

from tparse.models.folder import ModelFolder
from tparse.text import Sentence
from tparse.training.augment.splicing import Names, Taught
from tparse.training.teachers.lessons import Lesson, ModelTeacher, taught_by
from tparse.training.teaching import teaching
from tparse.training.workspace import Workspace

_TABLE = teaching("passive")["active"]
_PREPOSITIONS, _VERBS = (frozenset(_TABLE[key].split()) for key in ("prepositions", "verb_tags"))


def favoured_lessons(
    sentences: Sequence[Sentence], teacher: str, bonus: float, work: Workspace
) -> list[Taught]:
    """A model's lessons, which favour phrases if it draws Penn-style trees."""
    taught = taught_by(ModelTeacher(teacher, work.within("lessons")), sentences)
    if (names := Names.of_model(ModelFolder.open(teacher))).tags:
        return [(pair[0], favouring_phrases(*pair, names, bonus)) for pair in taught]
    return taught


def favouring_phrases(sentence: Sentence, lesson: Lesson, names: Names, bonus: float) -> Lesson:
    """A Penn-style lesson with a bonus for each span that has a chain of labels."""
    favoured = np.triu(lesson.labels, 2) > 0
    verbs = [i for i, tag in enumerate(lesson.labels.diagonal()[:-1]) if names.tags[tag] in _VERBS]
    for j, token in enumerate(sentence.words):
        if sentence.forms[token].lower() in _PREPOSITIONS:
            for i in verbs:
                favoured[i, j] |= i + 1 < j and names.labels[lesson.labels[i + 1, j]] == "NP"
    return Lesson((lesson.scores + bonus * favoured).astype(np.float16), lesson.labels)
