"""Check the GPU path in under five minutes, with no network, and print a Markdown table.

    python scripts/check_gpu.py [--device cpu] [--models default large ...]

It compares each model's charts with the CPU's, times it, takes a training step of each kind and runs out of
memory on purpose. A base model that is not cached gets random weights of the same shape.
"""

import argparse
import json
import os
import shutil
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

os.environ["HF_HUB_OFFLINE"] = "1"  # read when the hub's library is imported

import numpy as np
import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from tokenizers import ByteLevelBPETokenizer, processors

from tparse import Parser, TparseError
from tparse.chart import marginals
from tparse.models import load_scorer, tensors
from tparse.models.encoder import Base
from tparse.models.folder import MANIFEST, NAMES, ModelFolder
from tparse.models.hardware import pick_device
from tparse.models.heads import NetworkScorer
from tparse.models.judges.grammaticality import Judge
from tparse.models.large.committee import LargeNetwork
from tparse.models.small.network import SmallNetwork
from tparse.scoring import SpanScorer, inventory_of
from tparse.text import split
from tparse.training.judges.trainer import train_judge
from tparse.training.loop import Schedule
from tparse.training.student.distillation import distil
from tparse.training.teachers.anchoring import anchor, learn_names
from tparse.training.teachers.features import Features
from tparse.training.teachers.lessons import Lesson

SHORT = list(
    split("The old ferry crossed the bay at dawn. Dogs bark. Her brother has never left the island.")
)
TEXT = (  # of about the length of a newspaper's sentences
    "If the new bridge opens in May, as the council has promised, most of the traders will move their stalls"
    " to the north bank. She said that the price of salt, which had doubled since the war, was unlikely to"
    " fall before the harvest came in. Nobody on the island remembers a winter in which the ferry stayed in"
    " port for more than a week. The company, whose shares rose 4% on Tuesday, expects to sell two of its"
    " mills and to spend the money on repairs to a third."
)
LONG = list(split(TEXT))
MOST_MOVED = 0.1
"""The share of the spans' probability that rounding may move."""
VOCABULARIES = {"FacebookAI/roberta-base": 50_265, "FacebookAI/xlm-roberta-base": 250_002}
STEP = Schedule(epochs=2)


def random_base(base: Base, folder: Path) -> Path:
    """A folder with an encoder of the base's shape, and a tokenizer that knows the words above."""
    path = folder / f"{Path(base.name).name}-{base.layers}"
    if not path.exists():
        config = transformers.RobertaConfig(
            vocab_size=VOCABULARIES[base.name],
            num_hidden_layers=base.layers,
            max_position_embeddings=514,
            type_vocab_size=1,
        )
        torch.manual_seed(0)
        transformers.logging.disable_progress_bar()
        transformers.RobertaModel(config, add_pooling_layer=False).save_pretrained(path)
        tokenizer = ByteLevelBPETokenizer(add_prefix_space=False)
        special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "madeupword0000", "madeupword0001"]
        texts = [f" {sentence.text}" for sentence in SHORT + LONG]
        tokenizer.train_from_iterator(texts, min_frequency=1, special_tokens=special, show_progress=False)
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), trim_offsets=False)
        tokenizer.save(str(path / "tokenizer.json"))
    return path


def runnable(model: str, scratch: Path, always_random: bool) -> ModelFolder:
    """The model or, if a base of it is not cached, a copy that stands on random weights."""
    folder = ModelFolder.open(model)
    if folder.kind == "small":
        return folder
    manifest = json.loads(json.dumps(folder.manifest))
    for table in manifest["bases"].values() if "bases" in manifest else [manifest["base"]]:
        base = Base(**table)
        cached = Path(base.name).is_dir() or isinstance(
            try_to_load_from_cache(base.name, "model.safetensors", revision=base.revision), str
        )
        if always_random or not cached:
            table["name"] = str(random_base(base, scratch))
    if manifest == folder.manifest:
        return folder
    copy = shutil.copytree(folder.path, scratch / f"{folder.path.name} (random base)")
    (copy / MANIFEST).write_text(json.dumps(manifest))
    return ModelFolder.open(copy)


def in_torch(folder: ModelFolder, device: torch.device) -> SpanScorer:
    if folder.kind == "small":  # on a CPU, load_scorer would give its integer graph
        return NetworkScorer(SmallNetwork.load(folder), device, folder.calibration)
    return load_scorer(folder.path, device.type)


def expect(holds: bool, finding: str) -> str:
    if not holds:
        raise AssertionError(finding)
    return finding


def moved(first: np.ndarray, second: np.ndarray, lengths: list[int]) -> str:
    wanted, found = marginals(first, lengths), marginals(second, lengths)
    share = np.abs(wanted - found).sum() / 2 / wanted.sum()
    return expect(share <= MOST_MOVED, f"{share:.2%} of the probability moved")


def charts(folder: ModelFolder, scorer: SpanScorer) -> str:
    """Against the CPU's. Both styles have to decode."""
    for style in ("binary", "penn") if inventory_of(scorer) else ("binary",):
        Parser(scorer).parse_block(SHORT, style=style, labels=True)
    here, there = (each.score(SHORT).scores for each in (load_scorer(folder.path, "cpu"), scorer))
    return moved(here, there, [len(sentence.words) for sentence in SHORT])


