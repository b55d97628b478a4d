"""A parsed sentence, and its JSON record."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from tparse.errors import TparseError
from tparse.text import Sentence
from tparse.trees import picture
from tparse.trees.tree import Span, Tree

if TYPE_CHECKING:
    import nltk


class _Pair(NamedTuple):
    tree: str
    probability: float


class Alternative(_Pair):
    """One of a sentence's k best trees: a pair of its bracketed string and its probability."""

    structure: Tree

    def __new__(cls, structure: Tree, probability: float) -> Self:
        alternative = super().__new__(cls, str(structure), probability)
        alternative.structure = structure
        return alternative

    def __getnewargs__(self) -> tuple[Tree, float]:
        return self.structure, self.probability


class Origin(NamedTuple):
    """What a record keeps of a Sentence."""

    text: str
    offsets: list[tuple[int, int]]
    start: int = 0
    source: str | None = None
    document: str | int | None = None


@dataclass(slots=True, eq=False, repr=False)
class Parse:
    """A sentence and its tree. `str` gives the tree in brackets."""

    id: int
    origin: Sentence | Origin
    structure: Tree
    alternatives: list[Alternative] | None = None
    """The k best trees, best first, if they were asked for."""

    @property
    def source(self) -> str | None:
        """The name of the file, as it was given. A record may lack it."""
        return self.origin.source

    @property
    def document(self) -> str | int | None:
        """The identifier of the sentence's document, in a file that holds many."""
        return self.origin.document

    @property
    def start(self) -> int:
        """The character offset of `text` in its document."""
        return self.origin.start

    @property
    def text(self) -> str:
        return self.origin.text

    @property
    def offsets(self) -> list[tuple[int, int]]:
        """Each token's half-open range in `text`."""
        return self.origin.offsets

    @property
    def tokens(self) -> list[str]:
        return self.structure.tokens

    @property
    def tags(self) -> list[str] | None:
        """Each token's part of speech, in Penn style."""
        return self.structure.tags

    @property
    def spans(self) -> list[Span]:
        """The brackets, in pre-order."""
        return self.structure.spans

    def readings(self) -> list[tuple[str, Tree]]:
        """A caption and a tree for each picture: the parse's own tree, or each of its alternatives."""
        if not self.tokens:
            return []
        if not self.alternatives:
            return [("", self.structure)]
        return [
            (f"{rank}. probability {alternative.probability:.3g}", alternative.structure)
            for rank, alternative in enumerate(self.alternatives, 1)
        ]

    def to_nltk(self) -> "nltk.Tree":
        """The tree, with the tokens as its leaves, verbatim."""
        return self.structure.to_nltk()

    def to_record(self) -> dict[str, Any]:
        """The JSON record: dicts, lists, strings and numbers only."""
        origin, tree = self.origin, self.structure
        alternatives = None if self.alternatives is None else [each._asdict() for each in self.alternatives]
        record = {
            "id": self.id,
            "source": origin.source,
            "document": origin.document,
            "start": origin.start,
            "text": origin.text,
            "tokens": list(tree.tokens),
            "tags": None if tree.tags is None else list(tree.tags),
            "offsets": list(map(list, origin.offsets)),
            "spans": [
                {"start": start, "end": end, "confidence": confidence}
                if label is None
                else {"start": start, "end": end, "confidence": confidence, "label": label}
                for start, end, confidence, label in tree.rows
            ],
            "tree": str(tree),
            "alternatives": alternatives,
        }
        return {name: value for name, value in record.items() if value is not None}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Parse":
        """The inverse of `to_record`. Fields that it does not know are ignored."""
        try:
            tokens = list(record["tokens"])
            tags = list(record["tags"]) if "tags" in record else None
            if tags is not None and len(tags) != len(tokens):
                raise ValueError(f"it has {len(tags)} tags for {len(tokens)} tokens")
            spans = [Span(s["start"], s["end"], s.get("confidence"), s.get("label")) for s in record["spans"]]
            for start, end, *_ in spans:
                if not 0 <= index(start) < index(end) <= len(tokens):
                    raise ValueError(f"span {start}:{end} is not a range of its {len(tokens)} tokens")
            offsets = [(start, end) for start, end in record["offsets"]]
            origin = Origin(
                record["text"], offsets, record["start"], record.get("source"), record.get("document")
            )
            parse = cls(record["id"], origin, Tree(tokens, spans, tags))
            if "alternatives" in record:
                parse.alternatives = [
                    Alternative(Tree.read(each["tree"], tokens, tags is not None), each["probability"])
                    for each in record["alternatives"]
                ]
        except KeyError as error:
            raise TparseError(f"not a tparse record: it lacks the field {error}") from None
        except (TypeError, ValueError) as error:
            raise TparseError(f"not a tparse record: {error}") from None
        return parse

    def __str__(self) -> str:
        return str(self.structure)

    def __repr__(self) -> str:
        return f"<Parse {self.id}: {self}>"

    def __eq__(self, other: object) -> bool:
        return self.to_record() == other.to_record() if isinstance(other, Parse) else NotImplemented

    def __reduce__(self) -> tuple[type["Parse"], tuple[Any, ...]]:
        origin = Origin(self.text, self.offsets, self.start, self.source, self.document)
        return Parse, (self.id, origin, self.structure, self.alternatives)

    def _repr_svg_(self) -> str:
        return picture.draw(self.text, self.readings())
