"""The spaCy component, `nlp.add_pipe("tparse")`. Its extension attributes follow benepar's names.

A sentence's brackets are kept on its first token as plain data, so that they cross processes and DocBin.
spaCy imports this module for every pipeline, so importing it claims no attribute and loads no model.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

import tparse
from evalb.tree import NO_LABEL
from tparse.errors import TparseError
from tparse.text import Sentence
from tparse.trees.parse import Span as Bracket
from tparse.trees.parse import bracketed


@Language.factory(
    "tparse",
    default_config={"model": "default", "device": "auto", "labels": True, "min_confidence": None},
    requires=["token.is_sent_start"],
)
class Component:
    """Parses each of a Doc's sentences over spaCy's own tokens."""

    def __init__(
        self, nlp: Language, name: str, model: str, device: str, labels: bool, min_confidence: float | None
    ) -> None:
        self.__setstate__((model, device, {"labels": labels, "min_confidence": min_confidence}))

    def __getstate__(self) -> tuple[str, str, dict[str, Any]]:
        """Only settings are pickled: a spawned process loads the model for itself."""
        return self._model, self._device, self._options

    def __setstate__(self, state: tuple[str, str, dict[str, Any]]) -> None:
        self._model, self._device, self._options = state
        self._parser = tparse.load(self._model, self._device)
        register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """Parse many Docs' sentences together, which is faster than one Doc at a time."""
        for batch in minibatch(docs, batch_size):
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: list[Doc]) -> None:
        if not all(doc.has_annotation("SENT_START") for doc in docs):
            raise TparseError('tparse needs sentences: put nlp.add_pipe("sentencizer") before it')
        sents = [sent for doc in docs for sent in doc.sents]
        sentences = (Sentence.from_tokens(sent, "<Doc>", sent.start) for sent in sents)
        for sent, parse in zip(sents, self._parser.parse_sentences(sentences, **self._options), strict=True):
            sent[0]._.tparse_brackets = list(map(tuple, parse.spans))


def register_extensions() -> None:
    """Define the attributes. Adding the component does this; call it to read saved Docs without one."""
    Token.set_extension("tparse_brackets", default=None, force=True)
    for name, getter in _GETTERS.items():
        Span.set_extension(name, getter=getter, force=True)
        if name in ("labels", "parse_string", "parent"):
            Token.set_extension(name, getter=partial(_of_token, getter), force=True)


def _of_token(getter: Callable[[Span], object], token: Token) -> object:
    return getter(token.doc[token.i : token.i + 1])


def _locate(span: Span) -> tuple[list[Bracket], int]:
    """The brackets and tokens of a span's sentence in pre-order, counted in the Doc, and the span's place."""
    sent = span.doc[span.start].sent
    stored = sent[0]._.tparse_brackets
    if stored is None or (stored[0][1] if stored else 1) != len(sent):
        raise TparseError(
            "this sentence has no tree: put the tparse pipe after any that changes tokens or sentences, "
            "and give DocBin store_user_data=True"
        )
    nodes = [Bracket(sent.start + start, sent.start + end, *rest) for start, end, *rest in stored]
    nodes += [Bracket(k, k + 1, 1.0) for k in range(sent.start, sent.end)]
    nodes.sort(key=lambda node: (node.start, -node.end))
    try:
        return nodes, [node[:2] for node in nodes].index((span.start, span.end))
    except ValueError:
        raise TparseError(f"{span.text[:60]!r} is not a constituent") from None


def _subtree(span: Span) -> list[Bracket]:
    nodes, place = _locate(span)
    return [node for node in nodes[place:] if node.end <= span.end]


def _labels(span: Span) -> tuple[str, ...]:
    label = _subtree(span)[0].label or NO_LABEL
    return (label,) if len(span) > 1 else ()


def _confidence(span: Span) -> float | None:
    return _subtree(span)[0].confidence


def _parse_string(span: Span) -> str:
    brackets = [
        node._replace(start=node.start - span.start, end=node.end - span.start)
        for node in _subtree(span)
        if node.end - node.start > 1
    ]
    return bracketed([token.text for token in span], brackets)


def _constituents(span: Span) -> Iterator[Span]:
    return (span.doc[node.start : node.end] for node in _subtree(span))


def _children(span: Span) -> Iterator[Span]:
    at = span.start
    for node in _subtree(span)[1:]:
        if node.start == at:
            yield span.doc[at : node.end]
            at = node.end


def _parent(span: Span) -> Span | None:
    nodes, place = _locate(span)
    return next((span.doc[n.start : n.end] for n in reversed(nodes[:place]) if n.end >= span.end), None)


_GETTERS: dict[str, Callable[[Span], object]] = {
    "labels": _labels,
    "confidence": _confidence,
    "parse_string": _parse_string,
    "constituents": _constituents,
    "children": _children,
    "parent": _parent,
}
