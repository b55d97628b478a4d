"""Score predicted constituency trees against gold trees."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from evalb.classic import report
from evalb.classic.lines import read_entries
from evalb.command import add_options, check_apart, chosen_parameters, evaluate
from evalb.errors import EvalbError
from evalb.terminal import warn
from evalb.treebank import tree_files


def main(argv: Sequence[str] | None = None) -> int:
    """Run `evalb` and give its exit status: 1 for bad input, and a shell's 130 and 141 for signals."""
    if sys.stdout is None:
        warn("evalb: standard output is closed")
        return 1
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            return _run(_arguments(argv))
        finally:
            sys.stdout.flush()
    except EvalbError as error:
        message, status = str(error), 1
    except KeyboardInterrupt:
        message, status = "interrupted", 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python flushes again at exit
        if isinstance(error, BrokenPipeError):
            return 141
        message, status = f"{error.filename or 'standard output'}: {error.strerror}", 1
    warn(f"evalb: {message}")
    return status


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="evalb", description=__doc__)
    parser.add_argument("gold", metavar="GOLD", help="a file or folder of trees, or - for standard input")
    parser.add_argument("predicted", metavar="PREDICTED", nargs="?", help="likewise, or tparse's JSON Lines")
    add_options(parser)
    args = parser.parse_intermixed_args(argv)
    if (args.predicted is None) == (args.baseline is None):
        parser.error("give either PREDICTED or --baseline; to compare the two, use --against")
    if [args.gold, args.predicted, args.against, str(args.parameters)].count("-") > 1:
        parser.error("only one file can be standard input")
    return args


def _run(args: argparse.Namespace) -> int:
    check_apart(args, [args.gold], args.predicted)
    if parameters := chosen_parameters(args):
        gold, test = tree_files([args.gold], args.sections), tree_files([args.predicted])
        return report.run(read_entries(gold), read_entries(test), parameters, args.json)
    return evaluate(args, [args.gold], lambda _: args.predicted)
