import zlib

import numpy as np
import pytest

from tparse.explain import Explainer
from tparse.probes import Probe, load_probes
from tparse.scoring import LABELS, Charts

PHRASES = {
    "The committee": "NP",
    "the proposal": "NP",
    "on Friday": "PP",
    "the proposal on Friday": "NP",
    "rejected the proposal": "VP",
    "rejected the proposal on Friday": "VP",
    "The committee rejected the proposal on Friday": "S",
}
RUNNER_UP = "the proposal on Friday"
FRAMES = ("They talked about _.", "_ is here.", "They will _.", "She said that _.")


class Phrases:
    """A parser that likes the phrases above."""

    batch_tokens, threads, calibration = 1000, 1, (0.8, 0.3)

    def score(self, sentences, labels=False):
        [sentence] = sentences
        words = [sentence.tokens[k] for k in sentence.words]
        scores = np.zeros((1, len(words) + 1, len(words) + 1), np.float32)
        names = np.zeros(scores.shape, np.uint8)
        for _, i, j in np.ndindex(scores.shape):
            if label := PHRASES.get(text := " ".join(words[i:j])):
                scores[0, i, j], names[0, i, j] = 2 - (text == RUNNER_UP), LABELS.index(label)
        return Charts(scores, names)


class Hashes:
    """A judge whose scores, from -4 to 4, depend only on the rewrite."""

    probes = (
        *load_probes("full")[::3],
        *(Probe(f"frame {k}", "inside", (f,), "") for k, f in enumerate(FRAMES)),
    )

    def __init__(self):
        self.asked = []

    @staticmethod
    def score_of(rewrite):
        return zlib.crc32(rewrite.encode(errors="replace")) % 801 / 100 - 4

    def logits(self, items, probes=None):
        self.asked += [(i, j) for _, i, j in items]
        rows = [[self.score_of(probe.rewrite(*item)) for probe in probes or self.probes] for item in items]
        return np.array(rows, np.float32)


class Told(Hashes):
    """A judge that gives -5 to every rewrite but those that it is told."""

    def __init__(self, scores):
        super().__init__()
        self.score_of = lambda rewrite: scores.get(rewrite, -5)


@pytest.fixture
def told():
    return lambda scores: Explainer(Phrases(), Told(scores))


@pytest.fixture
def penn(naming):
    """It draws a flat verb phrase, and nearly drew "the proposal on Friday"."""
    named = {
        **PHRASES,
        "rejected the proposal": "",
        "Friday": "NP",
        "on Friday": "NP",
        "rejected the proposal on Friday": "S VP",
    }
    scorer = naming(named).scorer
    scorer.chart = lambda sentence: Phrases().score([sentence]).scores[0]
    return Explainer(scorer, Hashes())


@pytest.fixture
def explainer():
    return Explainer(Phrases(), Hashes())
