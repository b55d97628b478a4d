"""How the chart's loops are run: as plain Python for a first sentence or two, and from then on compiled.

Starting numba takes longer than all else that one sentence needs. So a loop has to give the same answer both
ways, though NumPy keeps a float32 or a small integer narrow where numba would widen it.
"""

from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any, TypeVar

import numpy as np

Loop = TypeVar("Loop", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    # Sums may be reordered, which lets them vectorize, but infinities must keep their meaning.
    "fastmath": {"reassoc", "nsz", "nnan", "contract"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_allowance: float = 30_000
"""How many more elements of arrays may go through plain Python. So many take less time than numba's start."""
_unregistered: list[Callable[..., Any]] = []
_compiling = Lock()


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A loop over arrays. Once compiled, it runs without the GIL, and is cached wherever that is possible."""
    compiled = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        global _allowance
        nonlocal compiled
        if _allowance > 0:
            _allowance -= sum(getattr(each, "size", 1) for each in arguments)
        if _allowance > 0:
            with np.errstate(all="ignore"):
                return function(*arguments)
        if compiled is None:
            with _compiling:
                compiled = compiled or _compile(function)
        return compiled(*arguments)

    return call


def subroutine(function: Loop) -> Loop:
    """A function that only kernels call."""
    _unregistered.append(function)
    return function


def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    from numba import njit
    from numba.extending import register_jitable

    while _unregistered:
        register_jitable(**_OPTIONS)(_unregistered.pop())
    try:
        return njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # numba found no writable folder, in the package or in the user's cache
        return njit(nogil=True, **_OPTIONS)(function)
