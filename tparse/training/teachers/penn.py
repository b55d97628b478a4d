"""The teacher of Penn-style trees: a grammar, guided by a network's spans, word classes and attachment."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from evalb.tree import NO_LABEL
from tparse.chart import marginals
from tparse.models.hardware import autocast
from tparse.models.naming import SIGN, SYMBOL, Naming
from tparse.progress import progress
from tparse.scoring import LABELS, Inventory
from tparse.text import Sentence
from tparse.training.teachers.features import Features
from tparse.training.teachers.grammar import Grammar
from tparse.training.teachers.lessons import Lesson
from tparse.training.teachers.shaping import Evidence, Shaped, Shaper
from tparse.training.teachers.word_classes import WordClasses
from tparse.training.teaching import teaching

_RARE = 10
"""A chain of labels that occurs less often loses its outer labels."""
_MOST_CHAINS = 64


@dataclass(frozen=True)
class Weights:
    """How the evidence counts against the grammar's costs."""

    softening: float = 0.55
    """Scales the guide's scores. A phrase of marginal p then gains doubt * log(p + 0.01) + trust * p."""
    doubt: float = 0.6
    trust: float = 1.7
    judge: float = 1.3
    """Scales the attachment judge's logit."""
    noun: float = -0.9
    """Is added to that."""
    bonus: float = 5.0
    """What a lesson gives each bracket of the shaped tree."""


class GrammarTeacher:
    """Its lessons name chains by their place in `chains`, which the first sentences that it shapes settle."""

    def __init__(self, features: Features, tagger: nn.Module, judge: nn.Module, weights: Weights) -> None:
        """The members of the features' network say which spans are likely."""
        self.features, self.tagger, self.judge = features, tagger, judge
        self.weights, self.classes = weights, WordClasses(teaching("words"))
        self.tags = (*self.classes.tags, *dict.fromkeys([*self.classes.marks.values(), SIGN, SYMBOL]))
        self.shaper = Shaper(Grammar(teaching("grammar"), self.tags), self.classes.marks)
        self.chains: dict[tuple[str, ...], int] = {}

    def __call__(self, sentences: Sequence[Sentence]) -> list[Lesson | None]:
        trees = self.shaped(sentences)
        if not self.chains:
            counts = Counter(chain for tree in filter(None, trees) for chain in tree.chains.values() if chain)
            common = [chain for chain, n in counts.most_common(_MOST_CHAINS) if n >= _RARE or len(chain) == 1]
            self.chains = {chain: k for k, chain in enumerate([(), *common])}
        return [self._lesson(tree) if tree and not tree.doubtful else None for tree in trees]

    def shaped(self, sentences: Sequence[Sentence]) -> list[Shaped | None]:
        trees = {}
        with progress("Shaping trees", len(sentences)) as advance:
            for sentence, evidence in self._evidence(sentences):
                trees[id(sentence)] = self.shaper.shape(sentence, evidence)
                advance()
        return [trees[id(sentence)] for sentence in sentences]

    def naming(self, calibration: tuple[float, float]) -> Naming:
        table = teaching("grammar")["labels"]
        names = [[table["coarse"].get(label, label) for label in reversed(chain)] for chain in self.chains]
        coarse = tuple(next((name for name in own if name in LABELS), NO_LABEL) for own in names)
        inventory = Inventory(self.tags, tuple(self.chains), coarse, tuple(table["enclosing"]), calibration)
        return Naming(inventory, self.classes.marks)

    @torch.no_grad()
    def _evidence(self, sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Evidence]]:
        weights = self.weights
        for batch, tokens, words in self.features.batched(sentences):
            with autocast(self.features.device):
                scores = self.features.network.agreed(tokens, words)
                vectors = tokens[torch.arange(len(words))[:, None], words].float()
                logits, verdicts = self.tagger(vectors).float().cpu(), self.judge(vectors)[..., 0].float()
            lengths = [len(sentence.words) for sentence in batch]
            shares = marginals(weights.softening * scores.cpu().numpy(), lengths)
            spans = np.triu(weights.doubt * np.log(shares + 0.01) + weights.trust * shares, 2)
            attachment = weights.judge * verdicts.cpu().numpy() + weights.noun
            for row, (sentence, n) in enumerate(zip(batch, lengths, strict=True)):
                tags = logits[row, :n].masked_fill(~torch.from_numpy(self.classes.possible(sentence)), -1e4)
                yield sentence, Evidence(tags.log_softmax(1).numpy(), spans[row], attachment[row, :n])

    def _lesson(self, tree: Shaped) -> Lesson:
        lesson = Lesson.of_spans(
            len(tree.tags), (s for s in tree.chains if s[1] - s[0] > 1), self.weights.bonus
        )
        for span, chain in tree.chains.items():
            known = (self.chains[chain[k:]] for k in range(len(chain) + 1) if chain[k:] in self.chains)
            lesson.labels[span] = next(known)
        places = np.arange(len(tree.tags))
        lesson.labels[places, places] = list(map(self.tags.index, tree.tags))
        return lesson
