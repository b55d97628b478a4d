"""How many cores this process may really use."""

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


def _quotas() -> Iterator[int]:
    """Those of the process's control group and of each above it, in cores, for both versions of cgroups."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else ():
        _, controllers, group = line.split(":", 2)
        names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        if controllers and "cpu" not in controllers.split(","):
            continue
        own = Path(group.lstrip("/"))
        for folder in (_CGROUPS / controllers / each for each in (own, *own.parents)):
            with suppress(OSError, ValueError):  # no such file, or "max": there is no quota here
                quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                if quota > 0:
                    yield math.ceil(quota / period)
