"""Drawing pairs of spans from gold trees, and keeping them in a file."""

import json
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import evalb
from evalb.files import name_of
from evalb.treebank import read_lines, whole_lines
from evalb.words import category
from tparse.disk import write_file
from tparse.errors import TparseError
from tparse.text import Sentence


class Pair(NamedTuple):
    """Two spans of a sentence's tokens, of one length."""

    sentence: Sentence
    constituent: tuple[int, int]
    other: tuple[int, int]
    label: str
    """The constituent's category; of a unary chain, the highest."""

    @property
    def length(self) -> int:
        return self.constituent[1] - self.constituent[0]


def draw_pairs(
    trees: Iterable[evalb.Tree], seed: int = 0, punctuation: bool = True
) -> tuple[list[Pair], int]:
    """A pair from each tree that has one, and the number of trees that have none."""
    rng = random.Random(seed)
    drawn = [
        _draw(tree if punctuation else tree.keeping(evalb.SENTENCE.is_word(tree)), rng) for tree in trees
    ]
    return [pair for pair in drawn if pair], drawn.count(None)


def _draw(tree: evalb.Tree, rng: random.Random) -> Pair | None:
    size = len(tree.tokens)
    labels = {(i, j): label for i, j, label in reversed(tree.spans) if 1 < j - i < size}
    taken = Counter(j - i for i, j in labels)
    choices = sorted((i, j) for i, j in labels if taken[j - i] <= size - (j - i))
    if not choices:
        return None
    start, end = rng.choice(choices)
    rivals = [(i, i + end - start) for i in range(size - (end - start) + 1)]
    other = rng.choice([span for span in rivals if span not in labels])
    sentence = _sentence(tree.tokens, tree.source, tree.line)
    return Pair(sentence, (start, end), other, category(labels[start, end]))


def _sentence(tokens: list[str], source: str, line: int) -> Sentence:
    sentence = Sentence.from_tokens(tokens, source, line)
    if sentence.refusal:
        raise TparseError(sentence.refusal)
    return sentence


def dump_pairs(pairs: Iterable[Pair]) -> bytes:
    """JSON Lines, a pair on each."""
    records = (
        {"tokens": sentence.tokens, "constituent": constituent, "other": other, "label": label}
        for sentence, constituent, other, label in pairs
    )
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def save_pairs(path: Path, pairs: Iterable[Pair]) -> None:
    """An existing file is left as it is: it may be a treebank, or the pairs that another system saw."""
    data = dump_pairs(pairs)
    if not path.exists():
        write_file(path, data)
    elif not path.is_file() or path.read_bytes() != data:
        raise TparseError(f"{path}: exists and does not hold these pairs; remove it or choose another name")


def load_pairs(path: Path) -> list[Pair]:
    return [_parse(*entry) for entry in _records(path)]


def load_scored_pairs(path: Path) -> tuple[list[Pair], list[bool]]:
    """Saved pairs to which another system has added `scores`, and whether it was right on each."""
    pairs, wins = [], []
    for record, source, line in _records(path):
        pairs.append(_parse(record, source, line))
        scores = record.get("scores")
        if not isinstance(scores, list) or len(scores) != 2 or not all(map(_is_number, scores)):
            raise TparseError(
                f'{source}:{line}: expected "scores": two numbers, for the constituent and for the other span'
            )
        wins.append(scores[0] > scores[1])
    return pairs, wins


def _is_number(value: object) -> bool:
    return type(value) is int or (type(value) is float and not math.isnan(value))


def _records(path: Path) -> Iterator[tuple[Any, str, int]]:
    """Each line's JSON, or None if it holds none, with its file and number."""
    source = name_of(path)
    for line, text in whole_lines(read_lines(path), source):
        if text.strip():
            try:
                record = json.loads(text)
            except (ValueError, RecursionError):
                record = None
            yield record, source, line


def _parse(record: object, source: str, line: int) -> Pair:
    match record:
        case {
            "tokens": list(tokens),
            "constituent": [int(a), int(b)],
            "other": [int(c), int(d)],
            "label": str(label),
        }:
            if 0 <= a < b <= len(tokens) and 0 <= c < d <= len(tokens) and a != c and b - a == d - c:
                return Pair(_sentence(tokens, source, line), (a, b), (c, d), label)
            raise TparseError(f"{source}:{line}: a pair is two different spans of the tokens, of one length")
    raise TparseError(f"{source}:{line}: not a pair: expected JSON with tokens, constituent, other and label")
