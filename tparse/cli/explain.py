"""Show why a sentence gets its tree: each bracket's rival, and the tests that tell the two apart."""

import argparse
import json

from tparse.cli.options import add_language_option, add_model_options, add_style_option, bracket
from tparse.garbage import spare_garbage_collection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sentence", metavar="SENTENCE", help="one sentence, in quotes")
    add(
        "--span",
        type=bracket,
        metavar="WORDS",
        help="explain this span, with every probe, constituent or not: a phrase, or START:END in tokens",
    )
    add(
        "--format",
        choices=("text", "json", "html"),
        default="text",
        help="html is one page on which any span can be clicked (default: %(default)s)",
    )
    add(
        "--input",
        choices=("text", "lines", "tokens"),
        default="text",
        help="text: refuse several sentences; lines: take the text as one sentence; "
        "tokens: it is already tokenized (default: %(default)s)",
    )
    add_style_option(parser)
    add(
        "--probes",
        metavar="SET",
        help="a built-in set or a probe file; if --model is the judge, they also make the tree "
        "(default: the judges' own)",
    )
    add_model_options(parser)
    add_language_option(parser)
    add(
        "--judges",
        metavar="M",
        help="the model that scores the probes, or none for only the parser's reasons "
        "(default: --model if it is a judge, else judges)",
    )


def run(args: argparse.Namespace) -> int:
    spare_garbage_collection()
    from tparse.explain import Explainer
    from tparse.explain.request import read_request
    from tparse.models.choice import choose

    language = choose(args.model, args.language).language
    every_span = args.format == "html"
    request = read_request(
        args.sentence, args.span, args.probes, every_span, args.input, args.style, language
    )
    explanation = Explainer.load(args.model, args.judges, args.device, args.language).answer(request)
    if args.format == "html":
        print(explanation.to_html(), end="")
    elif args.format == "json":
        print(json.dumps(explanation.to_record(), ensure_ascii=False))
    else:
        print(explanation)
    return 0
