"""Read constituency trees, and score any parser's output against them."""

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
