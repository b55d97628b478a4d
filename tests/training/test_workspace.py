from functools import partial
from pathlib import Path

import numpy as np

from tparse.text import split
from tparse.training.keys import key_of
from tparse.training.loop import Schedule
from tparse.training.workspace import Workspace

OTHER_MODEL = str(Path(__file__).parents[1] / "fixtures" / "model-format-1")


def test_shards_are_reused_only_for_the_same_model_function_and_items(tmp_path):
    calls = []

    def first(scorer, block):
        calls.append(block)
        return block[0].text.encode()

    def last(scorer, block):
        return first(scorer, block[::-1])

    def shard(model, function, text):
        [(_, result)] = Workspace(tmp_path).shards(model, function, list(split(text)), "")
        return result.decode(), len(calls)

    assert shard("default", first, "Go on. Sit.") == shard("default", first, "Go on. Sit.") == ("Go on.", 1)
    assert shard("default", first, "Go up. Sit.") == ("Go up.", 2)
    assert shard("default", last, "Go on. Sit.") == ("Sit.", 3)
    assert shard(OTHER_MODEL, first, "Go on. Sit.") == ("Go on.", 4)


def test_a_step_is_found_again_by_what_made_it(tmp_path):
    work, text = Workspace(tmp_path), tmp_path / "text"
    text.write_text("a")
    before = work.step("teach", text, Schedule()).folder
    assert before.is_dir() and before == work.step("teach", text, Schedule()).folder
    assert before != work.step("teach", text, Schedule(seed=1)).folder
    text.write_text("b")
    assert before != work.step("teach", text, Schedule()).folder


def test_keys_see_what_a_repr_hides():
    zeros, changed = np.zeros(5000), np.zeros(5000)
    changed[2500] = 1
    things = [zeros, changed, zeros.reshape(50, 100), [[1], 2], [[1, 2]], partial(max, 1), partial(max, 2)]
    assert len(set(map(key_of, things))) == len(things)
