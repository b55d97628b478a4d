"""What a comparison found, sentence by sentence and as a whole."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from math import fsum

from evalb.attachment import Attachment
from evalb.checks import GoldChecks
from evalb.convention import Convention
from evalb.counts import Counts, crossing, percent
from evalb.errors import EvalbError
from evalb.labelled import Labelled
from evalb.tree import Span
from evalb.words import category

RULES_VERSION = 2  # raised by any change that can move a score
LENGTH_BAND = 10


def signature(convention: str, average: str, max_length: int | None = None, labelled: bool = False) -> str:
    return (
        f"evalb:{RULES_VERSION}|convention:{convention}|labelled:{'yes' if labelled else 'no'}"
        f"|average:{average}|length:{'all' if max_length is None else max_length}"
    )


@dataclass(slots=True)
class SentenceScore:
    """One scored sentence. Its spans are over `words`, and `number` counts all gold trees from 1.

    `missed` has the gold nodes that were not found, and `extra` the predicted brackets that are wrong.
    """

    number: int
    place: str
    words: list[str]
    length: int
    counts: Counts
    missed: list[Span]
    extra: list[Span]
    failed: bool = False

    @property
    def f1(self) -> float:
        """A failed parse scores 0, even if there was no bracket to find."""
        return 0.0 if self.failed else self.counts.f1

    @property
    def crossing(self) -> list[Span]:
        """The predicted brackets that cross a gold one."""
        return crossing(self.extra, self.missed, len(self.words))


@dataclass
class Result:
    """The scored sentences out of `total`; the rest were `too_long` or had too few words."""

    convention: Convention
    max_length: int | None = None
    total: int = 0
    too_long: int = 0
    sentences: list[SentenceScore] = field(default_factory=list, repr=False)
    gold_labels: Counter[str] = field(default_factory=Counter, repr=False)
    attachment: Attachment = field(default_factory=Attachment, repr=False)
    labelled: Labelled | None = field(default=None, repr=False)
    checks: GoldChecks = field(default_factory=GoldChecks, repr=False, compare=False)

    @property
    def scored(self) -> int:
        return len(self.sentences)

    @property
    def f1(self) -> float:
        """The convention's headline, from 0 to 100."""
        return self.corpus.f1 if self.convention.every_node else self.sentence_f1

    @property
    def sentence_f1(self) -> float:
        """The mean of the sentences' F1."""
        return fsum(sentence.f1 for sentence in self.sentences) / self.scored

    @property
    def corpus(self) -> Counts:
        """All sentences' counts together, with their precision, recall and F1."""
        return Counts.total(sentence.counts for sentence in self.sentences)

    @property
    def failed(self) -> int:
        """How many of the scored sentences had a failed parse."""
        return sum(sentence.failed for sentence in self.sentences)

    @property
    def labelled_f1(self) -> float:
        """Corpus F1 over labelled brackets, as COLLINS.prm counts them."""
        return self._labelled.counts.f1

    @property
    def tag_accuracy(self) -> float:
        return self._labelled.tag_accuracy

    @property
    def _labelled(self) -> Labelled:
        if self.labelled is None:
            raise EvalbError("labels and tags were not scored; pass labelled=True")
        return self.labelled

    @property
    def doubts(self) -> list[str]:
        """Each reason to think that the score does not mean what it seems to."""
        doubts = list(self.checks.doubts(self.convention.every_node or self.labelled is not None))
        if failed := [sentence.number for sentence in self.sentences if sentence.failed]:
            doubts.append(f"failed parses, which score 0: {len(failed)}; the first is sentence {failed[0]}")
        return doubts + list(self.labelled.doubts() if self.labelled else ())

    @property
    def signature(self) -> str:
        """The settings that two scores must share to be comparable."""
        return signature(self.convention.name, self.convention.average, self.max_length, bool(self.labelled))

    def recall_by_label(self) -> dict[str, tuple[float, int]]:
        """For each gold category, commonest first: the share of its nodes found, and their number."""
        gold: Counter[str] = Counter()
        for label, count in self.gold_labels.items():
            gold[category(label)] += count
        missed = Counter(category(span[2]) for sentence in self.sentences for span in sentence.missed)
        return {label: (percent(count - missed[label], count), count) for label, count in gold.most_common()}

    def f1_by_length(self) -> dict[str, tuple[float, int]]:
        """For lengths 1-10, 11-20 and so on: the headline F1, and the number of sentences."""
        bands: dict[int, Result] = {}
        for sentence in self.sentences:
            below = (sentence.length - 1) // LENGTH_BAND * LENGTH_BAND
            if below not in bands:
                bands[below] = Result(self.convention)
            bands[below].sentences.append(sentence)
        return {f"{n + 1}-{n + LENGTH_BAND}": (bands[n].f1, bands[n].scored) for n in sorted(bands)}

    def worst(self) -> list[SentenceScore]:
        """The sentences, lowest F1 first; among equals, those that miss the most brackets."""
        return sorted(self.sentences, key=lambda sentence: (sentence.f1, -len(sentence.missed)))
