"""Print the Penn-style tables of docs/results.md for one model."""

import argparse
import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from nltk import tgrep
from nltk.tree import ParentedTree
from report_accuracy import print_tables

import evalb
import tparse
from evalb import COLLINS, Tree
from evalb.tree import words_before
from evalb.words import category
from tparse.cli.options import add_model_options

LABELS = ("NP", "VP", "PP", "S", "SBAR", "ADVP", "ADJP", "QP", "WHNP", "SINV", "PRN")
PATTERNS = ("S", "PP", "SBAR", "S < (NP $. VP)", "NP < CC")
BANDS = ((0.3, 0.5), (0.5, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 1.01))


class Treebank:
    """Gold trees and one parser's Penn-style parses of them."""

    def __init__(self, parser: tparse.Parser, path: str) -> None:
        self.gold = list(evalb.read_trees(path))
        self.parses = list(parser.parse_tokens((tree.tokens for tree in self.gold), style="penn"))
        self.result = evalb.score(self.gold, self.parses, labelled=True)

    def accuracy(self) -> list[str]:
        result = self.result
        assert result.labelled is not None
        counts = result.labelled.counts
        figures = (result.f1, counts.f1, counts.precision, counts.recall, result.tag_accuracy)
        return [f"{figure:.1f}" for figure in (*figures, result.attachment.accuracy)]

    def labels(self) -> list[str]:
        assert self.result.labelled is not None
        counts = self.result.labelled.by_label()
        return [
            f"{counts[name].f1:.0f}" if name in counts and counts[name].gold >= 30 else "" for name in LABELS
        ]

    def searches(self) -> list[str]:
        """How many more or fewer nodes each tgrep pattern finds than in the gold trees."""
        gold, found = (_matches(trees) for trees in (self.gold, list(map(evalb.as_tree, self.parses))))
        return [f"{100 * (ours / theirs - 1):+.1f}%" for ours, theirs in zip(found, gold, strict=True)]

    def calibration(self) -> list[str]:
        judged = list(matched(self.gold, self.parses))
        bands = ([right for given, right in judged if low <= given < high] for low, high in BANDS)
        return [f"{100 * sum(band) / len(band):.0f}" if len(band) >= 30 else "" for band in bands]


def matched(gold: Iterable[Tree], parses: Iterable[tparse.Parse]) -> Iterator[tuple[float, bool]]:
    """The confidence of each bracket, and whether gold has it with that label."""
    for tree, parse in zip(gold, parses, strict=True):
        before = words_before(COLLINS.is_word(tree))
        wanted = {(before[start], before[end], category(label)) for start, end, label in tree.spans}
        for span in parse.spans:
            yield span.confidence or 0, (before[span.start], before[span.end], span.label) in wanted


def _matches(trees: Sequence[Tree]) -> list[int]:
    plain = (
        Tree(t.tokens, t.tags, [(i, j, category(label) or "TOP") for i, j, label in t.spans]) for t in trees
    )
    parented = [ParentedTree.fromstring(str(tree)) for tree in plain]
    return [sum(map(len, tgrep.tgrep_positions(pattern, parented))) for pattern in PATTERNS]


def constructions(parser: tparse.Parser, path: Path) -> None:
    """A row passes if its tree has every phrase under "must have" and none under "must lack"."""
    rows = list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    failed: Counter[str] = Counter()
    for row, parse in zip(
        rows, parser.parse_tokens((r["tokens"].split() for r in rows), style="penn"), strict=True
    ):
        phrases = [(s.label, " ".join(parse.tokens[s.start : s.end]).strip(" .,?!")) for s in parse.spans]
        has = {f"{label}: {text}" for label, text in phrases} >= set(row["must have"].split(" | "))
        if not has or not {text for _, text in phrases}.isdisjoint(row["must lack"].split(" | ")):
            failed[row["kind"]] += 1
    print(f"{len(rows) - failed.total()} of {len(rows)} constructions pass; failures: {dict(failed)}")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("treebanks", nargs="*", metavar="NAME=GOLD")
    arguments.add_argument("--constructions", type=Path, metavar="TSV")
    add_model_options(arguments)
    args = arguments.parse_args()
    parser = tparse.load(args.model, args.device)
    banks = {name: Treebank(parser, path) for name, path in (each.split("=", 1) for each in args.treebanks)}
    print_tables(
        banks,
        (["sentence F1", "labelled F1", "precision", "recall", "tags", "attachment"], Treebank.accuracy),
        (list(LABELS), Treebank.labels),
        ([f"`{pattern}`" for pattern in PATTERNS], Treebank.searches),
        ([f"{low} to {min(high, 1)}" for low, high in BANDS], Treebank.calibration),
    )
    if args.constructions:
        constructions(parser, args.constructions)


if __name__ == "__main__":
    main()
