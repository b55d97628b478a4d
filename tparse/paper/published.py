"""What Roth and Çano report, cell by cell, and what they conclude from it."""

from typing import NamedTuple

from tparse.pairwise import Pair
from tparse.text import Sentence


class Cell(NamedTuple):
    """One accuracy: of a judge, on a split, scoring with a set of pro-forms or with its first few."""

    judge: str
    split: str
    probes: str = "greedy"
    combiner: str = "max"
    first: int | None = None


COMBINERS = {
    Cell("cola", "dev", "full", "max"): 0.7697,
    Cell("cola", "dev", "full", "average"): 0.756,
    Cell("cola", "dev", "full", "voting"): 0.7075,
}
TABLE_1 = {
    Cell("cola", "dev", first=1): 0.7500,
    Cell("cola", "dev", first=2): 0.7763,
    Cell("cola", "dev", first=3): 0.7883,
    Cell("cola", "dev"): 0.7996,
    Cell("cola", "dev", "cao"): 0.6848,
}

TABLE_2 = {  # trained on full, greedy and complement
    ("dev", "non-focused"): (0.8188, 0.7075, 0.7913),
    ("test", "non-focused"): (0.8399, 0.7189, 0.7841),
    ("dev", "focused"): (0.8433, 0.8242, 0.8206),
    ("test", "focused"): (0.8560, 0.8152, 0.8160),
}
SCORING_SETS = ("full", "greedy", "cao")
TABLE_3 = {
    ("dev", "non-focused"): (0.7075, 0.8188, 0.7243),
    ("test", "non-focused"): (0.7142, 0.8399, 0.7470),
    ("dev", "focused"): (0.7907, 0.8433, 0.7518),
    ("test", "focused"): (0.7922, 0.8560, 0.7602),
}


def _pair(text: str, constituent: tuple[int, int], other: tuple[int, int], label: str) -> Pair:
    return Pair(Sentence.from_tokens(text.split()), constituent, other, label)


EXAMPLES = [
    _pair("Ms. Ito thinks it will be harder to keep Port Alder afloat since she 's now on the mayor 's"
          " staff .", (12, 21), (10, 19), "SBAR"),
    _pair("Several grain traders were equally gloomy .", (3, 6), (2, 5), "VP"),
    _pair("On Monday morning , more than half of the clerks in hats and gloves piled up sandbags to hold back"
          " the water of this and , perhaps , later floods .", (20, 30), (1, 11), "NP"),
]  # fmt: skip
"""Built like the sentences of Table 4, which belong to the licensed treebank."""
TABLE_4 = (("this way", "it", True), ("did so", "of it", True), ("did so", "this way", False))
"""For each: the best pro-form for the constituent and for its rival, and whether the constituent won."""


class Claim(NamedTuple):
    """In each comparison, the first cell is above the second, or at most `margin` below it."""

    text: str
    comparisons: list[tuple[Cell, Cell]]
    margin: float = 0.0


_MAX, *_OTHER_COMBINERS = COMBINERS
_FULL = [Cell("non-focused-full", "test"), Cell("focused-full", "test")]
_SCHEMES = ("non-focused", "focused")

CLAIMS = [
    Claim("The maximum beats the average and voting", [(_MAX, other) for other in _OTHER_COMBINERS]),
    Claim(
        "The greedy set beats Cao's",
        [(cell, cell._replace(probes="cao")) for cell in (Cell("cola", "dev"), *_FULL)],
    ),
    Claim(
        "Focused training beats non-focused training and CoLA",
        [
            (Cell(f"focused-{probes}", "test"), Cell(f"non-focused-{probes}", "test"))
            for probes in ("full", "greedy", "complement")
        ]
        + [(Cell("focused-full", "test"), Cell("cola", "test"))],
    ),
    Claim(
        "The complement set transfers: training on it is at most 0.02 worse than on the greedy set itself",
        [(Cell(f"{scheme}-complement", "test"), Cell(f"{scheme}-greedy", "test")) for scheme in _SCHEMES],
        margin=0.02,
    ),
    Claim(
        "Training on the full set and scoring with the greedy one is best",
        [
            (best, rival)
            for scheme, best in zip(_SCHEMES, _FULL, strict=True)
            for rival in (
                Cell(f"{scheme}-greedy", "test"),
                Cell(f"{scheme}-complement", "test"),
                best._replace(probes="full"),
            )
        ],
    ),
]
