"""The examples of Roth and Çano's three training schemes (sections 3.3, 3.5 and 3.6 of the paper)."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tparse.errors import TparseError
from tparse.models.pieces import Pieces
from tparse.probes import Probe
from tparse.probes.mining import find_occurrences
from tparse.text import Sentence, split
from tparse.text.files import read_blocks


class Rewrite(NamedTuple):
    """A sentence with `form` in the place of tokens start to end or, with no form, as it stands."""

    sentence: Sentence
    grammatical: bool
    form: str = ""
    start: int = 0
    end: int = 0


def cola(path: Path) -> list[Rewrite]:
    """CoLA's four columns are a source, a label, the author's mark and the sentence. Nothing is quoted."""
    examples = []
    for number, line in enumerate("".join(read_blocks(str(path), "utf-8")).split("\n"), 1):
        match line.split("\t", 3):
            case [_, "0" | "1" as label, _, text] if (
                found := next(split(text, "lines"), None)
            ) and found.tokens:
                examples.append(Rewrite(found, label == "1"))
            case _ if line.strip():
                raise TparseError(
                    f"{path}:{number}: not CoLA: expected source, 0 or 1, mark and sentence, with tabs"
                )
    if not examples:
        raise TparseError(f"{path}: the file is empty")
    return examples


def non_focused(sentences: Sequence[Sentence], probes: Sequence[Probe], rng: random.Random) -> list[Rewrite]:
    """Each sentence as it stands, and again corrupted by a random pro-form."""
    negatives = [_corrupted(sentence, rng.choice(rng.choice(probes).forms), rng) for sentence in sentences]
    return [Rewrite(sentence, True) for sentence in sentences] + negatives


def occurrences(
    sentences: Sequence[Sentence], probes: Sequence[Probe], pieces: Pieces, most: int
) -> list[list[Rewrite]]:
    """For each probe, its first natural occurrences, written as if they were the result of the test."""

    def natural(sentence: Sentence, start: int, end: int) -> Rewrite:
        return Rewrite(sentence, True, " ".join(pieces.forms(sentence)[start:end]), start, end)

    found = [
        [natural(sentences[index], start, end) for index, start, end in sites]
        for sites in find_occurrences(probes, sentences, pieces.forms, [most] * len(probes))
    ]
    if not any(found):
        raise TparseError("none of the pro-forms occurs in the text; give more text, or other probes")
    return found


def focused(
    sentences: Sequence[Sentence],
    found: Sequence[Sequence[Rewrite]],
    each: int,
    repeats: int,
    rng: random.Random,
) -> list[Rewrite]:
    """Up to `each` occurrences of every pro-form, and as many random sentences corrupted by it.

    A rare pro-form's examples are used up to `repeats` times. Its negatives are repeated with its positives:
    were they new each time, a judge would learn the few positives by heart and reject the pro-form everywhere
    else, and it would never win the maximum.
    """
    examples: list[Rewrite] = []
    for positives in filter(None, found):
        kept = positives[:each]
        negatives = [_corrupted(rng.choice(sentences), positive.form, rng) for positive in kept]
        examples += [*kept, *negatives] * min(repeats, each // len(kept))
    return examples


def _corrupted(sentence: Sentence, form: str, rng: random.Random) -> Rewrite:
    """The form replaces 2 to 4 tokens, but never all."""
    length = rng.randint(2, min(4, len(sentence.tokens) - 1))
    start = rng.randint(0, len(sentence.tokens) - length)
    return Rewrite(sentence, False, form, start, start + length)
