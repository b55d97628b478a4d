"""Train judges or a parser on raw text."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from tparse.cli.options import add_device_option, add_input_options, positive_int, read_input
from tparse.errors import TparseError, require
from tparse.models import fingerprint
from tparse.models.folder import NAMES, ModelFolder, check_target
from tparse.probes import load_probes
from tparse.text import Sentence
from tparse.training.corpus import gather, well_formed
from tparse.training.workspace import Workspace, resumable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(metavar="WHAT", required=True)
    judge = _command(kinds.add_parser("judge", help="train the models that judge constituency tests"))
    judge.add_argument(
        "--scheme",
        choices=("focused", "non-focused", "cola"),
        default="focused",
        help="with cola, TEXT is CoLA's training file (default: %(default)s)",
    )
    judge.add_argument(
        "--probes",
        metavar="SET",
        help="a built-in set or a TOML file (default: judges if focused, or else full)",
    )
    judge.add_argument(
        "--examples", type=positive_int, metavar="N", help="the most occurrences of each probe"
    )
    judge.set_defaults(train=_judge)

    small = _command(
        kinds.add_parser("parser", help="train a small one-pass parser, or adapt one to your text")
    )
    small.add_argument(
        "--judges", metavar="M", help="whose probes and verdicts teach it (default: the model large does)"
    )
    small.add_argument(
        "--from", dest="start", metavar="M", help="a small model to go on from, such as default"
    )
    small.add_argument("--sentences", type=positive_int, metavar="N", help="the most sentences to learn from")
    small.add_argument(
        "--loss", choices=("crf", "margin", "cost-augmented"), default="crf", help="(default: %(default)s)"
    )
    small.add_argument("--scheduler", metavar="ADDRESS", help="chart the text on this Dask cluster")
    small.set_defaults(train=_parser)


def _command(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="files of raw text; - is standard input")
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the model folder to write")
    add_input_options(parser)
    add_device_option(parser)
    parser.add_argument("--epochs", type=positive_int, metavar="N")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="(default: %(default)s)")
    return parser


def run(args: argparse.Namespace) -> int:
    require("torch", "tparse train")
    if args.output in NAMES:
        raise TparseError(f"{args.output} names a shipped model; write -o ./{args.output} for a folder")
    args.output = Path(args.output)
    check_target(args.output)
    args.train(args)
    print(f"tparse: wrote the model to {args.output}", file=sys.stderr)
    return 0


def _sentences(args: argparse.Namespace) -> list[Sentence]:
    return gather([read_input(name, args) for name in args.text], args.seed)


def _judge(args: argparse.Namespace) -> None:
    """A set with inside probes makes a pair of judges; one of pro-forms alone makes the paper's judge."""
    probes = load_probes(args.probes or ("judges" if args.scheme == "focused" else "full"))
    if args.scheme == "cola" and len(args.text) > 1:
        raise TparseError("--scheme cola takes one file, such as in_domain_train.tsv")
    sentences = [] if args.scheme == "cola" else well_formed(_sentences(args))

    from tparse.models.hardware import pick_device
    from tparse.paper import schemes
    from tparse.training.judges import contrast

    device = pick_device(args.device)
    changes = {"each": args.examples} if args.examples else {}
    if args.scheme == "focused" and any(probe.kind == "inside" for probe in probes):
        pair = contrast.JudgesRecipe(**changes)
        pair = replace(pair, schedule=pair.schedule.changed(args.epochs, args.seed))
        with resumable(args.output, (pair, probes), sentences) as work:
            contrast.train_judges(sentences, probes, args.output, device, work, pair)
        return
    single = replace(schemes.COLA if args.scheme == "cola" else schemes.Recipe(), **changes)
    single = replace(single, schedule=single.schedule.changed(args.epochs, args.seed))
    cola = Path(args.text[0]) if args.scheme == "cola" else None
    with resumable(args.output, (single, probes, args.scheme, cola and cola.read_bytes()), sentences) as work:
        checkpoint = work / "judge.safetensors"
        schemes.train_paper(
            cola or sentences, args.scheme, probes, args.output, device, args.seed, checkpoint, single
        )


def _parser(args: argparse.Namespace) -> None:
    if args.start:
        ModelFolder.open(args.start).expect("small", "--from")
    if args.judges:
        ModelFolder.open(args.judges).expect("judges", "--judges")
    sentences = _sentences(args)

    from tparse.training import recipes

    small = recipes.ADAPTATION if args.start else recipes.SmallRecipe()
    schedule = small.schedule.changed(args.epochs, args.seed)
    small = replace(small, schedule=schedule, loss=args.loss, sentences=args.sentences or small.sentences)
    models = [model and fingerprint(model) for model in (args.start, args.judges)]
    with resumable(args.output, (small, models), sentences) as folder:
        work = Workspace(folder, args.device, args.scheduler)
        recipes.train_parser(sentences, args.judges, args.start, args.output, small, work)
