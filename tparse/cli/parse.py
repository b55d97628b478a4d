"""Parse text into trees."""

import argparse
import math
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from tparse.cli.options import (
    add_input_options,
    add_language_option,
    add_model_options,
    add_running_options,
    add_style_option,
    bracket,
    positive_int,
    read_input,
)
from tparse.errors import TparseError, require
from tparse.formats import FORMATS, svg
from tparse.garbage import spare_garbage_collection
from tparse.jobs import output
from tparse.models.choice import choose
from tparse.progress import progress
from tparse.text.modes import extension

_FORMAT_OF = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".svg": "svg",
    ".tex": "latex",
}
_NO_SETTINGS = ("files", "output", "model", "encoding", "threads", "resume", "scheduler", "run_command")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="files, which may be .gz (default: standard input)"
    )
    add_input_options(parser)
    parser.add_argument(
        "--format", choices=FORMATS, help="how trees are written (default: by -o's extension, or else ptb)"
    )
    parser.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="write here, and only once the output is whole"
    )
    add_model_options(parser)
    add_language_option(parser)
    add_running_options(parser)

    trees = parser.add_argument_group("trees")
    add_style_option(trees)
    trees.add_argument("--labels", action="store_true", help="label brackets NP, VP, PP and so on")
    trees.add_argument(
        "--min-confidence", type=float, metavar="P", help="drop brackets whose confidence is below P (0 to 1)"
    )
    trees.add_argument("--k-best", type=positive_int, metavar="K", help="give the K most probable trees")
    for name, effect in (("--fix", "have"), ("--forbid", "lack")):
        trees.add_argument(
            name,
            type=bracket,
            action="append",
            default=[],
            metavar="SPAN",
            help=f"every tree must {effect} this bracket: a phrase, or START:END in tokens; can be repeated",
        )

    jobs = parser.add_argument_group("large jobs")
    jobs.add_argument(
        "--resume", action="store_true", help="keep what a run to -o FILE did, even if it finished"
    )
    jobs.add_argument("--scheduler", metavar="ADDRESS", help="parse on this Dask scheduler's workers")


def run(args: argparse.Namespace) -> int:
    args.files = args.files or ["-"]
    args.format = args.format or _FORMAT_OF.get(extension(args.output), "ptb")
    output.check_apart(args.files, args.output)
    args.model, language, assumed = choose(args.model, args.language)
    files = [read_input(name, args, language) for name in args.files]  # none is opened yet
    obstacle = _obstacle_to_resuming(args)
    if args.resume and obstacle:
        raise TparseError(f"--resume {obstacle}")

    spare_garbage_collection()
    from tparse import load
    from tparse.decoding import Options
    from tparse.jobs import streaming
    from tparse.jobs.inputs import Inputs

    form = FORMATS[args.format]
    options = {name: getattr(args, name) for name in ("labels", "min_confidence", "k_best", "fix", "forbid")}
    options |= {"style": args.style, "confidence": form.confidence}
    Options(**options)  # refuses bad ones before anything is written
    if args.scheduler:
        require("cluster", "--scheduler")
        loading = {name: getattr(args, name) for name in ("model", "device", "threads", "probes")}
        render = partial(streaming.render_on_cluster, args.scheduler, loading)
    else:
        parser = load(args.model, args.device, threads=args.threads, probes=args.probes)
        parser.check(**options)
        render = partial(streaming.render_here, parser)
    inputs = Inputs(files, any(map(output.is_stream, args.files)), args.model, args.k_best, assumed)
    job = None if obstacle else _job(args, inputs.pass_over)

    with progress("Sentences", delay=_progress_delay(args)) as advance:

        def pieces(done: int) -> Iterator[output.Piece]:
            advance(done)
            marks: deque[str] = deque()
            for count, text in render(inputs.blocks(marks if job else None), done, args.format, options):
                advance(count)
                yield output.Piece(count, text, marks.popleft() if job and count else "")

        def one_picture(done: int) -> Iterable[output.Piece]:
            return (output.Piece(0, text) for text in svg.stack(piece.text for piece in pieces(done)))

        body = one_picture if args.format == "svg" else pieces
        document = output.Document(body, form.head, form.tail, lambda: not inputs.has_tokens)
        if not output.write(args.output, document, job, args.resume):
            print(f"tparse: {args.output} is finished; there is nothing to do", file=sys.stderr)
    return 1 if inputs.refused else 0


def _obstacle_to_resuming(args: argparse.Namespace) -> str | None:
    if output.is_stream(args.output):
        return "needs -o with an ordinary file"
    if any(map(output.is_stream, args.files)):
        return "needs ordinary files as input: a pipe cannot be read again"
    if args.format == "svg":
        return "cannot continue one svg picture; --format html can be resumed"
    return None


def _job(args: argparse.Namespace, pass_over: Callable[[Sequence[str]], int]) -> output.Job:
    """The encoding is no setting: naming the right one is a way to mend the input."""
    from importlib.metadata import version

    from tparse.models import fingerprint

    settings: dict[str, Any] = {
        "--" + name.replace("_", "-"): value for name, value in vars(args).items() if name not in _NO_SETTINGS
    }
    settings |= {"the model": fingerprint(args.model), "the version of tparse": version("tparse")}
    settings["--language"] = None if args.language == "en" else args.language  # insisting changes no tree
    settings["--probes"] = args.probes and fingerprint(args.model, args.probes)
    if args.format == "jsonl":
        settings["the names of the input files"] = args.files  # each record has its file's
    return output.Job(settings, output.digest(args.files, args.encoding), pass_over)


def _progress_delay(args: argparse.Namespace) -> float:
    """A bar must not mix with trees or typing on the terminal, nor with what a quick pipeline prints."""
    if "-" in args.files and sys.stdin and sys.stdin.isatty():
        return math.inf
    if not output.is_stream(args.output):
        return 0
    return math.inf if sys.stdout.isatty() else 2
