"""Long sentences with known brackets, made by joining short ones.

Patterns find the edges of clauses where commas mark them. A graft has such edges with and without commas.
"""

import random
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tparse.probes import Probe
from tparse.text import Sentence
from tparse.training.teaching import teaching

Anchors = dict[tuple[int, int], list[Probe]]
"""The known brackets over one sentence's words, each with the probes that occur there, if any do."""


class Anchored(NamedTuple):
    sentence: Sentence
    anchors: Anchors


_TABLE = teaching("sentences")["grafts"]
_WORDS = {slot: words.split() for slot, words in _TABLE["words"].items()}
_CONJUNCTIONS = set(_TABLE["conjunctions"].split()).union(*_WORDS.values())
_MOST_WORDS = {"S": 18, "VP": 14, "PP": 14}

_Part = tuple[list[str], Anchors]


def grafts(
    examples: Sequence[Anchored], forms: Callable[[Sentence], list[str]], most: int, rng: random.Random
) -> list[Anchored]:
    """Up to `most` sentences in the frames whose parts the examples supply, and at most two for a clause.

    `forms` writes a sentence's tokens as they would be in the middle of another.
    """
    stock = _stock(examples, forms)
    frames = [
        frame.split() for frame in _TABLE["frames"] if all(stock.get(slot, True) for slot in frame.split())
    ]
    return [_filled(frames[k % len(frames)], stock, rng) for k in range(min(most, 2 * len(stock["S"])))]


def _stock(examples: Sequence[Anchored], forms: Callable[[Sentence], list[str]]) -> dict[str, list[_Part]]:
    """The parts that can fill each slot. None holds punctuation, and each keeps the anchors inside it."""
    stock: dict[str, list[_Part]] = {slot: [] for slot in _MOST_WORDS}
    for sentence, anchors in examples:
        words, first, size = sentence.words, forms(sentence)[sentence.words[0]], len(sentence.words)
        text = [first, *(sentence.forms[token] for token in words[1:])]
        slots = {}
        for (i, j), probes in anchors.items():
            labels = {probe.label for probe in probes}
            if "PP" in labels and j == size:
                slots[i, j] = "PP"
            if "VP" in labels and re.fullmatch(_TABLE["nonfinite"], text[i]):
                slots[i, j] = "VP"
            if "VP" in labels and j == size and sentence.forms[size:] == ["."] and first not in _CONJUNCTIONS:
                slots[0, size] = "S"
        for (i, j), slot in slots.items():
            if words[j - 1] - words[i] == j - 1 - i and j - i <= _MOST_WORDS[slot]:
                inner = {(a - i, b - i): probes for (a, b), probes in anchors.items() if i <= a and b <= j}
                stock[slot].append((text[i:j], {(0, j - i): [], **inner}))
    return stock


def _filled(frame: Sequence[str], stock: dict[str, list[_Part]], rng: random.Random) -> Anchored:
    tokens: list[str] = []
    anchors: Anchors = {}
    opened, at = [], 0
    for slot in frame:
        if slot == "[":
            opened.append(at)
        elif slot == "]":
            anchors[opened.pop(), at] = []
        elif slot == ",":
            tokens += [","] * rng.randint(0, 1)
        else:
            words, inner = rng.choice(stock[slot]) if slot in stock else ([rng.choice(_WORDS[slot])], {})
            anchors |= {(at + i, at + j): probes for (i, j), probes in inner.items()}
            tokens += words
            at += len(words)
    return Anchored(Sentence.from_tokens([*tokens, "."]), anchors)
