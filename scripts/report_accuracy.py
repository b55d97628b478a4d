"""Print the tables of docs/results.md on binary trees for one model, and plot its F1 by length."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

import evalb
import tparse
from evalb import SENTENCE, Result, Tree
from evalb.counts import crossing
from evalb.tree import words_before
from evalb.words import plain
from tparse.cli.options import add_model_options

Bank = TypeVar("Bank")

LABELS = ("NP", "VP", "PP", "S", "SBAR", "ADJP", "ADVP", "QP")
BANDS = ((0.55, 0.65), (0.65, 0.75), (0.75, 0.85), (0.85, 0.95), (0.95, 1.01))
STYLES: dict[str, Callable[[list[str]], list[str]]] = {
    "no final stop": lambda tokens: tokens[:-1] if tokens[-1] == "." and len(tokens) > 1 else tokens,
    "? for the stop": lambda tokens: [*tokens[:-1], "?"] if tokens[-1] == "." else tokens,
    "lower case": lambda tokens: [plain(token).lower() for token in tokens],
    "capitals": lambda tokens: [plain(token).upper() for token in tokens],
}


class Treebank:
    """Gold trees and one parser's parses of them."""

    def __init__(self, parser: tparse.Parser, path: str) -> None:
        self.parser, self.gold = parser, list(evalb.read_trees(path))
        self.parses = list(parser.parse_tokens(tree.tokens for tree in self.gold))
        self.result = self.score(self.parses)

    def score(self, parses: Iterable[tparse.Parse]) -> Result:
        """The parses may be of rewritten tokens, or lack the last ones."""
        pairs = zip(self.gold, parses, strict=True)
        return evalb.score(self.gold, [Tree.from_spans(tree.tokens, parse.spans) for tree, parse in pairs])

    def accuracy(self) -> list[str]:
        low, high = evalb.confidence_interval(self.result)
        baselines = (evalb.score(self.gold, evalb.baseline(kind, self.gold)) for kind in ("right", "oracle"))
        figures = [f"{result.f1:.1f}" for result in baselines]
        return [f"{self.result.scored:,}", f"**{self.result.f1:.1f}**", f"{low:.1f} to {high:.1f}", *figures]

    def recall(self) -> list[str]:
        by_label, with_comma = self.result.recall_by_label(), []
        for scored in self.result.sentences:
            tree = self.gold[scored.number - 1]
            words = [k for k, is_word in enumerate(SENTENCE.is_word(tree)) if is_word]
            missed = {span[:2] for span in scored.missed}
            spans = _over_words(tree, tree.spans)
            with_comma += [
                (i, j) not in missed for i, j in spans if "," in tree.tokens[words[i] : words[j - 1]]
            ]
        return [
            *(f"{by_label[name][0]:.0f}" if name in by_label else "" for name in LABELS),
            _share(with_comma),
        ]

    def styles(self) -> list[str]:
        rewritten = (
            self.parser.parse_tokens(t.tokens and style(t.tokens) for t in self.gold)
            for style in STYLES.values()
        )
        return [f"{self.score(parses).f1 - self.result.f1:+.1f}" for parses in rewritten]

    def calibration(self) -> list[str]:
        judged = list(uncrossed(self.gold, self.parses))
        return [_share([right for given, right in judged if low <= given < high]) for low, high in BANDS]


def uncrossed(gold: Iterable[Tree], parses: Iterable[tparse.Parse]) -> Iterator[tuple[float, bool]]:
    """The confidence of each bracket that is scored, and whether it crosses no gold one."""
    for tree, parse in zip(gold, parses, strict=True):
        found = _over_words(tree, ((s.start, s.end, s.confidence) for s in parse.spans))
        wanted = [(i, j, "") for i, j in _over_words(tree, tree.spans)]
        crossed = crossing([(i, j, "") for i, j in found], wanted, sum(SENTENCE.is_word(tree)))
        yield from ((min(values), (i, j, "") not in crossed) for (i, j), values in found.items())


def _over_words(gold: Tree, spans: Iterable[tuple[int, int, Any]]) -> dict[tuple[int, int], list[Any]]:
    """The spans that the `sentence` convention counts, each with the values of its nodes, highest first."""
    before = words_before(SENTENCE.is_word(gold))
    found: dict[tuple[int, int], list[Any]] = {}
    for start, end, value in spans:
        if 1 < before[end] - before[start] < before[-1]:
            found.setdefault((before[start], before[end]), []).append(value)
    return found


def _share(truths: Sequence[bool]) -> str:
    return f"{100 * fmean(truths):.1f}" if truths else ""


def print_tables(banks: Mapping[str, Bank], *tables: tuple[list[str], Callable[[Bank], list[str]]]) -> None:
    """Each table is its columns, and what gives a treebank's cells."""
    for columns, cells in tables:
        print("| treebank |", " | ".join(columns), "|\n|---|" + "---:|" * len(columns))
        for name, bank in banks.items():
            print(f"| {name} |", " | ".join(cells(bank)), "|")
        print()


def plot(banks: dict[str, Treebank], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 3.5), layout="constrained")
    axes = figure.subplots()
    for name, bank in banks.items():
        bands = {band: f1 for band, (f1, count) in bank.result.f1_by_length().items() if count >= 20}
        axes.plot(list(bands), list(bands.values()), marker="o", label=name)
    axes.set(xlabel="words in the sentence", ylabel="sentence F1")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebanks", nargs="+", metavar="NAME=GOLD")
    arguments.add_argument("--plot", type=Path, metavar="PNG")
    add_model_options(arguments)
    args = arguments.parse_args()
    parser = tparse.load(args.model, args.device)
    banks = {name: Treebank(parser, path) for name, path in (each.split("=", 1) for each in args.treebanks)}
    print_tables(
        banks,
        (["sentences", "F1", "95% interval", "right-branching", "best binary tree"], Treebank.accuracy),
        ([*LABELS, "with a comma"], Treebank.recall),
        (list(STYLES), Treebank.styles),
        ([f"{low} to {min(high, 1)}" for low, high in BANDS], Treebank.calibration),
    )
    if args.plot:
        plot(banks, args.plot)


if __name__ == "__main__":
    main()
