"""An English constituency parser that learns from no treebank."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tparse.errors import TparseError

if TYPE_CHECKING:
    from tparse.languages import Language
    from tparse.parser import Parser
    from tparse.trees import Alternative, Parse, Span

__all__ = ["Alternative", "Parse", "Parser", "Span", "TparseError", "load"]

_HOMES = {"Alternative": "trees", "Parse": "trees", "Span": "trees", "Parser": "parser"}

# Unless this is set before it starts, ONNX Runtime reports its use to Microsoft over the network.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def load(
    model: str | os.PathLike[str] | None = None,
    device: str = "auto",
    *,
    language: "Language | str | None" = None,
    threads: int | None = None,
    probes: str | os.PathLike[str] | None = None,
) -> "Parser":
    """The parser for a model's name or folder, on the device "auto", "cpu" or "cuda".

    With no model, it is the best shipped one for the language, a code such as "ja": for English, "default".
    `threads` caps the cores used. `probes` chooses the tests of a model that judges spans.
    """
    from tparse.parser import Parser

    return Parser.load(model, device, threads, probes, language)


def __getattr__(name: str) -> Any:
    """Import classes on first use, so that `import tparse` loads neither numpy nor numba."""
    if name not in _HOMES:
        raise AttributeError(f"module 'tparse' has no attribute {name!r}")
    return getattr(import_module(f"tparse.{_HOMES[name]}"), name)
