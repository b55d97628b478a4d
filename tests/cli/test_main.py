"""How the tparse command starts and ends, as a real process."""

import os
import pty
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from subprocess import PIPE

import pytest

from tparse.cli.main import COMMANDS, main

PARSE = [sys.executable, "-m", "tparse", "parse"]


def start(*arguments, **streams):
    return subprocess.Popen(
        [*PARSE, *arguments], **{"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, **streams}
    )


def ask(process, line):
    process.stdin.write(line)
    process.stdin.flush()
    return process.stdout.readline()


def test_version_and_help(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"tparse {version('tparse')}\n"
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    assert set(COMMANDS) <= set(capsys.readouterr().out.split())


def test_evalbs_errors_are_one_line(tmp_path, capsys):
    (tmp_path / "gold.mrg").write_text("(S (NP (DT A) (NN dog)")
    assert main(["evaluate", str(tmp_path / "gold.mrg")]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "gold.mrg:1" in line


def test_a_plain_parse_imports_nothing_heavy():
    code = "import sys; from tparse.cli.main import main; main(['parse']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], input="Dogs bark.", capture_output=True, text=True)
    assert "(T Dogs)" in done.stdout
    assert not {"torch", "nltk", "rich", "spacy", "distributed", "markdown_it"} & set(done.stdout.split())


def test_each_line_of_an_open_pipe_is_answered_and_ctrl_c_ends_it():
    # A shell's background jobs inherit an ignored SIGINT.
    with start(
        "--input", "lines", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        assert b"(T bark)" in ask(process, b"Dogs bark.\n")
        assert ask(process, b"\n") == b"\n"
        assert b"(T purr)" in ask(process, b"Cats purr.\n")
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert process.stderr.read() == b"tparse: interrupted\n"


def test_an_endless_input_and_a_closed_output_end_quietly():
    with subprocess.Popen(["yes", "The dog barked."], stdout=PIPE) as endless:
        with start(stdin=endless.stdout) as process:
            assert b"(T barked)" in process.stdout.readline()
            process.stdout.close()
            assert (process.stderr.read(), process.wait()) == (b"", 141)
        endless.kill()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("wb") as full, start(stdout=full) as process:
        assert process.communicate(b"Dogs bark.")[1] == b"tparse: standard output: No space left on device\n"
    assert process.returncode == 1


@pytest.mark.parametrize(
    ("arguments", "status", "out", "err"),
    [
        ("in.txt 2>&-", 0, "(X (T Hello))\n", ""),
        ("in.txt -o out <&- >&- 2>&- && cat out", 0, "(X (T Hello))\n", ""),
        ("missing.txt 2>&-", 1, "", ""),
        ("in.txt >&-", 1, "", "tparse: standard output is closed"),
        ("<&-", 1, "", "tparse: standard input is closed"),
    ],
)
def test_closed_streams(tmp_path, arguments, status, out, err):
    (tmp_path / "in.txt").write_text("Hello")
    command = f"{shlex.join(PARSE)} {arguments}"
    done = subprocess.run(["sh", "-c", command], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (status, out)
    assert done.stderr.startswith(err) and done.stderr.count("\n") == bool(err)


def test_output_is_utf8_in_any_locale():
    locale = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    with start(env=locale) as process:
        out, err = process.communicate("Zoë saw 東京.".encode())
    assert "(T 東京)" in out.decode()
    assert err == b""


def test_a_terminal_gets_a_progress_bar(tmp_path):
    screen, terminal = pty.openpty()
    with start("-o", str(tmp_path / "out"), stderr=terminal, env={**os.environ, "TERM": "xterm"}) as process:
        os.close(terminal)
        process.stdin.write(b"Dogs bark. " * 1200)
        process.stdin.close()
        shown = b""
        with suppress(OSError):  # Linux's way to say that the other end has closed
            while data := os.read(screen, 4096):
                shown += data
    os.close(screen)
    assert b"Sentences" in shown and b"1,200" in shown
    assert len((tmp_path / "out").read_text().splitlines()) == 1200


def test_dev_stdout_appends_to_what_the_shell_opened(tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("ab") as stream, start("-o", "/dev/stdout", stdout=stream) as process:
        process.communicate(b"Hello")
    assert log.read_text() == "earlier\n(X (T Hello))\n"


def test_a_file_redirected_to_both_ends_is_refused(tmp_path):
    text = tmp_path / "text"
    text.write_text("Dogs bark.\n")
    with text.open("rb") as source, text.open("ab") as sink, start(stdin=source, stdout=sink) as process:
        assert b"both an input and the output" in process.communicate()[1]
    assert text.read_text() == "Dogs bark.\n"
