"""Roth and Çano's judge: how grammatical a whole sentence is once a pro-form has replaced a span."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

from tparse.errors import TparseError
from tparse.models import tensors
from tparse.models.encoder import Base
from tparse.models.folder import ModelFolder
from tparse.models.hardware import batch_tokens
from tparse.models.judges.grammaticality import Judge, Question
from tparse.models.judges.sifting import sifted_charts
from tparse.models.judges.spans import Item, viewed
from tparse.models.pieces import MAX_PIECES, Pieces, View
from tparse.models.vocabulary import piece_id
from tparse.probes import Probe
from tparse.probes.files import from_table
from tparse.scoring import Charts
from tparse.text import Sentence

WEIGHTS = "judge.safetensors"
CONTEXT = 200
"""Pieces on each side of the pro-form; only an enormous sentence has more."""

_MARKERS = {"madeupword0000": (" [", " <", " {"), "madeupword0001": (" ]", " >", " }")}
"""<S> and <E> are two fillers of RoBERTa's vocabulary. No text yields them, as letters and digits never share
a piece. They were never trained, so each starts as the mean of some brackets, which RoBERTa reads across."""


class PaperJudge(Judge):
    """A judge with one output, which sees <S> and <E> around the pro-form if it is `marked`."""

    def __init__(self, base: Base, marked: bool) -> None:
        super().__init__(base, outputs=1, hidden=128)
        self.marked = marked
        self.pieces = Pieces(self.encoder.pieces.tokenizer, quotes=True)
        self.markers = [piece_id(self.pieces.tokenizer, name) for name in _MARKERS]
        table = self.encoder.model.get_input_embeddings().weight.data
        for marker, brackets in zip(self.markers, _MARKERS.values(), strict=True):
            table[marker] = table[[self.pieces.encode(bracket)[0] for bracket in brackets]].mean(0)

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        weights = folder.read(WEIGHTS)
        judge = cls(Base(**folder.manifest["base"]), folder.manifest["scheme"] == "focused")
        tensors.restore(judge, weights)
        return judge

    def question(self, sentence: Sentence, view: View, start: int, end: int, form: str) -> Question:
        """The sentence with `form` in the place of tokens start to end. It keeps no trace of them."""
        ids, at = view
        left, middle, right = ids[: at[start]], self.pieces.encode(f" {form}"), ids[at[end] :]
        if len(middle) > MAX_PIECES - 2 * CONTEXT - 2:
            raise TparseError(f"the pro-form {form[:40]!r}... is too long")
        if sentence.forms[end - 1] in ("$", "#") and end in sentence.words:  # it was joined to that word
            right = self.pieces.encode(f" {sentence.forms[end]}") + ids[at[end + 1] :]
        left, right = left[-CONTEXT:], right[:CONTEXT]
        if not self.marked:
            return unmarked(left + middle + right)
        opening, closing = self.markers
        return (*left, opening, *middle, closing, *right), len(left), len(left) + len(middle) + 1

    def token_logits(self, spans: Sequence[Item], probes: Sequence[Probe]) -> NDArray[np.float32]:
        """(spans, probes), for spans of tokens. A probe with several forms has the best of their logits."""
        check_outside(probes)
        forms = [form for probe in probes for form in probe.forms]
        firsts = np.cumsum([0] + [len(probe.forms) for probe in probes[:-1]])
        logits = np.empty((len(spans), len(forms)), np.float32)
        step = batch_tokens(tensors.device_of(self))  # bounds the questions that are held at once
        for at in range(0, len(spans), step):
            part = list(viewed(self.pieces, spans[at : at + step]))
            questions = [self.question(*span, form) for span in part for form in forms]
            logits[at : at + step] = self.ask(questions).reshape(len(part), -1)
        return np.maximum.reduceat(logits, firsts, axis=1)


def unmarked(ids: tuple[int, ...]) -> Question:
    """A question with no part in focus: the head reads the piece that opens the sentence."""
    return ids, -1, -1


def check_outside(probes: Sequence[Probe]) -> None:
    if inside := [probe.name for probe in probes if probe.kind != "outside"]:
        raise TparseError(
            f"the paper's judge takes only pro-forms, and {inside[0]!r} is an inside probe:"
            " use --probes full, greedy, cao or a file of outside probes, or --model judges"
        )


class PaperScorer:
    """A span's score is the logit of the pro-form that fits best. Any pro-form will do, trained on or not."""

    threads = 1

    def __init__(
        self, judge: PaperJudge, probes: Sequence[Probe], device: torch.device, folder: ModelFolder
    ) -> None:
        self.judge, self.probes = judge.ready(device), tuple(probes)
        self.calibration, self.language, self.labels = folder.calibration, folder.language, folder.labels
        self.batch_tokens = batch_tokens(device) // 8

    @classmethod
    def load(cls, folder: ModelFolder, device: torch.device, probes: Sequence[Probe] | None = None) -> Self:
        probes = probes or from_table(folder.manifest.get("probes", {"extends": "greedy"}))
        check_outside(probes)
        return cls(PaperJudge.load(folder), probes, device, folder)

    def logits(self, items: Sequence[Item], probes: Sequence[Probe] | None = None) -> NDArray[np.float32]:
        """(items, probes), for spans of words: above zero, the rewritten sentence looks natural."""
        return self.token_logits([(sentence, *sentence.extent(i, j)) for sentence, i, j in items], probes)

    def token_logits(
        self, spans: Sequence[Item], probes: Sequence[Probe] | None = None
    ) -> NDArray[np.float32]:
        """As `logits`, for spans of tokens, which may begin or end with punctuation."""
        return self.judge.token_logits(spans, probes or self.probes)

    def score(self, sentences: Sequence[Sentence], labels: bool = False) -> Charts:
        return sifted_charts(sentences, self.ask, self.labels, labels)

    def ask(self, items: Sequence[Item]) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        """Each span's best logit, and the label of that pro-form."""
        logits = self.logits(items)
        own = np.array([self.labels.index(p.label) if p.label in self.labels else 0 for p in self.probes])
        return logits.max(1), own[logits.argmax(1)]
