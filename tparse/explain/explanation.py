"""An explanation, as plain data."""

from dataclasses import dataclass
from typing import Any

from tparse.errors import TparseError
from tparse.explain.judged import JudgedSpan
from tparse.explain.page import as_page
from tparse.explain.text import as_text
from tparse.probes.probe import Probe
from tparse.trees.parse import Parse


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
    decisions: list[JudgedSpan]
    """The constituents and, in Penn style, the flattened nodes that kept a likely phrase out."""
    notice: str | None
    """Why no test was run, if none was."""

    @property
    def constituents(self) -> list[JudgedSpan]:
        """The judged spans that are the tree's brackets around two or more words."""
        return [span for span in self.spans if span.constituent and span.words[1] - span.words[0] > 1]

    def __str__(self) -> str:
        return as_text(self.parse, self.decisions, self.focus, self.notice)

    def to_record(self) -> dict[str, Any]:
        """The parse's JSON record, with `constituents` or, if there is a focus, its `span` and `probes`."""
        record = self.parse.to_record()
        if self.notice:
            record["notice"] = self.notice
        if self.focus is None:
            if self.parse.tags is not None:
                record["flattened"] = [span.to_record() for span in self.decisions if span.flattened]
            return {**record, "constituents": [span.to_record() for span in self.constituents]}
        span = self.focus.to_record()
        return {**record, "span": span, "probes": span.pop("probes")}

    def to_html(self) -> str:
        """One page that needs no other file."""
        if not self.every_span:
            raise TparseError("a page shows every span: call explain with every_span=True")
        return as_page(self.parse, self.probes, self.spans, self.decisions, self.focus, self.notice)
