"""Print the table of docs/languages.md: each language's F1 beside its baselines, confidence and speed."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

from report_accuracy import uncrossed

import evalb
import tparse

ROWS = (("id", "multilingual"), ("is", "multilingual"), ("ja", "multilingual"), ("ja", "japanese"))
COLUMNS = (
    "language",
    "model",
    "F1",
    "left",
    "right",
    "best binary",
    "confidence",
    "uncrossed",
    "sentences/s",
)


def row(gold: Sequence[evalb.Tree], code: str, model: str) -> list[str]:
    parser = tparse.load(model, language=code)
    list(parser.parse_tokens(tree.tokens for tree in gold[:5]))
    began = time.perf_counter()
    parses = list(parser.parse_tokens(tree.tokens for tree in gold))
    speed = len(gold) / (time.perf_counter() - began)
    trees = [parses, *(evalb.baseline(name, gold) for name in ("left", "right", "oracle"))]
    scores = [f"{evalb.score(gold, predicted).f1:.1f}" for predicted in trees]
    judged = list(uncrossed(gold, parses))
    shares = [f"{sum(column) / len(judged):.2f}" for column in zip(*judged, strict=True)]
    return [code, model, *scores, *shares, f"{speed:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that has id/, is/ and ja/, each with its trees")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="(default: %(default)s)")
    args = parser.parse_args()
    print("| " + " | ".join(COLUMNS) + " |\n" + "|---" * len(COLUMNS) + "|")
    for code, model in ROWS:
        paths = sorted((args.data / code).glob(f"{args.split}.*"))
        if not paths:
            parser.error(f"{args.data / code} has no {args.split} file")
        print("| " + " | ".join(row(list(evalb.read_trees(paths[0])), code, model)) + " |", flush=True)


if __name__ == "__main__":
    main()
