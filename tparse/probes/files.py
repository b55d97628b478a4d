"""Probe sets as TOML files; docs/probes.md describes the format."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tparse.errors import TparseError
from tparse.languages.others import Punctuation
from tparse.probes.pattern import AMBIGUOUS, CLASS_NAME, ITEM, Alphabet, Pattern, literal, repeats_a_repeat
from tparse.probes.probe import Probe
from tparse.scoring import LABELS

_PACKAGE = Path(__file__).parents[1]
_SETS = Path(__file__).parent / "sets"
BUILT_IN = tuple(sorted(path.stem for path in _SETS.glob("*.toml")))
PACKS = {path.parent.name: path for path in _PACKAGE.glob("languages/*/pack.toml")}

_FILE_KEYS = {"extends": str, "classes": dict, "probe": list, "language": str, "punctuation": dict}
_PARTS = ("before", "span", "after", "earlier")
_TEXT_KEYS = ("name", "kind", "label", *_PARTS)
_PROBE_KEYS = dict.fromkeys(_TEXT_KEYS, str) | {"forms": list, "share": (int, float)}
_TYPE_NAMES = {
    str: "text in quotes",
    (int, float): "a number",
    dict: "a table, under [classes]",
    list: 'a list: write forms = ["did so"], and [[probe]] with double brackets',
}
_UNQUOTED = re.compile(r'["“”„‘’]|(?<![\w<=?\\])[^\W\d]{2,}')
"""A quotation mark, or a word that is no part of a regular expression's own syntax."""
_CURLY = re.compile("[“”„‘’]")
_CURLY_ADVICE = "curly quotes, which word processors put in: retype them straight, as \" or '"
_GAP = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
"""An underscore that is not inside a word."""
_MAX_FILE = 200_000


class Pack(NamedTuple):
    """A probe file, with what it says of its language."""

    probes: tuple[Probe, ...]
    language: str | None
    punctuation: dict[str, list[str]]


def load_probes(name_or_path: str | Path) -> tuple[Probe, ...]:
    """Read a built-in set or a user's file."""
    return load_pack(name_or_path).probes


def load_pack(name_or_path: str | Path) -> Pack:
    """Read a built-in set, the pack of a language by its code, or a user's file."""
    path = _SETS / f"{name_or_path}.toml" if name_or_path in BUILT_IN else PACKS.get(str(name_or_path))
    path = path or Path(name_or_path)
    try:
        probes = _sensible(from_table(table := _toml(path)))
        Punctuation.of(punctuation := table.get("punctuation", {}))
        probes = tuple(replace(probe, untried=not path.is_relative_to(_PACKAGE)) for probe in probes)
        return Pack(probes, table.get("language"), punctuation)
    except FileNotFoundError:
        cause = f"no such probe file; the built-in sets are {', '.join(BUILT_IN)}"
    except OSError as error:
        cause = error.strerror or str(error)
    except UnicodeDecodeError:
        cause = "the file is not UTF-8 text; save it as plain text in UTF-8"
    except RecursionError:
        cause = "brackets are nested too deeply"
    except ValueError as error:
        cause = " ".join(str(error).split())
    raise TparseError(f"{path}: {cause}")


def _toml(path: Path) -> dict[str, Any]:
    with path.open(encoding="utf-8-sig") as file:
        text = file.read(_MAX_FILE + 1)
    if len(text) > _MAX_FILE:
        raise ValueError(f"a probe file has at most {_MAX_FILE:,} characters")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        number = int(place[1]) if place else text.rstrip().count("\n") + 1
        line = text.split("\n")[number - 1].partition("#")[0]
        if _CURLY.search(line):
            raise ValueError(f"line {number} has {_CURLY_ADVICE}") from None
        if odd := [c for c in line if not c.isprintable() and c != "\t"]:
            raise ValueError(
                f"line {number} has the invisible character U+{ord(odd[0]):04X}: retype the line"
            ) from None
        raise ValueError(f"{line.strip()[:60]!r} is not valid TOML: {error}") from None


def _sensible(probes: tuple[Probe, ...]) -> tuple[Probe, ...]:
    """What is refused in a file, though a stored model may have it."""
    for name, text in probes[-1].pattern.classes:
        if repeats_a_repeat(text):
            raise ValueError(f"the class {name!r} {AMBIGUOUS}")
    for probe in probes:
        if any(map(repeats_a_repeat, probe.pattern.parts)):
            raise ValueError(f"the probe {probe.name!r} {AMBIGUOUS}")
        if probe.kind == "outside" and any(_GAP.search(form) for form in probe.forms):
            raise ValueError(
                f"the probe {probe.name!r} has a _, but a pro-form takes the span's place:"
                ' for a frame around the span, write kind = "inside" and a span pattern'
            )
    return probes


