"""Less garbage collection, for processes that only parse and exit."""

import atexit
import gc


def spare_garbage_collection() -> None:
    """Parses hold no cycles, so Python's frequent searches for them, and its last one, are time lost."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
