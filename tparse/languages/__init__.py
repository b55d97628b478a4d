"""All that depends on the language of a text. Each language is a folder beside the `Language` type."""

from tparse.errors import TparseError
from tparse.languages.en import ENGLISH
from tparse.languages.language import Language, Pull

__all__ = ["ENGLISH", "Language", "Pull", "get_language"]

_BY_CODE = {ENGLISH.code: ENGLISH}


def get_language(language: Language | str) -> Language:
    """The language that a code such as "en" stands for. A `Language` is given back as it is."""
    if isinstance(language, Language):
        return language
    if not isinstance(language, str) or language not in _BY_CODE:
        raise TparseError(f"unknown language {language!r}; choose from {', '.join(_BY_CODE)}")
    return _BY_CODE[language]
