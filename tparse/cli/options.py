"""Options that mean the same in several commands."""

import argparse
import codecs
import io
import re
from collections.abc import Iterator

from tparse.languages import ENGLISH, Language
from tparse.text import MODES, Sentence, read


def add_model_options(parser: argparse.ArgumentParser) -> None:
    """Add --model and --device."""
    parser.add_argument(
        "--model",
        default="default",
        metavar="M",
        help="default; large (its teacher, on RoBERTa), strict, judges, paper, multilingual or japanese; "
        "or a model folder",
    )
    add_device_option(parser)


def add_language_option(parser: argparse.ArgumentParser) -> None:
    """Add --language, after any --model, whose default it then chooses."""
    parser.add_argument(
        "--language",
        metavar="CODE",
        help="the text's language, such as id, is or ja, whose best shipped model is then the default "
        "(default: the model's own)",
    )
    parser.set_defaults(model=None)


def add_running_options(parser: argparse.ArgumentParser) -> None:
    """Add --probes and --threads."""
    parser.add_argument("--probes", metavar="SET", help="for judges and paper: the tests that fill the chart")
    parser.add_argument(
        "--threads", type=positive_int, metavar="N", help="use at most N cores (default: all that it may)"
    )


def add_device_option(parser: argparse.ArgumentParser) -> None:
    """Add --device."""
    parser.add_argument(
        "--device",
        choices=("auto", "cpu", "cuda"),
        default="auto",
        help="where the model runs (default: %(default)s)",
    )


def add_style_option(parser: "argparse._ActionsContainer") -> None:
    """Add --style."""
    parser.add_argument(
        "--style",
        choices=("binary", "penn"),
        default="binary",
        help="binary: every bracket has two parts; penn: flatter trees, as in the Penn Treebank "
        "(default: %(default)s)",
    )


def add_input_options(parser: argparse.ArgumentParser) -> None:
    """Add --input, --text-field, --id-field and --encoding, which `read_input` follows."""
    parser.add_argument(
        "--input",
        choices=MODES,
        help="text: prose, which may be wrapped; paragraphs: prose, one paragraph a line; "
        "lines: one sentence a line; tokens: one tokenized sentence a line; ptb: bracketed trees; "
        "markdown; csv, tsv and jsonl: one document a record (default: by the extension, or else text)",
    )
    parser.add_argument(
        "--text-field",
        default="text",
        metavar="NAME",
        help="the column or key that holds a record's text (default: %(default)s)",
    )
    parser.add_argument(
        "--id-field",
        metavar="NAME",
        help="the column or key that names a record (default: its number from 0)",
    )
    parser.add_argument(
        "--encoding",
        type=_encoding,
        default="utf-8",
        metavar="E",
        help="the input's encoding, such as cp1252 or utf-16 (default: %(default)s)",
    )


def read_input(name: str, args: argparse.Namespace, language: Language = ENGLISH) -> Iterator[Sentence]:
    """The sentences of a file, read as the options of `add_input_options` say."""
    fields = {"text_field": args.text_field, "id_field": args.id_field}
    return read(name, args.input, args.encoding, language=language, **fields)


def positive_int(value: str) -> int:
    """An argparse type: a whole number from 1 up."""
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number from 1 up")
    return int(value)


def bracket(value: str) -> str | tuple[int, int]:
    """An argparse type: START:END as a range of tokens, and anything else as a phrase."""
    numbers = re.fullmatch(r"([0-9]+):([0-9]+)", value)
    return (int(numbers[1]), int(numbers[2])) if numbers else value


def _encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)  # unlike codecs.lookup, refuses codecs such as base64
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is not a text encoding") from None
    return codecs.lookup(name).name
