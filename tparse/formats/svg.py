"""Trees as one SVG picture."""

import re
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

from tparse.trees import Parse, picture

_SIZE = re.compile(r'width="(\d+)" height="(\d+)"')


def draw(parse: Parse, focusable: bool = False) -> str:
    """An SVG document on one line: the parse's tree, or each alternative under its probability."""
    return picture.draw(parse.text, parse.readings(), focusable)


def size(drawn: str) -> tuple[int, int]:
    """The width and the height of what `draw` gave."""
    found = _SIZE.search(drawn)
    assert found is not None
    return int(found[1]), int(found[2])


def picture_line(parse: Parse) -> str:
    """A line for `stack`, or nothing for a sentence with no tokens."""
    return draw(parse) + "\n" if parse.tokens else ""


def stack(blocks: Iterable[str]) -> Iterator[str]:
    """One document with each picture below the last. They wait on the disk until its size is known."""
    width = height = 0
    with TemporaryFile("w+", encoding="utf-8", newline="\n") as body:
        for drawn in (line for block in blocks for line in block.splitlines()):
            body.write(f'<g transform="translate(0 {height})">{drawn}</g>\n')
            across, down = size(drawn)
            width, height = max(width, across), height + down
        body.seek(0)
        yield f"<svg {picture.frame(width, height)}>\n"
        while piece := body.read(1 << 20):
            yield piece
    yield "</svg>\n"
