"""The seven judges and their verdicts, each made once and then kept in a work folder."""

import io
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from tparse.disk import write_file
from tparse.models.folder import ModelFolder
from tparse.models.hardware import pick_device
from tparse.models.judges.rewriting import PaperJudge, PaperScorer
from tparse.pairwise import Pair, combine, probe_logits
from tparse.pairwise.combiners import Logits, Wins
from tparse.pairwise.pairs import dump_pairs
from tparse.pairwise.verdicts import token_spans
from tparse.paper.schemes import COLA, SHORT, WHOLE, Recipe, train_paper
from tparse.probes import Probe, load_probes
from tparse.text import Sentence
from tparse.training.keys import key_of
from tparse.training.loop import Schedule

CONTRASTIVE = ("non-focused", "focused")
TRAINING_SETS = ("full", "greedy", "complement")
JUDGES = {"cola": ("cola", "full")} | {
    f"{scheme}-{probes}": (scheme, probes) for scheme in CONTRASTIVE for probes in TRAINING_SETS
}
"""Each judge's scheme, and the set of pro-forms that it is trained on."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Preset:
    contrastive: Recipe
    cola: Recipe
    best_epoch: bool
    """Whether the epoch that does best on dev is kept, rather than the last."""


_AS_PUBLISHED = Recipe(
    WHOLE,
    Schedule(epochs=10, rate=1e-5, batch_tokens=512, warmup=0.06, decay=0.1),
    sentences=10**9,
    each=10**9,
    repeats=1,
)
PRESETS = {"paper": Preset(_AS_PUBLISHED, _AS_PUBLISHED, True), "cpu": Preset(SHORT, COLA, False)}


@dataclass
class Experiment:
    """Files are named by a hash of all that they depend on, so a changed setting redoes only what it touches.

    No two judges share a file: separate processes may work on separate judges at once.
    """

    work: Path
    preset: Preset
    text: Callable[[], list[Sentence]]
    text_key: str
    """Changes when the text does, and spares reading it."""
    cola: Path
    pairs: Mapping[str, Sequence[Pair]]
    """Under "dev", "test" and any other name."""
    seed: int = 0
    device: str = "auto"
    _loaded: dict[str, PaperScorer] = field(default_factory=dict)

    @cached_property
    def _sentences(self) -> list[Sentence]:
        return self.text()

    @cached_property
    def _pair_keys(self) -> dict[str, str]:
        return {split: key_of(dump_pairs(pairs)) for split, pairs in self.pairs.items()}

    def manifest(self, judge: str) -> dict[str, Any]:
        return ModelFolder.open(self._trained(judge)).manifest

    def wins(self, judge: str, split: str, probes: Sequence[Probe], combiner: str = "max") -> Wins:
        return combine(self.logits(judge, split, probes), probes, combiner)

    def logits(self, judge: str, split: str, probes: Sequence[Probe]) -> Logits:
        """(pairs, 2, probes)"""
        return np.concatenate([self._column(judge, split, probe) for probe in probes], axis=2)

    def _column(self, judge: str, split: str, probe: Probe) -> Logits:
        model = self._trained(judge)
        folder = ModelFolder.open(model)
        path = model.with_name(
            f"{split}-{key_of(folder.fingerprint, self._pair_keys[split], probe.forms)}.npy"
        )
        if not path.exists():
            _log.info("%s: judging %r on %s", judge, probe.name, split)
            if judge not in self._loaded:
                self._loaded = {judge: PaperScorer.load(folder, pick_device(self.device))}
            buffer = io.BytesIO()
            np.save(buffer, probe_logits(self._loaded[judge], self.pairs[split], [probe]))
            write_file(path, buffer.getvalue())
        return np.load(path)

    def _trained(self, judge: str) -> Path:
        scheme, name = JUDGES[judge]
        probes, supervised = load_probes(name), scheme == "cola"
        recipe = self.preset.cola if supervised else self.preset.contrastive
        data = self.cola if supervised else (self.text_key, [p.forms for p in probes])
        dev = self.pairs["dev"] if self.preset.best_epoch else ()
        home = self.work / f"{judge}-{key_of(recipe, data, self.seed, dev and self._pair_keys['dev'])}"
        model, unfinished, checkpoint = home / "model", home / "unfinished", home / "checkpoint"
        if not model.exists():
            _log.info("%s: training in %s", judge, home)
            device = pick_device(self.device)
            source = self.cola if supervised else self._sentences
            home.mkdir(parents=True, exist_ok=True)
            measure = partial(greedy_accuracy, dev) if dev else None
            train_paper(source, scheme, probes, unfinished, device, self.seed, checkpoint, recipe, measure)
            unfinished.rename(model)
            checkpoint.unlink()
        return model


def greedy_accuracy(pairs: Sequence[Pair], judge: PaperJudge) -> float:
    """What chooses a judge's best epoch."""
    probes = load_probes("greedy")
    logits = judge.token_logits(token_spans(pairs), probes).reshape(len(pairs), 2, -1)
    return float(combine(logits, probes).mean())
