"""From a sentence to its explanation: a parser weighs each span against its rival, and judges test both."""

from copy import copy
from itertools import combinations
from pathlib import Path
from typing import Self

from tparse.decoding.constraints import Bracket, Range
from tparse.errors import TparseError, require
from tparse.explain.explanation import Explanation
from tparse.explain.judged import JudgedSpan, Rival
from tparse.explain.reasons import Reasons, cross
from tparse.explain.request import Probes, Request, read_request
from tparse.explain.trial import Trial, outcome
from tparse.languages import ENGLISH, Language
from tparse.models import load_scorer
from tparse.models.choice import choose
from tparse.probes import ProbeScorer
from tparse.scoring import SpanScorer
from tparse.text import Sentence

_NO_JUDGES = "No constituency test was run, as there are no judges."


class Explainer:
    """Explains one model's trees, with one model's probes or none. Load it once and reuse it."""

    def __init__(
        self,
        scorer: SpanScorer,
        judges: ProbeScorer | None = None,
        language: Language = ENGLISH,
        notice: str = _NO_JUDGES,
    ) -> None:
        """`notice` says why there are no judges, if there are none."""
        self.scorer, self.judges, self.language, self.notice = scorer, judges, language, notice

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        judges: str | Path | None = None,
        device: str = "auto",
        language: Language | str | None = None,
    ) -> Self:
        """Unless `judges` is given, a model that is a judge runs its own probes, and others the shipped.

        With `judges="none"`, or where the shipped judges cannot run, it gives only the parser's reasons.
        """
        name, read_as, _ = choose(model, language)
        scorer = judge = load_scorer(name, device)
        if judges == "none":
            return cls(scorer, None, read_as)
        if judges is None and not isinstance(scorer, ProbeScorer):
            if obstacle := _obstacle_to_judges(read_as):
                return cls(scorer, None, read_as, obstacle)
            try:
                judge = load_scorer("judges", device)
            except TparseError as error:
                error.add_note("--judges none gives the parser's reasons without the tests")
                raise
        elif judges is not None and str(judges) != name:
            judge = load_scorer(judges, device)
        if not isinstance(judge, ProbeScorer):
            raise TparseError(
                f"{judges}: this model has no probes; --judges takes judges, paper, none or a folder from"
                " tparse train judge"
            )
        if (own := getattr(judge, "language", read_as.code)) != read_as.code:
            raise TparseError(
                f"{judges}: these judges are for the language {own!r}, not {read_as.code!r}:"
                " give theirs with --language, or train others with tparse train judge --language"
            )
        return cls(scorer, judge, read_as)

    def explain(
        self,
        text: str,
        span: Bracket | None = None,
        *,
        probes: Probes | None = None,
        every_span: bool = False,
        mode: str = "text",
        style: str = "binary",
    ) -> Explanation:
        """Judge one sentence's constituents, or only `span`, or with `every_span` all that a page shows."""
        return self.answer(read_request(text, span, probes, every_span, mode, style, self.language))

    def answer(self, request: Request) -> Explanation:
        """As `explain`, for arguments that are already checked."""
        sentence, focus, scorer, judges = request.sentence, request.focus, self.scorer, self.judges
        if request.probes and judges is None:
            raise TparseError(f"there is no judge to score the probes. {self.notice}")
        probes = tuple(request.probes or judges.probes) if judges else ()
        if isinstance(scorer, ProbeScorer) and scorer is judges:
            scorer = copy(scorer)  # it shares the weights, and fills its chart from the probes that are shown
            scorer.probes = probes
        reasons = Reasons(scorer, sentence, request.style)

        decisions = reasons.decisions()
        shown = [focus] if focus else decisions
        if request.every_span:
            shown = list(combinations(range(len(sentence.words) + 1), 2))
        rivals = {span: reasons.rival(span) for span in sorted(shown, key=_pre_order)}
        trial = Trial(judges, probes, sentence, rivals, reasons.category) if judges else None
        spans = {span: _judged(sentence, span, rival, reasons, trial) for span, rival in rivals.items()}
        return Explanation(
            reasons.parse,
            probes,
            list(spans.values()),
            spans[focus] if focus else None,
            request.every_span,
            [judged for span, judged in spans.items() if span in decisions],
            None if judges else self.notice,
        )


def _obstacle_to_judges(language: Language) -> str | None:
    if language.code != ENGLISH.code:
        return "No constituency test was run, as the shipped judges know only English."
    try:
        require("torch", "Running the constituency tests")
    except TparseError as error:
        return str(error)
    return None


def _judged(
    sentence: Sentence, span: Range, rival: Range | None, reasons: Reasons, trial: Trial | None
) -> JudgedSpan:
    start, end, text, probability = _described(sentence, span, reasons)
    constituent = span in reasons.brackets or span[1] - span[0] == 1
    contrasts, result = [], None
    if trial and rival:
        contrasts = trial.contrasts(span, rival)
        result = outcome(contrasts, "span" if reasons.prefers(span, rival) else "rival")
    return JudgedSpan(
        start=start,
        end=end,
        words=span,
        text=text,
        constituent=constituent,
        flattened=not constituent and span in reasons.nodes,
        label=reasons.label(span),
        probability=probability,
        confidence=reasons.confidence(span),
        rival=Rival(*_described(sentence, rival, reasons)) if rival else None,
        crosses=[sentence.extent(*bracket) for bracket in reasons.brackets if cross(span, bracket)],
        contrasts=contrasts,
        outcome=result,
        probes=trial.verdicts(span) if trial else [],
    )


def _described(sentence: Sentence, span: Range, reasons: Reasons) -> tuple[int, int, str, float]:
    start, end = sentence.extent(*span)
    text = sentence.text[sentence.offsets[start][0] : sentence.offsets[end - 1][1]]
    return start, end, text, round(float(reasons.probabilities[span]), 4)


def _pre_order(span: Range) -> tuple[int, int]:
    return span[0], -span[1]
