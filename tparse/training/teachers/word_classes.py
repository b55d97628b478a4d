"""What seed words, spelling and neighbours say of each word's class, and a head that learns the rest."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from tparse.probes import Probe
from tparse.probes.mining import find_occurrences
from tparse.probes.pattern import Pattern
from tparse.text import Sentence
from tparse.training.loop import Schedule, fit

Allowed = NDArray[np.bool_]
"""(words, tags): the tags that each word of a sentence can have."""

_CAP = 40
"""However often a word occurs with the same choice of tags, it weighs as much as so many occurrences."""
_UNSETTLED = 0.1
"""The weight of a word that may still have any of many tags."""
_OPENERS = frozenset({"``", ":", "(", ".", "?", "!"})


class WordClasses:
    """A language's words.toml."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.tags = tuple(sorted({*table["members"], *table["spelling"]}))
        self.marks = {form: tag for tag, forms in table["marks"].items() for form in forms.split()}
        self._members = {tag: frozenset(words.split()) for tag, words in table["members"].items()}
        self._spelling = {tag: re.compile(pattern) for tag, pattern in table["spelling"].items()}
        classes = tuple(table["classes"].items())
        self._frames = [
            Probe(tags, "outside", (), Pattern(before, word, after, "", classes))
            for tags, before, word, after in table["frames"]
        ]
        self._by_form = cache(self._possible)

    def possible(self, sentence: Sentence) -> Allowed:
        """By the lists and the spelling alone."""
        forms = sentence.forms
        opening = [t == sentence.words[0] or forms[t - 1] in _OPENERS for t in sentence.words]
        return np.array([self._by_form(forms[t], o) for t, o in zip(sentence.words, opening, strict=True)])

    def settled(self, sentences: Sequence[Sentence]) -> list[Allowed]:
        """Narrowed by the frames."""
        allowed = list(map(self.possible, sentences))
        for frame, sites in zip(self._frames, find_occurrences(self._frames, sentences, _shown), strict=True):
            tags = np.isin(self.tags, frame.name.split())
            for index, start, end in sites:
                word = allowed[index][slice(*sentences[index].words_in(start, end))]
                if (word & tags).any():
                    word &= tags
        return allowed

    def _possible(self, form: str, opening: bool) -> NDArray[np.bool_]:
        lower = form.lower()
        listed = {tag for tag, words in self._members.items() if lower in words}
        plain, written = (
            {tag for tag, pattern in self._spelling.items() if pattern.fullmatch(spelling)}
            for spelling in (lower, form)
        )
        if form == lower or form == "I":
            tags = listed or plain
        elif opening and (len(form) == 1 or not form.isupper()):
            tags = listed or plain | written
        elif not listed.issubset(self._spelling):  # a function word in a title, or an acronym such as US
            tags = listed | written
        else:
            tags = written
        return np.isin(self.tags, list(tags or self._spelling))


def _shown(sentence: Sentence) -> list[str]:
    forms = ["not" if form == "n't" else "" if form in ("``", "''") else form for form in sentence.forms]
    first = sentence.words[0]
    forms[first] = forms[first].lower()
    return forms


def train_tagger(
    classes: WordClasses, sentences: Sequence[Sentence], vectors: Sequence[Tensor], schedule: Schedule
) -> nn.Module:
    """A linear map from a word's vector to its tags' logits. Each word is taught only its choice of tags."""
    allowed = torch.from_numpy(np.concatenate(classes.settled(sentences)))
    forms = (sentence.forms[t].lower() for sentence in sentences for t in sentence.words)
    keys = list(zip(forms, map(bytes, allowed.numpy()), strict=True))
    counts = Counter(keys)
    weights = torch.tensor([min(1.0, _CAP / counts[key]) for key in keys])
    weights *= torch.where(allowed.sum(1) > 2, _UNSETTLED, 1)
    features = torch.cat(list(vectors))
    tagger = nn.Sequential(nn.Dropout(0.5), nn.Linear(features.shape[1], len(classes.tags)))
    tagger.to(features.device)
    chosen = torch.nonzero(torch.rand(len(weights)) < weights)[:, 0]

    def loss(rows: Any) -> Tensor:
        logs = tagger(features[rows].float()).float().log_softmax(1)
        return -logs.masked_fill(~allowed[rows].to(logs.device), -1e4).logsumexp(1).sum()

    batches: Any = chosen[torch.randperm(len(chosen))].split(schedule.batch_tokens)
    fit(tagger, batches, loss, schedule, "Learning word classes")
    return tagger
