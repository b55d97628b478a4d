"""A language's teaching data: seed words, a grammar and the stuff of made-up sentences."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def teaching(name: str, language: str = "en") -> dict[str, Any]:
    """The file languages/LANGUAGE/teaching/NAME.toml."""
    return tomllib.loads(
        (files("tparse.languages") / language / "teaching" / f"{name}.toml").read_text("utf-8")
    )
