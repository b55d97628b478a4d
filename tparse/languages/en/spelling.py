"""How Penn-style tokens are written back as ordinary English, for an encoder that was pretrained on that."""

from collections.abc import Sequence

_JOINED = frozenset([*",.;:?!%)]}'", "...", "'s", "'re", "'ve", "'ll", "'m", "'d"])
_JOINING = frozenset("$#")
_QUOTES = {"``": "", "''": "", "`": ""}
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall"}


def written(forms: Sequence[str], quotes: bool) -> list[str]:
    """With "n't" spelt out, and an empty string for each quotation mark unless `quotes` are wanted."""
    shown = list(forms) if quotes else [_QUOTES.get(form, form) for form in forms]
    if "n't" not in shown:
        return shown
    shown = ["not" if form == "n't" else form for form in shown]
    return [_BEFORE_NOT.get(a, a) if b == "not" else a for a, b in zip(shown, [*shown[1:], ""], strict=True)]


def joined(previous: str, form: str) -> bool:
    """Whether no space comes between the two."""
    return form in _JOINED or previous in _JOINING
