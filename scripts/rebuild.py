"""Rebuild the shipped models from a folder of text, seeded. docs/training.md is the guide."""

import argparse
import gc
import sys
from dataclasses import replace
from pathlib import Path

from tparse.cli.options import add_device_option
from tparse.errors import TparseError
from tparse.models.folder import SHIPPED
from tparse.models.hardware import pick_device
from tparse.paper import schemes
from tparse.probes import load_probes
from tparse.text import Sentence, read
from tparse.training.augment.informal import informal_sentences
from tparse.training.corpus import gather, in_turn, well_formed
from tparse.training.judges.contrast import JudgesRecipe, train_judges
from tparse.training.recipes import FINISHING, LargeRecipe, SmallRecipe, train_large, train_small
from tparse.training.workspace import Workspace

MODELS = ("judges", "large", "default", "paper")
"""Each of the first three learns from the one before."""
INFORMAL_ROUNDS = {"judges": 32, "large": 32, "default": 64}


def with_informal(sentences: list[Sentence], rounds: int, work: Workspace, seed: int) -> list[Sentence]:
    """Two sentences in five are GPT-2's, while those last."""
    if not rounds:
        return sentences
    given, written = iter(sentences), iter(gather([informal_sentences(rounds, seed, work)], seed))
    return in_turn(given, written, given, written, given)


def rebuild(name: str, sentences: list[Sentence], output: Path, work: Workspace, seed: int) -> None:
    judges, large = str(output / "judges"), str(output / "large")
    device = pick_device(work.device)
    if name == "judges":
        pair = JudgesRecipe()
        pair = replace(pair, schedule=replace(pair.schedule, seed=seed))
        train_judges(well_formed(sentences), load_probes("judges"), output / name, device, work.folder, pair)
    elif name == "large":
        train_large(sentences, judges, output / name, LargeRecipe().seeded(seed), work)
    elif name == "default":
        draft = work.folder / "draft"
        train_small(sentences, large, None, draft, SmallRecipe().seeded(seed), work)
        train_small(
            sentences, large, str(draft), output / name, FINISHING.seeded(seed), work.within("finish")
        )
    else:
        schemes.train_shipped(sentences, output / name, device, seed, work.folder / "judge.safetensors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "text",
        type=Path,
        help="a folder of .txt or .txt.gz files: a paragraph a line or, if the name has 'tokenized' in it,"
        " a tokenized sentence a line",
    )
    parser.add_argument(
        "--work", type=Path, required=True, help="keeps checkpoints; empty it to start afresh"
    )
    parser.add_argument("--output", type=Path, default=SHIPPED, help="(default: the package's own weights)")
    parser.add_argument("--only", nargs="+", choices=MODELS, default=MODELS)
    parser.add_argument("--seed", type=int, default=0)
    add_device_option(parser)
    args = parser.parse_args()

    gc.set_threshold(1_000_000)  # the corpus is millions of objects that all stay
    try:
        files = sorted([*args.text.glob("*.txt"), *args.text.glob("*.txt.gz")])
        sources = [read(file, "tokens" if "tokenized" in file.name else "paragraphs") for file in files]
        sentences = gather(sources, args.seed)
        work = Workspace(args.work, args.device)
        for name in sorted(args.only, key=MODELS.index):
            text = with_informal(sentences, INFORMAL_ROUNDS.get(name, 0), work.within("informal"), args.seed)
            rebuild(name, text, args.output, work.within(name), args.seed)
            print(f"wrote {args.output / name}", flush=True)
    except TparseError as error:
        sys.exit(f"rebuild: {error}")


if __name__ == "__main__":
    main()
