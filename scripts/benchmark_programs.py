"""The small programs that benchmark.py runs, each in a process of its own: PROGRAM ARGUMENT ..."""

import os
import random
import subprocess
import sys
from concurrent.futures import wait
from contextlib import ExitStack, redirect_stdout
from itertools import combinations, cycle, islice
from pathlib import Path
from statistics import median
from time import perf_counter, process_time
from typing import Any

SPACY_BATCH = 128  # the fastest of 16, 32, 64, 128, 256 and 1,000
BASELINE_BATCH = 64


def sentences(source: str, mode: str) -> None:
    """Print each sentence as plain text, a tab, and its tokens."""
    from nltk.tokenize.treebank import TreebankWordDetokenizer

    import evalb
    from tparse.text import read

    join = TreebankWordDetokenizer().detokenize
    if mode == "ptb":
        lists = ([evalb.unescape(token) for token in tree.tokens] for tree in evalb.read_trees(source))
        pairs = ((join(tokens), tokens) for tokens in lists)
    else:
        pairs = ((join(s.tokens) if mode == "tokens" else s.text, s.tokens) for s in read(source, mode))
    for text, tokens in islice(pairs, 100_000):
        if tokens:
            print(" ".join(text.split()), " ".join(tokens), sep="\t")


def api_text(path: str, style: str = "binary") -> None:
    import tparse

    for parse in tparse.load().parse(Path(path).read_text(encoding="utf-8"), style=style):
        print(parse)


def api_penn(path: str) -> None:
    api_text(path, "penn")


def api_tokens(path: str) -> None:
    import tparse

    with Path(path).open(encoding="utf-8") as lines:
        for parse in tparse.load().parse_tokens(line.split() for line in lines):
            print(parse)


def command(*arguments: str) -> None:
    from tparse.cli.main import main

    if status := main(["parse", *arguments]):
        sys.exit(status)


def piped(path: str, *arguments: str) -> None:
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        assert cat.stdout is not None
        os.dup2(cat.stdout.fileno(), 0)
        command(*arguments)


def spare_the_network() -> None:
    """Make each ONNX session answer from memory whenever its inputs have shapes that it has seen."""
    from onnxruntime import InferenceSession

    run = InferenceSession.run
    answers: dict[tuple[Any, ...], Any] = {}

    def recall(session: InferenceSession, outputs: None, inputs: dict[str, Any]) -> Any:
        key = tuple((name, array.shape) for name, array in inputs.items())
        if key not in answers:
            answers[key] = run(session, outputs, inputs)
        return answers[key]

    InferenceSession.run = recall


def free(program: str, *arguments: str) -> None:
    """Print the CPU seconds of the process that reads and writes, when its workers do a whole job with a
    network that costs nothing. It is loaded, and has parsed a page."""
    import tparse
    from tparse import pipeline, workers

    def is_ready(self: workers.Crew) -> bool:
        wait(self._loaded)
        return was_ready(self) or sys.exit("a worker failed")

    was_ready, workers.Crew.is_ready = workers.Crew.is_ready, is_ready  # type: ignore[method-assign]
    workers._PROGRAM = workers._PROGRAM.replace(
        "serve()", "import benchmark_programs as b; b.spare_the_network(); serve()"
    )
    parser = tparse.load()
    list(parser.parse("Dogs bark. " * 25))
    tparse.load = lambda *_, **__: parser
    pipeline._LONG_JOB, workers._FEWEST_WORKERS = 0, 1
    with ExitStack() as stack:
        if program == "dask_client":
            import distributed  # noqa: F401

            pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            cluster = stack.enter_context(
                subprocess.Popen([sys.executable, __file__, "dask_cluster"], **pipes)
            )
            assert cluster.stdin is not None and cluster.stdout is not None
            stack.callback(cluster.stdin.close)
            program, arguments = "command", (*arguments, "--scheduler", cluster.stdout.readline().strip())
        stack.enter_context(
            redirect_stdout(stack.enter_context(Path(os.devnull).open("w", encoding="utf-8")))
        )
        began = process_time()
        globals()[program](*arguments)
        seconds = process_time() - began
    print(seconds)


def dask_cluster() -> None:
    """Print the address of a scheduler with one worker, and serve until standard input closes."""
    from distributed import LocalCluster

    spare_the_network()
    place = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0, "dashboard_address": None}
    with LocalCluster(n_workers=1, processes=False, **place) as cluster:
        print(cluster.scheduler_address, flush=True)
        sys.stdin.read()


def latency(path: str) -> None:
    """Print the median seconds for one sentence through a loaded parser."""
    import tparse

    parser, times = tparse.load(), []
    for line in islice(cycle(Path(path).read_text(encoding="utf-8").splitlines()), 500):
        began = perf_counter()
        [str(parse) for parse in parser.parse(line)]
        times.append(perf_counter() - began)
    print(median(times))


def spacy_heads(model: str, path: str) -> None:
    """Print each line's heads and relations, with nothing loaded but the parser."""
    sys.modules["torch"] = None  # type: ignore[assignment]  # spaCy would spend a second importing it
    import spacy

    nlp = spacy.load(model, exclude=["tagger", "senter", "attribute_ruler", "lemmatizer", "ner"])
    with Path(path).open(encoding="utf-8") as lines:
        for doc in nlp.pipe(map(str.rstrip, lines), batch_size=SPACY_BATCH):
            print(doc.to_array(["HEAD", "DEP"]).tolist())


def judges(model: str, path: str, batches: str) -> None:
    """Print the judges' seconds once loaded, their seconds on every span, the F1 between those two sets of
    trees, the number of rewrites, and the plain way's seconds."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    import evalb
    import tparse
    from tparse.models.judges import sifting
    from tparse.text import read

    parser, found = tparse.load(model, "cpu"), list(read(path, "lines"))
    parser.parse_block(found[:1])
    seconds, trees = [], []
    for words in (sifting.WHOLLY_JUDGED, sys.maxsize):
        sifting.WHOLLY_JUDGED = words
        began = perf_counter()
        trees.append(list(map(evalb.as_tree, parser.parse_block(found))))
        seconds.append(perf_counter() - began)

    rewrites = [
        probe.rewrite(sentence, i, j).replace("[", "").replace("]", "")
        for sentence in found
        for i, j in combinations(range(len(sentence.words) + 1), 2)
        if j - i >= 2
        for probe in vars(parser.scorer)["probes"]
    ]
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    encoder = AutoModel.from_pretrained("FacebookAI/roberta-base", dtype=torch.float32).eval()
    starts = range(0, len(rewrites), BASELINE_BATCH)
    times = []
    with torch.inference_mode():
        for start in [0, *random.Random(0).sample(starts, min(int(batches), len(starts)))]:
            began = perf_counter()
            encoder(**tokenizer(rewrites[start : start + BASELINE_BATCH], padding=True, return_tensors="pt"))
            times.append(perf_counter() - began)
    plain = sum(times[1:]) / len(times[1:]) * len(starts)  # the first batch warms up
    print(*seconds, evalb.score(trees[1], trees[0]).f1, len(rewrites), plain)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
