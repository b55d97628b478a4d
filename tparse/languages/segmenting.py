"""Tokens and the ends of sentences in languages other than English, from spaCy's blank pipelines."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import accumulate, chain
from threading import Lock

import regex

from tparse.errors import TparseError, require
from tparse.languages.codes import UNSPACED
from tparse.memo import Memo

_PIPELINES = {"no": "nb", "ku": "kmr", "ko": "xx", "vi": "xx"}
"""spaCy's own Korean and Vietnamese need more packages. Both scripts have spaces, which its "xx" goes by."""
_EXTRA = 'the "languages" extra: in the checkout, pip install ".[languages]"'
_SEGMENTERS = {
    "ja": (("sudachipy", "sudachidict_core"), _EXTRA),
    "zh": (("rjieba",), _EXTRA),
    "th": (("pythainlp",), "PyThaiNLP: pip install pythainlp"),
}
_LONGEST_WORD = 200  # spaCy takes quadratic time on a longer run of marks
_MOST_STRINGS = 300_000  # a pipeline keeps every word that it has seen, until it is made anew
_SURROGATE = regex.compile(r"\p{Cs}")
_STRETCH = regex.compile(r".{1,1000}(?:\p{P}|$)|.{1,1000}", regex.DOTALL)  # Sudachi has a limit too
_AROUND = 40
_TAIL = regex.compile(
    r"""(?P<own> . (?: [\p{STerm}\p{Pe}\p{Pf}]{1,20}+ | ["'\p{Pi}]{1,3}+(?!\w)
                     | [ \xa0\u202f][»›](?!\w) ){0,9}+ )
        (?P<gap> \s{0,200}+ ) [^\w\n]{0,20}+ (?P<next> [\w\n] )""",
    regex.VERBOSE,
)
_RUNS_ON = regex.compile(
    r"[\p{Pe}!]\p{Hiragana}|[.?!．][\p{Latin}\d]|(?<=[\p{Latin}\d])\.\w"
)  # 「はい。」と, １．５
_lock = Lock()


class _Pipeline:
    """Threads take turns with it, as neither spaCy's vocabulary nor Sudachi can be shared."""

    def __init__(self, code: str) -> None:
        _check_installed(code)
        import spacy

        self.nlp = spacy.blank(pipeline_name(code))
        self.cut: Callable[[str], list[str]] = lambda text: [token.text for token in self.nlp.tokenizer(text)]
        if code == "zh":  # spaCy would make a token of each character
            self.cut = import_module("rjieba").cut


_pipelines: dict[str, _Pipeline] = {}


def _pipeline(code: str) -> _Pipeline:
    if code not in _pipelines or len(_pipelines[code].nlp.vocab.strings) > _MOST_STRINGS:
        _pipelines[code] = _Pipeline(code)
    return _pipelines[code]


def pipeline_name(code: str) -> str:
    """spaCy's name for a language, or that of its pipeline for any."""
    name = _PIPELINES.get(code, code)
    return name if find_spec(f"spacy.lang.{name}") else "xx"


def _check_installed(code: str) -> None:
    """Refuse a language whose raw text cannot be cut into words here."""
    if code in UNSPACED and code not in _SEGMENTERS:
        raise TparseError(
            f"spaCy cannot find the words of --language {code}: space them out, and use --input tokens"
        )
    modules, advice = _SEGMENTERS.get(code, ((), ""))
    if not all(map(find_spec, modules)):
        raise TparseError(f"raw text in --language {code} needs {advice}")
    require("spacy", f"raw text in --language {code}")


def tokenize(code: str, text: str) -> list[str]:
    """The tokens of one sentence. Joined, they are the text without its white space."""
    return list(chain.from_iterable(map(_cached_cut(code), text.split())))


@cache
def _cached_cut(code: str) -> Callable[[str], list[str]]:
    return Memo(lambda chunk: _cut(code, chunk)).__getitem__


def _cut(code: str, chunk: str) -> list[str]:
    """Only the lengths of the library's tokens are used, so no character can change."""
    if code not in UNSPACED and len(chunk) > _LONGEST_WORD:
        return [chunk]
    with _lock:
        cut = _pipeline(code).cut
        parts = [part for each in _STRETCH.findall(_SURROGATE.sub("\ufffd", chunk)) for part in cut(each)]
    ends = list(accumulate(len(part) for part in parts if part))
    if ends[-1:] != [len(chunk)]:
        return [chunk]
    return [chunk[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def sentence_end(code: str, text: str, begin: int, at: int, wrapped: bool) -> int | None:
    """As for spaCy's sentencizer, a stop ends a sentence unless the tokenizer keeps it in a word.

    The sentencizer itself needs the whole text, takes the next sentence's opening quote, and cuts "3. maí".
    """
    if not (tail := _TAIL.match(text, at)):
        return None
    end, before = tail.end("own"), text[max(begin, at - _AROUND) : at]
    if _RUNS_ON.match(text, end - 1):
        return None
    if text[at].isascii() and code not in UNSPACED:
        is_cased = not text[begin : begin + 2].islower()
        if not tail["gap"] or (is_cased and tail["next"].islower()):
            return None
        if text[at] == "." and tokenize(code, (before + ".").split()[-1])[-1] != ".":
            return None
    return end
