"""The inside and the outside judge, whose verdicts fill the chart."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np
import torch
from numpy.typing import NDArray

from tparse.errors import TparseError
from tparse.models import tensors
from tparse.models.encoder import Base
from tparse.models.folder import ModelFolder, write_folder
from tparse.models.hardware import batch_tokens
from tparse.models.judges.grammaticality import Judge
from tparse.models.judges.questions import questions_about
from tparse.models.judges.sifting import sifted_charts
from tparse.models.judges.spans import Item
from tparse.probes.files import from_table, to_table
from tparse.probes.probe import Kind, Probe
from tparse.scoring import Charts
from tparse.text import Sentence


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


def verdicts(logits: NDArray[np.float32], probes: Sequence[Probe]) -> NDArray[np.float32]:
    """For each span, the sum over the judges of a soft maximum of their probes' logits."""
    kinds = np.array([probe.kind for probe in probes])
    return np.sum([np.logaddexp.reduce(logits[:, kinds == kind], axis=1) for kind in np.unique(kinds)], 0)


def best_labels(
    logits: NDArray[np.float32], probes: Sequence[Probe], labels: Sequence[str]
) -> NDArray[np.intp]:
    """The label whose probes a span passes best: the inside judge says most, as it sees the span."""
    evidence = np.zeros((len(logits), len(labels)), np.float32)
    for kind, weight, floor in (("inside", 1.0, -10), ("outside", 0.3, -3)):
        for index, label in enumerate(labels):
            own = [k for k, probe in enumerate(probes) if (probe.kind, probe.label) == (kind, label)]
            evidence[:, index] += weight * logits[:, own].max(1, initial=floor)
    return evidence.argmax(1)


class Judges:
    """A span scores by the probes that it passes best, one outside and one inside."""

    threads = 1

    def __init__(
        self,
        judges: Mapping[Kind, Judge],
        trained: Sequence[Probe],
        device: torch.device,
        folder: ModelFolder,
        probes: Sequence[Probe] | None = None,
    ) -> None:
        """The judges have an output for each trained probe. `probes` are those that fill the chart."""
        self.trained, self.probes = tuple(trained), tuple(probes or trained)
        self._outputs(self.probes)
        self.judges = {kind: judge.ready(device) for kind, judge in judges.items()}
        self.calibration, self.language, self.labels = folder.calibration, folder.language, folder.labels
        self.batch_tokens = batch_tokens(device) // 8

    @classmethod
    def load(cls, folder: ModelFolder, device: torch.device, probes: Sequence[Probe] | None = None) -> Self:
        trained = from_table(folder.manifest["probes"])
        judges = {}
        for kind, base in folder.manifest["bases"].items():
            weights = folder.read(f"{kind}.safetensors")
            judges[kind] = Judge(Base(**base), sum(probe.kind == kind for probe in trained))
            tensors.restore(judges[kind], weights)
        return cls(judges, trained, device, folder, probes)

    def logits(self, items: Sequence[Item], probes: Sequence[Probe] | None = None) -> NDArray[np.float32]:
        """(items, probes): above zero, a span is more like the probe's occurrences than a random span."""
        probes = probes or self.probes
        outputs = self._outputs(probes)
        logits = np.empty((len(items), len(probes)), np.float32)
        for kind, judge in self.judges.items():
            if items and (columns := [k for k, probe in enumerate(probes) if probe.kind == kind]):
                questions, firsts = questions_about(kind, judge.encoder.pieces, items)
                logits[:, columns] = np.maximum.reduceat(judge.ask(questions), firsts)[:, outputs[columns]]
        return logits

    def _outputs(self, probes: Sequence[Probe]) -> NDArray[np.intp]:
        """Which output of its judge answers for each probe."""
        if unknown := [new.name for new in probes if not any(own.covers(new) for own in self.trained)]:
            namesake = any(own.name == unknown[0] for own in self.trained)
            differs = " (theirs of that name has other forms or another pattern)" * namesake
            raise TparseError(
                f"these judges cannot score the probe {unknown[0]!r} without training on it{differs}: run"
                " tparse train judge --probes, or use --model paper, which takes any pro-form"
            )
        names = {kind: [own.name for own in self.trained if own.kind == kind] for kind in get_args(Kind)}
        return np.array([names[probe.kind].index(probe.name) for probe in probes])

    def score(self, sentences: Sequence[Sentence], labels: bool = False) -> Charts:
        return sifted_charts(sentences, self.ask, self.labels, labels)

    def ask(self, items: Sequence[Item]) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        """Each span's verdict and label."""
        logits = self.logits(items)
        return verdicts(logits, self.probes), best_labels(logits, self.probes, self.labels)
