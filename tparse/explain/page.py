"""An explanation as one HTML page, put together from the files in assets/."""

import json
from importlib.resources import files
from string import Template
from typing import Any

from tparse.explain import heatmap
from tparse.explain.judged import JudgedSpan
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
    constituents: list[JudgedSpan],
    focus: JudgedSpan | None,
) -> str:
    """The page of an explanation that has every span."""
    data = _data(probes, spans, focus or _first_shown(spans, constituents))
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
        tree=svg.draw(parse),
        chart=heatmap.draw(spans),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        style=_asset("page.css"),
        script=_asset("page.js"),
    )


def _data(probes: tuple[Probe, ...], judged: list[JudgedSpan], first: JudgedSpan) -> dict[str, Any]:
    """What the script needs. It makes the rewrites itself, as all of them would take megabytes."""
    spans = []
    for span in judged:
        scores = {verdict.probe: verdict.score for verdict in span.probes}
        fields = {name: value for name, value in vars(span).items() if name not in ("text", "probes")}
        spans.append({**fields, "scores": [scores[probe.name] for probe in probes]})
    described = [
        {
            "name": printable(probe.name),
            "kind": probe.kind,
            "form": printable(probe.forms[0]),
            "label": probe.label,
        }
        for probe in probes
    ]
    return {"probes": described, "spans": spans, "first": first.words}


def _first_shown(spans: list[JudgedSpan], constituents: list[JudgedSpan]) -> JudgedSpan:
    """The constituent, short of the whole sentence, that a pro-form replaces best."""

    def best_fit(span: JudgedSpan) -> float:
        return max((verdict.score for verdict in span.probes if verdict.kind == "outside"), default=0)

    return max(constituents[1:], key=best_fit, default=spans[0])


def _asset(name: str) -> str:
    return (files("tparse.explain") / "assets" / name).read_text(encoding="utf-8")
