"""The spaCy component, `nlp.add_pipe("tparse")`. Its extension attributes follow benepar's names.

A sentence's tree is kept on its first token as plain data, so that it crosses processes and DocBin.
spaCy imports this module for every pipeline, so importing it claims no attribute and loads no model.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.tokens import Span as Slice
from spacy.util import minibatch, raise_error

import tparse
from evalb.tree import NO_LABEL
from tparse.errors import TparseError
from tparse.text import Sentence
from tparse.trees import Node, Span, Tree

_SETTINGS = {
    "model": None,
    "language": None,
    "device": "auto",
    "style": "binary",
    "labels": True,
    "min_confidence": None,
}

_LANGUAGES = {"xx": None, "kmr": "ku"}
"""Where our code is not spaCy's. Its pipeline for any language leaves the choice to the model."""


@Language.factory("tparse", default_config=_SETTINGS, requires=["token.is_sent_start"])
class Component:
    """Parses each of a Doc's sentences over spaCy's own tokens, but for those that are white space."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str | None,
        language: str | None,
        device: str,
        style: str,
        labels: bool,
        min_confidence: float | None,
    ) -> None:
        self.name = name
        self._parser = tparse.load(
            model, device, language=language or _LANGUAGES.get(nlp.lang or "xx", nlp.lang)
        )
        self._options: dict[str, Any] = {"style": style, "labels": labels, "min_confidence": min_confidence}
        self._parser.check(**self._options)
        self._error_handler: Callable[..., object] = raise_error
        register_extensions()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        register_extensions()

    def set_error_handler(self, error_handler: Callable[..., object]) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> Callable[..., object]:
        return self._error_handler

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """Parse many Docs' sentences together. A Doc that fails goes to the error handler, alone."""
        for batch in minibatch(docs, batch_size):
            try:
                self._annotate(batch)
            except Exception:
                parsed = self._one_by_one(batch)
            else:
                parsed = iter(batch)
            yield from parsed

    def _one_by_one(self, docs: list[Doc]) -> Iterator[Doc]:
        for doc in docs:
            try:
                self._annotate([doc])
            except Exception as error:
                self._error_handler(self.name, self, [doc], error)
            else:
                yield doc

    def _annotate(self, docs: list[Doc]) -> None:
        if not all(doc.has_annotation("SENT_START") for doc in docs):
            raise TparseError('tparse needs sentences: put nlp.add_pipe("sentencizer") before it')
        sents, sentences = [], []
        for doc in docs:
            source = f"<Doc {doc[:8].text[:40]!r}>"
            for number, sent in enumerate(doc.sents, 1):
                leaves = [k for k, token in enumerate(sent) if not token.is_space]
                sents.append((sent, leaves))
                tokens = [sent[k].text for k in leaves]
                sentences.append(Sentence.from_tokens(tokens, source, number, self._parser.language))
        parses = self._parser.parse_sentences(sentences, **self._options)
        for (sent, leaves), parse in zip(sents, parses, strict=True):
            spans = list(map(tuple, parse.structure.rows))
            sent[0]._.tparse_tree = {"size": len(sent), "leaves": leaves, "spans": spans, "tags": parse.tags}


def register_extensions() -> None:
    """Define the attributes. Adding the component does this; call it to read saved Docs without one."""
    for name in ("tparse_tree", "tparse_brackets"):
        Token.set_extension(name, default=None, force=True)
    for name in ("labels", "confidence", "parse_string", "constituents", "children", "parent"):
        Slice.set_extension(name, getter=partial(_attribute, name), force=True)
        if name in ("labels", "parse_string", "parent"):
            Token.set_extension(name, getter=partial(_attribute, name), force=True)


def _attribute(name: str, part: Slice | Token) -> object:
    span = part.doc[part.i : part.i + 1] if isinstance(part, Token) else part
    return getattr(_Constituent(span), name)()


def _stored(sent: Slice) -> tuple[Tree, Sequence[int]]:
    """A sentence's tree, and the place in the Doc of each of its tokens."""
    stored = sent[0]._.tparse_tree
    if stored is None and (spans := sent[0]._.tparse_brackets) is not None:
        # The first format: untagged brackets over every token, white space included.
        size = spans[0][1] if spans else 1
        stored = {"size": size, "leaves": range(size), "spans": spans, "tags": None}
    if stored is None or stored["size"] != len(sent):
        raise TparseError(
            "this sentence has no tree: put the tparse pipe after any that changes tokens or sentences, "
            "and give DocBin store_user_data=True"
        )
    tags = None if stored["tags"] is None else list(stored["tags"])
    tree = Tree([sent[k].text for k in stored["leaves"]], stored["spans"], tags)
    return tree, [sent.start + k for k in stored["leaves"]]


class _Constituent:
    """A range of a tree's tokens, and the chain of nodes that has it. White space alone has no node."""

    def __init__(self, span: Slice) -> None:
        self.span, self.sent = span, span.doc[span.start].sent
        self.tree, self.leaves = _stored(self.sent)
        self.start, self.end = bisect_left(self.leaves, span.start), bisect_left(self.leaves, span.end)
        self.nodes = self.tree.nodes()
        self.chain = [node for node in self.nodes if (node.start, node.end) == (self.start, self.end)]
        if span.end > self.sent.end or (self.start < self.end and not self.chain):
            raise TparseError(f"{span.text[:60]!r} is not a constituent")

    def labels(self) -> tuple[str, ...]:
        return tuple(span.label or NO_LABEL for span in self._spans() if span[:2] == (self.start, self.end))

    def confidence(self) -> float | None:
        return next((span.confidence for span in self._spans()), 1.0)

    def parse_string(self) -> str:
        start, end, tags = self.start, self.end, self.tree.tags
        spans = [span._replace(start=span.start - start, end=span.end - start) for span in self._spans()]
        return str(Tree(self.tree.tokens[start:end], spans, tags and tags[start:end]))

    def constituents(self) -> Iterator[Slice]:
        inside = {(node.start, node.end): node for node in self.nodes if self._holds(node)}
        return map(self._slice, inside.values())

    def children(self) -> Iterator[Slice]:
        return map(self._slice, self.chain[-1].children if self.chain else [])

    def parent(self) -> Slice | None:
        for around in map(self._slice, (node for node in reversed(self.nodes) if node not in self.chain)):
            if around.start <= self.span.start and self.span.end <= around.end and around != self.span:
                return around
        return None

    def _holds(self, part: Node | Span) -> bool:
        return self.start <= part.start and part.end <= self.end

    def _spans(self) -> list[Span]:
        return list(filter(self._holds, self.tree.spans))

    def _slice(self, node: Node) -> Slice:
        """The root is the whole sentence, with any white space at its ends."""
        if node.end - node.start == len(self.leaves):
            return self.sent
        return self.sent.doc[self.leaves[node.start] : self.leaves[node.end - 1] + 1]
