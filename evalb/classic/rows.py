"""Score sentences by the C program's rules: each file's own tags say which words to delete."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import compress

from evalb.classic.bare import unwrapped, with_gold_deletions
from evalb.classic.lines import Entry
from evalb.classic.parameters import Parameters
from evalb.counts import Counts, crossing
from evalb.errors import MalformedTree, WordMismatch
from evalb.tree import Span, Tree, words_before
from evalb.words import category, escape

_BLANK = Tree([], [], [])
_QUOTES = ("'", '"', "/")
_MAX_QUOTES = 1_000  # in a sentence, since pairing them is quadratic; the C program has room for 20


class Status(IntEnum):
    VALID = 0
    ERROR = 1
    SKIP = 2


@dataclass(slots=True)
class Row:
    """One line of the report. Only a valid sentence has counts, and only an error has a `problem`."""

    length: int
    status: Status
    problem: str = ""
    counts: Counts = Counts(0, 0, 0)  # noqa: RUF009 (immutable)
    crossing: int = 0
    words: int = 0
    correct_tags: int = 0


def score_rows(
    gold: Iterable[Entry], test: Iterable[Entry], parameters: Parameters, bare: bool
) -> Iterator[Row]:
    """A row for each gold line. Blank lines at the end of the gold file, or past it, are no sentences."""
    tests = iter(test)
    for entry in _without_final_blanks(gold):
        try:
            other = next(tests)
        except StopIteration:
            raise WordMismatch("Number of lines unmatch (too many lines in gold file)") from None
        if bare and isinstance(entry, Tree) and isinstance(other, Tree):
            yield _bare_row(unwrapped(entry), other, parameters)
        else:
            yield _row(entry or _BLANK, other or _BLANK, parameters)
    if any(tests):
        raise WordMismatch("Number of lines unmatch (too many lines in test file)")


def _without_final_blanks(entries: Iterable[Entry]) -> Iterator[Entry]:
    blanks = 0
    for entry in entries:
        if entry is None:
            blanks += 1
        else:
            yield from [*[None] * blanks, entry]
            blanks = 0


def _bare_row(gold: Tree, test: Tree, parameters: Parameters) -> Row:
    row = _row(gold, test, parameters)
    if row.status is Status.VALID:
        return row
    return _row(gold, with_gold_deletions(gold, test, parameters.delete_label), parameters)


def _row(gold: Tree | MalformedTree, test: Tree | MalformedTree, parameters: Parameters) -> Row:
    if isinstance(gold, MalformedTree):
        return Row(0, Status.ERROR, str(gold))
    length = sum(tag not in parameters.delete_label_for_length for tag in gold.tags)
    if isinstance(test, MalformedTree):
        return Row(length, Status.ERROR, str(test))
    gold_kept, test_kept = (
        [tag not in parameters.delete_label for tag in tree.tags] for tree in (gold, test)
    )
    if not any(test_kept):
        return Row(length, Status.SKIP)
    if sum(gold_kept) != sum(test_kept):
        _restore_quotes(_quotes(gold, gold_kept, parameters), _quotes(test, test_kept, parameters))
    words = sum(gold_kept)
    if words != sum(test_kept):
        return Row(length, Status.ERROR, f"Length unmatch ({words}|{sum(test_kept)})")
    for one, other in zip(compress(gold.tokens, gold_kept), compress(test.tokens, test_kept), strict=True):
        if one != other and escape(one) != escape(other) and (one, other) not in parameters.eq_word:
            return Row(length, Status.ERROR, f"Words unmatch ({one}|{other})")
    expected, found = _brackets(gold, gold_kept, parameters), _brackets(test, test_kept, parameters)
    tags = map(parameters.same_label, compress(gold.tags, gold_kept), compress(test.tags, test_kept))
    counts = Counts(_matches(expected, found, parameters), len(expected), len(found))
    return Row(length, Status.VALID, "", counts, len(crossing(found, expected, words)), words, sum(tags))


def _brackets(tree: Tree, kept: list[bool], parameters: Parameters) -> list[Span]:
    deleted = parameters.delete_label
    deleted = deleted | {other for label, other in parameters.eq_label if label in deleted}
    before = words_before(kept)
    return [
        (before[start], before[end], name)
        for start, end, label in tree.spans
        if before[start] < before[end] and (name := category(label)) not in deleted
    ]


def _matches(gold: list[Span], test: list[Span], parameters: Parameters) -> int:
    """Each gold bracket takes the first free one that fits. The order matters: EQ_LABEL is not transitive."""
    free: dict[tuple[int, int, str], list[int]] = {}
    for place in reversed(range(len(test))):
        start, end, label = test[place]
        free.setdefault((start, end, label if parameters.labeled else ""), []).append(place)
    equals: dict[str, list[str]] = {}
    for label, other in parameters.eq_label:
        equals.setdefault(label, [label]).append(other)
    matched = 0
    for start, end, label in gold:
        first = None
        for name in equals.get(label, (label,)) if parameters.labeled else ("",):
            places = free.get((start, end, name))
            if places and (first is None or places[-1] < first[-1]):
                first = places
        if first:
            first.pop()
            matched += 1
    return matched


@dataclass
class _Quote:
    """A token that may be a quote or a possessive: `kept[token]`, with `position` kept words before it."""

    kept: list[bool]
    token: int
    position: int
    deleted: bool


def _quotes(tree: Tree, kept: list[bool], parameters: Parameters) -> list[_Quote]:
    before = words_before(kept)
    return [
        _Quote(kept, token, before[token], not kept[token])
        for token, tag in enumerate(tree.tags)
        if tag in parameters.quote_label and tree.tokens[token] in _QUOTES
    ][:_MAX_QUOTES]


def _restore_quotes(gold: list[_Quote], test: list[_Quote]) -> None:
    """Put back a quote that one side's tag deletes, where the other side keeps one at the same position."""
    for test_index, found in enumerate(test):
        position = found.position
        for gold_index, expected in enumerate(gold):
            if expected.position == position and expected.deleted != found.deleted:
                moved = gold[gold_index:] if expected.deleted else test[test_index:]
                moved[0].kept[moved[0].token] = True
                for quote in moved:
                    quote.position += 1
