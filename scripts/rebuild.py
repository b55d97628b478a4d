"""Rebuild the shipped models from a folder of text, seeded. docs/training.md is the guide."""

import argparse
import gc
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tparse.cli.options import add_device_option
from tparse.errors import TparseError
from tparse.models.folder import SHIPPED
from tparse.models.hardware import pick_device
from tparse.paper.averaging import AveragingRecipe, train_averaged
from tparse.probes import load_probes
from tparse.text import Sentence, read
from tparse.training.augment.informal import informal_sentences
from tparse.training.corpus import gather, in_turn, well_formed, with_more_speech
from tparse.training.judges.contrast import JudgesRecipe, train_judges
from tparse.training.large import GuideRecipe, LargeRecipe, train_guide, train_large
from tparse.training.recipes import NarrowRecipe, SmallRecipe, train_narrow, train_small
from tparse.training.strict.road import train_strict
from tparse.training.teaching import teaching
from tparse.training.transfer.multilingual import train_multilingual
from tparse.training.workspace import Workspace

MODELS = ("large", "default", "multilingual", "strict", "judges", "paper")
"""`default` and `multilingual` learn from `large`."""
RECIPES: dict[str, Any] = {
    "guide": GuideRecipe(),
    "large": LargeRecipe(),
    "wide": SmallRecipe(),
    "default": NarrowRecipe(),
    "judges": JudgesRecipe(),
}
"""Of the models that learn from informal text too."""


def read_text(folder: Path, seed: int) -> list[Sentence]:
    files = sorted([*folder.glob("*.txt"), *folder.glob("*.txt.gz")])
    return gather(
        [read(file, "tokens" if "tokenized" in file.name else "paragraphs") for file in files], seed
    )


def with_informal(sentences: list[Sentence], rounds: int, work: Workspace, seed: int) -> list[Sentence]:
    """Two sentences in five are GPT-2's, while those last."""
    if not rounds:
        return sentences
    work = work.step("informal", teaching("sentences")["informal"])
    given, written = iter(sentences), iter(gather([informal_sentences(rounds, seed, work)], seed))
    return in_turn(given, written, given, written, given)


def rebuild(name: str, sentences: list[Sentence], output: Path, work: Workspace, seed: int) -> None:
    """Each step works in a folder named after all that it depends on, so no other run's work is reused."""
    recipes = {
        key: replace(each, schedule=replace(each.schedule, seed=seed)) for key, each in RECIPES.items()
    }
    device, target = pick_device(work.device), output / name
    if name == "large":
        probes = load_probes("judges")
        guide = (
            work.step("guide", sentences, recipes["guide"], probes, teaching("sentences")).folder / "model"
        )
        if not guide.exists():
            train_guide(sentences, guide, recipes["guide"], work)
        train_large(sentences, guide, target, recipes[name], work)
    elif name == "default":
        sentences, teacher = with_more_speech(sentences), str(output / "large")
        work = work.step(
            name, sentences, recipes["wide"], recipes[name], output / "large", teaching("sentences")
        )
        if not (wide := work.folder / "wide").exists():
            train_small(sentences, teacher, None, wide, recipes["wide"], work)
        train_narrow(sentences, teacher, str(wide), target, recipes[name], work)
    elif name == "multilingual":
        train_multilingual(sentences, str(output / "large"), target, work.within(name), seed)
    elif name == "strict":
        train_strict(sentences, target, work.step(name, sentences), seed)
    elif name == "judges":
        probes = load_probes("judges")
        work = work.step(name, sentences, recipes[name], probes)
        train_judges(well_formed(sentences), probes, target, device, work.folder, recipes[name])
    else:
        recipe = AveragingRecipe()
        train_averaged(sentences, target, recipe, work.step(name, sentences, seed, recipe), seed)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "text",
        type=Path,
        help="a folder of .txt or .txt.gz files: a paragraph a line or, if the name has 'tokenized' in it,"
        " a tokenized sentence a line",
    )
    parser.add_argument("--work", type=Path, required=True, help="keeps checkpoints, to resume from")
    parser.add_argument("--output", type=Path, default=SHIPPED, help="(default: the package's own weights)")
    parser.add_argument("--only", nargs="+", choices=MODELS, default=MODELS)
    parser.add_argument(
        "--informal", type=int, default=44, metavar="N", help="rounds of GPT-2's text (default: %(default)s)"
    )
    parser.add_argument("--seed", type=int, default=0)
    add_device_option(parser)
    args = parser.parse_args(arguments)
    try:
        sentences, work = read_text(args.text, args.seed), Workspace(args.work, args.device)
        for name in sorted(args.only, key=MODELS.index):
            text = with_informal(sentences, args.informal * (name in RECIPES), work, args.seed)
            rebuild(name, text, args.output, work, args.seed)
            print(f"wrote {args.output / name}", flush=True)
    except TparseError as error:
        sys.exit(f"rebuild: {error}")


if __name__ == "__main__":
    gc.set_threshold(1_000_000)  # the corpus is millions of objects that all stay
    main()
