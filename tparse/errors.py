"""The error that users can act on."""

from importlib.util import find_spec

_EXTRA_MODULES = {
    "torch": ("torch", "transformers", "peft", "onnx", "onnxscript"),
    "spacy": ("spacy",),
    "cluster": ("distributed",),
}


class TparseError(Exception):
    """Bad input, a broken model or a missing extra. The message is one line that says what to do."""


def one_line(error: BaseException) -> str:
    """Another library's message, fit to quote in ours."""
    return " ".join(str(error).split()) or type(error).__name__


def require(extra: str, purpose: str) -> None:
    """Refuse to go on unless the packages of an optional extra are installed."""
    if not all(find_spec(module) for module in _EXTRA_MODULES[extra]):
        raise TparseError(f'{purpose} needs the "{extra}" extra: in the checkout, pip install ".[{extra}]"')
