"""An experiment's results as Markdown, each cell beside the paper's."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from evalb import bootstrap_interval
from tparse.pairwise import Accuracy, select_greedily
from tparse.pairwise.combiners import Wins
from tparse.paper import published
from tparse.paper.experiment import JUDGES, TRAINING_SETS, Experiment
from tparse.paper.published import Cell, Claim
from tparse.probes import Probe, load_probes


class Difference(NamedTuple):
    """Between two accuracies on the same pairs, with its paired 95% interval."""

    mean: float
    low: float
    high: float


def prepare(experiment: Experiment, judge: str) -> None:
    """Do all the training and judging that the tables need of one judge."""
    for split in ("dev", "test"):
        every = judge.endswith("-full") or (judge, split) == ("cola", "dev")
        for name in published.SCORING_SETS if every else ["greedy"]:
            experiment.logits(judge, split, load_probes(name))
    if judge == "cola":
        experiment.logits(judge, "examples", load_probes("greedy"))


def report(experiment: Experiment) -> str:
    """It quotes no sentence of the treebank."""
    dev, test = (len(experiment.pairs[split]) for split in ("dev", "test"))
    parts = [
        f"Ours are accuracies on {dev:,} dev and {test:,} test pairs, with 95% bootstrap intervals.",
        "### Combiners\n\nThe CoLA judge and the full set, on dev.",
        _table(
            ["combiner", "ours", "paper"],
            (
                [cell.combiner, *_beside(experiment, cell, value)]
                for cell, value in published.COMBINERS.items()
            ),
        ),
        *_table_1(experiment),
        *_tables_2_and_3(experiment),
        "### Table 4: examples\n\nThe pro-form of the greedy set that the CoLA judge finds best. The"
        " sentences are ours, built like the paper's.",
        _table_4(experiment),
        "### The paper's claims\n\nA claim held if every paired 95% interval bears it out, and failed if one"
        " contradicts it.",
        *(part for claim in published.CLAIMS for part in _claim(experiment, claim)),
        *_budgets(experiment),
    ]
    return "\n\n".join(parts) + "\n"


def dev_examples(experiment: Experiment) -> str:
    """Table 4 from the treebank itself: the CoLA judge's first two hits on dev, and its first miss."""
    wins = experiment.wins("cola", "dev", load_probes("greedy"))
    chosen = [*wins.nonzero()[0][:2], *(~wins).nonzero()[0][:1]]
    rows = (row for index in chosen for row in _example(experiment, "dev", index))
    return _table(["", "sentence", "predicted", "constituent"], rows) + "\n"


def _table_1(experiment: Experiment) -> Iterator[str]:
    yield "### Table 1: sets of pro-forms\n\nThe CoLA judge, on dev. The last row is Cao's set."
    yield _table(
        ["pro-forms", "ours", "paper"],
        (
            [_names(_probes(cell)), *_beside(experiment, cell, value)]
            for cell, value in published.TABLE_1.items()
        ),
    )
    full = load_probes("full")
    steps = select_greedily(experiment.logits("cola", "dev", full), full)
    yield "Greedy selection, run afresh with our judge, adds these. Other tables keep the paper's greedy set."
    yield _table(["pro-form added", "ours"], ([probe.name, str(Accuracy.of(wins))] for probe, wins in steps))


def _tables_2_and_3(experiment: Experiment) -> Iterator[str]:
    def table(
        values: dict[tuple[str, str], tuple[float, float, float]],
        titles: Iterable[str],
        sets: list[tuple[str, str]],
    ) -> str:
        rows = []
        for (split, scheme), row in values.items():
            cells = [Cell(f"{scheme}-{trained}", split, scored) for trained, scored in sets]
            texts = (
                text
                for cell, value in zip(cells, row, strict=True)
                for text in _beside(experiment, cell, value)
            )
            rows.append([split, scheme, *texts])
        return _table(["data", "scheme", *(text for title in titles for text in (title, "paper"))], rows)

    yield "### Table 2: the set trained on\n\nScored with the greedy set."
    yield table(published.TABLE_2, TRAINING_SETS, [(name, "greedy") for name in TRAINING_SETS])
    yield "### Table 3: the set scored with\n\nTrained on the full set."
    yield table(
        published.TABLE_3, published.SCORING_SETS, [("full", name) for name in published.SCORING_SETS]
    )


