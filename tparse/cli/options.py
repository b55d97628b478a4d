"""Options that mean the same in several commands."""

import argparse
import codecs
import io
import re


def add_model_options(parser: argparse.ArgumentParser) -> None:
    """Add --model and --device."""
    parser.add_argument(
        "--model",
        default="default",
        metavar="M",
        help="default; large (its teacher, on RoBERTa), judges or paper, which need the torch extra; "
        "or a model folder",
    )
    add_device_option(parser)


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
    """Add --input and --encoding."""
    parser.add_argument(
        "--input",
        choices=("text", "paragraphs", "lines", "tokens", "ptb"),
        default="text",
        help="text: prose, with blank lines between paragraphs; paragraphs: prose, one paragraph a line; "
        "lines: one sentence a line; tokens: one tokenized sentence a line; ptb: bracketed trees "
        "(default: %(default)s)",
    )
    parser.add_argument(
        "--encoding",
        type=_encoding,
        default="utf-8",
        metavar="E",
        help="the input's encoding, such as cp1252 or utf-16 (default: %(default)s)",
    )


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
