"""Where English sentences end."""

import re

from tparse.languages.en.abbreviations import Abbreviation, abbreviation
from tparse.languages.en.lexicon import LISTS, is_seldom_capitalized
from tparse.languages.language import Pull

# A possible end: marks, what closes after them, and white space (which "ended.The" forgot).
# The word after it is only looked at.
_STOP = re.compile(
    r"""
    [.!?…](?<![.!?…]{2}) (?P<marks>[.!?…]*+)
    (?P<closers>
        (?: ["'”’»)\]*_⁰¹²³⁴-⁹†‡] | [ ](?:[”»)]|'')(?=\s)
          | \[ (?: \d[\d,–-]{0,12}+ | [a-z]{1,2} | note[ ]\d{1,3} | [a-z]{4,13}[ ]needed ) \]
          | (?<=[a-z]{3}\.) \d{1,3}+ (?:[,–-]\d{1,3}+){0,5}+          # a footnote's number
        ){0,12}+
    )
    (?= (?P<gap> \s{1,200}+ | (?: (?<=[a-z]{3}\.) | (?<=[a-z]{2}[?!]) ) (?=(?:[A-Z][a-z]{1,12}+|I)[\s,'’]) )
        (?P<next>\S{0,30}+) (?P<more>[\s\S]?)
    )
    """,
    re.VERBOSE,
)
_PLAIN_STOP = re.compile(r'\.(?: ["“]?[A-Z]|\n)').match

_OPENERS = "\"'`“‘«([{*_"
_CLOSERS = "\"'”’»)]*_"
_CONTINUATION = frozenset(",;:.)]}”»&")
_LAST_WORD = re.compile(r"[\w.&'’-]*")  # matched against reversed text
_FIRST_WORD = re.compile(r"[^\W\d_]++(?![\w.-])")
# Before a capitalized word, these end their sentence although they look like a title or an initial.
_IS_NO_ABBREVIATION = re.compile(
    r"(?:\betc|[a-z,]\s[A-Z]{2,4}|°[CF]|\b(?:do|did|am|was|than)\sI"
    r"|\b(?i:war|vitamin|hepatitis|plan|appendix|figure|table|class|type|group|part|series)\s[A-Z])\Z"
)
_NAME_AND_VERB = re.compile(
    r"\s{1,20}+(?!(?:He|She|They|We)\s)(?:(?:(?:Mrs?|Ms|Dr)\.|[A-Z]\w{0,20}+)\s{1,20}+){1,3}+(?P<verb>\S{0,30}+)"
)
_SPEECH_VERB = re.compile(r"(?:said|says)[.,;]|ask(?:ed|s)\W?|(?:cri|repli|shout|yell|exclaim|whisper)ed\W?")
_WORD_AFTER_NEXT = re.compile(r"\s++\S{1,30}+\s{1,200}+(\S)")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_CHAPTER_AND_VERSE = re.compile(r"\d{1,3}:\d")
_NUMBER_OF_ITEM = re.compile(r"\d{1,3}[.)]")

_UNCASED_STARTERS = LISTS["starters"]
_CASED_STARTERS = _UNCASED_STARTERS | LISTS["links"]


def sentence_end(text: str, begin: int, at: int, wrapped: bool) -> int | None:
    """See `Language.sentence_end`."""
    if _PLAIN_STOP(text, at) and (space := text.rfind(" ", begin, at)) >= 0:  # most ends; for speed only
        word = text[space + 1 : at]
        if word.isalnum() and (kind := abbreviation(word)) in (None, Abbreviation.LEADING):
            return None if kind else at + 1
    stop = _STOP.match(text, at)
    return stop.end() if stop and _ends_sentence(stop, begin, wrapped) else None


def opens(text: str) -> bool:
    """See `Language.opens`."""
    word = _FIRST_WORD.match(text)
    if word is None or word[0] == "I" or not word[0].istitle() or word[0].lower() in LISTS["names"]:
        return False
    name_goes_on = text[word.end() : word.end() + 2].isupper()
    return word[0].lower() in _CASED_STARTERS or (not name_goes_on and is_seldom_capitalized(word[0]))


def pull(line: str, following: str) -> Pull:
    """See `Language.pull`. A stop at the end of the line is one that `sentence_end` passed over."""
    if line.endswith("."):
        may_end = abbreviation(word := _last_word(line[:-1])) in (
            Abbreviation.GENERAL,
            Abbreviation.AMBIGUOUS,
        )
        if not may_end or len(word) == 1 or not following[:1].isupper():
            return Pull.STRONG
        goes_on = _starts(following, LISTS["names"]) or word in ("St", "Mt", "Ft", "Sen", "Rep", "Gen", "Rev")
        return Pull.STRONG if goes_on else Pull.ABBREVIATION
    word = line.rpartition(" ")[2].lstrip(_OPENERS)
    if word in LISTS["never_last"] or word in ("The", "An") or line.endswith((*",&([“‘$–—", "--")):
        return Pull.STRONG
    if line.rstrip(_CLOSERS).endswith(tuple(".!?…")):
        return Pull.STRONG
    if word in LISTS["numbered"] and _NUMBER_OF_ITEM.match(following):
        return Pull.WEAK
    return Pull.WEAK if word in LISTS["seldom_last"] or word.endswith(("'s", "’s", ";")) else Pull.NONE


