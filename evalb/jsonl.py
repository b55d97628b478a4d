"""JSON Lines, as `tparse parse --format jsonl` writes them, to trees."""

import json

from evalb.errors import MalformedTree
from evalb.tree import Tree


def parse_record(text: str, source: str, line: int) -> Tree:
    """A tree from the `tokens` and `spans` of one record, with its labels and `tags` if it has them."""
    try:
        record = json.loads(text)
        tokens, tags = record["tokens"], record.get("tags")
        if not _is_text(tokens) or not (tags is None or _is_text(tags)):
            raise TypeError
        spans = [(span["start"], span["end"], span.get("label")) for span in record["spans"]]
        tree = Tree.from_spans(tokens, spans, tags)
    except MalformedTree as error:
        raise MalformedTree(f"{source}:{line}: {error}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        shape = '{"tokens": ["a", "b"], "spans": [{"start": 0, "end": 2}]}'
        raise MalformedTree(f"{source}:{line}: not a JSON record such as {shape}") from None
    tree.source, tree.line = source, line
    return tree


def _is_text(items: object) -> bool:
    return isinstance(items, list) and all(isinstance(item, str) and item for item in items)
