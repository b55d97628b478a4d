import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

EVALB = [sys.executable, "-m", "evalb"]


def test_untagged_predictions_score_100(run, write, gold_file, predictions):
    status, out, err = run(gold_file, write("pred.txt", "\n".join(predictions)))
    assert (status, err) == (0, "")
    assert out.splitlines()[:2] == ["F1            100.00 (sentence level)", "scored        4 of 4 sentences"]


def test_files_that_drift_apart_get_no_score(run, write, gold_file, predictions):
    del predictions[1]
    assert run(gold_file, write("pred.txt", "\n".join(predictions))) == (
        1,
        "",
        "evalb: the words differ in sentence 2, at word 1: "
        "the gold tree (gold.mrg:9) has 'He', the prediction (pred.txt:2) has 'Owls'\n",
    )


def test_swapped_files_are_pointed_out(run, write, predictions):
    path = write("pred.txt", "\n".join(predictions))
    assert "swapped" in run(path, path)[2]


def test_json_with_every_addition(run, write, gold_file, predictions):
    write("pred.txt", "\n".join(predictions))
    _, out, _ = run(
        gold_file, "--baseline", "right", "--against", "pred.txt", "--interval", "--worst", 1, "--json"
    )
    record = json.loads(out)
    assert (record["f1"], record["scored"], record["total"]) == (87.5, 4, 4)
    assert record["interval"][0] < 87.5 < record["interval"][1]
    assert (record["against"]["f1"], record["against"]["difference"]) == (100, -12.5)
    assert record["worst"][0]["missed"] == [[0, 2, "NP-SBJ-1"]]


def test_breakdown_and_listing(run, gold_file):
    _, out, _ = run(gold_file, "--baseline", "right", "--breakdown", "--worst", 1)
    assert "NP           75.00          4\n" in out
    assert "1-10         87.50          4\n" in out
    assert out.endswith("  missed    NP-SBJ-1 [A door]\n  crossing  [door was opened]\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-c", 10], "need -p"),
        (["-p", "x", "--worst", 1], "--worst does not go"),
        (["-p", "x"], "x: cannot read it: No such file"),
    ],
)
def test_options_that_cannot_work(run, gold_file, options, message):
    status, out, err = run(gold_file, gold_file, *options)
    assert (status, out) == (1, "")
    assert message in err


def test_standard_input(gold_file, predictions):
    done = subprocess.run(
        [*EVALB, gold_file, "-", "--json"], input="\n".join(predictions).encode(), capture_output=True
    )
    assert json.loads(done.stdout)["f1"] == 100


def test_a_closed_pipe_is_quiet(gold_file):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*EVALB, gold_file, gold_file], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk(gold_file):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*EVALB, gold_file, gold_file], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"evalb: standard output: No space left on device\n")


def test_ctrl_c(gold_file):
    os.mkfifo("pipe")
    process = subprocess.Popen(
        [*EVALB, gold_file, "pipe"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    )
    with Path("pipe").open("w"):  # returns once evalb is reading
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b"evalb: interrupted\n"
    assert process.returncode == 130


def test_every_public_name_loads_on_first_use_and_no_sooner():
    code = "import sys, evalb.files; print('evalb.tree' in sys.modules); from evalb import *"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_nothing_heavy_is_imported():
    code = "import sys, evalb.cli; print({'numpy', 'nltk', 'numba', 'torch', 'tparse'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
