"""Whether a line break ends a sentence, as after a heading or an item, or only wraps it.

The lines around the break are the evidence. Text is wrapped if some of its lines break in mid-phrase and
few stop short of the margin, or if sentences end inside lines that have no room for another word.
"""

from itertools import pairwise
from typing import NamedTuple

from tparse.languages import Language, Pull
from tparse.text import lists

_WIDEST = 200  # no margin is further out than this
_LINES_AHEAD = 3
_LINES_BEHIND = 6
_CHARACTERS_BEHIND = 600
_FULL = 0.7  # the share of the longest line that a wrapped one reaches, in a proportional font too
_NARROW = 50  # few people wrap at less
_WIDE = 100  # or at more
_SHORT = 15  # in any script
_LONG_WORD = 12
_OPENERS = "\"'`“‘«([{*_"
_CLOSERS = "\"'”’»)]*_」』）"


class _Paragraph(NamedTuple):
    """What the lines around a break have in common."""

    width: int
    wrapped: bool
    short: int
    """How many end well before the margin, with no stop."""
    breaks: int
    punctuated: bool


def ends_sentence(text: str, begin: int, at: int, language: Language) -> bool | None:
    """Whether the line break at `at` ends the sentence that starts at `begin`. None: more text must come."""
    if _is_plainly_wrapped(text, begin, at):
        return False
    ahead = _lines_ahead(text, at, language)
    if ahead is None:
        return None
    behind = _lines_behind(text, at)
    if not ahead or not behind:
        return False
    line, following = behind[-1], ahead[0]
    pull = language.pull(line, following)
    item = lists.marker(following)
    if not item and (pull is Pull.STRONG or line.endswith(("-", "\xad", "‐"))):
        return False
    paragraph = _survey(behind + ahead, language)
    is_full = _is_full(line, following, paragraph.width)
    if item:
        current = lists.marker(text, begin)
        if item[0][0] in lists.BULLETS or line.endswith(":") or (current and not pull):
            return True
        if current and lists.successor(current) == item[0]:
            return True
        after = ahead[1:] and lists.marker(ahead[1])
        if after and lists.successor(item) == after[0]:
            return True
        return pull < Pull.WEAK and not (is_full and (paragraph.wrapped or len(line) >= _NARROW))
    if not following.isascii() and _has_no_case(following):
        return not (paragraph.punctuated and max(_SHORT, _FULL * paragraph.width) < len(line) <= _WIDEST)
    if following.lstrip(_OPENERS)[:1].islower():
        return text[begin].islower() and not pull and _are_uncased_lines(paragraph, following, language)
    if following[0] == "(" or not following.lstrip(_OPENERS + "$€£#@")[:1].isalnum():
        return not pull and not (is_full and (paragraph.punctuated or paragraph.wrapped))
    opens = language.opens(following.lstrip(_OPENERS))
    if (opens or not paragraph.wrapped) and len(line) >= at - begin - 2 and _is_heading(line, language):
        return True
    if paragraph.wrapped and is_full:
        return False
    if opens or not paragraph.punctuated:
        return True
    if pull is Pull.WEAK:
        return False
    if pull is Pull.ABBREVIATION and len(line) < _NARROW:
        return True
    return not is_full or paragraph.breaks >= _LINES_AHEAD


def _is_plainly_wrapped(text: str, begin: int, at: int) -> bool:
    """Most breaks in wrapped prose need no survey: the line above wrapped, and is no longer."""
    if at + 2 >= len(text) or not text[at + 1 : at + 3].isalpha() or text[begin].islower():
        return False
    start = text.rfind("\n", max(0, at - _WIDEST), at) + 1
    if start < 2 or text[at - 1] == ":":
        return False
    if begin >= start and not (
        text[start].islower() and (text[start - 2].isalpha() or text[start - 2] == ",")
    ):
        return False
    above = start - 2 - text.rfind("\n", max(0, start - _WIDEST), start - 1)
    return _NARROW < above < _WIDEST and at - start > above - _LONG_WORD


def _lines_ahead(text: str, at: int, language: Language) -> list[str] | None:
    """The paragraph's next few lines, up to one that ends in a stop, so that a pipe need not say more."""
    lines: list[str] = []
    while len(lines) < _LINES_AHEAD:
        end = text.find("\n", at + 1, at + 2 + _WIDEST)
        if end < 0 and len(text) < at + 2 + _WIDEST:
            return None
        line = text[at + 1 : at + 2 + _WIDEST if end < 0 else end].strip()
        if not line:
            break
        lines.append(line)
        if end < 0 or (_has_stop(line, language) and line[-4:-1].isalpha() and line[-4:-1].islower()):
            break
        at = end
    return lines


def _lines_behind(text: str, at: int) -> list[str]:
    """The paragraph's last few lines, ending with the one that breaks at `at`."""
    lines = [line.strip() for line in text[max(0, at - _CHARACTERS_BEHIND) : at].rsplit("\n", _LINES_BEHIND)]
    if len(lines) > _LINES_BEHIND or (at > _CHARACTERS_BEHIND and len(lines) > 1):
        del lines[0]  # it is not one whole line
    return lines[len(lines) - lines[::-1].index("") :] if "" in lines else lines


def _survey(lines: list[str], language: Language) -> _Paragraph:
    width = max(map(len, lines))
    stopped = [_has_stop(line, language) for line in lines]
    telling = Pull.WEAK if width <= _WIDE else Pull.STRONG
    wraps = short = 0
    for line, following, has_stop in zip(lines, lines[1:], stopped, strict=False):
        if has_stop or lists.marker(following):
            continue
        if not _is_full(line, following, width):
            short += 1
        elif following[0].islower() or language.pull(line, following) >= telling:
            wraps += 1
    inner = "\n".join([line[4:] for line in lines])  # past the stop of "1. "
    inner_stop = any(stop + " " * language.spaced in inner for stop in language.stops)
    is_tight = len(lines) > 2 and width <= _WIDE and all(_reach(*pair) > width for pair in pairwise(lines))
    wrapped = (wraps > 0 and wraps >= short) or (inner_stop and is_tight)
    punctuated = inner_stop or any(stopped)
    return _Paragraph(width, wrapped, short, len(lines) - 1, punctuated)


def _has_no_case(line: str) -> bool:
    """Whether it is mostly in a script such as Arabic or Japanese, where no capital shows a beginning."""
    letters = [character for character in line if character.isalpha()]
    return 2 * sum(letter.lower() == letter.upper() for letter in letters) > len(letters)


def _has_stop(line: str, language: Language) -> bool:
    return (line.rstrip(_CLOSERS) or " ")[-1] in language.stops


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the next word went to the next line for lack of room."""
    return len(line) <= _WIDEST and _reach(line, following) > _FULL * width


def _reach(line: str, following: str) -> int:
    """How long a line would be with the next word on it."""
    return len(line) + 1 + len(following.partition(" ")[0])


def _is_heading(line: str, language: Language) -> bool:
    """Whether all its longer words, and its last, have capitals."""
    words = line.split()
    if _has_stop(line, language) or words[-1].islower() or not line[0].isalnum():
        return False
    return not any(word.islower() and len(word) > 3 for word in words)


def _are_uncased_lines(paragraph: _Paragraph, following: str, language: Language) -> bool:
    """Whether text with neither capitals nor stops has a sentence a line, as a chat does."""
    if paragraph.punctuated:
        return False
    return paragraph.short > 0 or (paragraph.width < _NARROW and language.opens(following.capitalize()))
