"""Models: from a name or a folder to a SpanScorer."""

import hashlib
from pathlib import Path
from typing import Any, NamedTuple, Self

from tparse.cores import usable_cores
from tparse.errors import TparseError, require
from tparse.models.folder import NAMES, ModelFolder
from tparse.scoring import SpanScorer


class Loading(NamedTuple):
    """What another process needs to load the same scorer."""

    model: str
    device: str
    threads: int | None
    probes: str | None
    fingerprint: str

    @classmethod
    def of(cls, model: str, device: str, threads: int | None, probes: str | None) -> Self:
        if probes is not None and Path(probes).is_file():
            probes = str(Path(probes).resolve())
        name = model if model in NAMES else str(Path(model).resolve())
        return cls(name, device, threads, probes, fingerprint(model, probes))

    def load(self) -> SpanScorer:
        if fingerprint(self.model, self.probes) != self.fingerprint:
            raise TparseError(f"{self.model} is not the same model as here; give every machine the same one")
        return load_scorer(self.model, self.device, self.threads, self.probes)


def load_scorer(
    model: str | Path = "default",
    device: str = "auto",
    threads: int | None = None,
    probes: str | Path | None = None,
) -> SpanScorer:
    """Load a shipped model by name, or a model folder.

    With `auto`, a small model stays on the CPU, where it needs no torch; others take a GPU if there is one.
    `threads` caps the cores used; torch has one such setting for the whole process. `probes`, a built-in set
    or a file, chooses the tests that fill the chart of a model that judges spans.
    """
    if device not in ("auto", "cpu", "cuda"):
        raise TparseError(f"the device must be auto, cpu or cuda, not {device!r}")
    cores = usable_cores(threads)
    folder = ModelFolder.open(model)
    if probes is not None and folder.kind not in ("judges", "paper"):
        raise TparseError(
            f"the model {str(model)!r} runs no probes as it parses:"
            " use --probes with --model judges or --model paper"
        )
    scorer: Any
    with folder.reading():
        if folder.kind == "small" and device != "cuda":
            from tparse.models.small.quantized import QuantizedScorer

            scorer = QuantizedScorer(folder)
            scorer.threads = cores
        else:
            require("torch", "--device cuda" if folder.kind == "small" else f"the model {str(model)!r}")
            from tparse.models.hardware import use_cores

            use_cores(cores, asked=threads is not None)
            scorer = _in_torch(folder, device, probes)
            scorer.threads = min(scorer.threads, cores)
    scorer.language = folder.language
    if folder.kind == "small":  # the others are too slow, and too large, to gain from worker processes
        place = "cuda" if device == "cuda" else "cpu"
        scorer.loading = Loading(str(folder.path.resolve()), place, threads, None, folder.fingerprint)
    return scorer


def _in_torch(folder: ModelFolder, device: str, probes: str | Path | None) -> SpanScorer:
    from tparse.models.hardware import pick_device
    from tparse.models.heads import NetworkScorer
    from tparse.models.judges.pair import Judges
    from tparse.models.judges.rewriting import PaperScorer
    from tparse.models.large.committee import LargeNetwork
    from tparse.models.small.network import SmallNetwork
    from tparse.probes import load_probes

    where, chosen = pick_device(device), None if probes is None else load_probes(probes)
    match folder.kind:
        case "small":
            return NetworkScorer(SmallNetwork.load(folder), where, folder.calibration)
        case "large":
            return NetworkScorer(LargeNetwork.load(folder), where, folder.calibration)
        case "judges":
            return Judges.load(folder, where, chosen)
        case "paper":
            return PaperScorer.load(folder, where, chosen)
    raise ValueError(f"unknown kind of model {folder.kind!r}")


def fingerprint(model: str | Path, probes: str | Path | None = None) -> str:
    """A hash that changes whenever anything in the model does, or in the probes that are chosen for it."""
    own = ModelFolder.open(model).fingerprint
    if probes is None:
        return own
    from tparse.probes import load_probes

    return hashlib.sha256(f"{own} {load_probes(probes)}".encode()).hexdigest()
