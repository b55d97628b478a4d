"""Walk the gold trees and the predictions together."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from evalb.align import Difference, align, describe
from evalb.convention import Convention
from evalb.errors import WordMismatch
from evalb.tree import Tree


class Pair(NamedTuple):
    """A gold tree and its prediction, over the same tokens. A failed or absent parse is None."""

    gold: Tree
    is_word: list[bool]
    predicted: Tree | None


def pair_up(
    gold: Iterator[Tree],
    predictions: Iterator[Tree],
    rules: Convention,
    is_too_long: Callable[[Tree], bool],
    by_position: bool,
) -> Iterator[Pair]:
    """A pair for each gold tree. One that is too short or too long to score may have no prediction."""
    waiting = None
    differences: list[Difference] = []  # between the waiting prediction and each gold tree passed over
    spare = 0  # failed parses that went to trees which needed none, so may belong to the next that does
    number = 0
    for number, tree in enumerate(gold, 1):
        is_word = rules.is_word(tree)
        optional = sum(is_word) < rules.fewest_words or is_too_long(tree)
        waiting = waiting or next(predictions, None)
        predicted = None
        if waiting and not waiting.tokens:
            waiting, spare = None, spare + optional
        elif waiting:
            try:
                predicted = align(number, tree, is_word, waiting, by_position)
                waiting, differences, spare = None, [], 0
            except Difference as difference:
                differences.append(difference)
                if not optional and (spare := spare - 1) < 0:
                    raise max(reversed(differences), key=lambda each: each.likeness) from None
        elif not optional and (spare := spare - 1) < 0:
            raise WordMismatch(f"the predictions end before {_name(number, 'the gold tree', tree)}")
        yield Pair(tree, is_word, predicted)
    if differences:
        raise max(differences, key=lambda each: each.likeness)
    if number and (waiting := next(predictions, None)):
        raise WordMismatch(f"the gold trees end before {_name(number + 1, 'the prediction', waiting)}")


def _name(number: int, role: str, tree: Tree) -> str:
    return f"sentence {number}: {describe(role, tree)} begins {' '.join(tree.tokens[:5])[:60]!r}"
