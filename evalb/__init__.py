"""Read constituency trees, and score any parser's output against them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evalb.attachment import Attachment
    from evalb.baselines import baseline
    from evalb.convention import COLLINS, SENTENCE, Convention
    from evalb.counts import Counts
    from evalb.errors import EvalbError, MalformedTree, WordMismatch
    from evalb.labelled import Labelled
    from evalb.ptb import parse_trees
    from evalb.result import Result, SentenceScore
    from evalb.scoring import score
    from evalb.significance import Comparison, bootstrap_interval, compare, confidence_interval
    from evalb.sources import as_tree
    from evalb.tree import Span, Tree
    from evalb.treebank import read_trees
    from evalb.words import escape, unescape

__all__ = [
    "COLLINS",
    "SENTENCE",
    "Attachment",
    "Comparison",
    "Convention",
    "Counts",
    "EvalbError",
    "Labelled",
    "MalformedTree",
    "Result",
    "SentenceScore",
    "Span",
    "Tree",
    "WordMismatch",
    "as_tree",
    "baseline",
    "bootstrap_interval",
    "compare",
    "confidence_interval",
    "escape",
    "parse_trees",
    "read_trees",
    "score",
    "unescape",
]

_HOMES = {
    "attachment": ["Attachment"],
    "baselines": ["baseline"],
    "convention": ["COLLINS", "SENTENCE", "Convention"],
    "counts": ["Counts"],
    "errors": ["EvalbError", "MalformedTree", "WordMismatch"],
    "labelled": ["Labelled"],
    "ptb": ["parse_trees"],
    "result": ["Result", "SentenceScore"],
    "scoring": ["score"],
    "significance": ["Comparison", "bootstrap_interval", "compare", "confidence_interval"],
    "sources": ["as_tree"],
    "tree": ["Span", "Tree"],
    "treebank": ["read_trees"],
    "words": ["escape", "unescape"],
}


def __getattr__(name: str) -> Any:
    """Import names on first use, so that a program that needs one small module loads no other."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"evalb.{module}"), name)
    raise AttributeError(f"module 'evalb' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
