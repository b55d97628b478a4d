import random

import pytest

from tparse.training.teachers.passives import _active
from tparse.training.teaching import teaching


@pytest.mark.parametrize(
    ("passive", "active", "opening"),
    [
        ("the map of the bay was drawn with ink", "drawn the map of the bay with ink .", "with"),
        ("a gate to the park has never been built", "built a gate to the park .", "to"),
    ],
)
def test_a_passive_turns_active_with_its_modifier_last(passive, active, opening):
    sentence, word = _active(passive.split(), teaching("passive")["active"], random.Random(0))
    assert sentence.text.endswith((f"has {active}", f"have {active}"))
    assert sentence.forms[sentence.words[word]] == opening
