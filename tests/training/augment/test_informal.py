import pytest

from tparse.training.augment import informal
from tparse.training.workspace import Workspace


def test_informal_text_is_seeded_and_written_once(tmp_path, monkeypatch):
    monkeypatch.setattr(informal, "_PASSAGES", 3)
    monkeypatch.setattr(informal, "_PIECES", 60)

    def text(folder, seed):
        work = Workspace(tmp_path, "cpu").within(folder)
        return [sentence.text for sentence in informal.informal_sentences(1, seed, work)]

    first = text("a", 0)
    assert first and first == text("b", 0) != text("b", 1)
    monkeypatch.setattr(informal, "_prompts", lambda *_: pytest.fail("written again"))
    assert text("a", 0) == first


def test_every_topic_is_one_piece():
    tokenizer = informal.SOURCE.tokenizer()
    assert {len(tokenizer.encode(f" {topic}").ids) for topic in informal._TOPICS} == {1}
