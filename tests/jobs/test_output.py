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
from tparse.jobs import output, streaming
from tparse.models.folder import ModelFolder, write_folder

JOB = output.Job({"--labels": False}, "abc", len)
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
            yield output.Piece(1, f"é{k}\n", f"mark{k}")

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
    assert write(fail_at=4) == [2, 3]
    assert read() == "earlier"
    assert write(resume=True) == [4]
    assert write(resume=True) == []
    assert read() == WHOLE
    assert write() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("other", [None, JOB._replace(settings={"--labels": True})])
def test_another_job_is_refused_until_the_saved_work_is_discarded(other):
    write(fail_at=3)
    saved = PARTIAL.read_bytes(), JOURNAL.read_bytes()
    with pytest.raises(TparseError, match=r"delete \S+out.tparse-partial to discard the 3 sentences"):
        write(job=other)
    assert (PARTIAL.read_bytes(), JOURNAL.read_bytes()) == saved
    PARTIAL.unlink()
    assert write(job=other) == [0, 1, 2, 3, 4]


def test_a_finished_output_that_was_damaged_is_mended():
    write(resume=True)
    Path("out").write_text(WHOLE.replace("3", "x"), encoding="utf-8")
    assert (write(resume=True), read()) == ([3, 4], WHOLE)


@pytest.fixture
def parsed(monkeypatch):
    """The number of sentences in each block that is parsed."""
    sizes, render = [], streaming.render_here

    def counting(parser, blocks, *rest):
        return render(parser, (sizes.append(len(block)) or block for block in blocks), *rest)

    monkeypatch.setattr(streaming, "render_here", counting)
    return sizes


@pytest.mark.parametrize("text", ["x " * 4001, "", "\n\n"], ids=["refused", "empty", "blank"])
@pytest.mark.parametrize("form", ["ptb", "html", "svg"])
def test_a_run_that_parsed_nothing_leaves_the_file_alone(text, form, capsys):
    Path("in.txt").write_text(text)
    Path("out").write_text("earlier")
    assert main([*COMMAND, "-o", "out", "--format", form]) == 1
    assert (names(), read()) == (["in.txt", "out"], "earlier")
    assert "nothing was parsed" in capsys.readouterr().err


@pytest.mark.parametrize("remedy", [[], ["--encoding", "cp1252"]])
def test_the_blocks_before_a_bad_byte_are_kept_once_it_is_mended(remedy, parsed, capsys):
    good = b"".join(b"Bus %d left.\n" % k for k in range(1500))
    Path("in.txt").write_bytes(good + b"The caf\xe9 shut.\n")
    assert main([*COMMAND, "-o", "out"]) == 1
    message = capsys.readouterr().err
    assert "in.txt:1501" in message and "mend that" in message and "--resume" not in message
    assert main([*COMMAND, "-o", "out", "--encoding", "utf-16"]) == 1  # a wrong guess loses nothing
    if not remedy:
        Path("in.txt").write_bytes(good + "The café shut.\n".encode())
    parsed.clear()
    assert main([*COMMAND, "-o", "out", *remedy]) == 0
    assert 0 < sum(parsed) < 300
    assert main([*COMMAND, *remedy]) == 0
    assert read() == capsys.readouterr().out


def test_resuming_a_finished_job_does_nothing_even_if_a_sentence_was_refused(parsed, capsys):
    Path("in.txt").write_text("Dogs bark.\n" + "x " * 4001)
    assert main([*COMMAND, "-o", "out", "--resume"]) == 1
    before = Path("out").stat()
    parsed.clear()
    assert main([*COMMAND, "-o", "out", "--resume"]) == 0
    assert "nothing to do" in capsys.readouterr().err
    after = Path("out").stat()
    assert (after.st_ino, after.st_mtime_ns, parsed) == (before.st_ino, before.st_mtime_ns, [])


@pytest.mark.parametrize(
    ("name", "head", "row"),
    [
        ("in.csv", "text,id\n", "Bus {0} left. It was late.,b{0}\n"),
        ("in.jsonl", "{bad\n", '{{"id": {0}, "text": "Bus {0} left. It was late."}}\n'),
        ("in.md", "# Buses\n", "- Bus *{0}* left. It was late.\n"),
    ],
)
def test_documents_resume_from_where_they_changed(name, head, row, parsed, capsys):
    command = ["parse", name, "--format", "jsonl", "--id-field", "id"]
    Path(name).write_text(head + "".join(map(row.format, range(140))))
    main([*command, "-o", "out", "--resume"])
    Path(name).write_text(head + "".join(map(row.format, range(150))))
    parsed.clear()
    main([*command, "-o", "out", "--resume"])
    assert 20 <= sum(parsed) < 150
    main(command)
    assert read() == capsys.readouterr().out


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
        yield output.Piece(1, "first")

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
    assert main([*COMMAND, "-o", "out"]) == 0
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
            Path("in.txt").write_text(read("in.txt").replace("Train 7 ", "Train 9 "))
        assert main([*COMMAND, "-o", "out", "--resume", *arguments]) == 1
        assert f"cannot resume: {cause} changed" in capsys.readouterr().err
    assert (read(), PARTIAL.read_bytes()) == ("earlier", saved)

    shutil.copy("original.txt", "in.txt")
    assert main([*COMMAND, "-o", "out", "--resume"]) == main(COMMAND) == 0
    assert read() == capsys.readouterr().out
