"""How treebanks spell tokens and labels."""

import re
from functools import lru_cache

_UNSAFE = re.compile(r"[()\s\\]")
_SPELLINGS = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"\\/": "/", "\\*": "*", "``": '"', "''": '"', "“": '"', "”": '"', "‘": "`", "’": "'"},
}


def escape(token: str) -> str:
    """Spell a token so that it reads back as one leaf of a bracketed tree.

    Round brackets become -LRB- and -RRB-, and white space becomes an underscore. A final backslash
    is followed by a space, because NLTK would take it to escape the leaf's closing bracket.
    """
    if not _UNSAFE.search(token):
        return token
    leaf = re.sub(r"\s", "_", token).replace("(", "-LRB-").replace(")", "-RRB-")
    return leaf + " " if leaf.endswith("\\") else leaf


def unescape(leaf: str) -> str:
    """Give a leaf its round brackets back: the inverse of `escape`."""
    return re.sub("-LRB-|-RRB-", lambda match: _SPELLINGS[match[0]], leaf.rstrip(" "))


def same_word(first: str, second: str) -> bool:
    """Whether two tokens differ only in how brackets, slashes and quotes are spelled."""
    return first == second or plain(first) == plain(second)


@lru_cache(maxsize=1 << 16)
def plain(token: str) -> str:
    """One spelling for each bracket, slash and quote."""
    token = unescape(escape(token))
    for spelling, character in _SPELLINGS.items():
        token = token.replace(spelling, character)
    return token


@lru_cache(maxsize=4096)
def category(label: str) -> str:
    """A label without function tags, indexes or features: NP for NP-SBJ-1, NP=2 and NP##case=nom##."""
    return label.partition("-")[0].partition("=")[0].partition("#")[0]
