"""The inside and the outside judge, whose verdicts on each span fill the chart."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from tparse.errors import TparseError
from tparse.models import tensors
from tparse.models.encoder import Base
from tparse.models.folder import ModelFolder, write_folder
from tparse.models.hardware import batch_tokens
from tparse.models.judges.grammaticality import Judge, Question
from tparse.models.judges.questions import may_take_comma, question
from tparse.probes.files import from_table, to_table
from tparse.probes.probe import Kind, Probe
from tparse.scoring import LABELS, Charts
from tparse.text import Sentence

Item = tuple[Sentence, int, int]
"""A span of a sentence's words."""

SHARPNESS = 0.6
"""Turns summed logits into log-potentials."""


def save_judges(
    path: Path, judges: Mapping[Kind, Judge], probes: Sequence[Probe], settings: dict[str, Any]
) -> None:
    manifest = {
        "bases": {kind: asdict(judge.encoder.base) for kind, judge in judges.items()},
        "probes": to_table(probes),
        **settings,
    }
    files = {f"{kind}.safetensors": tensors.dump(judge) for kind, judge in judges.items()}
    write_folder(path, "judges", manifest, files)


def every_span(sentences: Sequence[Sentence]) -> tuple[NDArray[np.bool_], list[Item]]:
    """The cells of a batch's charts that mean something, and their spans in the same order."""
    lengths = np.array([len(sentence.words) for sentence in sentences])
    starts, ends = np.indices((lengths.max() + 1,) * 2)
    cells = (starts + 2 <= ends) & (ends <= lengths[:, None, None])
    return cells, [(sentences[b], i, j) for b, i, j in np.argwhere(cells).tolist()]


def filled_charts(
    cells: NDArray[np.bool_], verdicts: NDArray[np.float32], labels: NDArray[np.intp] | None
) -> Charts:
    """Charts from a logit, and perhaps a label, for each of the cells."""
    scores = np.zeros(cells.shape, np.float32)
    scores[cells] = SHARPNESS * verdicts
    if labels is None:
        return Charts(scores)
    names = np.zeros(cells.shape, np.uint8)
    names[cells] = labels
    return Charts(scores, names)


def verdicts(logits: NDArray[np.float32], probes: Sequence[Probe]) -> NDArray[np.float32]:
    """For each span, the sum over the judges of a soft maximum of their probes' logits."""
    kinds = np.array([probe.kind for probe in probes])
    return np.sum([np.logaddexp.reduce(logits[:, kinds == kind], axis=1) for kind in np.unique(kinds)], 0)


class Judges:
    """A span scores by the probes that it passes best, one outside and one inside."""

    threads = 1

    def __init__(
        self,
        judges: Mapping[Kind, Judge],
        probes: Sequence[Probe],
        device: torch.device,
        calibration: tuple[float, float],
    ) -> None:
        self.judges = {kind: judge.ready(device) for kind, judge in judges.items()}
        self.probes, self.calibration = tuple(probes), calibration
        self.batch_tokens = batch_tokens(device) // 8
        self._columns = {kind: [i for i, probe in enumerate(probes) if probe.kind == kind] for kind in judges}

    @classmethod
    def load(cls, folder: ModelFolder, device: torch.device) -> Self:
        probes = from_table(folder.manifest["probes"])
        judges = {}
        for kind, base in folder.manifest["bases"].items():
            weights = folder.read(f"{kind}.safetensors")
            judges[kind] = Judge(Base(**base), sum(probe.kind == kind for probe in probes))
            tensors.restore(judges[kind], weights)
        return cls(judges, probes, device, folder.calibration)

    def logits(self, items: Sequence[Item], probes: Sequence[Probe] | None = None) -> NDArray[np.float32]:
        """(items, probes): above zero, a span is more like the probe's occurrences than a random span."""
        names = [probe.name for probe in self.probes]
        if unknown := [new.name for new in probes or () if not any(own.covers(new) for own in self.probes)]:
            differs = " (theirs of that name has other forms or another pattern)" * (unknown[0] in names)
            raise TparseError(
                f"these judges cannot score the probe {unknown[0]!r} without training on it{differs}: run"
                " tparse train judge --probes, or use --model paper, which takes any pro-form"
            )
        logits = np.empty((len(items), len(names)), np.float32)
        for kind, judge in self.judges.items():
            questions, firsts = self._questions(kind, items)
            if questions:
                logits[:, self._columns[kind]] = np.maximum.reduceat(judge.ask(questions), firsts)
        return logits if probes is None else logits[:, [names.index(probe.name) for probe in probes]]

    def _questions(self, kind: Kind, items: Sequence[Item]) -> tuple[list[Question], list[int]]:
        """One or two questions for each item, and where each item's begin."""
        pieces = self.judges[kind].encoder.pieces
        views = {key: pieces.view(sentence) for key, sentence in {id(s): s for s, _, _ in items}.items()}
        questions: list[Question] = []
        firsts = []
        for sentence, i, j in items:
            view, (start, end) = views[id(sentence)], sentence.extent(i, j)
            firsts.append(len(questions))
            questions.append(question(kind, view, start, end, pieces.mask))
            if kind == "outside" and may_take_comma(sentence.forms, start, end):
                questions.append(question(kind, view, start, end + 1, pieces.mask))
        return questions, firsts

    def score(self, sentences: Sequence[Sentence], labels: bool = False) -> Charts:
        cells, items = every_span(sentences)
        logits = self.logits(items)
        return filled_charts(cells, verdicts(logits, self.probes), self._labels(logits) if labels else None)

    def _labels(self, logits: NDArray[np.float32]) -> NDArray[np.intp]:
        """The label whose probes a span passes best: the inside judge says most, as it sees the span."""
        evidence = np.zeros((len(logits), len(LABELS)), np.float32)
        for kind, columns in self._columns.items():
            weight, floor = (1.0, -10) if kind == "inside" else (0.3, -3)
            for index, label in enumerate(LABELS):
                own = [column for column in columns if self.probes[column].label == label]
                evidence[:, index] += weight * logits[:, own].max(1, initial=floor)
        return evidence.argmax(1)
