"""The parser's own reasons: its tree, and what its chart says of any span of words."""

import numpy as np

from tparse.charting import start_scoring
from tparse.decoding import Options, decode
from tparse.decoding.confidence import calibrated, span_marginals
from tparse.decoding.constraints import Range
from tparse.parser import Parser
from tparse.scoring import SpanScorer, inventory_of
from tparse.text import Sentence
from tparse.trees import Parse, Span

CLOSE_CALL = 0.05
"""A node that Penn style flattens is still explained if a phrase this probable crosses it."""


def cross(a: Range, b: Range) -> bool:
    """Whether two spans overlap without nesting, so that no tree has both."""
    return a[0] < b[0] < a[1] < b[1] or b[0] < a[0] < b[1] < a[1]


class Reasons:
    """The parse that a Parser would give, and the chart that it would drop. Ranges count words."""

    def __init__(self, scorer: SpanScorer, sentence: Sentence, style: str) -> None:
        options = Parser(scorer).check(style=style, labels=True)
        [(_, charts)] = start_scoring(scorer, [sentence], None, labels=True)
        [tree], _ = decode([sentence], charts, scorer, options)
        [binary], _ = decode([sentence], charts, scorer, Options(confidence=False))
        self.parse = Parse(0, sentence, tree)
        self.nodes = {sentence.words_in(span.start, span.end) for span in binary.spans}
        """What the parser chose: the binary tree, which Penn style then flattens."""
        self.brackets: dict[Range, list[Span]] = {}
        """What it drew around each range, outermost first."""
        for span in tree.spans:
            words = sentence.words_in(span.start, span.end)
            if style == "penn":
                self.brackets.setdefault(words, []).append(span)
            elif words[1] - words[0] > 1:
                self.brackets[words] = [span]  # those around it only add punctuation

        size = len(sentence.words) + 1
        i, j = np.triu_indices(size, 1)
        cells = np.array([np.zeros_like(i), i, j], np.int64)
        self.probabilities, self._confidences = np.zeros((2, size, size))
        self.probabilities[i, j] = shares = span_marginals([sentence], charts.scores, cells)
        self._is_phrase = np.ones((size, size))
        self._categories = np.full((size, size), None, object)
        calibration = scorer.calibration
        if (inventory := inventory_of(scorer)) and charts.phrases:
            chains = charts.phrases.chains(cells)
            self._categories[i, j] = np.array(inventory.coarse, object)[1 + chains[:, 1:].argmax(1)]
            if style == "penn":
                self._is_phrase[i, j] = (1 - chains[:, 0]).clip(0, 1)
                calibration = inventory.calibration
        elif charts.labels is not None:
            names = dict(enumerate(charts.names))
            self._categories[i, j] = [names.get(label) for label in charts.labels[0, i, j].tolist()]
        self._confidences[i, j] = calibrated(shares * self._is_phrase[i, j], calibration)

    def rival(self, span: Range) -> Range | None:
        """The most probable span that crosses this one. Nothing crosses a word or the whole sentence."""
        i, j = span
        crossing = np.full(self.probabilities.shape, -1.0)
        for block in (np.s_[:i, i + 1 : j], np.s_[i + 1 : j, j + 1 :]):
            crossing[block] = self.probabilities[block]
        a, b = divmod(int(crossing.argmax()), len(crossing))
        return (a, b) if crossing[a, b] >= 0 else None

    def prefers(self, span: Range, rival: Range) -> bool:
        """Whether the parser chose the span over its rival or, if it chose neither, finds it likelier."""
        ours, theirs = ((each in self.nodes, float(self.probabilities[each])) for each in (span, rival))
        return ours >= theirs

    def label(self, span: Range) -> str | None:
        """Its label in the tree; those of a unary chain are joined by +."""
        return "+".join(bracket.label or "" for bracket in self.brackets.get(span, ())) or None

    def category(self, span: Range) -> str | None:
        """What the parser would call it, if it were a phrase."""
        name: str | None = self._categories[span]
        return name

    def confidence(self, span: Range) -> float:
        drawn = self.brackets[span][0].confidence if span in self.brackets else None
        return float(self._confidences[span]) if drawn is None else drawn

    def decisions(self) -> list[Range]:
        """The brackets around two or more words, and the flattened nodes that kept a likely phrase out.

        A flat "ate [the pizza] [with a fork]" has no bracket that "the pizza with a fork" crosses, so
        only the node "ate the pizza" shows that there was a choice.
        """
        return [
            span
            for span in self.nodes
            if span[1] - span[0] > 1 and (span in self.brackets or self._is_close_call(span))
        ]

    def _is_close_call(self, span: Range) -> bool:
        rival = self.rival(span)
        return rival is not None and bool(self.probabilities[rival] * self._is_phrase[rival] >= CLOSE_CALL)
