"""From a sentence to its explanation: a parser draws the tree, and judges run the probes."""

from itertools import combinations
from pathlib import Path
from typing import Self

import numpy as np

from tparse.charting import scoring_pool, start_scoring
from tparse.decoding import Options, confidences, decode
from tparse.decoding.constraints import Bracket
from tparse.errors import TparseError
from tparse.explain.explanation import Explanation
from tparse.explain.judged import JudgedSpan, Verdict
from tparse.explain.request import Probes, Request, read_request
from tparse.models import load_scorer
from tparse.probes import ProbeScorer
from tparse.scoring import Charts, SpanScorer
from tparse.text import Sentence
from tparse.trees.parse import Parse


class Explainer:
    """Explains one model's trees by one model's probes. Load it once and reuse it."""

    def __init__(self, scorer: SpanScorer, judges: ProbeScorer) -> None:
        self.scorer, self.judges = scorer, judges

    @classmethod
    def load(
        cls, model: str | Path = "default", judges: str | Path | None = None, device: str = "auto"
    ) -> Self:
        """Unless `judges` is given, a model that is a judge runs its own probes, and others the shipped."""
        scorer = judge = load_scorer(model, device)
        if judges not in (None, model) or (judges is None and not isinstance(scorer, ProbeScorer)):
            judge = load_scorer(judges or "judges", device)
        if not isinstance(judge, ProbeScorer):
            raise TparseError(
                f"{judges}: this model has no probes; --judges takes judges, paper or a folder from"
                " tparse train judge"
            )
        return cls(scorer, judge)

    def explain(
        self,
        text: str,
        span: Bracket | None = None,
        *,
        probes: Probes | None = None,
        every_span: bool = False,
        mode: str = "text",
    ) -> Explanation:
        """Judge one sentence's constituents, or only `span`, or with `every_span` all that a page shows."""
        return self.answer(read_request(text, span, probes, every_span, mode))

    def answer(self, request: Request) -> Explanation:
        """As `explain`, for arguments that are already checked."""
        sentence, focus = request.sentence, request.focus
        parse, charts = self._parse(sentence)
        nodes = {sentence.words_in(span.start, span.end): span.label for span in parse.spans}
        tree = {(i, j): label for (i, j), label in nodes.items() if j - i > 1}
        if request.every_span:
            ranges = sorted(combinations(range(len(sentence.words) + 1), 2), key=lambda r: (r[0], -r[1]))
        else:
            ranges = [focus] if focus else list(tree)

        probes = tuple(request.probes or self.judges.probes)
        logits = self.judges.logits([(sentence, i, j) for i, j in ranges], probes)
        cells = np.array([(0, i, j) for i, j in ranges], np.int64).reshape(-1, 3).T
        shares = confidences([sentence], charts.scores, cells, self.scorer.calibration).tolist()
        spans = {}
        for (i, j), confidence, scores in zip(ranges, shares, logits.tolist(), strict=True):
            start, end = sentence.extent(i, j)
            verdicts = [
                Verdict(probe.name, probe.kind, probe.rewrite(sentence, i, j), round(score, 2))
                for probe, score in zip(probes, scores, strict=True)
            ]
            spans[i, j] = JudgedSpan(
                start=start,
                end=end,
                words=(i, j),
                text=sentence.text[sentence.offsets[start][0] : sentence.offsets[end - 1][1]],
                constituent=(i, j) in tree or j - i == 1,
                label=tree.get((i, j)),
                confidence=confidence,
                crosses=[sentence.extent(a, b) for a, b in tree if a < i < b < j or i < a < j < b],
                probes=sorted(verdicts, key=lambda verdict: -verdict.score),
            )
        return Explanation(
            parse, probes, list(spans.values()), spans[focus] if focus else None, request.every_span
        )

    def _parse(self, sentence: Sentence) -> tuple[Parse, Charts]:
        """The parse that a Parser would give, and the chart that it would drop."""
        with scoring_pool(self.scorer) as pool:
            [(_, charts)] = start_scoring(self.scorer, [sentence], pool, labels=True)
        [tree], _ = decode([sentence], charts, self.scorer, Options(labels=True))
        return Parse(0, sentence, tree), charts
