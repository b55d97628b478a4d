"""Train judges or a parser on raw text."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from tparse.cli.options import (
    add_device_option,
    add_input_options,
    add_language_option,
    positive_int,
    read_input,
)
from tparse.errors import TparseError, require
from tparse.languages import ENGLISH, Language, get_language
from tparse.languages.codes import ANY
from tparse.models import fingerprint
from tparse.models.folder import NAMES, ModelFolder, check_target
from tparse.probes import load_probes
from tparse.probes.files import BUILT_IN, PACKS, Pack, load_pack
from tparse.text import Sentence
from tparse.text.screening import screened
from tparse.training.corpus import gather, well_formed
from tparse.training.workspace import Workspace, resumable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(metavar="WHAT", required=True)
    judge = _command(kinds.add_parser("judge", help="train the models that judge constituency tests"))
    judge.add_argument(
        "--scheme",
        choices=("focused", "non-focused", "cola"),
        default="focused",
        help="with cola, TEXT is CoLA's training file (default: %(default)s)",
    )
    judge.add_argument(
        "--probes",
        metavar="SET",
        help="a built-in set, a TOML file or a language pack (default: judges if focused, or else full)",
    )
    judge.add_argument(
        "--examples", type=positive_int, metavar="N", help="the most occurrences of each probe"
    )
    judge.set_defaults(train=_judge)

    small = _command(
        kinds.add_parser("parser", help="train a small one-pass parser, or adapt one to your text")
    )
    small.add_argument(
        "--judges", metavar="M", help="whose probes and verdicts teach it (default: the model large does)"
    )
    small.add_argument(
        "--from",
        dest="start",
        metavar="M",
        help="a small model to go on from, such as default; for another language, multilingual by default",
    )
    small.add_argument(
        "--probes",
        metavar="PACK",
        help="with --language: the pack whose cues teach it (default: the shipped)",
    )
    small.add_argument("--sentences", type=positive_int, metavar="N", help="the most sentences to learn from")
    small.add_argument(
        "--loss", choices=("crf", "margin", "cost-augmented"), default="crf", help="(default: %(default)s)"
    )
    small.add_argument("--scheduler", metavar="ADDRESS", help="chart the text on this Dask cluster")
    small.set_defaults(train=_parser)


def _command(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="files of raw text; - is standard input")
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the model folder to write")
    add_input_options(parser)
    add_language_option(parser)
    add_device_option(parser)
    parser.add_argument("--epochs", type=positive_int, metavar="N")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="(default: %(default)s)")
    return parser


def run(args: argparse.Namespace) -> int:
    require("torch", "tparse train")
    if args.output in NAMES:
        raise TparseError(f"{args.output} names a shipped model; write -o ./{args.output} for a folder")
    args.output = Path(args.output)
    check_target(args.output)
    args.pack = _pack(args)
    args.train(args)
    print(f"tparse: wrote the model to {args.output}", file=sys.stderr)
    return 0


def _pack(args: argparse.Namespace) -> Pack | None:
    """The pack that teaches a language other than English, with that language's code filled in."""
    pack = load_pack(args.probes) if args.probes else None
    code = get_language(args.language or (pack and pack.language) or ENGLISH).code
    if pack and (own := ENGLISH.code if args.probes in BUILT_IN else pack.language) not in (None, code):
        raise TparseError(f"{args.probes}: these probes are for the language {own!r}, not {code!r}")
    if code == ENGLISH.code:
        return None
    if not pack and code not in PACKS:
        raise TparseError(f"--language {code} needs --probes PACK: docs/languages.md says how to write one")
    return (pack or load_pack(code))._replace(language=code)


def _sentences(args: argparse.Namespace) -> list[Sentence]:
    language: Language = get_language(args.pack.language, args.pack.punctuation) if args.pack else ENGLISH
    sources = [read_input(name, args, language) for name in args.text]
    return gather(sources if args.pack or args.language else map(screened, sources), args.seed)


