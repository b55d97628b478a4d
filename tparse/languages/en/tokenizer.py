"""Cut a sentence into tokens as the original Penn Treebank does, changing no character."""

from itertools import chain

import regex

from tparse.languages.en.abbreviations import Abbreviation, abbreviation
from tparse.languages.smileys import SMILEY
from tparse.memo import Memo

_LETTER = r"[\p{L}\p{N}]"
_END = rf"(?!{_LETTER})"
_APOSTROPHE = "['’‘ʼ´`]"  # inside a word, all of these get typed for one
_NOT = rf"[nN]{_APOSTROPHE}[tT]{_END}"
_CLITIC = rf"{_APOSTROPHE}(?i:s|m|d|re|ve|ll){_END}"

# Every repeat is possessive or bounded, or cannot fail once it has begun, so matching takes linear time.
_TOKEN = regex.compile(
    rf"""
    \p{{Cf}}*+                                          # invisible characters stay with a neighbour
    (?: (?i:(?:https?|s?ftp|file)://|www\.|mailto:) [\w/]
        (?: [.,;:!?'*]*+ (?: [^.,;:!?'*<>"“”‘’«»…—()\[\]{{}}] | \(\w{{0,99}}+\) ) )*+     # URL
      | \w[\w.+%'-]{{0,63}}+ @ \w++ (?:[.-]\w++)*+      # e-mail address
      | (?:{SMILEY}) (?![\p{{L}}\p{{N}}$%"“(+-]|[.,]\d)
      | -[LR][RSC]B-
      | [A-Z]{{1,3}}\$ | [A-Z](?:\+\+|\#){_END}         # US$, C++
      | {_NOT} | (?<=[\w.)]){_CLITIC} | (?=['’]){_CLITIC}(?!['’])
      | (?i: can(?=not{_END}) | (?:gon|wan)(?=na{_END}) | got(?=ta{_END}) | (?:gim|lem)(?=me{_END})
           | ['’]t(?=(?:is|was){_END}) | ['’]n['’] | ['’](?:em|till?|cause|n){_END}
           | ['’‘]\d0s{_END} | ['’]\d\d(?![.,]\d|['’]){_END}
           | (?:go|do|noth|someth|anyth|com|talk|look|gett|lov|say|try|runn|walk|rock)in['’]{_END}
        )
      | (?: (?<![\w.,)%+-]) (?:[-+−]?\.|[-+−])(?=\d) | (?<!\w)[@\#](?=\p{{L}}) | _++ )?    # -5, .5, @name
        {_LETTER}
        (?: [a-mo-z0-9]++ | (?!{_NOT}|{_CLITIC}) [\p{{L}}\p{{N}}\p{{M}}_\xad\u200c\u200d\u2060]
          | (?: [-‐‑/&] | \\/ | [.%]- | (?!{_CLITIC}){_APOSTROPHE} ) (?={_LETTER})
          | (?!(?<=\p{{Ll}}{{2}})\.\p{{Lu}}\p{{Ll}}) \. (?={_LETTER})     # 4.5 and a.out, but not end.The
          | (?<=\d)[,:](?=\d) | –(?=[\d\p{{Lu}}])
        )*+ (?: -(?=,?$) )?                             # short- and long-term
      | \.{{3,}}+ | [!?]++ | -++ | `` | '' | \*++ | =++ | _++ | ~++ | \#++
      | \p{{Regional_Indicator}}{{2}}
      | . (?: [\p{{M}}\p{{Emoji_Modifier}}] | \u200d\p{{Extended_Pictographic}} )*+
      | $
    ) \p{{Cf}}*+
    """,
    regex.VERBOSE,
)
_FUSED = frozenset({"cannot", "gonna", "wanna", "gotta", "gimme", "lemme"})
_AFTER_STOP = frozenset(")]}\"'”’»") | {"''"}
_FOOTNOTE = regex.compile(r"([\p{L}-]++(?<=\p{Ll}{3}))(\.)(\d{1,3}+(?:[,–-]\d{1,3}+)*+)")  # fever.12
_UNLISTED = regex.compile(r"\b([A-Z][a-z]{1,6}+)\. (?=([a-z\d&]))")


def tokenize(text: str) -> list[str]:
    """The tokens of one sentence. Joined, they are the text without its white space."""
    tokens = list(chain.from_iterable(map(_cached_cut, text.split())))
    if tokens and tokens[-1] != ".":
        _free_final_stop(tokens)
    if ". " in text and "." in tokens[:-1]:
        _keep_inner_stops(tokens, text)
    return tokens


def _cut(chunk: str) -> tuple[str, ...]:
    """The tokens of a run of characters with no white space."""
    word = chunk.removesuffix(",")
    if word.isalnum() and word.lower() not in _FUSED and "ʼ" not in word:  # most chunks; for speed only
        return (word,) if word == chunk else (word, ",")
    tokens: list[str] = []
    for token in _TOKEN.findall(chunk)[:-1]:  # the last match is the empty one at the end
        if token == "." and tokens and abbreviation(tokens[-1]):
            tokens[-1] += token
        else:
            tokens.append(token)
    return tuple(tokens)


_cached_cut = Memo(_cut).__getitem__


def _free_final_stop(tokens: list[str]) -> None:
    """In "She said no." the stop is the sentence's, though "no. 5" keeps its own."""
    last = len(tokens) - 1
    while last and tokens[last] in _AFTER_STOP:
        last -= 1
    word, stop = tokens[last][:-1], tokens[last][-1]
    if stop == "." and abbreviation(word) in (Abbreviation.AMBIGUOUS, Abbreviation.NUMBERING):
        tokens[last : last + 1] = word, stop
    elif stop.isdigit() and (note := _FOOTNOTE.fullmatch(tokens[last])):
        tokens[last : last + 1] = note.groups()


def _keep_inner_stops(tokens: list[str], text: str) -> None:
    """In "(Rom. 8:28)" and "Agric. & Fish." the stops are those of abbreviations that no list has."""
    unlisted = {(match[1], match[2]) for match in _UNLISTED.finditer(text)}
    for k in range(len(tokens) - 2, 0, -1):
        if tokens[k] == "." and (tokens[k - 1], tokens[k + 1][0]) in unlisted:
            tokens[k - 1 : k + 1] = [tokens[k - 1] + "."]
