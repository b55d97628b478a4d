"""Why a model did not load: its folder, the machine or a library."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tparse.errors import TparseError, one_line

_NO_MEMORY = "out of memory|bad_alloc|(can't|cannot|failed to) allocate"
_LIBRARIES = ("tokenizers", "onnxruntime", "safetensors", "numpy", "torch", "transformers", "peft")


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn any failure to load the model in `folder` into one line that names its cause."""
    try:
        yield
    except TparseError:
        raise
    except Exception as error:  # onnxruntime, safetensors and tokenizers all raise their own or bare ones
        raise TparseError(f"{folder}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    message = one_line(error)
    if isinstance(error, MemoryError) or re.search(_NO_MEMORY, message, re.IGNORECASE):
        if "CUDA" in message:
            return "the GPU has too little free memory to load the model; free some, or use --device cpu"
        return "there is too little free memory to load the model; free some"
    if isinstance(error, OSError) and error.filename:
        return f"cannot read {error.filename}: {error.strerror}"
    if isinstance(error, KeyError | ValueError) and _is_ours(error):
        return f"broken model folder: {f'it lacks {error}' if isinstance(error, KeyError) else message}"
    return (
        f"cannot load the model ({type(error).__name__}: {message[:200]}). Unless its manifest was edited,"
        f" a library does not suit this tparse: install tparse in a new environment. Here: {_versions()}"
    )


def _is_ours(error: Exception) -> bool:
    """Whether it comes from our own checks of the folder, and not from deep in a library."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return frame.f_globals.get("__name__", "").partition(".")[0] in ("tparse", "json")


def _versions() -> str:
    from importlib.metadata import distributions  # slow to import

    return ", ".join(f"{name} {each.version}" for name in _LIBRARIES for each in distributions(name=name))
