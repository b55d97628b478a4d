from tparse.text import MAX_TOKENS, split
from tparse.training.corpus import gather


def test_what_cannot_be_read_is_reported_and_the_rest_is_kept(capsys):
    records = split('{"text": "Dogs chase cats."}\n{"text": \n', "jsonl")
    lines = split("Cats chase mice.\n" + "x " * (MAX_TOKENS + 1), "lines")
    assert [s.text for s in gather([records, lines], 0)] == ["Dogs chase cats.", "Cats chase mice."]
    first, second = capsys.readouterr().err.splitlines()
    assert first.startswith("tparse: <text>:2: ") and "break it up" in second
