"""Which constituency tests tell a span from its rival.

Most wrong brackets pass one probe or another, so a pass alone is no evidence. A test counts only if one of
the two spans passes it and the other falls well short.
"""

from collections.abc import Callable, Sequence
from typing import Literal, get_args

from tparse.decoding.constraints import Range
from tparse.explain.judged import Contrast, Outcome, Side, Verdict
from tparse.probes import Probe, ProbeScorer
from tparse.probes.probe import Kind
from tparse.text import Sentence

# By how much the winner's logit must lead. Both were chosen on WSJ-dev.
MARGIN = 3.0
PRONOUN_MARGIN = 1.0
PRONOUN = "it"
"""A pro-form that takes no modifier. One can read "something about whales", but not "it about whales"."""


class Trial:
    """The judges' scores for some spans of one sentence, and for what it takes to test their rivals."""

    def __init__(
        self,
        judges: ProbeScorer,
        probes: Sequence[Probe],
        sentence: Sentence,
        rivals: dict[Range, Range | None],
        category: Callable[[Range], str | None],
    ) -> None:
        self.probes, self.sentence, self.category = probes, sentence, category
        self.pronouns = [k for k, p in enumerate(probes) if p.kind == "outside" and p.forms[0] == PRONOUN]
        heads = [self._disputed_head(span, rival) for span, rival in rivals.items() if rival]
        asked = [span for span in dict.fromkeys([*rivals, *rivals.values(), *heads]) if span]
        logits = judges.logits([(sentence, i, j) for i, j in asked], probes).astype(float).round(2)
        self.scores: dict[Range, list[float]] = dict(zip(asked, logits.tolist(), strict=True))

    def verdicts(self, span: Range) -> list[Verdict]:
        """Every probe's, best first."""
        found = [
            Verdict(probe.name, probe.kind, probe.rewrite(self.sentence, *span), score)
            for probe, score in zip(self.probes, self.scores[span], strict=True)
        ]
        return sorted(found, key=lambda verdict: -verdict.score)

    def contrasts(self, span: Range, rival: Range) -> list[Contrast]:
        """The pronoun test if it decides an attachment, where both spans are good phrases; else the rest."""
        if head := self._disputed_head(span, rival):
            # "rejected [it] on Friday" shows that "the proposal" is complete without "on Friday".
            tested = (head, rival) if span < rival else (span, head)
            found = self._contrast("complete", [(words, self.pronouns) for words in tested])
            if found.score > 0 and found.score - found.against >= PRONOUN_MARGIN:
                return [found]
        tests = [
            self._contrast(kind, [(words, self._suited(kind, words)) for words in (span, rival)])
            for kind in get_args(Kind)
            if any(probe.kind == kind for probe in self.probes)
        ]
        return [each for each in tests if each.score > 0 >= each.against <= each.score - MARGIN]

    def _disputed_head(self, span: Range, rival: Range) -> Range | None:
        """The words that the two share, if the later one adds a prepositional phrase to that noun phrase."""
        (_, middle), (start, end) = sorted([span, rival])
        head = (start, middle)
        is_noun_phrase = middle - start == 1 or self.category(head) == "NP"
        is_modifier = end - middle > 1 and self.category((middle, end)) == "PP"
        disputed = is_noun_phrase and is_modifier and self.category((start, end)) == "NP"
        return head if disputed and self.pronouns else None

    def _suited(self, kind: Kind, span: Range) -> list[int]:
        """The probes of a kind that are for the span's category or, if there are none, all of that kind."""
        every = [k for k, probe in enumerate(self.probes) if probe.kind == kind]
        return [k for k in every if self.probes[k].label in (None, self.category(span))] or every

    def _contrast(self, test: Kind | Literal["complete"], sides: list[tuple[Range, list[int]]]) -> Contrast:
        """The better of two sides, each some words and the probes that they may choose from."""
        ours, theirs = (max((self.scores[words][k], -k, words) for k in chosen) for words, chosen in sides)
        favours: Side = "span" if ours >= theirs else "rival"
        score, k, words = max(ours, theirs)
        probe, against = self.probes[-k], min(ours, theirs)[0]
        return Contrast(
            test, favours, probe.name, words, probe.rewrite(self.sentence, *words), score, against
        )


def outcome(contrasts: Sequence[Contrast], chosen: Side) -> Outcome:
    """How the tests bear on the side that the parser chose."""
    favoured = {contrast.favours for contrast in contrasts}
    if len(favoured) != 1:
        return "mixed" if favoured else "undecided"
    return "agree" if chosen in favoured else "disagree"
