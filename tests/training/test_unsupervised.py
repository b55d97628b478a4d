"""Training takes nothing from a treebank but its words."""

import random
from pathlib import Path

from tparse.cli.main import main
from tparse.models import fingerprint

START = str(Path(__file__).parents[1] / "fixtures" / "model-format-1")
LABELS = ["NP", "VP", "PP", "S", "DT", "NN", "VBD", "IN", ".", ",", "SYM"]


def random_tree(tokens, rng):
    nodes = [f"({rng.choice(LABELS)} {token})" for token in tokens]
    while len(nodes) > 1:
        at = rng.randrange(len(nodes) - 1)
        nodes[at : at + 2] = [f"({rng.choice(LABELS[:4])} {nodes[at]} {nodes[at + 1]})"]
    return f"( {nodes[0]} )\n"


def test_scrambled_brackets_and_tags_give_the_same_model(sentences, tmp_path):
    def trained(name, sentences):
        rng, trees, output = random.Random(name), tmp_path / f"{name}.mrg", tmp_path / name
        trees.write_text("".join(random_tree(sentence.tokens, rng) for sentence in sentences))
        options = ["--input", "ptb", "--from", START, "--epochs", "1", "--device", "cpu", "-o", str(output)]
        assert main(["train", "parser", str(trees), *options]) == 0
        return fingerprint(output)

    assert trained("a", sentences[::24]) == trained("b", sentences[::24]) != fingerprint(START)
