"""A result as a JSON record, and that record as text."""

from typing import Any

from evalb.counts import Counts
from evalb.labelled import Labelled
from evalb.result import Result, SentenceScore
from evalb.terminal import visible
from evalb.tree import Span

Record = dict[str, Any]

_WORDS_SHOWN = 12  # of a bracket in the listing
_SCORES = "F1 {f1:.2f}, precision {precision:.2f}, recall {recall:.2f}"


def to_record(result: Result) -> Record:
    attachment = result.attachment
    return {
        "f1": result.f1,
        "scored": result.scored,
        "total": result.total,
        "too_short": result.total - result.scored - result.too_long,
        "too_long": result.too_long,
        "failed": result.failed,
        "doubts": result.doubts,
        "signature": result.signature,
        "convention": result.convention.name,
        "average": result.convention.average,
        "sentence_f1": result.sentence_f1,
        "corpus": _counts_record(result.corpus),
        "by_label": {
            label: {"recall": recall, "brackets": count}
            for label, (recall, count) in result.recall_by_label().items()
        },
        "by_length": {band: {"f1": f1, "sentences": n} for band, (f1, n) in result.f1_by_length().items()},
        "attachment": {"accuracy": attachment.accuracy, "right": attachment.right, "cases": attachment.cases},
        **(_labelled_record(result.labelled) if result.labelled else {}),
    }


def _labelled_record(labelled: Labelled) -> Record:
    by_label = {label: _counts_record(counts) for label, counts in labelled.by_label().items()}
    return {
        "labelled_f1": labelled.counts.f1,
        "tag_accuracy": labelled.tag_accuracy,
        "labelled": {**_counts_record(labelled.counts), "by_label": by_label},
    }


def _counts_record(counts: Counts) -> Record:
    return {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1, **counts._asdict()}


def sentence_record(sentence: SentenceScore) -> Record:
    return {
        "sentence": sentence.number,
        "place": sentence.place,
        "f1": sentence.f1,
        "words": sentence.words,
        "missed": sorted(sentence.missed, key=_reading_order),
        "crossing": sorted(sentence.crossing, key=_reading_order),
    }


def to_text(record: Record, breakdown: bool) -> str:
    labelled = record.get("labelled")
    reasons = [f"{record[key]} {key.replace('_', ' ')}" for key in ("too_short", "too_long") if record[key]]
    fields = {
        "F1": f"{record['f1']:.2f} ({record['average']} level)",
        "95% interval": _range(record["interval"]) if "interval" in record else "",
        "scored": f"{record['scored']} of {record['total']} sentences"
        + (f" ({', '.join(reasons)})" if reasons else ""),
        "failed": f"{record['failed']} of those scored" if record["failed"] else "",
        "sentence": f"F1 {record['sentence_f1']:.2f}",
        "corpus": _SCORES.format(**record["corpus"]),
        "labelled": _SCORES.format(**labelled) if labelled else "",
        "tags": f"accuracy {record['tag_accuracy']:.2f}" if labelled else "",
        "attachment": _attachment(record["attachment"]) if breakdown else "",
        "signature": record["signature"],
    }
    if against := record.get("against"):
        fields["against"] = "F1 {f1:.2f} ({name})".format(**against)
        fields["difference"] = (
            f"{against['difference']:+.2f} (95% interval {_range(against['interval'])}), "
            f"p = {against['p_value']:.4f}"
        )
    blocks = [[f"{name:<14}{text}" for name, text in fields.items() if text]]
    if labelled:
        blocks.append(_labelled_table(labelled["by_label"]))
    if breakdown:
        blocks.append(_table(("label", "recall", "brackets"), record["by_label"]))
        blocks.append(_table(("length", "F1", "sentences"), record["by_length"]))
    blocks += map(_listing, record.get("worst", ()))
    return visible("\n\n".join("\n".join(block) for block in blocks))


def _attachment(counts: Record) -> str:
    return "{accuracy:.2f} ({right} of {cases} cases)".format(**counts) if counts["cases"] else "no cases"


def _labelled_table(rows: dict[str, Record]) -> list[str]:
    row = "{:<10}{f1:8.2f}{precision:11.2f}{recall:8.2f}{gold:8}{predicted:11}"
    head = "labelled        F1  precision  recall    gold  predicted"
    return [head, *(row.format(name or "(none)", **counts) for name, counts in rows.items())]


def _table(heads: tuple[str, str, str], rows: dict[str, Record]) -> list[str]:
    lines = ["{:<10}{:>8}{:>11}".format(*heads)]
    return lines + [
        "{:<10}{:8.2f}{:11}".format(name or "(none)", *row.values()) for name, row in rows.items()
    ]


def _listing(sentence: Record) -> list[str]:
    words = sentence["words"]
    lines = ["sentence {sentence} ({place}): F1 {f1:.2f}".format(**sentence), "  " + " ".join(words)]
    lines += [f"  missed    {span[2]} {_excerpt(words, span)}" for span in sentence["missed"]]
    return lines + [f"  crossing  {_excerpt(words, span)}" for span in sentence["crossing"]]


def _excerpt(words: list[str], span: Span) -> str:
    start, end, _ = span
    if end - start <= _WORDS_SHOWN:
        return f"[{' '.join(words[start:end])}]"
    half = _WORDS_SHOWN // 2
    return f"[{' '.join(words[start : start + half])} ... {' '.join(words[end - half : end])}]"


def _range(interval: tuple[float, float]) -> str:
    return "{:.2f} to {:.2f}".format(*interval)


def _reading_order(span: Span) -> tuple[int, int]:
    return span[0], -span[1]
