"""Models: from a name or a folder to a SpanScorer."""

from pathlib import Path

from tparse.errors import TparseError, require
from tparse.models.folder import ModelFolder
from tparse.scoring import SpanScorer


def load_scorer(model: str | Path = "default", device: str = "auto") -> SpanScorer:
    """Load a shipped model by name, or a model folder.

    With `auto`, a small model stays on the CPU, where it needs no torch; others take a GPU if there is one.
    """
    if device not in ("auto", "cpu", "cuda"):
        raise TparseError(f"the device must be auto, cpu or cuda, not {device!r}")
    folder = ModelFolder.open(model)
    if folder.kind == "small" and device != "cuda":
        from tparse.models.small.quantized import QuantizedScorer

        with folder.reading():
            return QuantizedScorer(folder)

    require("torch", "--device cuda" if folder.kind == "small" else f"the model {str(model)!r}")
    from tparse.models.hardware import pick_device
    from tparse.models.heads import NetworkScorer
    from tparse.models.judges.pair import Judges
    from tparse.models.judges.rewriting import PaperScorer
    from tparse.models.large.committee import LargeNetwork
    from tparse.models.small.network import SmallNetwork

    where = pick_device(device)
    with folder.reading():
        match folder.kind:
            case "small":
                return NetworkScorer(SmallNetwork.load(folder), where, folder.calibration)
            case "large":
                return NetworkScorer(LargeNetwork.load(folder), where, folder.calibration)
            case "judges":
                return Judges.load(folder, where)
            case "paper":
                return PaperScorer.load(folder, where)
        raise ValueError(f"unknown kind of model {folder.kind!r}")


def fingerprint(model: str | Path) -> str:
    """A hash that changes whenever anything in the model does."""
    return ModelFolder.open(model).fingerprint