def _judges_from_pack(args: argparse.Namespace) -> None:
    if args.scheme != "focused":
        raise TparseError(f"--scheme {args.scheme} is for English; a language pack trains focused judges")
    sentences = _sentences(args)

    from tparse.models.hardware import pick_device
    from tparse.training.judges.contrast import JudgesRecipe, train_judges
    from tparse.training.transfer.cues import language_settings
    from tparse.training.transfer.multilingual import XLM_ROBERTA

    recipe = JudgesRecipe(XLM_ROBERTA, each=args.examples or JudgesRecipe.each)
    recipe = replace(recipe, schedule=recipe.schedule.changed(args.epochs, args.seed))
    settings, device = language_settings(sentences, args.pack), pick_device(args.device)
    with resumable(args.output, (recipe, args.pack), sentences) as work:
        train_judges(sentences, args.pack.probes, args.output, device, work, recipe, **settings)


def _parser_from_pack(args: argparse.Namespace) -> None:
    for option, given in (
        ("--judges", args.judges),
        ("--scheduler", args.scheduler),
        ("--loss", args.loss != "crf"),
    ):
        if given:
            raise TparseError(f"{option} is for English parsers; this one learns from its pack's cues")
    start = args.start or "multilingual"
    folder = ModelFolder.open(start)
    if folder.kind != "large" or folder.language not in (ANY, args.pack.language):
        raise TparseError(f"with a pack, --from takes multilingual or a parser of that language, not {start}")
    sentences = _sentences(args)

    from tparse.training.transfer.cues import CuesRecipe, train_with_pack

    recipe = CuesRecipe(args.sentences or CuesRecipe.sentences, args.epochs)
    train_with_pack(sentences, args.pack, start, args.output, args.device, args.seed, recipe)


def _judge(args: argparse.Namespace) -> None:
    """A set with inside probes makes a pair of judges; one of pro-forms alone makes the paper's judge."""
    if args.pack:
        return _judges_from_pack(args)
    probes = load_probes(args.probes or ("judges" if args.scheme == "focused" else "full"))
    if args.scheme == "cola" and len(args.text) > 1:
        raise TparseError("--scheme cola takes one file, such as in_domain_train.tsv")
    sentences = [] if args.scheme == "cola" else well_formed(_sentences(args))

    from tparse.models.hardware import pick_device
    from tparse.paper import schemes
    from tparse.training.judges import contrast

    device = pick_device(args.device)
    changes = {"each": args.examples} if args.examples else {}
    if args.scheme == "focused" and any(probe.kind == "inside" for probe in probes):
        pair = contrast.JudgesRecipe(**changes)
        pair = replace(pair, schedule=pair.schedule.changed(args.epochs, args.seed))
        with resumable(args.output, (pair, probes), sentences) as work:
            contrast.train_judges(sentences, probes, args.output, device, work, pair)
        return
    single = replace(schemes.COLA if args.scheme == "cola" else schemes.Recipe(), **changes)
    single = replace(single, schedule=single.schedule.changed(args.epochs, args.seed))
    cola = Path(args.text[0]) if args.scheme == "cola" else None
    with resumable(args.output, (single, probes, args.scheme, cola and cola.read_bytes()), sentences) as work:
        checkpoint = work / "judge.safetensors"
        schemes.train_paper(
            cola or sentences, args.scheme, probes, args.output, device, args.seed, checkpoint, single
        )


def _parser(args: argparse.Namespace) -> None:
    if args.pack:
        return _parser_from_pack(args)
    if args.probes:
        raise TparseError(
            "--probes takes the pack of another language, with --language; for English, train judges on"
            " your probes and give --judges"
        )
    if args.start:
        ModelFolder.open(args.start).expect("small", "--from")
    if args.judges:
        judges = ModelFolder.open(args.judges).expect("judges", "--judges")
        if judges.language != ENGLISH.code:
            raise TparseError(
                f"{args.judges}: only English judges teach a parser; use --language and --probes"
            )
    sentences = _sentences(args)

    from tparse.training import recipes

    small = recipes.ADAPTATION if args.start else recipes.SmallRecipe()
    schedule = small.schedule.changed(args.epochs, args.seed)
    small = replace(small, schedule=schedule, loss=args.loss, sentences=args.sentences or small.sentences)
    models = [model and fingerprint(model) for model in (args.start, args.judges)]
    with resumable(args.output, (small, models), sentences) as folder:
        work = Workspace(folder, args.device, args.scheduler)
        recipes.train_parser(sentences, args.judges, args.start, args.output, small, work)
