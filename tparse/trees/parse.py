"""A parsed sentence, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, NamedTuple

from evalb.tree import NO_LABEL, NO_TAG
from evalb.words import escape
from tparse.errors import TparseError
from tparse.text import Sentence
from tparse.text.memo import Memo

if TYPE_CHECKING:
    import nltk
    import numpy as np

_leaf = Memo(lambda token: f"({NO_TAG} {escape(token) or '_'})").__getitem__


class Span(NamedTuple):
    """A bracket around tokens[start:end]. Confidence and label are None unless they were computed."""

    start: int
    end: int
    confidence: float | None = None
    label: str | None = None


class Alternative(NamedTuple):
    """One of a sentence's k best trees, in brackets."""

    tree: str
    probability: float


@dataclass
class Parse:
    """A sentence and its tree. `str` gives the tree in brackets."""

    id: int
    start: int
    """The character offset of `text` in its source."""
    text: str
    tokens: list[str]
    offsets: list[tuple[int, int]]
    """Each token's half-open range in `text`."""
    spans: list[Span]
    """The brackets around two or more tokens, in pre-order."""
    alternatives: list[Alternative] | None = None
    """The k best trees, best first, if they were asked for."""

    @classmethod
    def deferred(
        cls, id: int, sentence: Sentence, table: "np.ndarray", alternatives: list[Alternative] | None
    ) -> "Parse":
        """A parse that makes its `offsets` and `spans`, from the rows of `table`, when they are first read.

        Few callers read them, and collecting all those tuples as garbage costs more than the chart does.
        """
        parse = cls(id, sentence.start, sentence.text, sentence.tokens, [], [], alternatives)
        del parse.offsets, parse.spans
        vars(parse).update(_sentence=sentence, _table=table)
        return parse

    def __getattr__(self, name: str) -> Any:
        if name == "offsets":
            return vars(self).setdefault(name, self._sentence.offsets)
        if name == "spans":
            return vars(self).setdefault(name, list(map(Span._make, self._table.tolist())))
        raise AttributeError(f"'Parse' object has no attribute {name!r}")

    def __reduce__(self) -> tuple[type["Parse"], tuple[Any, ...]]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    def _rows(self) -> Sequence[Sequence[Any]]:
        return self.spans if "spans" in vars(self) else self._table.tolist()

    def __str__(self) -> str:
        return bracketed(self.tokens, self._rows())

    def to_record(self) -> dict[str, Any]:
        """The JSON record: dicts, lists, strings and numbers only."""
        rows = self._rows()
        record = {
            "id": self.id,
            "start": self.start,
            "text": self.text,
            "tokens": list(self.tokens),
            "offsets": list(map(list, self.offsets)),
            "spans": [
                {"start": start, "end": end, "confidence": confidence}
                if label is None
                else {"start": start, "end": end, "confidence": confidence, "label": label}
                for start, end, confidence, label in rows
            ],
            "tree": bracketed(self.tokens, rows),
        }
        if self.alternatives is not None:
            record["alternatives"] = [alternative._asdict() for alternative in self.alternatives]
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Parse":
        """The inverse of `to_record`. Fields that it does not know are ignored."""
        try:
            spans = [Span(s["start"], s["end"], s.get("confidence"), s.get("label")) for s in record["spans"]]
            offsets = [(start, end) for start, end in record["offsets"]]
            parse = cls(record["id"], record["start"], record["text"], list(record["tokens"]), offsets, spans)
            if "alternatives" in record:
                parse.alternatives = [
                    Alternative(a["tree"], a["probability"]) for a in record["alternatives"]
                ]
            for start, end, *_ in spans:
                if not 0 <= start < end <= len(parse.tokens):
                    raise ValueError(f"span {start}:{end} is not a range of its {len(parse.tokens)} tokens")
        except KeyError as error:
            raise TparseError(f"not a tparse record: it lacks the field {error}") from None
        except (TypeError, ValueError) as error:
            raise TparseError(f"not a tparse record: {error}") from None
        return parse

    def to_nltk(self) -> "nltk.Tree":
        """The tree, with the tokens as its leaves, verbatim."""
        from nltk import Tree

        # Going from the inside out, nodes[k] is the largest node so far that starts at token k.
        nodes = [Tree(NO_TAG, [token]) for token in self.tokens]
        ends = list(range(1, len(nodes) + 1))
        for start, end, _, label in reversed(self.spans):
            children, at = [], start
            while at < end:
                children.append(nodes[at])
                at = ends[at]
            nodes[start], ends[start] = Tree(label or NO_LABEL, children), end
        return nodes[0] if self.spans else Tree(NO_LABEL, nodes)

    def _repr_svg_(self) -> str:
        from tparse.formats.svg import draw

        return draw(self)


def bracketed(tokens: Sequence[str], spans: Sequence[Sequence[Any]]) -> str:
    """A tree on one line, from the fields of its Spans in pre-order. It is empty if there are no tokens."""
    parts = list(map(_leaf, tokens))
    if parts and not spans:
        spans = [Span(0, len(parts))]
    for start, end, _, label in reversed(spans):
        parts[start] = f"({label or NO_LABEL} {parts[start]}"
        parts[end - 1] += ")"
    return " ".join(parts)
