"""The C program's parameter files."""

import re
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from evalb.errors import EvalbError
from evalb.files import name_of
from evalb.treebank import read_lines, whole_lines

_NUMBERS = ("DEBUG", "MAX_ERROR", "CUTOFF_LEN", "LABELED")
_LABELS = ("DELETE_LABEL", "DELETE_LABEL_FOR_LENGTH", "QUOTE_LABEL")
_PAIRS = ("EQ_LABEL", "EQ_WORD")


@dataclass
class Parameters:
    """Each setting has its keyword's name, and the C program's default. Pairs are stored both ways round."""

    debug: int = 0
    max_error: int = 10
    cutoff_len: int = 40
    labeled: int = 1
    delete_label: set[str] = field(default_factory=set)
    delete_label_for_length: set[str] = field(default_factory=set)
    quote_label: set[str] = field(default_factory=set)
    eq_label: set[tuple[str, str]] = field(default_factory=set)
    eq_word: set[tuple[str, str]] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list, compare=False)

    def same_label(self, first: str, second: str) -> bool:
        return first == second or (first, second) in self.eq_label

    @property
    def digest(self) -> str:
        """Names the settings that decide the score, however the file was laid out."""
        labels = sorted(self.delete_label), sorted(self.quote_label)
        return sha256(repr([labels, sorted(self.eq_label), sorted(self.eq_word)]).encode()).hexdigest()[:8]


def read_parameters(file: Path) -> Parameters:
    """Read a parameter file. As in EVALB, a line that makes no sense is passed over with a warning."""
    parameters = Parameters()
    source = name_of(file)
    for line, text in whole_lines(read_lines(file), source):
        if not text.strip() or text.lstrip().startswith("#"):
            continue
        keyword, *values = text.split()
        name = keyword.lower()
        if keyword in _NUMBERS:
            if not values or not re.fullmatch("[-+]?[0-9]{1,18}", values[0]):
                raise EvalbError(f"{source}:{line}: {keyword} needs a whole number")
            setattr(parameters, name, int(values[0]))
        elif keyword in _LABELS and len(values) == 1:
            getattr(parameters, name).add(values[0])
        elif keyword in _PAIRS and len(values) == 2:
            getattr(parameters, name).update({(values[0], values[1]), (values[1], values[0])})
        else:
            problem = (
                "the wrong number of values for" if keyword in _LABELS + _PAIRS else "the unknown keyword"
            )
            parameters.warnings.append(f"{source}:{line}: ignored a line with {problem} {keyword[:40]!r}")
    if parameters == Parameters():
        parameters.warnings.append(f"{source}: the file changes no default, so punctuation and traces count")
    if parameters.debug:
        parameters.warnings.append(f"{source}: DEBUG prints nothing here; without -p, --worst lists errors")
    return parameters
