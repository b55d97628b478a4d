"""An explanation, as plain data."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tparse.errors import TparseError
from tparse.probes.probe import Kind, Probe
from tparse.trees.parse import Parse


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


@dataclass(frozen=True)
class Explanation:
    """A sentence's tree and its judged spans. `str` gives what `tparse explain` prints."""

    parse: Parse
    probes: tuple[Probe, ...]
    spans: list[JudgedSpan]
    """All that were judged, by start and then longest first."""
    focus: JudgedSpan | None
    """The one that was asked about."""
    every_span: bool

    @property
    def constituents(self) -> list[JudgedSpan]:
        """The judged spans that are the tree's brackets around two or more words."""
        return [span for span in self.spans if span.constituent and span.words[1] - span.words[0] > 1]

    def __str__(self) -> str:
        from tparse.explain.text import as_text

        return as_text(self)

    def to_record(self) -> dict[str, Any]:
        """The parse's JSON record, with `constituents` or, if there is a focus, its `span` and `probes`."""
        record = self.parse.to_record()
        if self.focus is None:
            return {**record, "constituents": [span.to_record() for span in self.constituents]}
        span = self.focus.to_record()
        return {**record, "span": span, "probes": span.pop("probes")}

    def to_html(self) -> str:
        """One page that needs no other file."""
        from tparse.explain.page import as_page

        if not self.every_span:
            raise TparseError("a page shows every span: call explain with every_span=True")
        return as_page(self)
