"""The model folder: a JSON manifest and the files whose checksums it lists."""

import hashlib
import json
import math
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from tparse.disk import write_file
from tparse.errors import TparseError
from tparse.models.failures import explained
from tparse.scoring import LABELS

FORMAT = 2
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parent / "weights"
NAMES = tuple(sorted(path.name for path in SHIPPED.iterdir() if (path / MANIFEST).is_file()))

_FORMAT_1_LABELS = ("NP", "VP", "PP", "S", "SBAR", "ADJP", "ADVP", "QP")
"""Folders of format 1 do not name their labels, and are all English."""
_TYPES = {"kind": str, "language": str, "labels": list, "tags": list, "steps": list, "files": dict}


@dataclass(frozen=True)
class ModelFolder:
    """An opened folder. Its files are checked as they are read."""

    path: Path
    manifest: dict[str, Any]
    _checked: set[str] = field(default_factory=set, repr=False, compare=False)

    @classmethod
    def open(cls, model: str | Path) -> Self:
        path = SHIPPED / model if model in NAMES else Path(model)
        with explained(path):
            if not (path / MANIFEST).is_file():
                raise TparseError(
                    f"{model}: not a model: give {', '.join(NAMES)} or a folder with a {MANIFEST}"
                )
            manifest = json.loads((path / MANIFEST).read_bytes())
            if not isinstance(manifest, dict) or not isinstance(manifest["format"], int):
                raise ValueError(f"{MANIFEST} names no format")
            if manifest["format"] > FORMAT:
                raise TparseError(
                    f"{path}: the model has format {manifest['format']} and this tparse reads up to {FORMAT}:"
                    " upgrade tparse"
                )
            _check_manifest(manifest)
            if missing := [name for name in manifest["files"] if not (path / name).is_file()]:
                raise ValueError(f"{missing[0]} is missing")
        return cls(path, manifest)

    @property
    def kind(self) -> str:
        return self.manifest["kind"]

    @property
    def language(self) -> str:
        return self.manifest.get("language", "en")

    @property
    def labels(self) -> tuple[str, ...]:
        """What the model calls the brackets of binary trees."""
        return tuple(self.manifest.get("labels", _FORMAT_1_LABELS))

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(self.manifest.get("tags", ()))

    @property
    def steps(self) -> list[dict[str, Any]]:
        """What made the model, first step first. One that does not say is named by its fingerprint."""
        return self.manifest.get("steps", [{"step": self.kind, "model": self.fingerprint}])

    @property
    def calibration(self) -> tuple[float, float]:
        slope, shift = self.manifest["calibration"]
        return float(slope), float(shift)

    @property
    def fingerprint(self) -> str:
        return _checksum(json.dumps(self.manifest, sort_keys=True).encode())

    def expect(self, kind: str, option: str) -> Self:
        if self.kind != kind:
            raise TparseError(
                f"{option} takes a model of the kind {kind!r}; {self.path.name} is {self.kind!r}"
            )
        return self

    def read(self, name: str) -> bytes:
        data = (self.path / name).read_bytes()
        if _checksum(data) != self.manifest["files"][name]:
            raise ValueError(f"{name} is truncated or changed: its checksum is not the manifest's")
        self._checked.add(name)
        return data

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A context for loading. A failure names its cause, and files that were not read are checked too."""
        with explained(self.path):
            yield
            for name in sorted(self.manifest["files"].keys() - self._checked):
                self.read(name)


def steps_after(sources: Iterable[str | Path | None], step: str, **settings: Any) -> list[dict[str, Any]]:
    """A new model's `steps`: those of the models that it learns from or starts as, once each, and its own."""
    inherited = [each for model in sources if model for each in ModelFolder.open(model).steps]
    distinct = {json.dumps(each, sort_keys=True): each for each in inherited}
    return [*distinct.values(), {"step": step, **settings}]


def check_target(path: Path) -> None:
    """Refuse a place where writing a model would destroy something other than a model."""
    if not path.exists():
        return
    if not path.is_dir():
        raise TparseError(f"{path}: is a file; a model is written to a folder")
    own = {MANIFEST, *ModelFolder.open(path).manifest["files"]} if (path / MANIFEST).exists() else set()
    others = sorted(entry.name for entry in path.iterdir() if entry.name not in own)
    if others:
        raise TparseError(f"{path}: holds {others[0]}, which is no part of a model; choose another folder")


def write_folder(path: Path, kind: str, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
    """Write a model beside `path` and rename it into place, so that `path` never holds half a model.

    It is English, with the labels of `tparse.scoring`, unless the settings say otherwise.
    """
    check_target(path)
    path = path.resolve()
    checksums = {name: _checksum(data) for name, data in files.items()}
    own = {"format": FORMAT, "kind": kind}
    manifest = {**own, "language": "en", "labels": LABELS, **settings, **own, "files": checksums}
    path.parent.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=f"{path.name}.", suffix=".tmp", dir=path.parent))
    new, old = staging / "new", staging / "old"
    try:
        new.mkdir()
        for name, data in {**files, MANIFEST: json.dumps(manifest, indent=1).encode() + b"\n"}.items():
            write_file(new / name, data)
        if path.exists():
            path.rename(old)
        new.rename(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(staging)


def _check_manifest(manifest: dict[str, Any]) -> None:
    for key in ("kind", "files", *(("language", "labels") if manifest["format"] > 1 else ())):
        if not manifest[key] and key != "files":
            raise ValueError(f"its {key} is empty")
    if wrong := [key for key, kind in _TYPES.items() if not isinstance(manifest.get(key, kind()), kind)]:
        raise ValueError(f"{MANIFEST} has the wrong type of value for {wrong[0]!r}")
    if not all(
        isinstance(name, str) and name for key in ("labels", "tags") for name in manifest.get(key, ())
    ):
        raise ValueError("a label or tag is not a name")
    inventory = manifest.get("inventory")
    for part in (manifest, inventory) if isinstance(inventory, dict) else (manifest,):
        match part.get("calibration", [1, 0]):
            case [int() | float() as slope, int() | float() as shift] if math.isfinite(slope + shift):
                pass
            case other:
                raise ValueError(f"its calibration is {other}, and not two finite numbers")


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
