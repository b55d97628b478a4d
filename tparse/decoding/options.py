"""What a caller may ask of a tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real

from tparse.decoding.constraints import Bracket
from tparse.errors import TparseError

MAX_K_BEST = 1_000
STYLES = ("binary", "penn")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keyword arguments of a Parser's methods."""

    style: str = "binary"
    """Either "binary", or "penn" for flat phrases with the Penn Treebank's labels and tags."""
    k_best: int | None = None
    """How many alternatives to list."""
    labels: bool = False
    min_confidence: float | None = None
    """Spans whose confidence is below this are left out."""
    confidence: bool = True
    """False saves the time that confidences take, and leaves them None, unless there is a minimum."""
    fix: Sequence[Bracket] = ()
    """Brackets that every sentence's tree must have."""
    forbid: Sequence[Bracket] = ()
    """Brackets whose words no node of any sentence's tree may span exactly."""

    def __post_init__(self) -> None:
        if self.style not in STYLES:
            raise TparseError(f"the style must be binary or penn, not {self.style!r}")
        k, least = self.k_best, self.min_confidence
        if k is not None and not (isinstance(k, Integral) and 1 <= k <= MAX_K_BEST):
            raise TparseError(f"k-best must be a whole number from 1 to {MAX_K_BEST:,}, not {k!r}")
        if least is not None and not (isinstance(least, Real) and 0 <= least <= 1):
            raise TparseError(f"the minimum confidence must be from 0 to 1, not {least!r}")
        for name in ("fix", "forbid"):
            brackets = getattr(self, name)
            listed = (brackets,) if isinstance(brackets, str) else tuple(() if brackets is None else brackets)
            object.__setattr__(self, name, listed)
