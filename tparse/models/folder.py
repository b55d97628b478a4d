"""The model folder: a JSON manifest and the files whose checksums it lists."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tparse.disk import write_file
from tparse.errors import TparseError

FORMAT = 1
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parent / "weights"
NAMES = ("default", "large", "judges", "paper")


@dataclass(frozen=True)
class ModelFolder:
    """An opened folder. Its files are checked as they are read."""

    path: Path
    manifest: dict[str, Any]

    @classmethod
    def open(cls, model: str | Path) -> Self:
        path = SHIPPED / model if model in NAMES else Path(model)
        if not (path / MANIFEST).is_file():
            raise TparseError(f"{model}: not a model: give {', '.join(NAMES)} or a folder with a {MANIFEST}")
        with _reading(path):
            manifest = json.loads((path / MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise TparseError(
                    f"{path}: the model has format {manifest['format']} and this tparse reads up to {FORMAT}:"
                    " upgrade tparse"
                )
            missing = [name for name in manifest["files"] if not (path / name).is_file()]
            if missing:
                raise ValueError(f"{missing[0]} is missing")
            if not isinstance(manifest["kind"], str):
                raise ValueError("its kind is not a name")
        return cls(path, manifest)

    @property
    def kind(self) -> str:
        return self.manifest["kind"]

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
        return data

    def reading(self) -> AbstractContextManager[None]:
        """A context in which any failure to load is reported as a broken folder."""
        return _reading(self.path)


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
    """Write a model beside `path` and rename it into place, so that `path` never holds half a model."""
    check_target(path)
    path = path.resolve()
    checksums = {name: _checksum(data) for name, data in files.items()}
    manifest = {"format": FORMAT, "kind": kind, **settings, "files": checksums}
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


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except TparseError:
        raise
    except Exception as error:  # onnxruntime, safetensors and tokenizers all raise their own or bare ones
        cause = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise TparseError(f"{path}: broken model folder: {cause}") from error


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
