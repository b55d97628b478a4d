"""Time tparse, spaCy and link-grammar on the same sentences, as whole processes, and print Markdown tables.

    python scripts/benchmark.py TREEBANK_OR_TEXT [--sections rivals latency ...]

The sentences are repeated as often as a size needs. Run it on a quiet Linux machine.
"""

import argparse
import csv
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Event, Thread
from time import perf_counter
from typing import NamedTuple

import psutil

Command = Sequence[str | Path]

CORES = len(os.sched_getaffinity(0))
PAGE = 25
PARSE = [sys.executable, "-m", "tparse", "parse"]
PROGRAM = [sys.executable, str(Path(__file__).with_name("benchmark_programs.py"))]
LINK_PARSER = [
    "link-parser",
    "en",
    "-graphics=0",
    "-constituents=3",
    "-verbosity=0",
    "-spell=0",
    "-timeout=1",
]
ONE_THREAD = ["env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "BLIS_NUM_THREADS=1"]
# Brackets, spaCy's heads, a picture, LaTeX or a branch.
FIRST_TREE = re.compile(rb"\([A-Z]|\[\[|<svg|begin\{forest|\xe2\x94\x80")
INPUTS = ("text", "paragraphs", "lines", "tokens", "ptb", "markdown", "csv", "tsv", "jsonl")
PENN = ["--style", "penn"]
HEADINGS = ("sentences", "seconds", "sentences a second", "first tree (s)", "peak memory (MB)")


class Run(NamedTuple):
    seconds: float
    first: float
    megabytes: float

    def cells(self, count: int) -> list[str]:
        rate = count / self.seconds
        speed = f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}"
        return [f"{count:,}", f"{self.seconds:.2f}", speed, f"{self.first:.2f}", f"{self.megabytes:,.0f}"]


@dataclass
class Corpus:
    """Writes input files. It holds little, because a child's peak memory starts from its parent's."""

    folder: Path
    sentences: list[list[str]]
    """Each one's plain text, and its tokens with spaces between."""

    def file(self, count: int, mode: str = "lines", shard: int = 0, shards: int = 1) -> Path:
        path = self.folder / f"{mode}-{shard}.txt"
        with path.open("w", encoding="utf-8", newline="") as out:
            records = csv.writer(out, "excel-tab" if mode == "tsv" else "excel")
            if mode in ("csv", "tsv"):
                records.writerow(["text"])
            chosen = islice(cycle(self.sentences), shard, count, shards)
            while group := list(islice(chosen, 5)):
                texts, tokens = zip(*group, strict=True)
                paragraph = " ".join(texts)
                if mode in ("csv", "tsv"):
                    records.writerow([paragraph])
                elif mode == "jsonl":
                    print(json.dumps({"text": paragraph}), file=out)
                elif mode in ("text", "paragraphs", "markdown"):
                    print(paragraph, end="\n" if mode == "paragraphs" else "\n\n", file=out)
                else:
                    lines = map(flat_tree, tokens) if mode == "ptb" else tokens if mode == "tokens" else texts
                    print(*lines, sep="\n", file=out)
        return path

    def shards(self, count: int, shards: int) -> list[Path]:
        return [self.file(count, "lines", shard, shards) for shard in range(min(shards, count))]


def flat_tree(tokens: str) -> str:
    leaves = tokens.replace("(", "-LRB-").replace(")", "-RRB-").split()
    return f"(X {' '.join(f'(T {leaf} )' for leaf in leaves)})"


