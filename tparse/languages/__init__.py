"""All that depends on the language of a text. Each language is a folder beside the `Language` type."""

from tparse.errors import TparseError
from tparse.languages.codes import ANY, KNOWN
from tparse.languages.en import ENGLISH
from tparse.languages.language import Language, Pull

__all__ = ["ENGLISH", "Language", "Pull", "get_language"]


def get_language(language: Language | str, punctuation: object = None) -> Language:
    """The language that a code such as "en" stands for. A `Language` is given back as it is.

    `punctuation` is the table of a language pack.
    """
    if isinstance(language, Language):
        return language
    if language == ENGLISH.code:
        return ENGLISH
    if not isinstance(language, str) or language not in KNOWN | {ANY}:
        raise TparseError(f"unknown language {language!r}; choose from {', '.join(sorted(KNOWN))}")
    from tparse.languages.others import Punctuation, other_language

    return other_language(language, Punctuation.of(punctuation or {}))
