"""The C program's report, to the character."""

import json
from collections.abc import Iterable
from itertools import chain, islice

from evalb.classic.bare import NOTE, is_bare
from evalb.classic.lines import Entry
from evalb.classic.parameters import Parameters
from evalb.classic.rows import Row, Status, score_rows
from evalb.counts import Counts, percent
from evalb.errors import EvalbError, WordMismatch
from evalb.result import signature
from evalb.terminal import warn

_TREES_TO_TELL_ROOTS = 100
_RULE = "=" * 76
_HEAD = (
    "  Sent.                        Matched  Bracket   Cross        Correct Tag\n"
    f" ID  Len.  Stat. Recal  Prec.  Bracket gold test Bracket Words  Tags Accracy\n{_RULE}"
)


def run(gold: Iterable[Entry], test: Iterable[Entry], parameters: Parameters, as_json: bool) -> int:
    """Print the report. Unlike the C program, end with an error if any sentence was left out as one."""
    for warning in parameters.warnings:
        warn(warning)
    gold, test = iter(gold), iter(test)
    gold_head, test_head = (list(islice(side, _TREES_TO_TELL_ROOTS)) for side in (gold, test))
    gold, test = chain(gold_head, gold), chain(test_head, test)
    if bare := is_bare(gold_head, test_head):
        warn(NOTE)
    if not as_json:
        print(_HEAD)
    rows: list[Row] = []
    errors = 0
    uneven = False
    try:
        for number, row in enumerate(score_rows(gold, test, parameters, bare), 1):
            if row.status is Status.ERROR:
                errors += 1
                _complain(number, row.problem, errors, parameters)
            rows.append(row)
            if not as_json:
                print(_line(number, row))
    except WordMismatch as mismatch:
        _complain(len(rows) + 1, str(mismatch), errors + 1, parameters)
        uneven = True
    print(_json(rows, parameters, bare) if as_json else _totals(rows, parameters.cutoff_len))
    scored = _count(rows, Status.VALID)
    left_out = f"scored {scored} of {len(rows)} sentences: {errors} left out as errors"
    left_out += f", {_count(rows, Status.SKIP)} skipped"
    if errors or uneven or not scored:
        raise EvalbError(left_out + ("; the files differ in length" if uneven else ""))
    if parameters.labeled and rows and not any(row.counts.matched for row in rows):
        warn("no bracket matches; if the test trees have no labels, set LABELED 0")
    if scored < len(rows):
        warn(left_out)
    return 0


def _complain(number: int, problem: str, errors: int, parameters: Parameters) -> None:
    warn(f"{number} : {problem}")
    if errors > parameters.max_error + 1:  # the C program allows one more than it says
        raise EvalbError(f"stopped at sentence {number}, after {errors} errors; -e allows more")


def _line(number: int, row: Row) -> str:
    matched, gold, test = row.counts
    return (
        f"{number:4}  {row.length:3}    {row.status:d}  {percent(matched, gold):6.2f} "
        f"{percent(matched, test):6.2f}   {matched:3}    {gold:3}  {test:3}    {row.crossing:3}   "
        f"{row.words:4}  {row.correct_tags:4}   {percent(row.correct_tags, row.words):6.2f}"
    )


def _totals(rows: list[Row], cutoff: int) -> str:
    matched, gold, test = Counts.total(row.counts for row in rows)
    words, tags = sum(row.words for row in rows), sum(row.correct_tags for row in rows)
    brackets = (
        f"{percent(matched, gold):22.2f} {percent(matched, test):6.2f} {matched:6} {gold:5} {test:5}  "
        f"{sum(row.crossing for row in rows):5}"
    )
    total = f"{brackets if gold and test else ''}  {words:5} {tags:5}   {percent(tags, words):6.2f}"
    lines = [_RULE, total, "=== Summary ==="]
    for title, part in ("All", rows), (f"len<={cutoff}", _up_to(rows, cutoff)):
        lines += ["", f"-- {title} --"]
        for name, value in _summary(part).items():
            text = str(value) if isinstance(value, int) else f"{value:.2f}"
            if name == "Bracketing FMeasure" and not value:
                text = "-nan"  # the C program divides zero by zero
            lines.append(f"{name:<26}= {text:>6}")
    return "\n".join(lines)


def _summary(rows: list[Row]) -> dict[str, float]:
    valid = [row for row in rows if row.status is Status.VALID]
    matched, gold, test = Counts.total(row.counts for row in valid)
    recall, precision = percent(matched, gold), percent(matched, test)
    return {
        "Number of sentence": len(rows),
        "Number of Error sentence": _count(rows, Status.ERROR),
        "Number of Skip  sentence": _count(rows, Status.SKIP),
        "Number of Valid sentence": len(valid),
        "Bracketing Recall": recall,
        "Bracketing Precision": precision,
        "Bracketing FMeasure": 2 * precision * recall / (precision + recall) if matched else 0.0,
        "Complete match": percent(sum(len(set(row.counts)) == 1 for row in valid), len(valid)),
        "Average crossing": sum(row.crossing for row in valid) / max(len(valid), 1),
        "No crossing": percent(sum(row.crossing == 0 for row in valid), len(valid)),
        "2 or less crossing": percent(sum(row.crossing <= 2 for row in valid), len(valid)),
        "Tagging accuracy": percent(sum(row.correct_tags for row in valid), sum(row.words for row in valid)),
    }


def _json(rows: list[Row], parameters: Parameters, bare: bool) -> str:
    summary = _summary(rows)
    record = {
        "f1": summary["Bracketing FMeasure"],
        "scored": _count(rows, Status.VALID),
        "total": len(rows),
        "signature": signature(
            f"parameters-{parameters.digest}{'-bare' * bare}", "corpus", labelled=bool(parameters.labeled)
        ),
        "all": summary,
        f"len<={parameters.cutoff_len}": _summary(_up_to(rows, parameters.cutoff_len)),
    }
    return json.dumps(record)


def _up_to(rows: list[Row], length: int) -> list[Row]:
    return [row for row in rows if row.length <= length]


def _count(rows: list[Row], status: Status) -> int:
    return sum(row.status is status for row in rows)