def watch(pid: int, totals: list[int], ended: Event) -> None:
    """Add up the resident memory of a process and its workers, twice a second."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while not ended.wait(0.5):
            totals.append(sum(each.memory_info().rss for each in (parent, *parent.children())))


def run_one(command: Command) -> Run:
    with TemporaryFile() as errors:
        totals: list[int] = []
        began, first, ended = perf_counter(), None, Event()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, bufsize=0) as process:
            assert process.stdout is not None
            Thread(target=watch, args=(process.pid, totals, ended), daemon=True).start()
            while data := process.stdout.read(1 << 20):
                if first is None and FIRST_TREE.search(data):
                    first = perf_counter() - began
            _, status, usage = os.wait4(process.pid, 0)
        ended.set()
        if status or first is None:
            errors.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read().decode(errors='replace')}")
    return Run(perf_counter() - began, first, max([usage.ru_maxrss * 1024, *totals]) / 1e6)


def measure(*commands: Command, repeats: int = 1) -> Run:
    """Run commands side by side as one job. Of several repeats, the one with the median time counts."""
    jobs = []
    with ThreadPoolExecutor(len(commands)) as pool:
        for _ in range(repeats):
            seconds, firsts, megabytes = zip(*pool.map(run_one, commands), strict=True)
            jobs.append(Run(max(seconds), min(firsts), sum(megabytes)))
    return sorted(jobs)[repeats // 2]


def output_of(*arguments: str | Path) -> str:
    environment = {**os.environ, "PYTHONUTF8": "1"}
    return subprocess.check_output([*PROGRAM, *arguments], encoding="utf-8", env=environment)


def table(*headings: str) -> None:
    row(headings)
    row("---" for _ in headings)


def row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def rivals(corpus: Corpus, args: argparse.Namespace) -> None:
    """One sentence a line. spaCy (parser only) and link-grammar (1 s timeout) get a process a core."""
    table("parser", *HEADINGS, "spaCy's time over this")
    for count in dict.fromkeys((1, PAGE, args.link_sentences, args.medium, args.large)):
        repeats = args.repeats if count <= args.medium else 1
        parse: Command = [*PARSE, "--input", "lines", corpus.file(count)]
        runs = {"tparse": measure(parse, repeats=repeats)}
        runs["tparse, Penn style"] = measure([*parse, *PENN], repeats=repeats)
        shards = corpus.shards(count, CORES if count > PAGE else 1)
        spacy = [[*ONE_THREAD, *PROGRAM, "spacy_heads", args.spacy_model, shard] for shard in shards]
        runs["spaCy"] = measure(*spacy, repeats=repeats)
        if count <= args.link_sentences and shutil.which(LINK_PARSER[0]):
            fed = ["sh", "-c", 'exec "$@" < "$0"']
            runs["link-grammar"] = measure(
                *([*fed, str(s), *LINK_PARSER] for s in corpus.shards(count, CORES))
            )
        for name, run in runs.items():
            row([name, *run.cells(count), f"{runs['spaCy'].seconds / run.seconds:.2f}x"])


def latency(corpus: Corpus, args: argparse.Namespace) -> None:
    """One sentence at a time."""
    table("call", "runs", "median (ms)")
    for option in ("--style binary", "--style penn"):
        run = measure([*PARSE, *option.split(), corpus.file(1)], repeats=15)
        row([f"`tparse parse {option}`, whole process", "15", f"{1000 * run.seconds:.0f}"])
    loaded = float(output_of("latency", corpus.file(500)))
    row(["`parser.parse(sentence)`, loaded", "500", f"{1000 * loaded:.2f}"])


def interfaces(corpus: Corpus, args: argparse.Namespace) -> None:
    """Each input mode, each output format, and the Python API."""
    ways = [(f"--input {mode}", mode) for mode in INPUTS]
    ways += [(f"--format {form}", "text") for form in ("jsonl", "tree", "svg", "html", "latex")]
    commands = [(name, [*PARSE, *name.split()], mode) for name, mode in ways]
    commands += [("parser.parse", [*PROGRAM, "api_text"], "text")]
    commands += [('parser.parse(style="penn")', [*PROGRAM, "api_penn"], "text")]
    commands += [("parser.parse_tokens", [*PROGRAM, "api_tokens"], "tokens")]
    table("way", "one sentence (s)", f"{PAGE} sentences (s)", *HEADINGS)
    for name, command, mode in commands:
        *short, long = (measure([*command, corpus.file(count, mode)]) for count in (1, PAGE, args.large))
        row([f"`{name}`", *(f"{run.seconds:.2f}" for run in short), *long.cells(args.large)])


def features(corpus: Corpus, args: argparse.Namespace) -> None:
    """What each option costs."""
    table("option", "one sentence (s)", *HEADINGS)
    both = ("--format jsonl", "--min-confidence 0.5", "--k-best 5")
    for option in (
        "",
        "--threads 1",
        "--labels",
        *both[1:],
        *(f"--style penn {each}".strip() for each in ("", *both)),
    ):
        command = [*PARSE, "--input", "lines", *option.split()]
        short, long = (measure([*command, corpus.file(count)]) for count in (1, args.medium))
        row([f"`{option}`" if option else "none", f"{short.seconds:.2f}", *long.cells(args.medium)])


def models(corpus: Corpus, args: argparse.Namespace) -> None:
    """The other models. Those for other languages are given the same English, which is timed and not read."""
    table("option", "one sentence (s)", *HEADINGS)
    counts = {
        "--model strict": args.medium,
        **dict.fromkeys(("--model large", "--language id", "--language ja"), args.encoded_sentences),
        "--model paper": max(1, args.judged_sentences // 10),
    }
    for option, count in counts.items():
        command = [*PARSE, "--input", "tokens", "--device", "cpu", *option.split()]
        short, long = (measure([*command, corpus.file(each, "tokens")]) for each in (1, count))
        row([f"`{option}`", f"{short.seconds:.2f}", *long.cells(count)])
    print()
    table("one sentence", "seconds")
    for options in ("--judges none", "--format text", "--format html"):
        began = perf_counter()
        explain = [*PARSE[:-1], "explain", corpus.sentences[0][0], *options.split()]
        subprocess.run(explain, check=True, capture_output=True)
        row([f"`explain {options}`", f"{perf_counter() - began:.2f}"])


def ceiling(corpus: Corpus, args: argparse.Namespace) -> None:
    """What must run on one core: all the CPU time of the loaded process that reads the input and writes the
    trees, whose workers have a network that costs nothing. For Dask, it is the client's. The least of the
    repeats counts.
    """
    table("way", "µs a sentence", "bound, in sentences a second")
    ways = [(f"--input {mode}", "command", mode) for mode in INPUTS]
    ways += [(f"--input lines {each}", "command", "lines") for each in ("--style penn", "--format jsonl")]
    ways += [("--input lines, from a pipe", "piped", "lines")]
    ways += [("parser.parse", "api_text", "text"), ("parser.parse_tokens", "api_tokens", "tokens")]
    ways += [(f"--input {mode} --scheduler", "dask_client", mode) for mode in ("tokens", "lines", "text")]
    for name, program, mode in ways:
        options = name.split(",")[0].removesuffix("--scheduler").split() if name[0] == "-" else []
        arguments: Command = ["free", program, corpus.file(args.medium, mode), *options]
        seconds = min(float(output_of(*arguments)) for _ in range(args.repeats))
        row([f"`{name}`", f"{1e6 * seconds / args.medium:.1f}", f"{args.medium / seconds:,.0f}"])


def cores(corpus: Corpus, args: argparse.Namespace) -> None:
    """One job on more and more cores. Memory is summed over its processes; shared libraries count in each."""
    table("way", "cores", *HEADINGS)
    lines: Command = [*PARSE, "--input", "lines"]
    for threads in sorted({CORES, *(2**k for k in range(CORES.bit_length()))}):
        count = args.large * threads // CORES
        run = measure([*lines, "--threads", str(threads), corpus.file(count)])
        row(["`--input lines`", str(threads), *run.cells(count)])
    ways = {each: ([*lines, *each.split()], "lines") for each in ("--style penn", "--format jsonl")}
    ways |= {"--input text": ([*PARSE], "text"), "parser.parse": ([*PROGRAM, "api_text"], "text")}
    for name, (command, mode) in ways.items():
        row([f"`{name}`", str(CORES), *measure([*command, corpus.file(args.large, mode)]).cells(args.large)])


def gpu(corpus: Corpus, args: argparse.Namespace) -> None:
    """The default model with `--device cuda`, whole process. It is run only if it is named."""
    table("option", *HEADINGS)
    for option in ("", "--style penn"):
        command = [*PARSE, "--input", "lines", "--device", "cuda", *option.split()]
        row(
            [
                f"`{option}`" if option else "none",
                *measure([*command, corpus.file(args.large)]).cells(args.large),
            ]
        )


def scaling(corpus: Corpus, args: argparse.Namespace) -> None:
    """Ten times the input."""
    table(*HEADINGS)
    for count in (args.large, 10 * args.large):
        row(measure([*PARSE, "--input", "lines", corpus.file(count)]).cells(count))


def judges(corpus: Corpus, args: argparse.Namespace) -> None:
    """The judges against every rewrite, whole, through roberta-base in fp32 (scaled from sampled batches)."""
    count = args.judged_sentences
    path = corpus.file(count)
    figures = output_of("judges", args.judges, path, str(args.batches))
    loaded, unsifted, agreement, rewrites, plain = map(float, figures.split())
    whole = measure([*PARSE, "--input", "lines", "--model", args.judges, "--device", "cpu", path]).seconds
    table("way", "sentences", "seconds", "sentences a second", "speed-up")
    times = {
        f"plain, loaded ({rewrites:,.0f} rewrites)": plain,
        f"judges on every span, loaded ({agreement:.1f} F1 against the next row's trees)": unsifted,
        "judges, loaded": loaded,
    }
    for name, seconds in {**times, "judges, whole process": whole}.items():
        row([name, f"{count}", f"{seconds:,.1f}", f"{count / seconds:.3g}", f"{plain / seconds:.1f}x"])


SECTIONS = {
    section.__name__: section
    for section in (rivals, latency, interfaces, features, ceiling, cores, models, scaling, judges, gpu)
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", help="a treebank file or folder, or a text file with --input")
    parser.add_argument("--input", default="ptb", choices=("ptb", "text", "paragraphs", "lines", "tokens"))
    parser.add_argument(
        "--sections", nargs="+", choices=SECTIONS, default=[name for name in SECTIONS if name != "gpu"]
    )
    for name, default, meaning in (
        ("--spacy-model", "en_core_web_sm", "a name or a folder"),
        ("--judges", "judges", "a name or a folder"),
        ("--medium", 20_000, "sentences in the main comparison"),
        ("--large", 100_000, "sentences in a long run"),
        ("--link-sentences", 200, "the most sentences that link-grammar is given"),
        ("--encoded-sentences", 500, "sentences for the models on a large encoder"),
        ("--judged-sentences", 30, "sentences for the judges"),
        ("--batches", 20, "batches of the judges' baseline to time"),
        ("--repeats", 3, "runs of tparse and spaCy to take the median of, and of each ceiling"),
    ):
        parser.add_argument(name, type=type(default), default=default, help=f"{meaning} (default: {default})")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    sentences = [line.split("\t") for line in output_of("sentences", args.source, args.input).splitlines()]
    if not sentences:
        sys.exit(f"{args.source} has no sentences")
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    length = sum(len(tokens.split()) for _, tokens in sentences) / len(sentences)
    print(f"{CORES} cores of {processor[1] if processor else os.uname().machine}; ", end="")
    print(f"{len(sentences):,} sentences of {length:.1f} tokens on average, repeated as needed.")
    with TemporaryDirectory() as folder:
        corpus = Corpus(Path(folder), sentences)
        for style in ([], PENN):  # these fill the caches
            measure([*PARSE, *style, "--format", "jsonl", "--k-best", "2", corpus.file(4 * PAGE)])
        for name in args.sections:
            print(f"\n### {name.capitalize()}\n\n{inspect.getdoc(SECTIONS[name])}\n", flush=True)
            SECTIONS[name](corpus, args)


if __name__ == "__main__":
    main()
