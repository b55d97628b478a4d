"""The prose of a Markdown document, as sentences whose offsets lead back to the document."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice, pairwise
from typing import Any

from markdown_it.token import Token

from tparse.errors import TparseError
from tparse.languages import Language
from tparse.text.excerpt import Excerpt
from tparse.text.files import whole_lines
from tparse.text.inline import MARKDOWN, strip_markup
from tparse.text.plain import blocks_of, plain_sentences
from tparse.text.sentence import Sentence

MAX_MARKDOWN_BLOCK_CHARACTERS = 2_000_000

_PART = 200_000  # characters that are parsed together, so that memory stays flat
_FRONT_MATTER_LINES = 1_000
_KEY = re.compile(r"[\w\"'-]+ *[:=]|#")
_PIECE = re.compile(r"[^\s|](?:[^\n|]*[^\s|])?|\|")


def markdown_sentences(blocks: Iterable[str], source: str, language: Language) -> Iterator[Sentence]:
    """The sentences of each paragraph, heading, list item and table cell."""
    references: dict[str, Any] = {}
    for lines, offset, number, tokens in _parts(blocks, source, references):
        text = "\n".join(lines)
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        searched, cursor = text.replace("\0", "\ufffd"), 0
        for opener, token in pairwise(tokens):
            if token.type != "inline" or not token.content or not token.map:
                continue
            first = token.map[0]
            content = _locate(token.content, searched, starts, first, cursor, opener.type == "paragraph_open")
            cursor = content.source_range(0, len(content.text))[1]
            prose = strip_markup(content.text, references)
            counted, line = starts[first], number + first
            for sentence in plain_sentences(blocks_of(prose.text), "text", source, language, line):
                offsets = [(sentence.start + a, sentence.start + b) for a, b in sentence.offsets or [(0, 1)]]
                ranges = [content.source_range(*prose.source_range(*pair)) for pair in offsets]
                begin = ranges[0][0]
                if sentence.tokens:
                    sentence.relocate(
                        text[begin : ranges[-1][1]], [(a - begin, b - begin) for a, b in ranges]
                    )
                counted, line = begin, line + text.count("\n", counted, begin)
                sentence.start, sentence.line = offset + begin, line
                yield sentence


def _parts(
    blocks: Iterable[str], source: str, references: dict[str, Any]
) -> Iterator[tuple[list[str], int, int, list[Token]]]:
    """Runs of whole blocks: their lines, the offset and number of the first, and their tokens."""
    lines: list[str] = []
    offset, number, size, enough = 0, 1, 0, _PART
    for line in _without_front_matter(line for line, _ in whole_lines(blocks, MAX_MARKDOWN_BLOCK_CHARACTERS)):
        lines.append(line)
        size += len(line) + 1
        if size <= enough:
            continue
        tokens = MARKDOWN.parse("\n".join(lines) + "\n", references)
        count, done = _last_block(tokens, len(lines))
        yield lines[:done], offset, number, tokens[:count]
        used = sum(map(len, lines[:done])) + done
        lines, offset, number, size = lines[done:], offset + used, number + done, size - used
        if size > MAX_MARKDOWN_BLOCK_CHARACTERS:
            raise TparseError(
                f"{source}:{number}: this block of Markdown has more than "
                f"{MAX_MARKDOWN_BLOCK_CHARACTERS:,} characters; break it up, or use --input text"
            )
        enough = min(max(_PART, 2 * size), MAX_MARKDOWN_BLOCK_CHARACTERS)
    yield lines, offset, number, MARKDOWN.parse("\n".join(lines) + "\n", references)


def _last_block(tokens: list[Token], lines: int) -> tuple[int, int]:
    """The first token and line of the last outermost block or list item, which may yet go on."""
    for k in reversed(range(len(tokens))):
        token = tokens[k]
        if token.map and token.level == (token.type == "list_item_open"):
            return k, token.map[0]
    return 0, lines - 1


def _without_front_matter(lines: Iterator[str]) -> Iterator[str]:
    """The lines, with spaces in the place of the YAML or TOML between --- or +++ at the top."""
    head = list(islice(lines, 2))
    if len(head) == 2 and (fence := head[0].strip()) in ("---", "+++") and _KEY.match(head[1]):
        for line in islice(lines, _FRONT_MATTER_LINES):
            head.append(line)
            if line.strip() in (fence, "..."):
                head = [" " * len(line) for line in head]
                break
    return chain(head, lines)


def _locate(content: str, text: str, starts: list[int], first: int, cursor: int, at_end: bool) -> Excerpt:
    """Find a block's text, whose lines have lost the markers before them and, in a table, its escapes."""
    excerpt = Excerpt()
    for number, line in enumerate(content.split("\n"), first):
        low, high = max(cursor, starts[number]), starts[number + 1]
        if number > first:
            excerpt.add("\n", starts[number] - 1, starts[number])
        if at_end and (at := text.rfind(line.strip(), low, high)) >= 0:
            excerpt.add(line.strip(), at, at + len(line.strip()))
            continue
        done = 0
        for piece in _PIECE.finditer(line):
            at = text.find(piece[0], low, high)
            if piece.start() > done and done:
                excerpt.add(" ", low, low + 1)
            low, done = at + len(piece[0]), piece.end()
            excerpt.add(piece[0], at, low)
    return excerpt
