"""Compare predicted trees with gold trees."""

from dataclasses import replace
from itertools import compress

from evalb.align import failure
from evalb.convention import Convention, as_convention
from evalb.counts import Counts
from evalb.errors import EvalbError
from evalb.labelled import Labelled
from evalb.pairing import Pair, pair_up
from evalb.result import Result, SentenceScore
from evalb.sources import Trees, as_trees
from evalb.tree import Tree, words_before
from evalb.words import plain


def score(
    gold: Trees,
    predicted: Trees,
    convention: Convention | str = "sentence",
    max_length: int | None = None,
    ignore_case: bool = False,
    *,
    labelled: bool = False,
    by_position: bool = False,
) -> Result:
    """Score predictions, which come in the gold trees' order, with or without their punctuation.

    A sentence that is too short to score, or longer than `max_length`, needs no prediction, and a tree
    without tokens is a failed parse. Any other difference between the two sides' words raises
    `WordMismatch`; with `by_position`, only their number must agree. `labelled` adds labelled F1 and tag
    accuracy.
    """
    rules = as_convention(convention)
    result = Result(rules, max_length, labelled=Labelled() if labelled else None)
    trees, predictions = as_trees(gold), as_trees(predicted)
    if ignore_case:
        trees, predictions = map(_lower_case, trees), map(_lower_case, predictions)

    def is_too_long(tree: Tree) -> bool:
        return max_length is not None and rules.length(tree) > max_length

    for pair in pair_up(map(result.checks.admit, trees), predictions, rules, is_too_long, by_position):
        result.total += 1
        if is_too_long(pair.gold):
            result.too_long += 1
            continue
        if result.labelled is not None:
            result.labelled.add(pair.gold, pair.predicted)
        if sum(pair.is_word) >= rules.fewest_words:
            _add(result, pair)
    if not result.total:
        raise EvalbError("there are no gold trees")
    if not result.sentences:
        raise EvalbError(f"nothing to score: {result.total} gold trees, none of a length that counts")
    return result


def _add(result: Result, pair: Pair) -> None:
    rules, tree, prediction = result.convention, pair.gold, pair.predicted or failure(pair.gold)
    before = words_before(pair.is_word)
    gold = rules.brackets(tree.spans, before)
    expected, found = dict(gold), dict(rules.brackets(prediction.spans, before))
    missed = [(key[0], key[1], label) for key, label in gold if key not in found]
    extra = [(key[0], key[1], label) for key, label in found.items() if key not in expected]
    counts = Counts(len(found) - len(extra), len(expected), len(found))
    words = list(compress(tree.tokens, pair.is_word))
    result.sentences.append(
        SentenceScore(
            result.total, tree.place, words, rules.length(tree), counts, missed, extra, not pair.predicted
        )
    )
    result.gold_labels.update([label for _, label in gold])
    result.attachment.add(tree, pair.predicted, before)
    result.checks.add(tree, pair.is_word, words)


def _lower_case(tree: Tree) -> Tree:
    return replace(tree, tokens=[plain(token).lower() for token in tree.tokens])
