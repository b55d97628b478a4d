"""The scripts that time the product and check a GPU, at a tiny size."""

import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(__file__).parents[1] / "scripts"


def rows(script, *arguments):
    output = subprocess.check_output([sys.executable, SCRIPTS / script, *arguments], encoding="utf-8")
    return [line.strip("| ").split(" | ") for line in output.splitlines() if line.startswith("|")][2:]


def test_the_gpu_check_runs_on_a_cpu_with_no_base_model():
    found = rows(
        "check_gpu.py", "--device=cpu", "--seconds=0", "--random-bases", "--models", "default", "large"
    )
    checks = ["charts", "speed", "out of memory", "training"]
    assert [row[:2] for row in found] == [[m, c] for m in ("default", "large (random base)") for c in checks]
    assert not any("FAILED" in result for *_, result in found)