def _ends_sentence(stop: re.Match[str], begin: int, wrapped: bool) -> bool:
    text, at = stop.string, stop.start()
    marks, closers, gap, following, more = stop.groups()
    mark = text[at] + marks
    before = text[max(begin, at - 300) : at]
    word = _last_word(before)
    kind = abbreviation(word) if mark == "." else None
    is_plain = word and not kind and not closers and mark in (".", "?", "!")
    if is_plain and "\n" in gap and (mark == "." or word.islower()):
        return True  # without waiting for the next line
    if not more or following[:1] in _CONTINUATION:
        return False
    if not gap:
        is_address = "/" in before.rpartition(" ")[2]
        return not kind and not is_address and (mark != "." or _starts(following, _CASED_STARTERS))
    following = following.lstrip(_OPENERS)
    capital = following[:1].isupper()
    if is_plain and capital:
        return True
    if closers[:1].isdigit():
        return capital and not kind
    uncased = (before.islower() and not capital) or (before.isupper() and following.isupper())
    if kind is Abbreviation.LEADING:
        return False
    if kind:
        if capital and not uncased and (closers or _IS_NO_ABBREVIATION.search(before[-20:])):
            return True
        if _abbreviation_ends(kind, before, following, uncased):
            return True
        return len(word) > 1 and not uncased and _ordinary_word_follows(stop, wrapped)
    if ".." in mark or "…" in mark or before.endswith(". . "):
        trails_off = following == "I" and before.endswith(" . . ") and not before.endswith(". . . ")
        return capital and "]" not in closers and not trails_off
    if closers and mark[-1] in "?!":
        return not following[:1].islower() and not _speech_tag_may_follow(stop, wrapped)
    if mark == "." and not closers and following[:1].isdigit():
        return not _introduces_number(before, word, following)
    if uncased or not following[:1].islower():
        return True
    # A small letter, in text that has capitals: a careless writer, or an abbreviation that is not listed.
    is_long = len(word) > (7 if word.istitle() else 4) and following not in ("and", "or")
    return mark == "." and not closers and (is_long or _starts(following, _UNCASED_STARTERS))


def _last_word(text: str) -> str:
    word = text.rpartition(" ")[2]
    if word.isalpha():
        return word
    match = _LAST_WORD.match(word[::-1])
    return match[0][::-1].lstrip("'’.-") if match else ""


def _abbreviation_ends(kind: Abbreviation, before: str, following: str, uncased: bool) -> bool:
    if kind is Abbreviation.NUMBERING:
        return following[:1].isupper() or (uncased and following[:1].isalpha())
    if uncased:
        return _starts(following, _UNCASED_STARTERS)
    if kind is Abbreviation.GENERAL and following in LISTS["titles"]:
        words = before.split()
        return len(words) > 3 or words[0].lower() not in LISTS["fronted"]
    return following[:1].isupper() and _starts(following, _CASED_STARTERS)


def _ordinary_word_follows(stop: re.Match[str], wrapped: bool) -> bool:
    """As in "the U.S. Prices rose", but not "the U.S. Export Council"."""
    if not opens(stop["next"]):
        return False
    after = _WORD_AFTER_NEXT.match(stop.string, stop.end())
    return after is not None and not after[1].isupper() and not _ends_paragraph(after[0], wrapped)


def _introduces_number(before: str, word: str, following: str) -> bool:
    """Whether a word that is no listed abbreviation is one all the same: (Rom. 8:28), N°. 5."""
    if before.endswith(("N°", "n°", "Nº")):
        return True
    is_short = word.istitle() and len(word) <= 7
    return is_short and (before.rfind("(") > before.rfind(")") or bool(_CHAPTER_AND_VERSE.match(following)))


def _starts(following: str, starters: frozenset[str]) -> bool:
    word = _FIRST_WORD.match(following)
    return word is not None and word[0].lower() in starters


def _speech_tag_may_follow(stop: re.Match[str], wrapped: bool) -> bool:
    """As in: "Who?" Mr. Watson asked."""
    tag = _NAME_AND_VERB.match(stop.string, stop.end())
    if tag is None or _ends_paragraph(tag[0], wrapped):
        return False  # there is no name, or the paragraph ends first
    return tag.end() == len(stop.string) or _SPEECH_VERB.fullmatch(tag["verb"]) is not None


def _ends_paragraph(text: str, wrapped: bool) -> bool:
    return _BLANK_LINE.search(text) is not None if wrapped else "\n" in text
