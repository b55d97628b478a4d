"""A JSON Lines file of the first release's format must always load. Never edit the fixture; add another."""

import json
from pathlib import Path

import evalb
from tparse import Parse

FIXTURE = Path(__file__).parents[1] / "fixtures/parses.jsonl"
RECORDS = [json.loads(line) for line in FIXTURE.read_text("utf-8").splitlines()]


def test_every_field_survives_loading():
    for record in RECORDS:
        assert Parse.from_record(record).to_record().items() >= record.items()


def test_evalb_reads_it():
    assert [tree.tokens for tree in evalb.read_trees(FIXTURE)] == [record["tokens"] for record in RECORDS]
    assert (
        evalb.score(["(S (NP (T The) (T tide)) (T turned))"], list(evalb.read_trees(FIXTURE))[3:]).f1 == 100
    )
