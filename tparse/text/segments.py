"""Cut a stream of text into the stretches that become sentences, holding one of them at a time."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain

from tparse.languages import ENGLISH, Language
from tparse.text import layout, lists
from tparse.text.files import whole_lines
from tparse.text.sentence import MAX_SENTENCE_CHARACTERS

_Search = Callable[[str, int], re.Match[str] | None]

_CONTEXT = 1_000  # more characters than any decision looks at, on either side of a stop
_LONGEST = MAX_SENTENCE_CHARACTERS + _CONTEXT
_LONGEST_MARKER = 20
_next_character = re.compile(r"\S").search
_blank_line = re.compile(r"\n[^\S\n]*+\n").match


def segments(
    blocks: Iterable[str], mode: str, language: Language = ENGLISH
) -> Iterator[tuple[str, int, int]]:
    """Yield (text, character offset, line number) for each sentence, as soon as its end is known.

    Lines in `blocks` end in \\n. Of a sentence with too many characters, only the beginning is yielded:
    enough to be past the limit.
    """
    if mode in ("lines", "tokens"):
        return _lines(blocks)
    return _prose(blocks, language, wrapped=mode == "text")


def _lines(blocks: Iterable[str]) -> Iterator[tuple[str, int, int]]:
    for number, (line, offset) in enumerate(whole_lines(blocks, _LONGEST), 1):
        text = line if len(line) > _LONGEST else line.strip()
        yield text, offset + (line.find(text[0]) if text else len(line)), number


def _prose(blocks: Iterable[str], language: Language, wrapped: bool) -> Iterator[tuple[str, int, int]]:
    held, offset = "", 0  # the text that is still needed, and where it starts in the stream
    begin, line = 0, 1  # where in `held` the text that is not yet yielded starts, and its line
    skipping = False
    for block in chain(blocks, ["\n\n"]):
        undecided = len(held.rstrip()) - _CONTEXT
        held += block
        for start, end in _ranges(held, begin, undecided, language, wrapped):
            line += held.count("\n", begin, start)
            begin = start
            if end is None:
                break
            if not skipping:
                yield held[start:end].rstrip(), offset + start, line
            skipping = False
        if not skipping and len(held) - begin > _LONGEST:
            yield held[begin:], offset + begin, line
            skipping = True
        if skipping:
            done = max(begin, len(held) - 2 * _CONTEXT)
            line += held.count("\n", begin, done + 1)
            held, offset, begin = "x" + held[done + 1 :], offset + done, 0  # x keeps the sentence open
        elif (done := begin - _CONTEXT) > 0:
            held, offset, begin = held[done:], offset + done, _CONTEXT


@cache
def _searches(stops: str, wrapped: bool) -> tuple[_Search, _Search]:
    """Searches for where a sentence may end. In wrapped text, the second passes over a line break before a
    word in lower case, which ends no sentence that has a capital and is not an item of a list."""
    mark = f"[\n{re.escape(stops)}]"
    return re.compile(mark).search, re.compile(mark + wrapped * r"(?<!\n(?=[a-z][a-z ]))").search


def _ranges(
    text: str, begin: int, undecided: int, language: Language, wrapped: bool
) -> Iterator[tuple[int, int | None]]:
    """The range of each sentence from `begin` on, and last the start of what is left, with None for an end.

    No sentence ends before `undecided`.
    """
    any_break, odd_break = _searches(language.stops, wrapped)
    sentence_end = language.sentence_end
    while first := _next_character(text, begin):
        begin = first.start()
        at = max(begin, undecided) - 1
        item = lists.marker(text, begin)
        candidate = any_break if item or first[0].islower() else odd_break
        while found := candidate(text, at + 1):
            at = found.start()
            if found[0] != "\n":
                end = sentence_end(text, begin, at, wrapped)
            elif not wrapped or _blank_line(text, at):
                end = at
            elif (ends := layout.ends_sentence(text, begin, at, language)) is None:
                yield begin, None
                return
            else:
                end = at if ends else None
            if end is None:
                continue
            if item:
                for start in lists.next_items(text, item, end, language):
                    yield begin, start
                    begin = start
                item = lists.marker(text, begin)
            if end == at or end - begin > _LONGEST_MARKER or not lists.is_bare(text, begin, end):
                break
        else:
            yield begin, None
            return
        yield begin, end
        begin = end
    yield len(text), None
