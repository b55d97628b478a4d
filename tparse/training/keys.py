"""A name for a piece of work, made from all that it depends on."""

import hashlib
from dataclasses import fields, is_dataclass
from functools import partial
from pathlib import Path
from types import FunctionType

import numpy as np

from tparse.models.folder import MANIFEST
from tparse.text import Sentence


def key_of(*things: object) -> str:
    """A hash of settings, sentences, arrays and functions, in any containers.

    A Path stands for the content of its file or model folder, and a function for its name.
    """
    digest, pending = hashlib.sha256(), list(things)
    while pending:
        thing = pending.pop()
        content, parts = _opened(thing)
        digest.update(f"{len(content)} {len(parts)} ".encode() + content)
        pending += parts
    return digest.hexdigest()[:16]


def _opened(thing: object) -> tuple[bytes, list[object]]:
    match thing:
        case Sentence():
            return repr((thing.forms, thing.words)).encode(), []
        case bytes():
            return thing, []
        case np.ndarray():
            return thing.tobytes(), [str(thing.dtype), thing.shape]
        case Path():
            return (thing / MANIFEST if thing.is_dir() else thing).read_bytes(), []
        case list() | tuple():
            return b"list", list(thing)
        case dict():
            return b"dict", list(thing.items())
        case set() | frozenset():
            return b"set", [sorted(map(repr, thing))]
        case partial():
            return b"partial", [thing.func, thing.args, thing.keywords]
        case FunctionType():
            return f"{thing.__module__}.{thing.__qualname__}".encode(), []
        case _ if is_dataclass(thing) and not isinstance(thing, type):
            return type(thing).__name__.encode(), [getattr(thing, each.name) for each in fields(thing)]
    return repr(thing).encode(), []
