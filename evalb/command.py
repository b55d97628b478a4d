"""The options and the run that `evalb` and `tparse evaluate` share."""

import argparse
import json
from collections.abc import Callable, Iterable
from itertools import tee
from pathlib import Path

from evalb.baselines import BASELINES, baseline
from evalb.classic.parameters import Parameters, read_parameters
from evalb.convention import CONVENTIONS, SENTENCE, Convention
from evalb.errors import EvalbError
from evalb.report import sentence_record, to_record, to_text
from evalb.result import Result
from evalb.scoring import score
from evalb.significance import compare, confidence_interval
from evalb.sources import Trees
from evalb.terminal import warn
from evalb.tree import Tree
from evalb.treebank import read_treebanks, tree_files

Predictor = Callable[[Iterable[Tree]], Trees]
"""Given the gold trees, a system's trees for them."""

_NOT_WITH_PARAMETERS = (
    "convention",
    "max_length",
    "ignore_case",
    "by_position",
    "drop_tag",
    "labelled",
    "baseline",
    "breakdown",
    "interval",
    "against",
    "worst",
)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--convention", choices=CONVENTIONS, help="how to count brackets (default: sentence)")
    add("--sections", metavar="NN", help="Wall Street Journal sections of GOLD, such as 23 or 02-21")
    add("--max-length", type=_count, metavar="N", help="score only sentences of up to N words")
    add("--ignore-case", action="store_true", default=None, help="accept words that differ only in case")
    add("--by-position", action="store_true", default=None, help="accept any words, if there are as many")
    add("--drop-tag", action="append", metavar="TAG", help="a gold tag that means punctuation; repeatable")
    add("--labelled", action="store_true", default=None, help="add labelled F1 and tag accuracy")
    add("--baseline", choices=BASELINES, help="score these trees, made from GOLD, instead of a parser's")
    add(
        "--breakdown",
        action="store_true",
        default=None,
        help="add attachment, and scores by label and length",
    )
    add("--interval", action="store_true", default=None, help="add a 95%% bootstrap interval")
    add("--against", metavar="OTHER", help="add a paired test against a file of predictions or a baseline")
    add("--worst", type=_count, metavar="N", help="list the N worst sentences with their wrong brackets")
    add("--seed", type=_count, default=0, metavar="N", help="for the random baseline and the statistics")
    add("--json", action="store_true", help="print one JSON object")
    add = parser.add_argument_group("as the C program EVALB").add_argument
    add(
        "-p", dest="parameters", type=Path, metavar="PARAMS", help="follow a parameter file; print its report"
    )
    add("-c", dest="cutoff_len", type=_count, metavar="N", help="with -p: replace CUTOFF_LEN")
    add("-e", dest="max_error", type=_count, metavar="N", help="with -p: replace MAX_ERROR")


def chosen_parameters(args: argparse.Namespace) -> Parameters | None:
    """The C program's settings, if -p asks for that mode."""
    overrides = {
        name: value for name in ("cutoff_len", "max_error") if (value := vars(args)[name]) is not None
    }
    if args.parameters is None:
        if overrides:
            raise EvalbError("-c and -e need -p PARAMS; without it, the length cut-off is --max-length")
        return None
    for name in _NOT_WITH_PARAMETERS:
        if vars(args)[name] is not None:
            raise EvalbError(
                f"--{name.replace('_', '-')} does not go with -p, which prints EVALB's own report"
            )
    parameters = read_parameters(args.parameters)
    vars(parameters).update(overrides)
    return parameters


def chosen_convention(args: argparse.Namespace) -> Convention:
    return CONVENTIONS.get(args.convention, SENTENCE).dropping(args.drop_tag or ())


def check_apart(args: argparse.Namespace, gold_paths: list[str], predicted: str | None) -> None:
    """Refuse predictions that would also be read as some of the gold trees."""
    if predicted is None:
        return
    gold = {file.resolve() for file in tree_files(gold_paths, args.sections)}
    if {file.resolve() for file in tree_files([predicted])} < gold and any(
        Path(p).is_dir() for p in gold_paths
    ):
        raise EvalbError(f"{predicted} is in the gold folder, so it would be read as gold too; move it out")


def evaluate(args: argparse.Namespace, gold_paths: list[str], predict: Predictor) -> int:
    """Score a system, or the baseline that the options name, and print the report."""
    gold: Iterable[Tree] = read_treebanks(gold_paths, args.sections)
    if args.against:  # first, so that a fault in the other file shows before a slow parser has run
        check_apart(args, gold_paths, None if args.against in BASELINES else args.against)
        gold = list(gold)
        other = _score(args, gold, _named(args, args.against))
    result = _score(args, gold, _named(args, args.baseline) if args.baseline else predict)
    record = to_record(result)
    if args.interval:
        record["interval"] = confidence_interval(result, seed=args.seed)
    if args.against:
        comparison = compare(result, other, seed=args.seed)
        record["against"] = {"name": args.against, "f1": other.f1, **comparison._asdict()}
        record["doubts"] += [
            f"{args.against}: {doubt}" for doubt in other.doubts if doubt not in result.doubts
        ]
    if args.worst:
        record["worst"] = [sentence_record(sentence) for sentence in result.worst()[: args.worst]]
    for doubt in record["doubts"]:
        warn(f"warning: {doubt}")
    print(json.dumps(record) if args.json else to_text(record, args.breakdown))
    return 0


def _score(args: argparse.Namespace, gold: Iterable[Tree], predict: Predictor) -> Result:
    copies = list(tee(gold))  # popped, so that a copy that nobody reads holds no trees in memory
    return score(
        copies.pop(),
        predict(copies.pop()),
        chosen_convention(args),
        args.max_length,
        bool(args.ignore_case),
        labelled=bool(args.labelled),
        by_position=bool(args.by_position),
    )


def _named(args: argparse.Namespace, name: str) -> Predictor:
    if name in BASELINES:
        return lambda gold: baseline(name, gold, chosen_convention(args), args.seed)
    return lambda _: name


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)
