"""A real Dask scheduler and two workers on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import count, islice
from subprocess import DEVNULL, PIPE

import numpy as np
import pytest

from tparse import TparseError
from tparse.cli.main import main
from tparse.jobs import cluster
from tparse.text import split
from tparse.training.teachers.lessons import ModelTeacher
from tparse.training.workspace import Workspace

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """The scheduler's address, and the processes: the scheduler, then the workers. Later tests kill some."""
    folder = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file", "dask.json"]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=DEVNULL))
            stack.callback(process.kill)
            return process

        processes = [start("scheduler", "--port", "0")]
        processes += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(scheduler_file=str(folder / "dask.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "dask.json").read_text())["address"], processes


def test_order_is_kept_few_blocks_are_in_flight_and_each_worker_loads_once(dask):
    def work(scorer, block):
        time.sleep(0.05 * (block % 3))
        return block, os.getpid(), id(scorer)

    blocks = count()
    results = list(islice(cluster.map_blocks(dask[0], work, blocks), 20))
    assert [result[0] for result in results] == list(range(20))
    assert next(blocks) <= 24
    assert len({result[1:] for result in results}) == len({result[1] for result in results})


def test_a_pause_gives_every_result_first(dask):
    blocks = iter([1, None, 2])
    assert next(cluster.map_blocks(dask[0], lambda _, block: block, blocks)) == 1
    assert list(blocks) == [2]


def test_workers_are_given_the_threads_and_the_probes(dask, tmp_path, capsys):
    assert list(cluster.map_blocks(dask[0], lambda scorer, _: scorer.threads, [1], threads=1)) == [1]
    (tmp_path / "in.txt").write_text("Dogs bark.")
    assert main(["parse", str(tmp_path / "in.txt"), "--probes", "greedy", "--scheduler", dask[0]]) == 1
    assert "on a worker: the model 'default' runs no probes" in capsys.readouterr().err


def test_a_workers_error_is_one_line(dask, tmp_path, capsys):
    (tmp_path / "in.txt").write_text("Dogs bark.")
    assert main(["parse", str(tmp_path / "in.txt"), "--fix", "cats", "--scheduler", dask[0]]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "in.txt:1: 'cats'" in line


@pytest.mark.parametrize(
    ("name", "content"),
    [("in.csv", "id,text\n4,Dogs bark. Cats purr.\n"), ("in.md", "A *big* `dog` &amp; I")],
)
def test_documents_are_parsed_on_the_cluster_as_here(dask, tmp_path, capsys, name, content):
    (tmp_path / name).write_text(content)
    command = ["parse", str(tmp_path / name), "--format", "jsonl", "--id-field", "id"]
    assert main([*command, "--scheduler", dask[0]]) == 0
    there = capsys.readouterr().out
    assert main(command) == 0
    assert there == capsys.readouterr().out != ""


def test_training_charts_are_judged_on_the_cluster_as_here(dask, tmp_path):
    sentences = list(split("She saw the man with the telescope on the hill. The old man the boats."))

    here = ModelTeacher("judges", Workspace(tmp_path, "cpu").within("here"))(sentences)
    there = ModelTeacher("judges", Workspace(tmp_path, "cpu", dask[0]).within("there"))(sentences)
    assert np.ptp(here[0].scores) > 1
    assert all(np.allclose(a.scores, b.scores, atol=0.3) for a, b in zip(here, there, strict=True))


def test_a_worker_killed_midway_changes_nothing(dask, tmp_path, capsys):
    address, processes = dask
    (tmp_path / "in.txt").write_text("".join(f"Bus {k} came{' very' * (k % 7)} late. " for k in range(9000)))
    command = ["parse", str(tmp_path / "in.txt"), "--format", "jsonl"]
    with subprocess.Popen(
        [sys.executable, "-m", "tparse", *command, "--scheduler", address], stdout=PIPE
    ) as run:
        first = run.stdout.readline()
        processes[-1].kill()
        output = first + run.stdout.read()
    assert run.returncode == main(command) == 0
    assert output.decode() == capsys.readouterr().out


def test_losing_the_scheduler_is_an_error(dask, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)
    address, processes = dask
    results = cluster.map_blocks(address, lambda _, block: block, count())
    assert next(results) == 0
    processes[0].kill()
    with pytest.raises(TparseError, match="lost the Dask scheduler"):
        list(results)


def test_no_scheduler_is_an_error(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf, pytest.raises(TparseError, match="no Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        list(cluster.map_blocks(f"127.0.0.1:{deaf.getsockname()[1]}", print, [1]))
