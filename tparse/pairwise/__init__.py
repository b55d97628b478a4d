"""Roth and Çano's measure: how often a model prefers a constituent to a non-constituent as long."""

from tparse.pairwise.combiners import COMBINERS, combine, select_greedily
from tparse.pairwise.pairs import Pair, draw_pairs, load_pairs, load_scored_pairs, save_pairs
from tparse.pairwise.report import Accuracy, breakdown
from tparse.pairwise.verdicts import probe_logits, wins

__all__ = [
    "COMBINERS",
    "Accuracy",
    "Pair",
    "breakdown",
    "combine",
    "draw_pairs",
    "load_pairs",
    "load_scored_pairs",
    "probe_logits",
    "save_pairs",
    "select_greedily",
    "wins",
]
