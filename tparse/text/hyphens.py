"""Words that wrapping has broken. Each is one token, which holds the line break."""

import re
from collections.abc import Sequence

from tparse.languages import Language
from tparse.text.punctuation import form_of

_LINE_END = r"[^\S\n]{0,99}+\n[^\S\n]{0,99}+"
_BREAK = re.compile(rf"(?<=\w)([-‐\xad]){_LINE_END}(?=([^\W_]{{1,40}}+))")
_UNSPACED = r"[\u0e00-\u0e7f\u3005-\u30ff\u3400-\u9fff]"
_UNSPACED_BREAK = rf"(?<={_UNSPACED})(){_LINE_END}(?={_UNSPACED})"  # slow to compile, so that waits
_LAST_LETTERS = re.compile(r"[^\W_]*")  # matched against reversed text
_HYPHEN_AT_END = re.compile(rf"[-‐\xad]{_LINE_END}")


def tokenize_wrapped(text: str, language: Language) -> list[str]:
    """The tokens of a sentence whose lines may end inside a word."""
    may_be_broken = (
        "-\n" in text or "- " in text or "-\t" in text or "\xad" in text or "‐" in text
    )  # for speed
    if not language.spaced:
        breaks = list(re.finditer(_UNSPACED_BREAK, text))
    elif may_be_broken and _HYPHEN_AT_END.search(text):
        breaks = [match for match in _BREAK.finditer(text) if _joint(match, language) is not None]
    else:
        return language.tokenize(text)
    pieces, skipped, done, removed = [], {}, 0, 0
    for match in breaks:
        pieces.append(text[done : match.end(1)])
        skipped[match.end(1) - removed] = match.end() - match.end(1)
        done, removed = match.end(), removed + match.end() - match.end(1)
    joined = "".join(pieces) + text[done:]
    tokens, end, shift = [], 0, 0
    waiting = sorted(skipped, reverse=True)
    for token in language.tokenize(joined):
        start = joined.find(token, end)
        end = start + len(token)
        while waiting and waiting[-1] <= start:
            shift += skipped[waiting.pop()]
        start += shift
        while waiting and waiting[-1] < end:
            shift += skipped[waiting.pop()]
        tokens.append(text[start : end + shift])
    return tokens


def mend_forms(forms: list[str], tokens: Sequence[str], language: Language) -> None:
    """Make the form of each broken token that of the whole word."""
    for k, token in enumerate(tokens):
        if "\n" in token:
            forms[k] = form_of(mended(token, language))


def mended(text: str, language: Language) -> str:
    """The text with each broken word made whole."""
    text = text if text.isascii() else re.sub(_UNSPACED_BREAK, "", text)
    return _BREAK.sub(lambda match: match[0] if (joint := _joint(match, language)) is None else joint, text)


def _joint(match: re.Match[str], language: Language) -> str | None:
    if match[1] == "\xad":
        return ""
    before = match.string[max(0, match.start() - 40) : match.start()]
    left = _LAST_LETTERS.match(before[::-1])
    return language.rejoin(left[0][::-1], match[2]) if left and left[0] else None
