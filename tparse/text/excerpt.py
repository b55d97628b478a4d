"""Text that is put together from parts of a source, and the way back to them."""

from bisect import bisect_right
from functools import cached_property


class Excerpt:
    """Add every part before asking for `text`."""

    def __init__(self) -> None:
        self._parts: list[tuple[str, int, int, bool]] = []
        self._starts: list[int] = []
        self._length = 0

    def add(self, text: str, start: int, end: int, verbatim: bool = True) -> None:
        """Append text that is a range of the source or, if not `verbatim`, stands for all of it."""
        if text:
            self._parts.append((text, start, end, verbatim))
            self._starts.append(self._length)
            self._length += len(text)

    @cached_property
    def text(self) -> str:
        """The parts, joined."""
        return "".join(part[0] for part in self._parts)

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        """The range of the source that a range of `text`, which is not empty, came from."""
        first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1) - 1
        _, low, _, verbatim = self._parts[first]
        begin = low + start - self._starts[first] if verbatim else low
        _, low, high, verbatim = self._parts[last]
        return begin, low + end - self._starts[last] if verbatim else high
