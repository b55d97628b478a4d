"""Train Roth and Çano's judges and write their tables, ours beside theirs. docs/paper.md is the guide."""

import argparse
import logging
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evalb import EvalbError, read_trees
from evalb.treebank import tree_files
from tparse.cli.options import add_device_option, add_input_options, positive_int, read_input
from tparse.errors import TparseError
from tparse.pairwise import Pair, draw_pairs
from tparse.paper import published, tables
from tparse.paper.experiment import JUDGES, PRESETS, Experiment, Preset
from tparse.paper.schemes import Recipe
from tparse.text import Sentence, read
from tparse.training.corpus import gather, well_formed
from tparse.training.keys import key_of


def arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    shared = argparse.ArgumentParser(add_help=False)
    add = shared.add_argument
    add("--cola", type=Path, required=True, metavar="FILE", help="CoLA's in_domain_train.tsv")
    add(
        "--work",
        type=Path,
        required=True,
        metavar="DIR",
        help="keeps the judges, their verdicts and the tables",
    )
    add(
        "--only",
        choices=JUDGES,
        nargs="+",
        metavar="JUDGE",
        help=f"write no tables; do only: {', '.join(JUDGES)}",
    )
    add_device_option(shared)
    add("--seed", type=int, default=0, metavar="N", help="for training; the pairs stay the same (default: 0)")
    add("--most-pairs", type=positive_int, metavar="N", help="use only the first N pairs of dev and of test")
    add = shared.add_argument_group("changes to the preset").add_argument
    add("--base", metavar="NAME", help="another RoBERTa, on the Hugging Face hub or in a folder")
    add(
        "--layers",
        type=positive_int,
        metavar="N",
        help="how many of its layers; adapters go on the upper half",
    )
    add("--epochs", type=positive_int, metavar="N")
    add("--sentences", type=positive_int, metavar="N", help="non-focused: the most sentences")
    add("--each", type=positive_int, metavar="N", help="focused: the most occurrences of a pro-form")
    add(
        "--repeats",
        type=positive_int,
        metavar="N",
        help="focused: the most uses of a rare pro-form's examples",
    )

    parser = argparse.ArgumentParser(description=__doc__)
    presets = parser.add_subparsers(dest="preset", required=True)
    paper = presets.add_parser("paper", parents=[shared], help="as published, for a GPU")
    paper.add_argument("--wsj", type=Path, required=True, metavar="DIR", help="parsed/mrg/wsj of LDC99T42")
    cpu = presets.add_parser("cpu", parents=[shared], help="any text and any trees, for two cores")
    cpu.add_argument("--text", type=Path, required=True, nargs="+", metavar="FILE", help="to train on")
    add_input_options(cpu)
    for split in ("dev", "test"):
        cpu.add_argument(
            f"--{split}", type=Path, required=True, metavar="GOLD", help="a file or folder of trees"
        )
    return parser.parse_args(argv)


def preset(args: argparse.Namespace) -> Preset:
    def changed(recipe: Recipe) -> Recipe:
        base = replace(recipe.base, name=args.base, revision="main") if args.base else recipe.base
        return replace(
            recipe,
            base=replace(base, layers=args.layers, frozen=args.layers // 2) if args.layers else base,
            schedule=replace(recipe.schedule, epochs=args.epochs or recipe.schedule.epochs),
        )

    chosen = PRESETS[args.preset]
    sizes = {name: size for name in ("sentences", "each", "repeats") if (size := getattr(args, name))}
    return Preset(replace(changed(chosen.contrastive), **sizes), changed(chosen.cola), chosen.best_epoch)


def experiment(args: argparse.Namespace) -> Experiment:
    def pairs(gold: Path, sections: str | None = None) -> list[Pair]:
        drawn, _ = draw_pairs(read_trees(gold, sections))
        if not drawn:
            raise TparseError(f"{gold}: no tree has a constituent and a non-constituent of one length")
        return drawn[: args.most_pairs]

    def text() -> list[Sentence]:
        if args.preset == "paper":
            return [sentence for file in files for sentence in read(file, "ptb")]
        return well_formed(gather([read_input(str(file), args) for file in files], seed=0))

    if args.preset == "paper":
        files, reading = tree_files([args.wsj], "02-21"), "ptb"
        splits = {"dev": pairs(args.wsj, "22"), "test": pairs(args.wsj, "23")}
    else:
        files, reading = args.text, f"{args.input} {args.encoding} {args.text_field}"
        splits = {"dev": pairs(args.dev), "test": pairs(args.test)}
    splits["examples"] = published.EXAMPLES
    key = f"{reading} {key_of(files)}"
    return Experiment(args.work, preset(args), text, key, args.cola, splits, args.seed, args.device)


def main(argv: Sequence[str] | None = None) -> int:
    args = arguments(argv)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("tparse").setLevel(logging.INFO)
    try:
        run = experiment(args)
        for judge in args.only or JUDGES:
            tables.prepare(run, judge)
        if not args.only:
            (args.work / "tables.md").write_text(report := tables.report(run), "utf-8")
            (args.work / "examples.md").write_text(tables.dev_examples(run), "utf-8")
            print(report, end="")
    except (TparseError, EvalbError, OSError) as error:
        print(f"reproduce_paper: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("reproduce_paper: interrupted; the same command goes on from here", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
