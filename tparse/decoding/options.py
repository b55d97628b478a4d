"""What a caller may ask of a tree."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from tparse.decoding.constraints import Bracket, listed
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
    """Penn style always has them."""
    min_confidence: float | None = None
    """Spans whose confidence is below this are left out."""
    confidence: bool = True
    """False saves the time that confidences take, and leaves them None, unless there is a minimum."""
    fix: Sequence[Bracket] = ()
    """Brackets that every sentence's tree must have."""
    forbid: Sequence[Bracket] = ()
    """Brackets whose words no node of any sentence's tree may span exactly."""

    @classmethod
    def named(cls, options: dict[str, Any]) -> Self:
        """The options of a call, whose names may be wrong too."""
        names = [field.name for field in fields(cls)]
        for name in options:
            if name not in names:
                raise TparseError(f"there is no option {name!r}; the options are {', '.join(names)}")
        return cls(**options)

    def __post_init__(self) -> None:
        if not (isinstance(self.style, str) and self.style in STYLES):
            raise TparseError(f"the style must be binary or penn, not {self.style!r}")
        k, least = self.k_best, self.min_confidence
        if k is not None and not (_is_number(k, Integral) and 1 <= k <= MAX_K_BEST):
            raise TparseError(f"k-best must be a whole number from 1 to {MAX_K_BEST:,}, not {k!r}")
        if least is not None and not (_is_number(least, Real) and 0 <= least <= 1):
            raise TparseError(f"the minimum confidence must be from 0 to 1, not {least!r}")
        for name in ("labels", "confidence"):
            value = getattr(self, name)
            if not (value is None or (isinstance(value, Integral | np.bool_) and value in (0, 1))):
                raise TparseError(f"{name} must be True or False, not {value!r}")
        for name in ("fix", "forbid"):
            object.__setattr__(self, name, listed(name, getattr(self, name)))
        object.__setattr__(self, "labels", bool(self.labels) or self.style == "penn")
        object.__setattr__(self, "confidence", bool(self.confidence or least))


def _is_number(value: object, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)
