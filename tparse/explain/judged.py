"""What the parser and the judges make of one span, as plain data."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from evalb.tree import NO_LABEL
from tparse.probes.probe import Kind

Side = Literal["span", "rival"]
Outcome = Literal["agree", "disagree", "mixed", "undecided"]

OUTCOMES: dict[Outcome, str] = {
    "agree": "The tests agree with the parser.",
    "disagree": "The tests disagree with the parser.",
    "mixed": "One test agrees with the parser, and one disagrees.",
    "undecided": "No test tells the two apart.",
}


class Verdict(NamedTuple):
    """How one span fares in one probe."""

    probe: str
    kind: Kind
    sentence: str
    """The rewrite, with the pro-form, or the span in its frame, in square brackets."""
    score: float
    """The judge's logit. Above zero, the span fits the probe; below, the rewrite may still be good."""


class Rival(NamedTuple):
    """The most probable span that crosses another, as a range of tokens."""

    start: int
    end: int
    text: str
    probability: float


class Contrast(NamedTuple):
    """A test that tells a span from its rival, with the rewrite that passed it."""

    test: Kind | Literal["complete"]
    favours: Side
    probe: str
    words: tuple[int, int]
    """The words that were rewritten: the favoured side's or, for "complete", a noun phrase's."""
    sentence: str
    score: float
    against: float
    """The other side's best score in the same test."""


@dataclass(frozen=True)
class JudgedSpan:
    """What the parser and the judges make of tokens[start:end]."""

    start: int
    end: int
    words: tuple[int, int]
    """The same range counted in words, without punctuation."""
    text: str
    constituent: bool
    """Whether the tree has it. It has every single word."""
    flattened: bool
    """Whether the parser chose it, and Penn style then merged it into its parent."""
    label: str | None
    probability: float
    """The share of the chart's probability that is on binary trees with this span."""
    confidence: float
    """Calibrated, as in a parse."""
    rival: Rival | None
    crosses: list[tuple[int, int]]
    """The tree's brackets that it overlaps without nesting, as ranges of tokens."""
    contrasts: list[Contrast]
    outcome: Outcome | None
    """How the contrasts bear on the parser's choice; None with no rival or no judges."""
    probes: list[Verdict]
    """Best first."""

    @property
    def standing(self) -> str:
        """Its label, or why it has none."""
        if self.constituent:
            return self.label if self.label and self.label != NO_LABEL else "in the tree"
        return "flattened into its parent" if self.flattened else "not in the tree"

    def reason(self, contrast: Contrast) -> str:
        """One of its contrasts, in words."""
        if contrast.test == "outside":
            why = "A pro-form fits its place"
        elif contrast.test == "inside":
            why = f"Taken alone, it has the shape of a phrase: {contrast.probe}"
        elif self.rival and (contrast.favours == "span") == (self.start < self.rival.start):
            why = "A pronoun fits, so the noun phrase is complete without what follows"
        else:
            why = "A pronoun fits the whole noun phrase better than its first part"
        return f"{why} ({contrast.score:+.2f} against {contrast.against:+.2f})."

    def to_record(self) -> dict[str, Any]:
        return {
            **vars(self),
            "words": list(self.words),
            "rival": self.rival and self.rival._asdict(),
            "crosses": list(map(list, self.crosses)),
            "contrasts": [{**each._asdict(), "words": list(each.words)} for each in self.contrasts],
            "probes": [verdict._asdict() for verdict in self.probes],
        }
