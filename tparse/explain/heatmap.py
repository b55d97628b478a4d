"""The chart as an SVG pyramid: each span is a diamond above the middle of its words."""

from collections.abc import Sequence
from itertools import groupby

from evalb.tree import NO_LABEL
from tparse.explain.judged import JudgedSpan
from tparse.trees.spelling import markup

# In pixels.
_WIDTH = 800
_CELL_RANGE = (16, 76)
_CHARACTER = 7.2
_LONGEST_WORD = 18
_MARGIN = 6


def draw(spans: Sequence[JudgedSpan]) -> str:
    """A grid with a row for each length, longest first. The cell of words i to j has the id "s{i}-{j}"."""
    words = [_clipped(span.text) for span in spans if _length(span) == 1]
    n = len(words)
    cell = min(max(_WIDTH // n, _CELL_RANGE[0]), _CELL_RANGE[1])
    half = cell / 2
    longest = _CHARACTER * max(map(len, words))
    slanted = longest > cell
    left = _MARGIN
    if slanted:  # the first words reach out to the left
        left += max(
            0, *(round(0.6 * _CHARACTER * len(word) - cell * k - half) for k, word in enumerate(words))
        )
    floor = _MARGIN + half * (n + 1)

    parts = []
    for length, row in groupby(sorted(spans, key=_length, reverse=True), _length):
        y = floor - half * length
        cells = "".join(_cell(span, left + half * sum(span.words), y, half) for span in row)
        parts.append(f'<g role="row">{cells}</g>')
    for k, word in enumerate(words):
        turn = " rotate(-55)" if slanted else ""
        parts.append(
            f'<text class="word" aria-hidden="true" text-anchor="{"end" if slanted else "middle"}" '
            f'transform="translate({left + half + cell * k} {floor + (7 if slanted else 12)}){turn}">'
            f"{markup(word)}</text>"
        )
    width, height = left + cell * n + _MARGIN, round(floor + 24 + 0.82 * longest * slanted)
    return (
        f'<svg id="chart" width="{width}" height="{height}" viewBox="0 0 {width} {height}" tabindex="0" '
        f'role="grid" aria-labelledby="chart-title" aria-describedby="keys" '
        f'style="--edge:{2 + cell / 38:.1f}px">{"".join(parts)}</svg>'
    )


def _cell(span: JudgedSpan, x: float, y: float, half: float) -> str:
    i, j = span.words
    kind = "leaf" if j - i == 1 else "node" if span.constituent else ""
    standing = "in the tree" if span.constituent else span.standing
    heat = span.probability**0.5  # so that faint rivals show
    reach = half - min(half / 12, 2)
    mark = ""
    if kind == "node":
        dark = ' class="on-dark"' if heat > 0.7 else ""
        label = "" if span.label == NO_LABEL else span.label or ""
        fits = label and half >= max(22, 5.5 * len(label))
        mark = f"<text{dark}>{markup(label)}</text>" if fits else f'<circle{dark} r="{half / 5:.1f}"/>'
    title = f"{markup(span.text)}: {standing}, probability {span.probability:.2f}"
    return (
        f'<g id="s{i}-{j}" role="gridcell" class="{kind}" transform="translate({x} {y})" '
        f'style="--heat:{heat:.0%}"><title>{title}</title>'
        f'<path d="M0 {-reach:.1f}L{reach:.1f} 0L0 {reach:.1f}L{-reach:.1f} 0Z"/>{mark}</g>'
    )


def _length(span: JudgedSpan) -> int:
    return span.words[1] - span.words[0]


def _clipped(word: str) -> str:
    return word if len(word) <= _LONGEST_WORD else word[: _LONGEST_WORD - 1] + "…"