def _table_4(experiment: Experiment) -> str:
    rows = []
    for index, (first, second, won) in enumerate(published.TABLE_4):
        theirs = [["", ""], [first, _yes(won)], [second, _yes(not won)]]
        rows += [a + b for a, b in zip(_example(experiment, "examples", index), theirs, strict=True)]
    return _table(["", "sentence", "predicted", "constituent", "paper's pro-form", "paper predicted"], rows)


def _example(experiment: Experiment, split: str, index: int) -> list[list[str]]:
    probes, pair = load_probes("greedy"), experiment.pairs[split][index]
    tokens, logits = pair.sentence.tokens, experiment.logits("cola", split, probes)[index]
    rows = [["original", " ".join(tokens), "", ""]]
    for side, (start, end) in enumerate((pair.constituent, pair.other)):
        text = " ".join([*tokens[:start], f"**{probes[logits[side].argmax()].forms[0]}**", *tokens[end:]])
        rows.append(["replaced", text, _yes(logits[side].max() > logits[1 - side].max()), _yes(side == 0)])
    return rows


def verdict(differences: Sequence[Difference], margin: float) -> str:
    if all(each.low > -margin for each in differences):
        return "held"
    return "failed" if any(each.high < -margin for each in differences) else "not settled"


def _claim(experiment: Experiment, claim: Claim) -> Iterator[str]:
    differences, rows = [], []
    for first, second in claim.comparisons:
        gains = _wins(experiment, first).astype(float) - _wins(experiment, second)
        each = Difference(gains.mean(), *bootstrap_interval(gains.tolist()))
        differences.append(each)
        names = [f"{cell.judge}, {cell.combiner} over {cell.probes}" for cell in (first, second)]
        figure = f"{each.mean:+.3f} ({each.low:+.3f} to {each.high:+.3f})"
        rows.append([first.split, *names, figure, verdict([each], claim.margin)])
    yield f"{claim.text}: **{verdict(differences, claim.margin)}**."
    yield _table(["data", "this", "against", "difference", "verdict"], rows)


def _budgets(experiment: Experiment) -> Iterator[str]:
    rows = []
    for judge in JUDGES:
        manifest = experiment.manifest(judge)
        base = manifest["base"]
        trained = f"adapters on {base['layers'] - base['frozen']}" if base["rank"] else "all fine-tuned"
        epoch = f"{manifest['epoch']} of {manifest['schedule']['epochs']}"
        rows.append([judge, f"{base['layers']}, {trained}", f"{manifest['examples']:,}", epoch])
    yield "### What each judge was given"
    yield _table(["judge", "layers", "examples an epoch", "epoch kept"], rows)
    counts = experiment.manifest("focused-full")["occurrences"]
    yield (
        "Natural occurrences used: "
        + "; ".join(f"*{name}* {count:,}" for name, count in counts.items())
        + "."
    )


def _probes(cell: Cell) -> Sequence[Probe]:
    return load_probes(cell.probes)[: cell.first]


def _wins(experiment: Experiment, cell: Cell) -> Wins:
    return experiment.wins(cell.judge, cell.split, _probes(cell), cell.combiner)


def _beside(experiment: Experiment, cell: Cell, theirs: float) -> tuple[str, str]:
    return str(Accuracy.of(_wins(experiment, cell))), f"{theirs:.4f}"


def _names(probes: Iterable[Probe]) -> str:
    return ", ".join(probe.name for probe in probes)


def _yes(truth: bool) -> str:
    return "yes" if truth else "no"


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join("| " + " | ".join(text.replace("|", "\\|") for text in line) + " |" for line in lines)
