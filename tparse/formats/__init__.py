"""Output formats: from parses to text."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from tparse.formats import latex, page, svg, terminal
from tparse.trees import Parse

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# What JSON leaves bare, but a terminal would obey or a reader take for the end of a line.
_CONTROL = re.compile("[\x7f-\x9f\u2028\u2029]")


class Format(NamedTuple):
    """A document is its head, the text of each parse, and its tail."""

    render: Callable[[Parse], str]
    confidence: bool
    """Whether it shows confidences, which take time to work out."""
    head: str = ""
    tail: str = ""


def bracketed(parse: Parse) -> str:
    """One line; or a line for each alternative, its probability and a tab first, and then a blank line."""
    if parse.alternatives is None:
        return str(parse.structure) + "\n"
    return "".join(f"{probability}\t{tree}\n" for tree, probability in parse.alternatives if tree) + "\n"


def json_line(parse: Parse) -> str:
    """The record, on what any reader would call one line."""
    line = _to_json(parse.to_record())
    if not line.isascii() or "\x7f" in line:
        line = _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
    return line + "\n"


FORMATS = {
    "ptb": Format(bracketed, confidence=False),
    "jsonl": Format(json_line, confidence=True),
    "tree": Format(terminal.draw, confidence=False),
    "svg": Format(svg.picture_line, confidence=True),  # svg.stack makes one document of the lines
    "html": Format(page.figure, confidence=True, head=page.HEAD, tail=page.TAIL),
    "latex": Format(latex.forests, confidence=False),
}
