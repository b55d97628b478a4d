"""An explanation as one HTML page, put together from the files in assets/."""

import json
from importlib.resources import files
from string import Template
from typing import Any

from tparse.explain import heatmap
from tparse.explain.judged import OUTCOMES, JudgedSpan
from tparse.formats import svg
from tparse.probes.probe import Probe
from tparse.trees import Parse
from tparse.trees.spelling import markup, printable

_LONG = 85
"""A sentence with more characters gets a wider page and smaller type."""


def as_page(
    parse: Parse,
    probes: tuple[Probe, ...],
    spans: list[JudgedSpan],
    decisions: list[JudgedSpan],
    focus: JudgedSpan | None,
    notice: str | None,
) -> str:
    """The page of an explanation that has every span. With no focus, it opens on the closest call."""
    closest = max(decisions, key=lambda span: span.rival.probability if span.rival else -1, default=spans[0])
    data = {
        "probes": list(map(_probe, probes)),
        "spans": [_span(span, probes) for span in spans],
        "decisions": [span.words for span in decisions],
        "first": (focus or closest).words,
    }
    ends = [0] + [end for _, end in parse.offsets]
    gaps = [parse.text[end:start] for end, (start, _) in zip(ends, parse.offsets, strict=False)]
    sentence = "".join(
        f'<span>{markup(gap)}</span><span class="token">{markup(token)}</span>'
        for gap, token in zip(gaps, parse.tokens, strict=True)
    )
    return Template(_asset("page.html")).substitute(
        title=markup(parse.text),
        layout="long" if len(parse.text) > _LONG else "short",
        sentence=sentence,
        notice=markup(notice or ""),
        tree=svg.draw(parse),
        chart=heatmap.draw(spans),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        style=_asset("page.css"),
        script=_asset("page.js"),
    )


def _probe(probe: Probe) -> dict[str, Any]:
    name, form = printable(probe.name), printable(probe.forms[0])
    return {"name": name, "kind": probe.kind, "form": form, "label": probe.label}


def _span(span: JudgedSpan, probes: tuple[Probe, ...]) -> dict[str, Any]:
    """What the script needs. It makes the rewrites itself, as all of them would take megabytes."""
    scores = {verdict.probe: verdict.score for verdict in span.probes}
    names = [probe.name for probe in probes]
    contrasts = [
        {
            "favours": contrast.favours,
            "probe": names.index(contrast.probe),
            "words": contrast.words,
            "why": printable(span.reason(contrast)),
        }
        for contrast in span.contrasts
    ]
    return {
        **{name: value for name, value in vars(span).items() if name not in ("text", "probes")},
        "standing": span.standing,
        "rival": span.rival and span.rival[:2],
        "contrasts": contrasts,
        "note": span.outcome and OUTCOMES[span.outcome],
        "scores": [scores[name] for name in names],
    }


def _asset(name: str) -> str:
    return (files("tparse.explain") / "assets" / name).read_text(encoding="utf-8")
