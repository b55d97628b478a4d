"""Fit the numbers that turn a model's marginals into confidences, for its recipe and its manifest."""

import argparse
from collections.abc import Iterable
from typing import Any

import numpy as np
from report_accuracy import uncrossed
from report_penn import matched

import evalb
import tparse
from tparse.cli.options import add_model_options

_RAW = (1.0, 0.0)
_ROUNDING = 5e-4
"""Confidences have three places."""


def fitted(judged: Iterable[tuple[float, bool]]) -> tuple[float, float]:
    """The slope and shift of a logistic regression on the log-odds, by Newton's method."""
    given, right = np.array(list(judged)).T
    given = given.clip(_ROUNDING, 1 - _ROUNDING)
    inputs, weights = np.stack([np.log(given / (1 - given)), np.ones_like(given)]), np.zeros(2)
    for _ in range(25):
        p = 1 / (1 + np.exp(-weights @ inputs))
        weights += np.linalg.solve(inputs * p * (1 - p) @ inputs.T, inputs @ (right - p))
    slope, shift = weights.round(2).tolist()
    return slope, shift


def calibrations(parser: tparse.Parser, gold: list[evalb.Tree]) -> dict[str, tuple[float, float]]:
    scorer: Any = parser.scorer
    scorer.calibration, tokens = _RAW, [tree.tokens for tree in gold]
    found = {"calibration": fitted(uncrossed(gold, parser.parse_tokens(tokens)))}
    if getattr(scorer, "inventory", None):
        scorer.inventory = scorer.inventory._replace(calibration=_RAW)
        found["penn_calibration"] = fitted(matched(gold, parser.parse_tokens(tokens, style="penn")))
    return found


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebanks", nargs="+", metavar="GOLD", help="development trees")
    add_model_options(arguments)
    args = arguments.parse_args()
    gold = [tree for path in args.treebanks for tree in evalb.read_trees(path)]
    for name, pair in calibrations(tparse.load(args.model, args.device), gold).items():
        print(f"{name} = {pair}")


if __name__ == "__main__":
    main()