def to_table(probes: Sequence[Probe]) -> dict[str, Any]:
    """Probes of one set as the plain data of a probe file, for a manifest."""
    entries = [
        {"name": p.name, "kind": p.kind, "forms": list(p.forms), "label": p.label, "share": p.share}
        | dict(zip(_PARTS, p.pattern.parts, strict=True))
        for p in probes
    ]
    return {
        "classes": dict(probes[-1].pattern.classes),
        "probe": [{key: value for key, value in entry.items() if value} for entry in entries],
    }


def from_table(table: object) -> tuple[Probe, ...]:
    """The probes of a file's data, after those of the set that it extends. A mistake is a ValueError."""
    table = _checked(table, _FILE_KEYS)
    probes: dict[str, Probe] = {}
    if "extends" in table:
        if table["extends"] not in BUILT_IN:
            raise ValueError(f"extends must be one of {', '.join(BUILT_IN)}")
        probes = {probe.name: probe for probe in load_probes(table["extends"])}
    classes = {name: text for probe in probes.values() for name, text in probe.pattern.classes}
    for name, shorthand in table.get("classes", {}).items():
        if not isinstance(shorthand, str):
            raise ValueError(f"class {name!r} must be a string")
        if not re.fullmatch(CLASS_NAME, name):
            raise ValueError(f"class {name!r}: a name is a letter and then letters, digits, _ or -")
        if name in classes:
            raise ValueError(f"class {name!r}: the set that this file extends has one of that name")
        classes[name] = _well_formed(f"class {name!r}", shorthand, classes)
    for number, entry in enumerate(table.get("probe", []), 1):
        try:
            probe = _probe(_checked(entry, _PROBE_KEYS), classes)
            if probe.name in probes:
                raise ValueError(f"the name {probe.name!r} is taken")
        except ValueError as error:
            raise ValueError(f"probe {number}: {error}") from None
        probes[probe.name] = probe
    if not probes:
        raise ValueError("there is no [[probe]] in this file")
    _check_expressions(list(probes.values()))
    return tuple(probes.values())


def _checked(table: object, types: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ValueError("expected a table")
    for key, value in table.items():
        if key not in types:
            raise ValueError(f"unknown key {key!r}; the keys are {', '.join(types)}")
        if not isinstance(value, types[key]) or isinstance(value, bool):
            raise ValueError(f"{key} must be {_TYPE_NAMES[types[key]]}")
    return table


def _probe(entry: dict[str, Any], classes: dict[str, str]) -> Probe:
    forms, kind, share = entry.get("forms"), entry.get("kind", "outside"), entry.get("share", 1)
    if not forms or not all(isinstance(form, str) and form.strip() for form in forms):
        raise ValueError('forms must list some text, such as ["did so"]')
    if any(re.search("[“”„]|‘|’\\s*,", form) for form in forms):  # an apostrophe alone is no mistake
        raise ValueError(f"forms has {_CURLY_ADVICE}")
    name, *forms = (" ".join(text.split()) for text in (entry.get("name", forms[0]), *forms))
    if not name:
        raise ValueError("name must not be empty")
    if kind not in ("outside", "inside"):
        raise ValueError('kind must be "outside" or "inside"')
    if kind == "inside" and (not entry.get("span", "").strip() or "_" not in forms[0]):
        raise ValueError("an inside probe needs a span pattern, and a form with _ in the span's place")
    if entry.get("label") not in (None, *LABELS):
        raise ValueError(f"label must be one of {', '.join(LABELS)}")
    if not 0 < share <= 100:
        raise ValueError("share must be above 0 and at most 100")
    before, span, after, earlier = (_well_formed(key, entry.get(key, ""), classes) for key in _PARTS)
    pattern = Pattern(before, span or literal(forms), after, earlier, tuple(classes.items()))
    return Probe(name, kind, tuple(forms), pattern, entry.get("label"), float(share))


def _well_formed(key: str, text: str, classes: dict[str, str]) -> str:
    if stray := _UNQUOTED.search(ITEM.sub(" ", text)):
        if _CURLY.search(text):
            raise ValueError(f"{key} has {_CURLY_ADVICE}")
        raise ValueError(
            f'{key} has a stray {stray[0]!r}: put each token in double quotes, as in \'"did" "so"\''
        )
    if unknown := [name for _, name in ITEM.findall(text) if name and name not in classes]:
        raise ValueError(f"{key} uses {{{unknown[0]}}}, and no class of that name comes before it")
    return text.strip()


def _check_expressions(probes: Sequence[Probe]) -> None:
    try:
        alphabet = Alphabet([probe.pattern for probe in probes], ())
        for probe in probes:
            for expression in alphabet.spell(probe.pattern):
                re.compile(expression)
    except (re.error, OverflowError) as error:  # its position is in the expanded pattern, and would mislead
        raise ValueError(f"a pattern is not a regular expression: {getattr(error, 'msg', error)}") from None
