"""An explanation for the terminal."""

from textwrap import wrap

from tparse.explain.judged import OUTCOMES, JudgedSpan
from tparse.formats import terminal
from tparse.trees import Parse
from tparse.trees.spelling import printable

_WIDTH = 100


def as_text(parse: Parse, spans: list[JudgedSpan], focus: JudgedSpan | None, notice: str | None) -> str:
    """The tree, and then each of the spans against its rival; or the focus, with all its probes."""
    blocks = [_contest(parse, focus) + _probes(focus)] if focus else [_contest(parse, s) for s in spans]
    if notice:
        blocks.append([notice])
    tree = terminal.draw(parse).rstrip("\n")
    return "\n\n".join([tree, *("\n".join(map(printable, lines)) for lines in blocks)])


def _contest(parse: Parse, span: JudgedSpan) -> list[str]:
    heading = f"[{span.text}] {span.start}:{span.end}"
    if span.words[1] - span.words[0] == 1:
        label = f"{span.label}, confidence {span.confidence:.2f}; " if span.label else ""
        return [f"{heading}  {label}one word, which every tree has"]
    confidence = "" if span.flattened else f", confidence {span.confidence:.2f}"
    lines = [f"{heading}  {span.standing}{confidence}"]
    if (rival := span.rival) is None:
        return [*lines, f"  probability {span.probability:.2f}; nothing crosses the whole sentence"]
    lines.append(
        f"  probability {span.probability:.2f}, against {rival.probability:.2f}"
        f" for its rival [{rival.text}] {rival.start}:{rival.end}"
    )
    for start, end in span.crosses:
        lines.append(
            f"  crosses [{parse.text[parse.offsets[start][0] : parse.offsets[end - 1][1]]}] {start}:{end}"
        )
    if span.outcome:
        lines.append(f"  {OUTCOMES[span.outcome]}")
    for contrast in span.contrasts:
        favoured = span.text if contrast.favours == "span" else rival.text
        lines.append(f"    for [{favoured}]: {span.reason(contrast)}")
        if contrast.test != "inside":  # that judge never sees the frame, which may not suit these words
            lines.append(f"      {contrast.sentence}")
    return lines


def _probes(span: JudgedSpan) -> list[str]:
    """A low score is no verdict on the English, so nothing is marked as failing.

    An inside probe knows one shape of phrase, and its frame suits many others, so a miss has no rewrite.
    """
    width = max((len(verdict.probe) for verdict in span.probes), default=0)
    fits: list[str] = []
    unsure: list[str] = []
    shapes: list[str] = []
    for probe, kind, sentence, score in sorted(span.probes, key=lambda verdict: verdict.kind == "inside"):
        if score <= 0 and kind == "inside":
            shapes.append(f"{probe} {score:+.2f}".replace(" ", "\xa0"))
        else:
            (fits if score > 0 else unsure).append(f"{score:+6.2f}  {kind:7}  {probe:{width}}  {sentence}")
    groups = {
        "Probes that it fits. Most wrong brackets fit some, so these alone prove nothing.": fits,
        "Pro-forms that give no evidence. The rewrite may be bad English, or only unusual.": unsure,
        "Inside probes that look for another shape of phrase.": [
            line.replace("\xa0", " ") for line in wrap(", ".join(shapes), _WIDTH, break_on_hyphens=False)
        ],
    }
    return [
        line
        for title, rows in groups.items()
        if rows
        for line in ("", f"  {title}", *(f"    {row}" for row in rows))
    ]
