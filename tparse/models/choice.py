"""Which model parses a text, and as which language the text is read."""

from pathlib import Path
from typing import NamedTuple

from tparse.errors import TparseError
from tparse.languages import ENGLISH, Language, get_language
from tparse.languages.codes import ANY
from tparse.models.folder import ModelFolder

_BEST = {"en": "default", "ja": "japanese"}


class Choice(NamedTuple):
    model: str
    language: Language
    assumed: bool
    """Whether the text is only taken to be English, because no language was named."""


def choose(model: str | Path | None, language: Language | str | None) -> Choice:
    """With no model, the best shipped one for the language. With no language, the model's own."""
    code = None if language is None else get_language(language).code
    name = _BEST.get(code or "en", "multilingual") if model is None else str(model)
    folder = ModelFolder.open(name)
    check_speaks(folder.language, code or folder.language, f"the model {name!r}")
    read_as = get_language(language or folder.language, folder.manifest.get("punctuation"))
    return Choice(name, read_as, language is None and read_as is ENGLISH)


def check_speaks(own: str, code: str, model: str) -> None:
    """Refuse a language other than a model's own."""
    if own not in (ANY, code):
        raise TparseError(
            f"{model} is for the language {own!r}, not {code!r}: give --language {code} and no --model"
            f" or, in Python, use tparse.load(language={code!r})"
        )
