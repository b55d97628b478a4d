"""What the parser and the judges make of one span, as plain data."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tparse.probes.probe import Kind


class Verdict(NamedTuple):
    """How one span fares in one probe."""

    probe: str
    kind: Kind
    sentence: str
    """The rewrite, with the pro-form, or the span in its frame, in square brackets."""
    score: float
    """The judge's logit; above zero is a pass."""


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
    label: str | None
    confidence: float
    crosses: list[tuple[int, int]]
    """The tree's brackets that it overlaps without nesting, as ranges of tokens."""
    probes: list[Verdict]
    """Best first."""

    def to_record(self) -> dict[str, Any]:
        return {
            **vars(self),
            "words": list(self.words),
            "crosses": list(map(list, self.crosses)),
            "probes": [verdict._asdict() for verdict in self.probes],
        }
