"""The markers that begin the items of a list: bullets, numbers and letters."""

import re
from collections.abc import Iterator

from tparse.languages import Language, Pull

BULLETS = "•◦▪▫‣⁃●○■□➢►✓"
"""Unlike a dash or a number, these are never part of a sentence."""

_COUNT = r"\d{1,3}(?:\.\d{1,3}){0,3}|[ivx]{2,5}|[IVX]{1,5}|[a-z]"
_NUMBERED = rf"\(?(?P<count>{_COUNT}|[A-Z](?=\)))(?:\.\)|[.)])"
marker = re.compile(rf"(?:[{BULLETS}] ?)?{_NUMBERED}(?=[ \t])|[{BULLETS}]|[-*+–—·](?=[ \t]+\S)").match
"""The marker at the start of a text, or at a given place in it."""
is_bare = re.compile(rf"\W*|(?:[{BULLETS}] ?)?{_NUMBERED}").fullmatch
"""Whether a text is only a marker or punctuation, and so no sentence yet."""


def successor(item: re.Match[str]) -> str:
    """The marker of the next item: "2)" after "1)". A bullet follows itself."""
    count = item["count"]
    if not count:
        return item[0]
    head, dot, last = count.rpartition(".")
    following = str(int(last) + 1) if last.isdigit() else chr(ord(last[-1]) + 1)
    return item[0].replace(count, head + dot + following, 1)


def next_items(text: str, item: re.Match[str], end: int, language: Language) -> Iterator[int]:
    """Where the items after `item` begin, up to `end`, in a list that is written on one line."""
    while item["count"] or item[0] in BULLETS:
        wanted, at = f" {successor(item)}", item.end()
        while True:
            at = text.find(wanted, at + 1, end)
            if at < 0:
                return
            found = marker(text, at + 1)
            if found and found[0] == wanted[1:] and _begins_item(text, item, found, language):
                break
        yield at + 1
        item = found


def _begins_item(text: str, last: re.Match[str], item: re.Match[str], language: Language) -> bool:
    if item[0][0] in BULLETS:
        return True
    before = text[max(last.end(), item.start() - 40) : item.start()].strip()
    first = text[item.end() + 1 : item.end() + 2]
    return before != "" and first.isupper() and language.pull(before, item[0]) < Pull.WEAK
