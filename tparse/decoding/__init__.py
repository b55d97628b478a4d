"""From charts to trees.

`decode` finds the best binary tree over each sentence's words. A style, `binary` or `penn`, turns those
into a Table of brackets over tokens, and the Table writes the Trees. The work on each node is done by
kernels that release the GIL, so that many batches can be decoded at once.
"""

from tparse.decoding.confidence import confidences
from tparse.decoding.decoder import decode
from tparse.decoding.options import MAX_K_BEST, Options

__all__ = ["MAX_K_BEST", "Options", "confidences", "decode"]
