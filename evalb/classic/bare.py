"""Tagged trees with no root wrapper, as `tparse parse --style penn` writes them, against wrapped gold trees.

The C program would count each gold wrapper as a missed bracket, and leave out any sentence in which a tag
mistakes punctuation for a word.
"""

from dataclasses import replace

from evalb.classic.lines import Entry
from evalb.tags import TRACE, WRAPPERS
from evalb.tree import NO_TAG, Tree
from evalb.words import same_word

NOTE = (
    "unlike in the C program, since only the gold trees have a root wrapper: it is not counted, "
    "and gold tags say what is deleted where the two files disagree"
)


def is_bare(gold: list[Entry], test: list[Entry]) -> bool:
    """Whether all of these gold trees are wrapped, and none of the test trees, which have tags."""
    golds, tests = ([t for t in side if isinstance(t, Tree) and t.tokens] for side in (gold, test))
    tagged = any(tag != NO_TAG for tree in tests for tag in tree.tags)
    return bool(golds) and tagged and all(map(_is_wrapped, golds)) and not any(map(_is_wrapped, tests))


def unwrapped(tree: Tree) -> Tree:
    return replace(tree, spans=tree.spans[1:]) if _is_wrapped(tree) else tree


def with_gold_deletions(gold: Tree, test: Tree, deleted: set[str]) -> Tree:
    """The test tree, tagged so that it loses just the tokens that the gold tree does."""
    text = gold.keeping([tag != TRACE for tag in gold.tags])
    if len(text.tokens) != len(test.tokens) or not all(map(same_word, text.tokens, test.tokens)):
        return test
    tags = [
        theirs if theirs in deleted else NO_TAG if own in deleted else own
        for theirs, own in zip(text.tags, test.tags, strict=True)
    ]
    return replace(test, tokens=text.tokens, tags=tags)


def _is_wrapped(tree: Tree) -> bool:
    return any(not label or label in WRAPPERS for _, _, label in tree.spans[:1])
