"""Measure how often a model prefers a constituent to a non-constituent of the same length."""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np

from evalb.treebank import read_treebanks
from tparse import pairwise
from tparse.cli.options import add_model_options
from tparse.errors import TparseError
from tparse.models import load_scorer
from tparse.pairwise import Accuracy, Pair
from tparse.pairwise.combiners import Wins
from tparse.probes import ProbeScorer, load_probes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", nargs="*", help="files or folders of bracketed trees")
    add_model_options(parser)
    add("--sections", metavar="NN", help="Wall Street Journal sections of GOLD, such as 22")
    add("--seed", type=int, metavar="N", help="for the draw (default: 0)")
    add("--drop-punctuation", action="store_true", help="remove punctuation from the trees before the draw")
    add("--save-pairs", type=Path, metavar="FILE", help="write the pairs to a new file, as JSON Lines")
    add("--pairs", type=Path, metavar="FILE", help="use saved pairs instead of drawing from GOLD")
    add("--scores", type=Path, metavar="FILE", help="saved pairs with another system's scores; runs no model")
    add("--json", action="store_true", help="print one JSON object")
    add = parser.add_argument_group("for the models paper and judges").add_argument
    add("--probes", metavar="SET", help="full, greedy, cao, complement or a file (default: the model's own)")
    add("--combine", choices=pairwise.COMBINERS, help="how the probes reach one verdict (default: max)")
    add("--select", action="store_true", help="choose among the probes greedily, and score with those")


def run(args: argparse.Namespace) -> int:
    if args.scores:
        return _run_on_scores(args)
    probes = load_probes(args.probes) if args.probes else None
    pairs, skipped = _pairs(args)
    scorer = load_scorer(args.model, args.device)
    tables: dict[str, dict[str, Accuracy]] = {}
    if not args.select:
        wins = pairwise.wins(scorer, pairs, probes, args.combine)
    elif isinstance(scorer, ProbeScorer):
        probes = probes or scorer.probes
        logits = pairwise.probe_logits(scorer, pairs, probes)
        steps = pairwise.select_greedily(logits, probes, args.combine or "max")
        tables["selection"] = {probe.name: Accuracy.of(so_far) for probe, so_far in steps}
        wins = steps[-1][1]
    else:
        raise TparseError("this model has no probes to select from: use --model paper or --model judges")
    return _report(args, pairs, wins, skipped, tables)


def _run_on_scores(args: argparse.Namespace) -> int:
    drawing = args.gold, args.pairs, args.save_pairs, args.sections, args.drop_punctuation, args.seed
    if any(drawing) or args.probes or args.combine or args.select or args.model not in (None, "default"):
        raise TparseError("--scores holds both the pairs and their scores: add no option but --json")
    pairs, wins = pairwise.load_scored_pairs(args.scores)
    if not pairs:
        raise TparseError(f"{args.scores}: no pairs")
    return _report(args, pairs, np.array(wins), 0, {})


def _report(
    args: argparse.Namespace,
    pairs: list[Pair],
    wins: Wins,
    skipped: int,
    tables: dict[str, dict[str, Accuracy]],
) -> int:
    tables |= pairwise.breakdown(pairs, wins)
    print((_as_json if args.json else _as_text)(Accuracy.of(wins), skipped, tables))
    return 0


def _pairs(args: argparse.Namespace) -> tuple[list[Pair], int]:
    if args.pairs:
        if args.gold or args.sections or args.drop_punctuation or args.seed is not None:
            raise TparseError(
                "--pairs are already drawn: leave out GOLD, --sections, --seed and --drop-punctuation"
            )
        pairs, skipped = pairwise.load_pairs(args.pairs), 0
    elif args.gold:
        trees = read_treebanks(args.gold, args.sections)
        pairs, skipped = pairwise.draw_pairs(trees, args.seed or 0, not args.drop_punctuation)
    else:
        raise TparseError("give GOLD, a file or folder of trees, or --pairs FILE")
    if not pairs:
        raise TparseError(
            f"{args.pairs or args.gold[0]}: no pairs: one needs a sentence with a constituent of two or more"
            " tokens, and a non-constituent as long"
        )
    if args.save_pairs:
        pairwise.save_pairs(args.save_pairs, pairs)
    return pairs, skipped


def _as_json(total: Accuracy, skipped: int, tables: dict[str, dict[str, Accuracy]]) -> str:
    record: dict[str, Any] = {**total._asdict(), "skipped": skipped}
    for title, rows in tables.items():
        record[f"by_{title}"] = {name: row._asdict() for name, row in rows.items()}
    return json.dumps(record)


def _as_text(total: Accuracy, skipped: int, tables: dict[str, dict[str, Accuracy]]) -> str:
    lines = [f"accuracy  {total}", f"pairs     {total.pairs}", f"skipped   {skipped}"]
    width = max(len(name) for title, rows in tables.items() for name in (title, *rows))
    for title, rows in tables.items():
        lines += ["", f"{title:{width}}   pairs  accuracy (95% interval)"]
        lines += [f"{name:{width}}  {row.pairs:6}  {row}" for name, row in rows.items()]
    return "\n".join(lines)
