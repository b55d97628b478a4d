"""An English constituency parser that learns from no treebank."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from tparse.errors import TparseError

COMMANDS = ("parse", "evaluate", "pairwise", "explain", "train")

# What a shell reports for a process that SIGINT or SIGPIPE has killed.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status. A fault that the user can act on is one line on stderr."""
    arguments = sys.argv[1:] if argv is None else argv
    stdout_is_closed = sys.stdout is None
    _fill_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args = _argument_parser(arguments).parse_args(arguments)
        status: int = args.run_command(args)
        sys.stdout.flush()
    except KeyboardInterrupt as interrupt:
        return _fail("interrupted", interrupt, INTERRUPTED)
    except BrokenPipeError:
        _drop_stdout()
        return PIPE_CLOSED
    except OSError as error:
        if stdout_is_closed and error.errno == errno.EBADF:
            return _fail("standard output is closed, so there is nowhere to write the result", error)
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}", error)
    except _user_errors() as error:
        return _fail(str(error), error)
    return status


def _fill_closed_streams() -> None:
    """Else the next file to be opened would take a stream's number, and get what libraries write there.

    Messages to a closed standard error vanish, and writing to a closed standard output fails.
    """
    if sys.stdin is None:
        os.open(os.devnull, os.O_RDONLY)
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="backslashreplace")


def _argument_parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    """Only the chosen command is imported, so that none waits for the others' libraries."""
    parser = argparse.ArgumentParser(prog="tparse", description=__doc__)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        module = import_module(f"tparse.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run_command=module.run)
    return parser


class _Version(argparse.Action):
    """Unlike argparse's own action, looks the version up only when it is asked for."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print(f"tparse {version('tparse')}")
        parser.exit()


def _user_errors() -> tuple[type[Exception], ...]:
    import evalb

    return TparseError, evalb.EvalbError


def _fail(message: str, cause: BaseException, status: int = 1) -> int:
    """Report a fault, with any advice that was added to it on the way up (`add_note`)."""
    try:
        sys.stdout.flush()
    except OSError:
        _drop_stdout()
    with suppress(OSError):
        print("; ".join([f"tparse: {message}", *getattr(cause, "__notes__", ())]), file=sys.stderr)
    return status


def _drop_stdout() -> None:
    """Python flushes standard output again as it exits, and would print a second error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
