"""Scorers that need no model, and enumeration to check the chart against."""

import zlib
from functools import cache

import numpy as np
import pytest

from tparse import Parser
from tparse.scoring import LABELS, WINDOW, Charts, Inventory, Phrases


@cache
def binary_trees(i, j):
    """Every binary tree over i..j, as its spans in pre-order. Shorter left children come first."""
    if j - i < 2:
        return [()]
    return [
        ((i, j), *left, *right)
        for k in range(i + 1, j)
        for left in binary_trees(i, k)
        for right in binary_trees(k, j)
    ]


class Enumeration:
    """All the possible trees over n words that `allowed` accepts, best first, and what follows from them."""

    def __init__(self, chart, n, allowed=lambda tree: True):
        totals = {tree: sum(float(chart[span]) for span in tree) for tree in binary_trees(0, n)}
        self.trees = [tree for tree in totals if totals[tree] > -np.inf and allowed(tree)]
        self.trees.sort(key=lambda tree: -totals[tree])
        self.totals = np.array([totals[tree] for tree in self.trees])
        self.log_partition = np.logaddexp.reduce(self.totals)
        self.probabilities = np.exp(self.totals - self.log_partition)
        self.marginals = np.zeros(chart.shape)
        for tree, probability in zip(self.trees, self.probabilities, strict=True):
            for span in tree:
                self.marginals[span] += probability


class NoiseScorer:
    """Scores that depend only on a sentence's words. Cells that mean nothing hold NaN."""

    batch_tokens = 64
    threads = 2
    calibration = (1.0, 0.0)

    def chart(self, sentence):
        words = [sentence.forms[k] for k in sentence.words]
        seed = zlib.crc32(" ".join(words).encode(errors="replace"))
        return np.random.default_rng(seed).normal(0, 2, (len(words) + 1,) * 2)

    def scores(self, sentences):
        size = max(len(sentence.words) for sentence in sentences) + 1
        scores = np.full((len(sentences), size, size), np.nan, np.float32)
        for padded, sentence in zip(scores, sentences, strict=True):
            spans = np.triu_indices(len(sentence.words) + 1, 2)
            padded[spans] = self.chart(sentence)[spans]
        return scores

    def score(self, sentences, labels=False):
        assert all(len(s.words) >= 2 and len(s.tokens) <= WINDOW for s in sentences)
        scores = self.scores(sentences)
        i, j = np.indices(scores.shape[1:])
        names = np.broadcast_to((i + j) % len(LABELS), scores.shape).astype(np.uint8)
        return Charts(scores, names if labels else None)


class PhraseScorer(NoiseScorer):
    """Likes the given phrases. Each call's scores have an offset of their own, as a real model's may."""

    def __init__(self, phrases):
        self.phrases = {tuple(phrase.split()) for phrase in phrases}
        self.widths = set(map(len, self.phrases))

    def chart(self, sentence):
        words = tuple(sentence.forms[k] for k in sentence.words)
        chart = np.full((len(words) + 1,) * 2, zlib.crc32(words[0].encode()) % 100 - 50.0)
        for width in self.widths:
            for i in range(len(words) - width + 1):
                chart[i, i + width] += 20 * (words[i : i + width] in self.phrases)
        return chart


class PennScorer(NoiseScorer):
    """Gives the chains that it is told, by phrase, and none elsewhere; told nothing, it guesses.

    A token's tag is DT if its form is "the", NN for any other word, and "." for punctuation.
    """

    inventory = Inventory(
        tags=("NN", "DT", "."),
        chains=((), ("S",), ("NP",), ("VP",), ("S", "VP"), ("PRN",), ("PRN", "S"), ("NP", "PRN", "NP")),
        coarse=("X", "S", "NP", "VP", "VP", "X", "S", "NP"),
        enclosing=("PRN",),
        calibration=(1.0, 0.0),
    )

    def __init__(self, named=None):
        self.named = named and {tuple(text.split()): tuple(chain.split()) for text, chain in named.items()}
        self.asked = []

    def chart(self, sentence):
        if not self.named or not sentence.words:
            return super().chart(sentence)
        return PhraseScorer(map(" ".join, self.named)).chart(sentence)

    def chain(self, sentence, i, j):
        words = tuple(sentence.forms[k] for k in sentence.words[i:j])
        assert len(words) == j - i > 0
        if self.named:
            return [float(chain == self.named.get(words, ())) for chain in self.inventory.chains]
        rng = np.random.default_rng(zlib.crc32(" ".join(words).encode(errors="replace")))
        return rng.dirichlet([2] + [0.25] * (len(self.inventory.chains) - 1))

    def score(self, sentences, labels=False):
        assert all(0 < len(s.tokens) <= WINDOW and (labels or len(s.words) >= 2) for s in sentences)
        tags = np.zeros((len(sentences), max(len(s.tokens) for s in sentences)), np.uint8)
        for row, s in zip(tags, sentences, strict=True):
            row[: len(s.forms)] = [form == "the" if k in s.words else 2 for k, form in enumerate(s.forms)]

        def chains(cells):
            self.asked.append(cells.shape[1])
            return np.array([self.chain(sentences[b], i, j) for b, i, j in cells.T], np.float32)

        return Charts(self.scores(sentences), phrases=Phrases(tags, chains) if labels else None)


@pytest.fixture(scope="session")
def naming():
    """Makes a parser with tags, from the chain of each phrase's words; with none, one that guesses."""
    return lambda named=None: Parser(PennScorer(named))


@pytest.fixture(scope="session")
def enumeration():
    return Enumeration


@pytest.fixture(scope="session")
def noisy():
    return Parser(NoiseScorer())


@pytest.fixture(scope="session")
def liking():
    """Makes a parser that likes the given phrases, and is otherwise indifferent."""
    return lambda *phrases: Parser(PhraseScorer(phrases))
