import nltk
import pytest

from tparse.trees import Span, Tree

LINE = "(S (NP (PRP I)) (S (VP (VBP run) (-LRB- -LRB-) (NN far))) (. .))"
TOKENS = ["I", "run", "(", "far", "."]


def test_flat_phrases_single_tokens_and_chains():
    tree = Tree.read(LINE, TOKENS, tagged=True)
    assert tree.spans == [(0, 5, None, "S"), (0, 1, None, "NP"), (1, 4, None, "S"), (1, 4, None, "VP")]
    assert str(tree) == LINE
    assert [len(node.children) for node in tree.nodes()] == [3, 1, 0, 1, 3, 0, 0, 0, 0]
    assert tree.to_nltk() == nltk.Tree.fromstring(LINE, read_leaf=lambda leaf: leaf.replace("-LRB-", "("))


@pytest.mark.parametrize(
    ("tree", "line"),
    [
        (Tree([], []), ""),
        (Tree(["a"], []), "(X (T a))"),
        (Tree(["a"], [], ["DT"]), "(DT a)"),
        (Tree(["a", "b", "c"], [Span(1, 3)]), "(X (T a) (X (T b) (T c)))"),
    ],
)
def test_a_tree_has_one_root(tree, line):
    assert str(tree) == line
    assert tree.to_nltk() == nltk.Tree.fromstring(line or "(X )")
