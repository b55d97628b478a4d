"""Real worker processes, two of three threads each."""

import os
import pickle
import random
import shutil
import subprocess
import sys
from concurrent.futures import wait
from itertools import count, islice

import psutil
import pytest

import tparse
from tparse import pipeline, workers
from tparse.cli.main import main
from tparse.models import Loading
from tparse.models.folder import MANIFEST, SHIPPED
from tparse.text import Sentence, split

PIECES = ["the old ferry", "didn't cross", "(at dawn)", "“our” bay,", "for $5", "and Zoë", "saw it", "slowly"]


@pytest.fixture(scope="module")
def text():
    rng = random.Random(0)
    lines = [f"Bus {k} {' '.join(rng.choices(PIECES, k=rng.randrange(4)))}." for k in range(700)]
    lines[400:400] = ["", "?!", "Go", " ".join(PIECES * 12) + "."]
    return "\n".join(lines)


@pytest.fixture
def hire(monkeypatch):
    """Once called, workers take every block after the first. It gives the list of their answers."""
    answers, start, is_ready = [], workers.Crew.start, workers.Crew.is_ready

    def begin():
        monkeypatch.setattr(workers, "shares", lambda loading: [] if loading.threads == 1 else [3, 3])
        monkeypatch.setattr(pipeline, "_LONG_JOB", 1)
        monkeypatch.setattr(workers.Crew, "is_ready", lambda crew: wait(crew._loaded) and is_ready(crew))
        monkeypatch.setattr(
            workers.Crew, "start", lambda *given: answers.append(start(*given)) or answers[-1]
        )
        return answers

    return begin


def running(parent=None):
    return [each for each in psutil.Process(parent).children() if workers._PROGRAM in each.cmdline()]


def all_answered(answers):
    return len(answers) >= 3 and not any(answer.exception() for answer in answers)


@pytest.mark.parametrize("options", [{}, {"style": "penn", "k_best": 2}])
def test_parses_are_those_of_one_thread(text, hire, options):
    wanted = list(tparse.load(threads=1).parse(text, "lines", **options))
    answers = hire()
    found = list(tparse.load().parse(text, "lines", **options))
    assert all_answered(answers) and not running()
    assert found == wanted == pickle.loads(pickle.dumps(found))
    assert [parse.origin for parse in found] == [parse.origin for parse in wanted]


def test_tokens_come_back_as_they_were_given(hire):
    given = [["New York", "", "sleeps\n", "\ud800"], [], [""], ["Dogs", "", "bark"], ["Cats", "purr"]] * 120
    answers = hire()
    assert [parse.tokens for parse in tparse.load().parse_tokens(given)] == given
    assert all_answered(answers)


def test_the_command_writes_the_same_bytes(text, hire, tmp_path):
    (tmp_path / "in.txt").write_text(text, encoding="utf-8")
    command = ["parse", str(tmp_path / "in.txt"), "--format", "jsonl", "-o"]
    answers = hire()
    assert main([*command, str(tmp_path / "one"), "--threads", "1"]) == 0
    assert not answers
    assert main([*command, str(tmp_path / "many")]) == 0
    assert all_answered(answers)
    assert (tmp_path / "many").read_bytes() == (tmp_path / "one").read_bytes()


def test_an_error_in_a_worker_is_raised_after_the_blocks_before_it(hire):
    hire()
    blocks = [list(split(each)) for each in ["The dogs bark."] * 3 + ["\nThe cats purr.", "The dogs bark."]]
    results = tparse.load().parse_blocks(blocks, fix=["dogs bark"])
    assert [parse.id for [parse] in islice(results, 3)] == [0, 1, 2]
    with pytest.raises(tparse.TparseError, match=r"<text>:2: .*dogs bark"):
        next(results)
    assert not running()


def test_a_job_outlives_its_workers_and_reads_only_so_far_ahead(hire):
    answers, numbers = hire(), count()
    results = tparse.load().parse_blocks([Sentence.from_tokens(["Bus", k])] for k in numbers)
    found = list(islice(results, 5))
    assert answers[0].result() and len(answers) <= 5 + 6 + 2
    running()[0].kill()
    found += islice(results, 35)
    assert [str(parse) for [parse] in found] == [f"(X (T Bus) (T {k}))" for k in range(40)]
    assert not running()


def test_a_pause_gives_every_result_first_and_leaving_stops_the_workers(hire):
    hire()
    blocks = iter([*([each] for each in split("Dogs bark. " * 4)), [], "not yet read"])
    results = tparse.load().parse_blocks(blocks)
    assert list(map(len, islice(results, 4))) == [1] * 4
    assert list(blocks) == ["not yet read"] and len(running()) == 2
    del results
    assert not running()


def test_a_model_that_has_changed_on_disk_is_not_used(text, hire, tmp_path):
    folder = shutil.copytree(SHIPPED / "default", tmp_path / "model")
    parser = tparse.load(folder)
    (folder / MANIFEST).write_text((folder / MANIFEST).read_text().replace('"kind"', '"new": 1, "kind"'))
    answers = hire()
    assert len(list(parser.parse(text, "lines"))) == 704
    assert not answers


def test_a_script_needs_no_main_guard_and_its_workers_end_if_it_is_killed(tmp_path):
    script = """
import itertools, tparse
from tparse import pipeline, workers
print("began", flush=True)
workers.shares, pipeline._LONG_JOB = lambda loading: [1], 0
start = workers.Crew.start
workers.Crew.start = lambda *given: print("sent", flush=True) or start(*given)
for parse in tparse.load().parse_tokens(itertools.repeat(["Dogs", "bark"])):
    pass
"""
    (tmp_path / "script.py").write_text(script)
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], stdout=subprocess.PIPE) as job:
        lines = [job.stdout.readline() for _ in range(8)]
        hired = running(job.pid)
        job.kill()
    assert b"".join(lines).split() == [b"began"] + [b"sent"] * 7 and len(hired) == 1
    _, alive = psutil.wait_procs(hired, timeout=5)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_workers_keep_to_the_cores_and_the_memory_allowed(monkeypatch, tmp_path, device):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(100), raising=False)
    monkeypatch.setattr("tparse.cores._MEMBERSHIP", tmp_path / "none")
    monkeypatch.setattr(workers, "usable_memory", lambda: 2**40)
    for threads in range(1, 100):
        shares = workers.shares(Loading("default", device, threads, None, ""))
        assert sum(shares) == (0 if threads < 6 else min(threads, 32))
        assert len(shares) <= 8 and max(shares, default=0) - min(shares, default=0) <= 1
    for name, value in (("usable_memory", 2**30), ("parent_process", "a pool")):
        with monkeypatch.context() as patch:
            patch.setattr(workers, name, lambda value=value: value)
            assert workers.shares(Loading("default", device, None, None, "")) == []
