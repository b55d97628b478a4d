"""What is a word and what is punctuation, and the plain form of each token. No tag is consulted."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from tparse.languages.smileys import SMILEY
from tparse.memo import Memo

OPEN_QUOTE = "``"
CLOSE_QUOTE = "''"
UNDECIDED = frozenset({'"', "'", CLOSE_QUOTE})
"""The forms whose meaning depends on their neighbours: see `settle_quotes`."""

_OPENER_OF = {")": "(", "]": "[", "}": "{", CLOSE_QUOTE: OPEN_QUOTE}
_OPENERS = frozenset(_OPENER_OF.values())
_WHOLE_FORMS = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **dict.fromkeys([OPEN_QUOTE, *"`‘“„‚«‹"], OPEN_QUOTE),
    **dict.fromkeys("”»›", CLOSE_QUOTE),
    **dict.fromkeys("‒–—―", "--"),
}
_PLAIN_CHARACTERS = str.maketrans(
    {**dict.fromkeys("’‘ʼ´`", "'"), **dict.fromkeys("‐‑–−", "-"), "…": "...", "＂": '"'}
)
_SINGLE_QUOTES = frozenset("`‘‚‹›")
_SYMBOL_WORDS = frozenset({"%", "&", "'", "@", "+", "=", "§", "§§"})
_NOT_WORD = re.compile(rf"{SMILEY}|[A-Z]{{1,3}}\$")
_NUMBER = re.compile(r"[-+]?\.?[\d¼-¾⅐-⅞]")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def _form(token: str) -> str:
    if token.isascii() and token.isalnum():
        return token
    if not token.isprintable() or " " in token:
        token = " ".join("".join(c for c in token if c.isprintable() or c.isspace()).split())
    if token in _WHOLE_FORMS:
        return _WHOLE_FORMS[token]
    if not token.isascii() or "`" in token:
        token = unicodedata.normalize("NFC", token).translate(_PLAIN_CHARACTERS)
    if len(token) > 2 and token[0] in "-." and not token.strip(token[0]):
        return "--" if token[0] == "-" else "..."
    if "B-" in token:
        token = re.sub("-[LR][RSC]B-", lambda match: _WHOLE_FORMS[match[0]], token)
    return token.replace("\\/", "/").replace("\\*", "*")


def _is_word(form: str) -> bool:
    if form.isalnum() or form in _SYMBOL_WORDS:
        return True
    return bool(_LETTER_OR_DIGIT.search(form)) and not _NOT_WORD.fullmatch(form)


form_of = Memo(_form).__getitem__
"""A token as models see it, but for the UNDECIDED quotes."""
is_word = Memo(_is_word).__getitem__
"""Whether a form is a word. Once quotes are settled, the form ' is a possessive."""


def leads_word(form: str) -> bool:
    """Whether a form is a sign that may belong to a word beside it, as $, US$, € and # do."""
    return form == "#" or (form != "" and unicodedata.category(form[-1]) == "Sc")


is_sign = Memo(lambda form: leads_word(form) and not _is_word(form)).__getitem__


def owner_of_sign(forms: Sequence[str], touches: Callable[[int], bool], k: int) -> int | None:
    """The index of the word that sign k belongs to. `touches(k)` says whether no space is before token k."""
    before, after = forms[k - 1] if k else "", forms[k + 1] if k + 1 < len(forms) else ""
    if is_word(after) and (forms[k] == "#" or touches(k + 1)):
        return k + 1
    if forms[k] == "#":
        return None
    follows_number = _NUMBER.match(before) is not None and is_word(before)
    if _NUMBER.match(after) and is_word(after) and not (follows_number and touches(k)):
        return k + 1
    return k - 1 if follows_number else None


def settle_quotes(
    forms: list[str],
    tokens: Sequence[str],
    offsets: Sequence[tuple[int, int]],
    possessor_endings: tuple[str, ...],
) -> None:
    """Turn each straight quote in `forms` into an opening or a closing one, unless it is a possessive."""
    is_open = {'"': False, "'": False}
    doubtful: list[int] = []  # each ' that could be a possessive or close the single quote that is open
    for k in [k for k, form in enumerate(forms) if form in UNDECIDED or form == OPEN_QUOTE]:
        form = forms[k]
        kind = "'" if form == "'" or tokens[k] in _SINGLE_QUOTES else '"'
        closes = tokens[k] == "’" or form == CLOSE_QUOTE != tokens[k]
        opens = form == OPEN_QUOTE or (not closes and _opens_by_spacing(forms, offsets, k))
        if form == "'" and not opens and k and forms[k - 1].endswith(possessor_endings):
            if not is_open[kind]:
                continue
            if k + 1 < len(forms) and is_word(forms[k + 1]):
                doubtful.append(k)
                continue
        if opens is None:
            opens = form != CLOSE_QUOTE and not is_open[kind] and k + 1 < len(forms)
        if kind == "'" and doubtful:
            if opens:
                forms[doubtful[0]] = CLOSE_QUOTE
            doubtful.clear()
        is_open[kind] = opens
        forms[k] = OPEN_QUOTE if opens else CLOSE_QUOTE
    if doubtful:
        forms[doubtful[0]] = CLOSE_QUOTE


def _opens_by_spacing(forms: Sequence[str], offsets: Sequence[tuple[int, int]], k: int) -> bool | None:
    """Whether quote k opens, going by the side on which it touches text; None if that does not tell."""
    left = k > 0 and offsets[k - 1][1] == offsets[k][0] and forms[k - 1] not in _OPENERS
    right = k + 1 < len(forms) and offsets[k][1] == offsets[k + 1][0] and forms[k + 1] not in (".", ",")
    if left and right:
        return is_word(forms[k + 1]) and not is_word(forms[k - 1])
    return None if left == right else right


def pair_up(forms: Sequence[str]) -> dict[int, int]:
    """Map the index of each bracket or quote that has a partner to the partner's. Pairs never cross."""
    partners: dict[int, int] = {}
    if _OPENERS.isdisjoint(forms):
        return partners
    waiting: dict[str, list[int]] = {opener: [] for opener in _OPENERS}
    for k, form in enumerate(forms):
        if form in waiting:
            waiting[form].append(k)
        elif form in _OPENER_OF and (candidates := waiting[_OPENER_OF[form]]):
            opener = candidates.pop()
            partners[opener], partners[k] = k, opener
            for stack in waiting.values():
                while stack and stack[-1] > opener:
                    stack.pop()
    return partners
