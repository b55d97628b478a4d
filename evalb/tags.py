"""What the tags and labels of treebanks mean: punctuation, leaves that are no text, and root wrappers."""

import re

from evalb.tree import NO_TAG

TRACE = "-NONE-"
META = "META"
"""A node that holds notes on the sentence. It also becomes the tag of any token that such a node keeps."""

WRAPPERS = frozenset({"TOP", "ROOT", "VROOT", "S1"})

STOPS_AND_QUOTES = frozenset({",", ".", ":", "``", "''"})
SYMBOLS = frozenset({"-LRB-", "-RRB-", "$", "#"})
NEWER_MARKS = frozenset({"HYPH", "NFP", "-LSB-", "-RSB-", "-LCB-", "-RCB-", "CODE", "SU"})
NOT_WORDS = STOPS_AND_QUOTES | SYMBOLS | NEWER_MARKS | {"PU", "PUN", "PUNCT", META}

_NOT_TEXT = frozenset({TRACE, "ID", "-DFL-"})
_PENN_WORD = re.compile(
    r"CC|CD|DT|EX|FW|IN|JJ[RS]?|LS|MD|NNP?S?|PDT|POS|(PRP|WP)\$?|RB[RS]?|RP|SYM|TO|UH|VB[DGNPZ]?|WDT|WRB"
    r"|ADD|AFX|GW|XX?|UNK"
)
_STARRED = re.compile(r"\*([^*]+\*)?(-\d+)?")
_NAMED = re.compile(r"\*(T|pro|PRO)\*(-\d+)?")
_MAY_BE_ZERO = re.compile(r"C|W[A-Z]+P(-.*)?")


def is_text(tag: str, leaf: str) -> bool:
    """Whether a leaf is a token of the sentence, and not a trace, an identifier or a disfluency mark.

    Without -NONE-, treebanks write (NP *T*-1), (CONJ *) or (C 0). In (SYM *) the asterisk is a token.
    """
    if tag in _NOT_TEXT:
        return False
    if leaf == "0":
        return not _MAY_BE_ZERO.fullmatch(tag)
    if tag == NO_TAG or not looks_empty(leaf):
        return True
    return not _NAMED.fullmatch(leaf) and (tag in NOT_WORDS or bool(_PENN_WORD.fullmatch(tag)))


def looks_empty(leaf: str) -> bool:
    """Whether a leaf is spelled as an empty element: *, *-1, *T*-2 or *pro*."""
    return bool(_STARRED.fullmatch(leaf))
