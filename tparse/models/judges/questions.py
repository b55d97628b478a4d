"""What the inside and the outside judge are shown of a span of tokens."""

from collections.abc import Sequence

from tparse.models.judges.grammaticality import Question
from tparse.models.judges.spans import Item, viewed
from tparse.models.pieces import Pieces, View
from tparse.probes.probe import Kind

CONTEXT = 10
"""Tokens on each side of the mask."""


def question(kind: Kind, view: View, start: int, end: int, mask: int) -> Question:
    """Inside: the span alone. Outside: its surroundings, with a mask in its place."""
    ids, at = view
    if kind == "inside":
        span = ids[at[start] : at[end]]
        return span, 0, len(span) - 1
    left = ids[at[max(start - CONTEXT, 0)] : at[start]]
    right = ids[at[end] : at[min(end + CONTEXT, len(at) - 1)]]
    return (*left, mask, *right), len(left), len(left)


def questions_about(kind: Kind, pieces: Pieces, items: Sequence[Item]) -> tuple[list[Question], list[int]]:
    """One or two questions for each span of words, and where each span's begin."""
    questions: list[Question] = []
    firsts = []
    for sentence, view, i, j in viewed(pieces, items):
        start, end = sentence.extent(i, j)
        firsts.append(len(questions))
        questions.append(question(kind, view, start, end, pieces.mask))
        if kind == "outside" and may_take_comma(sentence.forms, start, end):
            questions.append(question(kind, view, start, end + 1, pieces.mask))
    return questions, firsts


def may_take_comma(forms: list[str], start: int, end: int) -> bool:
    """Whether a comma follows that may close one inside the span, and so would go with it."""
    return "," in forms[end : end + 1] and "," in forms[start:end]
