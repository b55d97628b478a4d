"""From judges to a one-pass network, in rounds. docs/strict.md describes them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from tparse.errors import TparseError
from tparse.models.encoder import Base
from tparse.models.folder import steps_after
from tparse.models.hardware import pick_device
from tparse.models.judges.pair import best_labels
from tparse.models.judges.spans import Item
from tparse.models.large.committee import LargeNetwork
from tparse.probes import load_probes
from tparse.probes.files import to_table
from tparse.scoring import LABELS
from tparse.text import Sentence
from tparse.training.corpus import well_formed
from tparse.training.judges.contrast import JudgesRecipe
from tparse.training.keys import key_of
from tparse.training.loop import Schedule
from tparse.training.strict.panel import Panel
from tparse.training.strict.pupil import Chart, Pupil, marginals_of
from tparse.training.workspace import Workspace

_RULED_OUT = -30.0
"""The score of a span that was too unlikely to be judged."""


@dataclass(frozen=True)
class StrictRecipe:
    base: Base = Base(frozen=8)
    members: int = 3
    searched: int = 200_000
    """The most sentences in which the probes' occurrences are sought."""
    each: int = 600
    judging: Schedule = Schedule(epochs=3, batch_tokens=1600, decay=0.1)
    rounds: tuple[tuple[int, int, int], ...] = ((300, 6, 14), (450, 15, 30), (250, 22, 40))
    """How many new sentences each round judges, and their fewest and most words."""
    plausible: float = 0.025
    """After the first round, only spans with a greater marginal are judged."""
    refinings: int = 2
    """How many times the judges then learn from the network's confident spans, and teach it again."""
    refining: Schedule = Schedule(epochs=2, rate=5e-4, batch_tokens=1600, decay=0.1)
    learning: Schedule = Schedule(epochs=5, rate=3e-3, batch_tokens=700, warmup=0.1, decay=0.3)
    charted: int = 4_000
    """The sentences on which the last network learns the charts of the one before."""
    sharpening: float = 1.6
    finishing: Schedule = Schedule(epochs=2, rate=3e-3, batch_tokens=700, warmup=0.1, decay=0.3)


@dataclass
class Docket:
    """The sentences that have been judged, and which of their spans."""

    sentences: list[Sentence] = field(default_factory=list)
    cells: list[NDArray[np.bool_]] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)

    def add(self, sentence: Sentence, cells: NDArray[np.bool_]) -> None:
        self.sentences.append(sentence)
        self.cells.append(cells)
        self.items += [(sentence, i, j) for i, j in np.argwhere(cells).tolist()]

    def values(self, charts: Sequence[Chart]) -> NDArray[Any]:
        """The charts' values for the items."""
        return np.concatenate([chart[cells] for chart, cells in zip(charts, self.cells, strict=True)])

    def charts(self, values: NDArray[Any], others: float) -> list[Chart]:
        """The reverse: charts that hold the items' values."""
        charts = [np.full(cells.shape, others, values.dtype) for cells in self.cells]
        ends = np.cumsum([cells.sum() for cells in self.cells])
        for chart, cells, own in zip(charts, self.cells, np.split(values, ends[:-1]), strict=True):
            chart[cells] = own
        return charts


def train_strict(
    sentences: Sequence[Sentence],
    output: Path,
    work: Workspace,
    seed: int = 0,
    recipe: StrictRecipe | None = None,
    probes: str | Path = "strict",
) -> None:
    """Write the model that ships as "strict", from shuffled sentences.

    Their order alone settles the judges and the rounds, so that runs with other seeds share the
    readings, which are most of the cost.
    """
    recipe = recipe or StrictRecipe()
    sentences = well_formed(sentences)[: recipe.searched]
    judging = JudgesRecipe(recipe.base, recipe.judging, recipe.each)
    panel = Panel.trained(sentences, load_probes(probes), judging, work)
    steps = steps_after((), "strict", probes=to_table(panel.probes), **_settings(sentences, recipe, seed))
    _teach(sentences, panel, recipe, work, seed).save(output, {"calibration": (1.0, 0.0), "steps": steps})


def teacher_from_judges(
    sentences: Sequence[Sentence],
    judges: str,
    output: Path,
    work: Workspace,
    seed: int = 0,
    recipe: StrictRecipe | None = None,
) -> None:
    """Write a model of the kind "large" that has learnt from the judges in a model folder alone."""
    recipe = recipe or StrictRecipe()
    sentences = well_formed(sentences)[: recipe.searched]
    network = _teach(sentences, Panel.stored(judges, work), recipe, work, seed)
    steps = steps_after([judges], "strict", **_settings(sentences, recipe, seed))
    network.save(output, {"calibration": (1.0, 0.0), "steps": steps})


def _settings(sentences: Sequence[Sentence], recipe: StrictRecipe, seed: int) -> dict[str, Any]:
    return {"recipe": asdict(recipe), "seed": seed, "sentences": len(sentences), "text": key_of(sentences)}


def _teach(
    sentences: Sequence[Sentence], panel: Panel, recipe: StrictRecipe, work: Workspace, seed: int
) -> LargeNetwork:
    if not any(count and _some(sentences, 1, *words) for count, *words in recipe.rounds):
        raise TparseError("the text has no sentence of a length that the judges are asked about")
    torch.manual_seed(0)
    pupil, docket = Pupil(LargeNetwork(recipe.base, recipe.members), pick_device(work.device)), Docket()

    def learn(logits: NDArray[np.float32], own_seed: int) -> None:
        charts = docket.charts(panel.scores(docket.items, logits), _RULED_OUT)
        pupil.learn(docket.sentences, charts, replace(recipe.learning, seed=own_seed))

    for number, wanted in enumerate(recipe.rounds):
        floor, judged = recipe.plausible if docket.items else 0.0, set(map(id, docket.sentences))
        new = _some([sentence for sentence in sentences if id(sentence) not in judged], *wanted)
        for sentence, chart in zip(new, pupil.charts(new), strict=True):
            cells = marginals_of(chart) > floor
            cells[0, -1] = False  # every tree has the whole sentence
            docket.add(sentence, cells)
        if docket.items:
            learn(logits := panel.logits(docket.items), hash((0, number)))
    for number in range(recipe.refinings if docket.items else 0):
        own_seed = hash((seed, len(recipe.rounds) + number))
        beliefs = docket.values(list(map(marginals_of, pupil.charts(docket.sentences))))
        panel.refine(docket.items, beliefs, replace(recipe.refining, seed=own_seed))
        learn(logits, own_seed)

    more = sentences[-recipe.charted :]
    charts = [chart * np.float32(recipe.sharpening) for chart in pupil.charts(more)]
    pupil.learn(more, charts, replace(recipe.finishing, seed=seed))
    _name_spans(pupil, panel, docket, replace(recipe.learning, seed=seed))
    return pupil.network


def _name_spans(pupil: Pupil, panel: Panel, docket: Docket, schedule: Schedule) -> None:
    """A span has the label of the probes that it passes best."""
    whole = [(sentence, 0, len(sentence.words)) for sentence in docket.sentences]
    parts, roots = (best_labels(panel.logits(items), panel.probes, LABELS) for items in (docket.items, whole))
    charts = docket.charts(parts, 0)
    for chart, root in zip(charts, roots, strict=True):
        chart[0, -1] = root
    pupil.learn_labels(docket.sentences, charts, schedule)


def _some(sentences: Sequence[Sentence], count: int, fewest: int, most: int) -> list[Sentence]:
    return list(islice((sentence for sentence in sentences if fewest <= len(sentence.words) <= most), count))
