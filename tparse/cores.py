"""How many cores, and how much memory, this process may really use."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tparse.errors import TparseError

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")


def usable_cores(most: int | None = None) -> int:
    """The cores that the process may run on, or fewer if its container's quota or `most` says so."""
    if most is not None and (type(most) is not int or most < 1):
        raise TparseError(f"threads must be a whole number from 1 up, not {most!r}")
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, most or allowed, *_quotas()])


def usable_memory() -> float:
    """The machine's bytes, if it tells them, or fewer if the process's container says so."""
    whole = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else math.inf
    limits = _settings("memory", ("memory.limit_in_bytes",), ("memory.max",))
    return min([whole, *(limit for [limit] in limits)])


def _quotas() -> Iterator[int]:
    settings = _settings("cpu", ("cpu.cfs_quota_us", "cpu.cfs_period_us"), ("cpu.max",))
    return (math.ceil(quota / period) for quota, period in settings if quota > 0)


def _settings(controller: str, old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[list[int]]:
    """The numbers in some files of the process's control group and of each above it, as cgroups' old and new
    versions name them."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else ():
        _, controllers, group = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        own, names = Path(group.lstrip("/")), old if controllers else new
        for folder in (_CGROUPS / controllers / each for each in (own, *own.parents)):
            with suppress(OSError, ValueError):  # no such file, or "max": there is no limit here
                if numbers := " ".join((folder / name).read_text() for name in names).split():
                    yield list(map(int, numbers))
