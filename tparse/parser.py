"""The public object: a scorer and the chart, from sentences to parses."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, TypeVar

from tparse.decoding import Options
from tparse.errors import TparseError
from tparse.languages import ENGLISH, Language, get_language
from tparse.languages.codes import ANY
from tparse.models import load_scorer
from tparse.models.choice import check_speaks, choose
from tparse.models.folder import NAMES
from tparse.pipeline import parsed
from tparse.scoring import SpanScorer, inventory_of
from tparse.text import Sentence, split
from tparse.text.blocks import BLOCK_TOKENS, in_blocks
from tparse.text.screening import screened
from tparse.text.sentence import Block
from tparse.trees import Parse

T = TypeVar("T")
Name = str | os.PathLike[str]


class Parser:
    """Parses text with one model. It keeps no state between calls, so threads can share it.

    Every method takes the keyword options style, k_best, labels, min_confidence, confidence, fix and
    forbid, which `tparse.decoding.Options` describes. `threads` caps the cores that a call works on.
    """

    def __init__(self, scorer: SpanScorer, threads: int | None = None) -> None:
        if not callable(getattr(scorer, "score", None)):
            raise TparseError(f"Parser takes a scorer, not {scorer!r}; for a model's name, use tparse.load")
        self.scorer, self.threads = scorer, _checked_threads(threads)
        self.language = ENGLISH
        """As what it reads text, unless a call names another language."""
        self._assumed = False
        self._loaded_with: tuple[Any, ...] | None = None
        self._process = os.getpid()

    @classmethod
    def load(
        cls,
        model: Name | None,
        device: str,
        threads: int | None,
        probes: Name | None,
        language: Language | str | None,
    ) -> "Parser":
        """What `tparse.load` does."""
        if not isinstance(model, str | os.PathLike | None):
            raise TparseError(f"a model is a name or a folder, not {model!r}")
        if not isinstance(probes, str | os.PathLike | None):
            raise TparseError(f"probes are the name of a set or a file, not {probes!r}")
        choice = choose(None if model is None else os.fspath(model), language)
        model, probes = choice.model, None if probes is None else os.fspath(probes)
        parser = cls(load_scorer(model, device, _checked_threads(threads), probes), threads)
        parser.language, parser._assumed = choice.language, choice.assumed
        # The process that unpickles the parser may be in another folder.
        if model not in NAMES:
            model = Path(model).absolute()
        if probes is not None and Path(probes).is_file():
            probes = Path(probes).absolute()
        parser._loaded_with = model, device, threads, probes, language
        return parser

    def __reduce__(self) -> tuple[Any, ...]:
        """A loaded model is pickled by its name, and loaded again."""
        if self._loaded_with is None:
            return type(self), (self.scorer, self.threads)
        return type(self).load, self._loaded_with

    def check(self, **options: Any) -> Options:
        """Refuse options that are wrong, or that this model cannot follow, without parsing anything."""
        checked = Options.named(options)
        if checked.style == "penn" and inventory_of(self.scorer) is None:
            raise TparseError(
                "this model draws only binary trees, as it has no tags: "
                "use the binary style or, for English in Penn style, the default model"
            )
        return checked

    def parse(
        self,
        text: str,
        mode: str = "text",
        *,
        language: Language | str | None = None,
        text_field: str = "text",
        id_field: str | None = None,
        **options: Any,
    ) -> Iterator[Parse]:
        """Split a string into sentences and tokens, as the input mode says, and parse them lazily."""
        if not isinstance(text, str):
            raise TparseError(
                f"parse takes a string, not {type(text).__name__}; for tokens, use parse_tokens"
            )
        read_as = self._language(language)
        sentences = split(text, mode, language=read_as, text_field=text_field, id_field=id_field)
        return self.parse_sentences(self._screened(sentences, language), **options)

    def parse_tokens(
        self, sentences: Iterable[Iterable[str]], *, language: Language | str | None = None, **options: Any
    ) -> Iterator[Parse]:
        """Parse lists of tokens lazily, keeping the tokens as they are."""
        numbered, read_as = enumerate(_each(sentences, "lists of tokens"), 1), self._language(language)
        made = (Sentence.from_tokens(tokens, "<tokens>", line, read_as) for line, tokens in numbered)
        return self.parse_sentences(self._screened(made, language), **options)

    def _language(self, asked: Language | str | None) -> Language:
        if asked is None or (isinstance(asked, str) and asked == self.language.code):
            return self.language
        language = get_language(asked)
        check_speaks(getattr(self.scorer, "language", ANY), language.code, "this parser's model")
        return language

    def _screened(self, sentences: Iterator[Sentence], asked: object) -> Iterator[Sentence]:
        return screened(sentences) if self._assumed and asked is None else sentences

    def parse_sentences(self, sentences: Iterable[Sentence], **options: Any) -> Iterator[Parse]:
        """Parse sentences lazily. One that was refused raises TparseError, after the parses before it."""
        checked = self.check(**options)
        size = max(BLOCK_TOKENS, self.scorer.batch_tokens)
        blocks = in_blocks(map(_checked_sentence, _each(sentences, "sentences")), size, checked.k_best)
        return (parse for parses in self._pipeline(blocks, 0, checked) for parse in parses)

    def parse_block(self, sentences: Sequence[Sentence], first_id: int = 0, **options: Any) -> list[Parse]:
        """Parse sentences together. The same block gives the same result; a refusal, an empty Parse."""
        [parses] = self.parse_blocks([sentences], first_id, **options)
        return parses

    def parse_blocks(
        self, blocks: Iterable[Sequence[Sentence]], first_id: int = 0, **options: Any
    ) -> Iterator[list[Parse]]:
        """`parse_block` for each block, which is parsed while the one before is used."""
        if not isinstance(first_id, Integral):
            raise TparseError(f"first_id must be a whole number, not {first_id!r}")
        lists = (
            Block(map(_checked_sentence, _each(block, "sentences"))) for block in _each(blocks, "blocks")
        )
        return (list(parses) for parses in self._pipeline(lists, int(first_id), self.check(**options)))

    def _pipeline(
        self, blocks: Iterable[Sequence[Sentence]], first_id: int, options: Options
    ) -> Iterator[Iterator[Parse]]:
        if os.getpid() != self._process and (torch := sys.modules.get("torch")):
            torch.set_num_threads(1)  # a fork leaves OpenMP's threads behind, and it would wait for ever
        yield from parsed(self.scorer, self.threads, blocks, first_id, options)


def _checked_threads(threads: Any) -> int | None:
    if threads is not None and (
        isinstance(threads, bool) or not isinstance(threads, Integral) or threads < 1
    ):
        raise TparseError(f"threads must be a whole number, 1 or more, not {threads!r}")
    return None if threads is None else int(threads)


def _checked_sentence(sentence: object) -> Sentence:
    if not isinstance(sentence, Sentence):
        raise TparseError(
            f"expected a Sentence, not {type(sentence).__name__}: use parse for text, parse_tokens for tokens"
        )
    return sentence


def _each(items: Iterable[T], what: str) -> Iterator[T]:
    try:
        return iter(items)
    except TypeError:
        raise TparseError(f"expected {what}, not {type(items).__name__}") from None
