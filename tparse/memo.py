"""A bounded cache of what is worked out once for each distinct string."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_ENTRIES = 50_000
_LONGEST_KEY = 40


class Memo(dict[str, T]):
    """`memo[key]` is `function(key)`.

    Unlike functools.lru_cache, it keeps no long key, so its size in bytes is bounded too.
    """

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, key: str) -> T:
        value = self._function(key)
        if len(key) <= _LONGEST_KEY:
            if len(self) >= _ENTRIES:
                self.clear()
            self[key] = value
        return value
