"""From charts to trees."""

from tparse.decoding.options import MAX_K_BEST, Options
from tparse.decoding.spans import confidences, decode

__all__ = ["MAX_K_BEST", "Options", "confidences", "decode"]
