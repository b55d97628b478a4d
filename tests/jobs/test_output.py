"""-o and --resume: nothing is harmed, and a broken job ends with the bytes of an unbroken one."""

import gzip
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tparse import TparseError
from tparse.cli.main import main
from tparse.jobs import output
from tparse.models.folder import ModelFolder, write_folder

JOB = {"the input": "abc"}
WHOLE = "<" + "".join(f"é{k}\n" for k in range(5)) + ">"
PARTIAL, JOURNAL = Path("out.tparse-partial"), Path("out.tparse-job")
COMMAND = ["parse", "in.txt", "--input", "lines", "--format", "jsonl"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name="out", fail_at=None, job=JOB, resume=False):
    """Write five blocks, and give the numbers of those that had to be made."""
    made = []

    def blocks(done):
        for k in range(done, 5):
            if k == fail_at:
                raise KeyboardInterrupt
            made.append(k)
            yield 1, f"é{k}\n"

    try:
        output.write(name, output.Document(blocks, "<", ">"), job, resume)
    except KeyboardInterrupt:
        assert fail_at is not None
    return made


def read(name="out"):
    return Path(name).read_text(encoding="utf-8")


def names():
    return sorted(path.name for path in Path().iterdir())


def write_lines(count):
    Path("in.txt").write_text("".join(f"Train {k} left{' very' * (k % 9)} late.\n" for k in range(count)))


def test_a_finished_run_leaves_only_its_output_and_keeps_links_and_permissions():
    Path("real").touch(0o600)
    Path("out").symlink_to("real")
    write()
    assert (names(), read("real"), Path("out").is_symlink()) == (["out", "real"], WHOLE, True)
    assert Path("real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("fail_at", "job"), [(0, JOB), (3, None)])
def test_a_failure_with_nothing_to_resume_leaves_things_as_they_were(fail_at, job):
    Path("out").write_text("earlier")
    write(fail_at=fail_at, job=job)
    assert (names(), read()) == (["out"], "earlier")


def test_resuming_makes_only_what_is_missing():
    Path("out").write_text("earlier")
    write(fail_at=2)
    assert write(fail_at=4, resume=True) == [2, 3]
    assert read() == "earlier"
    assert write(resume=True) == [4]
    assert write(resume=True) == []
    assert read() == WHOLE


@pytest.mark.parametrize("torn", [PARTIAL, JOURNAL])
def test_either_file_may_be_cut_at_any_byte(torn):
    write(fail_at=4)
    saved = {path: path.read_bytes() for path in (PARTIAL, JOURNAL)}
    for size in range(len(saved[torn]) + 1):
        for ending in (b"", b"\0" * 9):  # a power cut can leave zeros
            for path, data in {**saved, torn: saved[torn][:size] + ending}.items():
                path.write_bytes(data)
            write(resume=True)
            assert read() == WHOLE
            Path("out").unlink()


def test_gz_output_is_compressed_and_resumes():
    write("whole.gz")
    write("out.gz", fail_at=3)
    assert write("out.gz", resume=True) == [3, 4]
    assert Path("out.gz").read_bytes() == Path("whole.gz").read_bytes()
    assert gzip.decompress(Path("out.gz").read_bytes()).decode() == WHOLE


def test_a_second_run_cannot_write_the_same_output():
    def blocks(_):
        with pytest.raises(TparseError, match="another run"):
            write()
        yield 1, "first"

    output.write("out", output.Document(blocks))
    assert read() == "first"


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_never_the_output(link, capsys):
    Path("in.txt").write_text("Dogs bark.")
    link(Path("out"), "in.txt")
    assert [main([*COMMAND, "-o", name]) for name in ("in.txt", "out")] == [1, 1]
    assert capsys.readouterr().err.count("both an input and the output") == 2
    assert read("in.txt") == "Dogs bark."


def test_a_killed_job_resumes_to_the_same_bytes():
    write_lines(6000)
    assert main([*COMMAND, "-o", "whole"]) == 0
    with subprocess.Popen([sys.executable, "-m", "tparse", *COMMAND, "-o", "out"]) as process:
        while process.poll() is None and not (JOURNAL.exists() and read(JOURNAL).count("\n") > 3):
            time.sleep(0.002)
        process.kill()
    assert 0 < PARTIAL.stat().st_size < Path("whole").stat().st_size
    assert main([*COMMAND, "-o", "out", "--resume"]) == 0
    assert read() == read("whole")


def test_a_job_that_ran_out_of_room_resumes_only_if_nothing_changed(capsys):
    write_lines(800)
    Path("out").write_text("earlier")
    full = subprocess.run(
        [sys.executable, "-m", "tparse", *COMMAND, "-o", "out"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)),
        capture_output=True,
        text=True,
    )
    assert full.returncode == 1 and full.stderr.count("\n") == 1
    assert full.stderr.startswith("tparse: out: File too large") and "--resume" in full.stderr

    default = ModelFolder.open("default")
    files = {name: default.read(name) for name in default.manifest["files"]}
    write_folder(Path("other"), default.kind, {**default.manifest, "calibration": [2, 1]}, files)
    shutil.copy("in.txt", "original.txt")
    saved = PARTIAL.read_bytes()
    for arguments, cause in [
        (["--labels"], "--labels"),
        (["--model", "other"], "the model"),
        ([], "the input"),
    ]:
        if not arguments:
            Path("in.txt").write_text(read("in.txt").replace("799", "997"))
        assert main([*COMMAND, "-o", "out", "--resume", *arguments]) == 1
        assert f"cannot resume: {cause} changed" in capsys.readouterr().err
    assert (read(), PARTIAL.read_bytes()) == ("earlier", saved)

    shutil.copy("original.txt", "in.txt")
    assert main([*COMMAND, "-o", "out", "--resume"]) == main(COMMAND) == 0
    assert read() == capsys.readouterr().out
