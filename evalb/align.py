"""Match predicted tokens with gold ones, which alone say what is punctuation."""

from itertools import compress

from evalb.errors import WordMismatch
from evalb.tags import looks_empty
from evalb.tree import NO_TAG, Tree
from evalb.words import same_word


class Difference(WordMismatch):
    """Where a predicted tree departs from a gold one. `likeness` is highest for the gold tree it was for."""

    def __init__(self, message: str, likeness: tuple[int, int] = (0, 0)) -> None:
        super().__init__(message)
        self.likeness = likeness


def align(number: int, gold: Tree, is_word: list[bool], predicted: Tree, by_position: bool = False) -> Tree:
    """A prediction, which may lack any of the punctuation, moved onto the tokens of the gold tree."""
    if predicted.tokens == gold.tokens or (by_position and len(predicted.tokens) == len(gold.tokens)):
        return predicted
    if by_position and len(predicted.tokens) == sum(is_word):
        return predicted.spread(gold.tokens, list(compress(range(len(is_word)), is_word)))
    places = _places(gold, is_word, predicted.tokens)
    if not _is_whole(places, is_word, predicted):  # it may have kept empty elements that the gold tree lost
        without = predicted.keeping([not looks_empty(token) for token in predicted.tokens])
        if not _is_whole(retried := _places(gold, is_word, without.tokens), is_word, without):
            raise _difference(number, gold, is_word, predicted, places)
        predicted, places = without, retried
    return predicted.spread(gold.tokens, places)


def failure(gold: Tree) -> Tree:
    """What stands for a sentence that was not parsed: no bracket and no tag."""
    return Tree(gold.tokens, [NO_TAG] * len(gold.tokens), [])


def _places(gold: Tree, is_word: list[bool], tokens: list[str]) -> list[int]:
    """The gold position of each token, up to the first that has none."""
    words = list(compress(gold.tokens, is_word))
    if len(tokens) == len(words) and (tokens == words or all(map(same_word, tokens, words))):
        return list(compress(range(len(is_word)), is_word))
    places: list[int] = []
    for place, (token, counts) in enumerate(zip(gold.tokens, is_word, strict=True)):
        at = len(places)
        if at < len(tokens) and same_word(token, tokens[at]):
            places.append(place)
        elif counts:
            if not (at and not is_word[places[-1]] and same_word(token, tokens[at - 1])):
                break
            places[-1] = place  # what was taken for a closing quote is the possessive after it
    return places


def _is_whole(places: list[int], is_word: list[bool], predicted: Tree) -> bool:
    return len(places) == len(predicted.tokens) and sum(map(is_word.__getitem__, places)) == sum(is_word)


def _difference(
    number: int, gold: Tree, is_word: list[bool], predicted: Tree, places: list[int]
) -> Difference:
    tokens, words = predicted.tokens, list(compress(gold.tokens, is_word))
    agreed = sum(is_word[place] for place in places)
    return Difference(
        f"the words differ in sentence {number}, at word {agreed + 1}: "
        f"{describe('the gold tree', gold)} has {_first(words[agreed:])}, "
        f"{describe('the prediction', predicted)} has {_first(tokens[len(places) :])}",
        (agreed, -min(abs(len(tokens) - len(side)) for side in (words, gold.tokens))),
    )


def describe(role: str, tree: Tree) -> str:
    """Name a tree in a message."""
    return f"{role} ({tree.place})" if tree.place else role


def _first(tokens: list[str]) -> str:
    return repr(tokens[0][:60]) if tokens else "no more words"
