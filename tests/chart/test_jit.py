import math
import subprocess
import sys
from pathlib import Path

import pytest

import evalb
import tparse
from tparse.chart import jit

EVERYDAY = Path(__file__).parents[1] / "fixtures" / "everyday.mrg"
ODD = ["", "?!", "Go", "“Kim, the mayor, paid $5 (or so) -- twice -- for Zoë's tea,” he said."]


@pytest.mark.parametrize(
    "options", [{"labels": True, "k_best": 3}, {"style": "penn", "k_best": 2}, {"min_confidence": 0.9}]
)
def test_plain_python_gives_the_records_of_the_compiled_loops(monkeypatch, options):
    lines = [" ".join(tree.tokens) for tree in evalb.read_trees(EVERYDAY)][:12] + ODD
    parser, records = tparse.load(), []
    for allowance in (0, math.inf):
        monkeypatch.setattr(jit, "_allowance", allowance)
        records.append([parse.to_record() for parse in parser.parse("\n".join(lines), "lines", **options)])
    assert records[0] == records[1]


def test_numba_is_started_for_a_page_and_not_for_a_sentence():
    code = f"""
import sys, tparse
for copies in (1, 100):
    list(tparse.load().parse({ODD[-1] + " "!r} * copies, style="penn"))
    print("numba" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "True"]
