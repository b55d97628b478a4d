"""Penn-style trees from a grammar, guided by what networks make of each word and each span."""

from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tparse.models.naming import mark_tag
from tparse.text import Sentence
from tparse.text.punctuation import pair_up
from tparse.training.teachers.derivation import NEVER, best_derivations
from tparse.training.teachers.grammar import ROOT, Grammar

_OF_A_NOUN = "_noun"
"""Ends the names of the grammar's modifiers that belong to a noun."""
_HIDDEN = ("``", "''")
_UNLIKELY = -9.0
"""A tag whose log-probability is below this is not tried."""


class Evidence(NamedTuple):
    """Over one sentence's words."""

    tags: NDArray[np.float32]
    """(words, tags of words): log-probabilities."""
    spans: NDArray[np.float32]
    """(n + 1, n + 1): what a span gains by being a phrase."""
    attachment: NDArray[np.float32]
    """(words,): what a modifier that opens there gains by belonging to a noun."""


class Shaped(NamedTuple):
    """A binary tree over words."""

    chains: dict[tuple[int, int], tuple[str, ...]]
    """The labels of its spans, outermost first. A span that is no phrase has none."""
    tags: list[str]
    doubtful: bool
    """Whether the grammar had only its last resort for it."""


class Shaper:
    """The grammar's tags are those of words, and then those of marks."""

    def __init__(self, grammar: Grammar, marks: Mapping[str, str]) -> None:
        self.grammar, self._marks = grammar, marks
        self._drawn = np.array(list(map(bool, grammar.labels)))
        self._modifiers = np.array([name.endswith(_OF_A_NOUN) for name in grammar.symbols], np.float32)
        self._root = grammar.symbols.index(ROOT)

    def shape(self, sentence: Sentence, evidence: Evidence) -> Shaped | None:
        """The best tree, if the grammar has one."""
        grammar, words = self.grammar, set(sentence.words)
        marks = {t: mark_tag(form, self._marks) for t, form in enumerate(sentence.forms) if t not in words}
        shown = _shown(sentence, marks)
        before = np.array([*accumulate((t in words for t in shown), initial=0)])

        tags = np.full((len(shown), len(grammar.tags)), NEVER)
        tags[np.diff(before) > 0, : evidence.tags.shape[1]] = np.where(
            evidence.tags > _UNLIKELY, evidence.tags, NEVER
        )
        for k, t in enumerate(shown):
            if t in marks:
                tags[k, grammar.tags.index(marks[t])] = 0
        choices = np.where(grammar.word_tags, tags[:, None], NEVER)
        spelt = np.array([grammar.spelt_as(sentence.forms[t].lower()) for t in shown])

        scores = np.where(spelt, choices.max(2), NEVER)
        spans = evidence.spans[before[:, None], before]
        openings = np.append(evidence.attachment, np.float32(0))[before, None] * self._modifiers
        best, ends, back = best_derivations(grammar.automaton, scores, self._drawn, spans, openings)
        if best[0, -1, self._root] < NEVER / 2:
            return None

        chains: dict[tuple[int, int], tuple[str, ...]] = {}
        chosen, at, doubtful = [], before.tolist(), False
        waiting = [(self._root, 0, len(shown))]
        while waiting:
            symbol, start, end = waiting.pop()
            if symbol < len(grammar.word_tags):
                if at[start] < at[end]:
                    chosen.append(grammar.tags[choices[start, symbol].argmax()])
                continue
            doubtful |= symbol == grammar.last_resort
            if (label := grammar.labels[symbol]) and at[start] < at[end]:
                chains[at[start], at[end]] = (*chains.get((at[start], at[end]), ()), label)
            # Right to left: the head, which is the last child unless one is marked, grows rightward first.
            children: list[tuple[int, int, int]] = []
            state, edge, head = int(ends[start, end, symbol]), end, 0
            while state >= 0:
                head = len(children) if grammar.is_head[state] else head
                split, state, child = back[start, edge, state].tolist()
                children.append((child, split, edge))
                edge = split
            steps = [(children[head][1], right) for _, _, right in children[:head]]
            for left, right in steps + [(left, end) for _, left, _ in children[head + 1 :]]:
                if at[right] - at[left] > 1:
                    chains.setdefault((at[left], at[right]), ())
            waiting += children
        return Shaped(chains, chosen, doubtful)


def _shown(sentence: Sentence, marks: Mapping[int, str]) -> list[int]:
    """The tokens that the grammar sees: no quotes, full stops, lone brackets or loose marks at the ends."""
    partners, first, last = pair_up(sentence.forms), sentence.words[0], sentence.words[-1]

    def shows(t: int, tag: str) -> bool:
        if tag in ("-LRB-", "-RRB-"):
            return t in partners and not (min(t, partners[t]) < first and max(t, partners[t]) > last)
        if tag == ".":
            return sentence.forms[t][0] == "?"
        return tag == "$" or (tag not in _HIDDEN and first < t < last)

    return [t for t in range(len(sentence.forms)) if t not in marks or shows(t, marks[t])]
