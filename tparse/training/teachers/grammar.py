"""A language's grammar.toml, as arrays for a chart parser. The file itself describes its notation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

ROOT = "ROOT"
_ANY = "ANY"
_FORMS = {"fin": "VBD VBZ VBP", "bare": "VB", "ing": "VBG", "en": "VBN"}
_ITEM = re.compile(r"(\^?)\(?([^()?*+]+)\)?([?*+]?)")


class Automaton(NamedTuple):
    """Every rule as a row of states, one for each item. A state is reached by matching its item."""

    moves: NDArray[np.int32]
    """(symbol, the state reached), grouped by the state that they leave."""
    move_costs: NDArray[np.float32]
    first_move: NDArray[np.int32]
    """Where each state's moves begin. After the states come the symbols, with the moves that open a rule."""
    completes: NDArray[np.int32]
    """For each state, the symbol of the rule that can end there, or -1."""
    rule_costs: NDArray[np.float32]


class Grammar:
    """Symbols are numbered: first those of words, and then those that have rules."""

    def __init__(self, table: Mapping[str, Any], tags: Sequence[str]) -> None:
        self.tags = tuple(tags)
        words = {tag: f"{tag}: .*" for tag in tags} | {_ANY: f"{' '.join(tags)}: .*"} | table["words"]
        for name, pattern in {"any": ".*", **table["verbs"]}.items():
            words |= {f"{name}/{form}": f"{own}: {pattern}" for form, own in _FORMS.items()}
        rules = list(_rules(table["rules"]))
        self.symbols = [*words, *dict.fromkeys(name for name, _ in rules)]
        self.labels = [
            name.partition("_")[0] if name[0].isupper() and name != ROOT and name not in words else ""
            for name in self.symbols
        ]
        """Empty for a word, and for a symbol that draws no bracket."""
        self.last_resort = self.symbols.index(table["labels"]["last_resort"])
        parts = [text.rsplit(": ", 1) for text in words.values()]
        self.word_tags = np.array([np.isin(tags, own.split()) for own, _ in parts])
        """(symbols of words, tags)."""
        self._spellings = [re.compile(pattern) for _, pattern in parts]
        self.spelt_as = cache(self._spelt_as)
        self.is_head: list[bool] = []
        """For each state, whether its item is marked as the head."""
        self.automaton = self._compile(rules)

    def _spelt_as(self, form: str) -> NDArray[np.bool_]:
        """The symbols of words whose spelling a form has."""
        return np.array([bool(pattern.fullmatch(form)) for pattern in self._spellings])

    def _compile(self, rules: Sequence[tuple[str, str]]) -> Automaton:
        number = {name: k for k, name in enumerate(self.symbols)}
        following: list[list[tuple[int, int, float]]] = []
        opening: list[list[tuple[int, int, float]]] = [[] for _ in self.symbols]
        completes: list[int] = []
        rule_costs: list[float] = []
        for name, rule in rules:
            texts = rule.split()
            cost = float(texts.pop()) if re.fullmatch(r"-?[\d.]+", texts[-1]) else 0.0
            heads, choices, counts = zip(*(_ITEM.findall(text)[0] for text in texts), strict=True)
            entries = [
                [(number[symbol], len(completes) + k, float(own or 0)) for symbol, _, own in options]
                for k, choice in enumerate(choices)
                for options in [[option.partition(":") for option in choice.split("|")]]
            ]
            required = [k for k, count in enumerate(counts) if count in ("", "+")]
            for k in range(-1, len(texts)):
                furthest = min([later for later in required if later > k], default=len(texts) - 1)
                first = k if k >= 0 and counts[k] in ("*", "+") else k + 1
                moves = [move for item in entries[first : furthest + 1] for move in item]
                if k < 0:
                    for move in moves:
                        opening[move[0]].append(move)
                    continue
                following.append(moves)
                completes.append(number[name] if k >= required[-1] else -1)
                rule_costs.append(cost)
                self.is_head.append(bool(heads[k]))
        groups = following + opening
        flat = [move for group in groups for move in group]
        return Automaton(
            np.array([move[:2] for move in flat], np.int32),
            np.array([move[2] for move in flat], np.float32),
            np.cumsum([0, *map(len, groups)], dtype=np.int32),
            np.array(completes, np.int32),
            np.array(rule_costs, np.float32),
        )


def _rules(table: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, str]]:
    for name, rules in table.items():
        for form in _FORMS if "FORM" in name else [""]:
            for rule in rules:
                yield (
                    name.replace("FORM", form),
                    re.sub(r"\{(\w+)\}", rf"\1/{form}", rule.replace("FORM", form)),
                )
