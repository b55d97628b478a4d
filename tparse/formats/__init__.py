"""Output formats: from parses to text."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tparse.formats import page, svg, terminal

if TYPE_CHECKING:
    from tparse.trees.parse import Parse

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Format(NamedTuple):
    """A document is its head, the text of each parse, and its tail."""

    render: Callable[["Parse"], str]
    confidence: bool
    """Whether it shows confidences, which take time to work out."""
    head: str = ""
    tail: str = ""


def bracketed(parse: "Parse") -> str:
    """One line; or a line for each alternative, its probability and a tab first, and then a blank line."""
    if parse.alternatives is None:
        return f"{parse}\n"
    return "".join(f"{probability}\t{tree}\n" for tree, probability in parse.alternatives if tree) + "\n"


def json_line(parse: "Parse") -> str:
    """The record, on what any reader would call one line."""
    line = _to_json(parse.to_record())
    if not line.isascii():
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


FORMATS = {
    "ptb": Format(bracketed, confidence=False),
    "jsonl": Format(json_line, confidence=True),
    "tree": Format(terminal.draw, confidence=False),
    "svg": Format(svg.picture_line, confidence=True),  # svg.stack makes one document of the lines
    "html": Format(page.figure, confidence=True, head=page.HEAD, tail=page.TAIL),
}
