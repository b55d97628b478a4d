"""The judge that ships as "paper": one small judge that learns the mean logit of several focused ones."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from tparse.batches import by_length
from tparse.models import tensors
from tparse.models.encoder import Base
from tparse.models.folder import ModelFolder, steps_after, write_folder
from tparse.models.hardware import pick_device
from tparse.models.judges.grammaticality import Question
from tparse.models.judges.rewriting import WEIGHTS, PaperJudge, PaperScorer
from tparse.paper.rewrites import Rewrite
from tparse.paper.schemes import Recipe, question_of, train_paper
from tparse.probes import load_probes
from tparse.text import Sentence
from tparse.training.corpus import well_formed
from tparse.training.loop import Schedule, fit
from tparse.training.workspace import Workspace


@dataclass(frozen=True)
class AveragingRecipe:
    judges: tuple[tuple[str, Recipe], ...] = ()
    """The set of pro-forms that each is trained on, and its budget."""
    base: Base = Base()
    trials: int = 400_000
    schedule: Schedule = Schedule(rate=1.5e-3, batch_tokens=4096)


def train_shipped(
    sentences: Sequence[Sentence], output: Path, recipe: AveragingRecipe, work: Workspace
) -> None:
    sentences, device, seed = well_formed(sentences), pick_device(work.device), recipe.schedule.seed
    judges = [work.folder / f"judge-{number}" for number in range(len(recipe.judges))]
    for number, (judge, (probes, own)) in enumerate(zip(judges, recipe.judges, strict=True)):
        if not judge.exists():
            checkpoint = judge.with_suffix(".safetensors")
            train_paper(
                sentences, "focused", load_probes(probes), judge, device, seed + number, checkpoint, own
            )
    trials = random_trials(sentences, recipe.trials, random.Random(seed))
    wanted = np.mean([verdicts(judge, trials, device) for judge in judges], 0)
    mimic(judges, trials, wanted, output, recipe, work)


def random_trials(sentences: Sequence[Sentence], count: int, rng: random.Random) -> list[Rewrite]:
    """Spans of any length, short ones oftener. Three in four get a pro-form of the greedy set."""
    sets, trials = [load_probes("greedy")] * 3 + [load_probes("complement")], []
    for sentence in rng.choices(sentences, k=count):
        lengths = range(2, len(sentence.tokens))
        [length] = rng.choices(lengths, [1 / length for length in lengths])
        start, probe = rng.randint(0, len(sentence.tokens) - length), rng.choice(rng.choice(sets))
        trials.append(Rewrite(sentence, False, rng.choice(probe.forms), start, start + length))
    return trials


def verdicts(model: Path, trials: Sequence[Rewrite], device: torch.device) -> NDArray[np.float32]:
    judge = PaperScorer.load(ModelFolder.open(model), device).judge
    return judge.ask([question_of(judge, trial) for trial in trials])[:, 0]


def mimic(
    judges: Sequence[Path],
    trials: Sequence[Rewrite],
    wanted: NDArray[np.float32],
    output: Path,
    recipe: AveragingRecipe,
    work: Workspace,
) -> None:
    """Train a new judge to give the wanted logits, and write its model folder."""
    device, schedule = pick_device(work.device), recipe.schedule
    torch.manual_seed(schedule.seed)
    judge = PaperJudge(recipe.base, marked=True).to(device)
    items = [(question_of(judge, trial), logit) for trial, logit in zip(trials, wanted.tolist(), strict=True)]
    groups = by_length([len(ids) + 2 for (ids, _, _), _ in items], schedule.batch_tokens)

    def loss(batch: Sequence[tuple[Question, float]]) -> Tensor:
        questions, logits = zip(*batch, strict=True)
        given = judge(questions)[:, 0].float()
        return functional.mse_loss(given, torch.tensor(logits, device=device), reduction="sum")

    batches = [[items[k] for k in group] for group in groups]
    fit(judge, batches, loss, schedule, "Learning the judges' mean", work.folder / "mean.safetensors")
    settings = {
        "scheme": "focused",
        "calibration": [1.0, 0.0],
        "base": asdict(recipe.base),
        "steps": steps_after(judges, "averaging", trials=len(trials), schedule=asdict(schedule)),
    }
    write_folder(output, "paper", settings, {WEIGHTS: tensors.dump(judge)})