def speed(scorer: SpanScorer, seconds: float) -> str:
    """From text to brackets, loaded. Ever more sentences are parsed until they take long enough."""
    parser, count = Parser(scorer), 1
    while True:
        text = "\n".join(sentence.text for sentence in islice(cycle(LONG), count))
        # Judges answer a repeated question once, so they get each sentence in a call of its own.
        parts = [text] if isinstance(scorer, NetworkScorer) else text.splitlines()
        began = perf_counter()
        trees = [str(parse) for part in parts for parse in parser.parse(part, "lines", confidence=False)]
        if (taken := perf_counter() - began) >= seconds and (count > 1 or taken > 4 * seconds):
            return f"{len(trees) / taken:,.2f} sentences a second, over {len(trees):,}"
        count *= 4


@contextmanager
def little_memory(scorer: NetworkScorer, peak: int) -> Iterator[Callable[[], int]]:
    """Room for half of what a batch took, and a count of the failures. On a CPU, the shortage is staged."""
    if scorer.device.type == "cuda":
        torch.cuda.empty_cache()
        held, before = torch.cuda.memory_reserved(), torch.cuda.memory_stats()["num_ooms"]
        total = torch.cuda.get_device_properties(scorer.device).total_memory
        torch.cuda.set_per_process_memory_fraction(min(1.0, (held + peak / 2) / total))
        try:
            yield lambda: torch.cuda.memory_stats()["num_ooms"] - before
        finally:
            torch.cuda.set_per_process_memory_fraction(1.0)
        return
    failures = []

    def refuse(_: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        if len(inputs[0]) > len(LONG):
            failures.append(len(inputs[0]))
            raise torch.OutOfMemoryError

    with scorer.network.register_forward_pre_hook(refuse):
        yield lambda: len(failures)


def out_of_memory(scorer: NetworkScorer) -> str:
    """A batch that does not fit is scored in parts, with the same charts."""
    on_gpu = scorer.device.type == "cuda"
    batch = LONG * (scorer.batch_tokens // sum(len(sentence.tokens) for sentence in LONG) if on_gpu else 3)
    if on_gpu:
        torch.cuda.reset_peak_memory_stats()
    whole = scorer.score(batch).scores
    peak = torch.cuda.max_memory_allocated() - torch.cuda.memory_allocated() if on_gpu else 0
    with little_memory(scorer, peak) as failures:
        parts = scorer.score(batch).scores
        ran_out = expect(failures() > 0, f"ran out {failures()} times")
    return f"{ran_out}; {moved(whole, parts, [len(sentence.words) for sentence in batch])}"


def training(folder: ModelFolder, device: torch.device) -> str:
    """Two steps of what trains this kind of model, on made-up lessons."""
    lessons = [Lesson.of_spans(len(sentence.words), [(0, 2)], 4) for sentence in SHORT]
    model: torch.nn.Module
    if folder.kind == "small":
        model = small = SmallNetwork.load(folder).to(device)
        steps = [partial(distil, small, SHORT, lessons, STEP, loss) for loss in ("crf", "margin")]
    elif folder.kind == "large":
        model = large = LargeNetwork.load(folder).to(device)
        taught, features = list(zip(SHORT, lessons, strict=True)), Features(large)
        steps = [partial(anchor, large.members[0], taught, features, STEP)]
        steps += [partial(learn_names, large, taught, features, STEP)] if large.naming else []
    else:
        table = folder.manifest["bases"]["outside"] if folder.kind == "judges" else folder.manifest["base"]
        model = judge = Judge(Base(**table), 1).to(device)
        good, *bad = ((judge.encoder.pieces.view(sentence).ids, 0, 1) for sentence in SHORT)
        steps = [partial(train_judge, judge, [[good]], bad, STEP, "Training a judge")]

    def weights() -> torch.Tensor:
        return torch.cat([each.detach().flatten() for each in tensors.trained(model).values()])

    changes = []
    for step in steps:
        before = weights()
        step()
        changes.append(float((weights() - before).abs().max()))
    finding = "weights moved by up to " + " and ".join(f"{change:.2g}" for change in changes)
    return expect(all(0 < change < 1 for change in changes), finding)


def checks(folder: ModelFolder, device: torch.device, seconds: float) -> dict[str, Callable[[], str]]:
    scorer = in_torch(folder, device)
    listed = {"charts": partial(charts, folder, scorer), "speed": partial(speed, scorer, seconds)}
    if isinstance(scorer, NetworkScorer):
        listed["out of memory"] = partial(out_of_memory, scorer)
    return {**listed, "training": partial(training, folder, device)}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda", help="cpu tries out the script")
    parser.add_argument("--models", nargs="+", default=NAMES, help="names or folders (default: all shipped)")
    parser.add_argument("--seconds", type=float, default=2, help="the least that a timing takes (default: 2)")
    parser.add_argument("--random-bases", action="store_true", help="even where the real ones are cached")
    args = parser.parse_args()
    device, began, failed = pick_device(args.device), perf_counter(), 0
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU"
    print(f"{name}, torch {torch.__version__}\n\n| model | check | result |\n| --- | --- | --- |")
    with TemporaryDirectory() as scratch:
        for model in args.models:
            folder = runnable(model, Path(scratch), args.random_bases)
            for title, check in checks(folder, device, args.seconds).items():
                try:
                    result = check()
                except Exception as error:  # the other checks are still worth having
                    traceback.print_exc()
                    result, failed = f"FAILED: {error}".splitlines()[0], failed + 1
                print(f"| {folder.path.name} | {title} | {result} |", flush=True)
    print(f"\n{failed} failed, in {perf_counter() - began:.0f} s.")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except TparseError as error:
        sys.exit(f"check_gpu: {error}")
