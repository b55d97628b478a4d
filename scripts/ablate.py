"""What the attachment judge and the guide add: a head learns the grammar's trees without each in turn."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rebuild import read_text

import evalb
from tparse import Parser
from tparse.models.folder import ModelFolder
from tparse.models.hardware import pick_device
from tparse.models.heads import NetworkScorer
from tparse.models.large.committee import LargeNetwork
from tparse.text import Sentence
from tparse.training.large import LargeRecipe, grammar_teacher, learn_shapes
from tparse.training.teachers.features import Features
from tparse.training.teachers.penn import Weights

VARIANTS = {
    "with every part": Weights(),
    "no attachment judge": Weights(judge=0, noun=-0.3),
    "no guide": Weights(doubt=0, trust=0),
}


def ablate(
    sentences: Sequence[Sentence], features: Features, gold: list[evalb.Tree], recipe: LargeRecipe
) -> None:
    teacher = grammar_teacher(sentences, features, recipe)
    print("| teacher | sentence F1 | labelled F1 | attachment |\n|---|---:|---:|---:|")
    for name, teacher.weights in VARIANTS.items():
        scorer = NetworkScorer(learn_shapes(sentences, teacher, recipe), features.device, recipe.calibration)
        parses = Parser(scorer).parse_tokens((tree.tokens for tree in gold), style="penn")
        result = evalb.score(gold, parses, labelled=True)
        figures = result.f1, result.labelled_f1, result.attachment.accuracy
        print(f"| {name} |", " | ".join(f"{figure:.1f}" for figure in figures), "|", flush=True)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("text", type=Path, help="as for rebuild.py")
    arguments.add_argument("guide", type=Path, help="the model that rebuild.py leaves in WORK/guide-*/model")
    arguments.add_argument("gold", help="a treebank")
    arguments.add_argument("--seed", type=int, default=0)
    args = arguments.parse_args()
    guide = LargeNetwork.load(ModelFolder.open(args.guide))
    guide.ready(pick_device("auto"))
    recipe = LargeRecipe(members=1, tagged=8_000, passives=3_000, sentences=8_000, rewrites=0)
    recipe = replace(recipe, schedule=replace(recipe.schedule, seed=args.seed))
    ablate(read_text(args.text, args.seed), Features(guide), list(evalb.read_trees(args.gold)), recipe)


if __name__ == "__main__":
    main()
