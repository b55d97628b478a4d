"""The two conventions: which tokens are words, and which brackets count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from evalb.errors import EvalbError
from evalb.tags import NOT_WORDS, STOPS_AND_QUOTES, WRAPPERS
from evalb.tree import Span, Tree
from evalb.words import category

Bracket = tuple[int, ...]
"""Start and end over words; then, where every node of a unary chain counts, its place in the chain."""


@dataclass(frozen=True)
class Convention:
    """A way to score trees. `every_node` is the C EVALB's: multisets, trivial spans and corpus F1."""

    name: str
    dropped_tags: frozenset[str]
    every_node: bool

    def is_word(self, gold: Tree) -> list[bool]:
        """For each token of a gold tree, whether it is scored."""
        dropped = self.dropped_tags
        return [tag not in dropped for tag in gold.tags]

    def dropping(self, tags: Iterable[str]) -> "Convention":
        """The convention with more tags that are not words. Its name, and so a signature, lists them."""
        more = sorted(set(tags) - self.dropped_tags)
        return Convention("+".join([self.name, *more]), self.dropped_tags.union(more), self.every_node)

    def length(self, gold: Tree) -> int:
        """What a length cut-off measures: words, but every token under `collins`, as in the C program."""
        return len(gold.tokens) if self.every_node else sum(self.is_word(gold))

    @property
    def average(self) -> str:
        """The level at which the headline F1 is taken."""
        return "corpus" if self.every_node else "sentence"

    @property
    def fewest_words(self) -> int:
        """A sentence with fewer words is not scored."""
        return 1 if self.every_node else 2

    def brackets(self, spans: Sequence[Span], words_before: Sequence[int]) -> list[tuple[Bracket, str]]:
        """The bracket and label of each node that counts, given the words before each token edge.

        Nodes that count as one have equal brackets.
        """
        words = words_before[-1]
        if not self.every_node:
            return [
                ((i, j), label)
                for start, end, label in spans
                if 1 < (j := words_before[end]) - (i := words_before[start]) < words
            ]
        nodes = [(words_before[start], words_before[end], label) for start, end, label in spans]
        nodes = [node for node in nodes if node[0] < node[1]]
        brackets: list[tuple[Bracket, str]] = []
        below: Bracket = (0, 0, 0)
        for i, j, label in reversed(nodes[_is_wrapped(nodes, words) :]):
            if category(label) != "TOP":
                below = (i, j, below[2] + 1 if below[0] == i and below[1] == j else 0)
                brackets.append((below, label))
        return brackets


def _is_wrapped(nodes: list[Span], words: int) -> bool:
    """Whether the root is one such as ROOT, or has no label and only one child."""
    if not nodes:
        return False
    one_child = words == 1 or (len(nodes) > 1 and nodes[1][:2] == (0, words))
    return nodes[0][2] in WRAPPERS or (nodes[0][2] == "" and one_child)


SENTENCE = Convention("sentence", NOT_WORDS, every_node=False)
COLLINS = Convention("collins", STOPS_AND_QUOTES, every_node=True)
CONVENTIONS = {convention.name: convention for convention in (SENTENCE, COLLINS)}


def as_convention(convention: Convention | str) -> Convention:
    """Look a convention up by name."""
    if isinstance(convention, Convention):
        return convention
    if convention not in CONVENTIONS:
        raise EvalbError(f"no convention is called {convention!r}; choose {' or '.join(CONVENTIONS)}")
    return CONVENTIONS[convention]
