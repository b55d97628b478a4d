"""An explanation for the terminal."""

from tparse.explain.judged import JudgedSpan, Verdict
from tparse.formats import terminal
from tparse.trees import Parse
from tparse.trees.spelling import printable

KINDS = ("outside", "inside")
BEST = 2
"""How many passes of each kind are shown for a constituent."""


def as_text(parse: Parse, constituents: list[JudgedSpan], focus: JudgedSpan | None) -> str:
    """The tree, and then each constituent with its best probes, or the focus with all of them."""
    if focus:
        shown = [(focus, [verdict for kind in KINDS for verdict in focus.probes if verdict.kind == kind])]
    else:
        shown = [(span, _best(span)) for span in constituents]
    width = max((len(verdict.probe) for _, verdicts in shown for verdict in verdicts), default=0)
    blocks = [terminal.draw(parse).rstrip("\n")]
    for span, verdicts in shown:
        lines = [f"[{span.text}] {span.start}:{span.end}  {_standing(span)}"]
        for start, end in span.crosses:
            text = parse.text[parse.offsets[start][0] : parse.offsets[end - 1][1]]
            lines.append(f"  crosses [{text}] {start}:{end}")
        for probe, kind, sentence, score in verdicts:
            lines.append(
                f"  {'✓' if score > 0 else '✗'} {score:+6.2f}  {kind:7}  {probe:{width}}  {sentence}"
            )
        blocks.append("\n".join(map(printable, lines)))
    return "\n\n".join(blocks)


def _standing(span: JudgedSpan) -> str:
    i, j = span.words
    if j - i == 1:
        return "one word, which every tree has"
    return f"{span.label if span.constituent else 'not in the tree'}, confidence {span.confidence:.2f}"


def _best(span: JudgedSpan) -> list[Verdict]:
    """Of each kind, the best passes that read differently or, if there is none, the nearest miss."""
    chosen = []
    for kind in KINDS:
        rewrites: dict[str, Verdict] = {}
        for verdict in span.probes:
            if verdict.kind == kind and (verdict.score > 0 or not rewrites):
                rewrites.setdefault(verdict.sentence, verdict)
        chosen += list(rewrites.values())[:BEST]
    return chosen
