"""Which device and precision torch runs in, and how much it is given at once."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch

from tparse.errors import TparseError

Item = TypeVar("Item")
Result = TypeVar("Result")


def pick_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise TparseError("--device cuda: torch finds no GPU on this machine; use --device cpu")
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans afresh for each shape, and every batch has its own
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def use_cores(cores: int, asked: bool) -> None:
    """Torch knows of no quota. A lower setting, as from OMP_NUM_THREADS, stands unless `asked`."""
    torch.set_num_threads(cores if asked else min(cores, torch.get_num_threads()))


def precision(device: torch.device) -> torch.dtype:
    """bf16 where the hardware multiplies it natively; elsewhere it is slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def autocast(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=precision(device) == torch.bfloat16)


def batch_tokens(device: torch.device) -> int:
    """The size of a batch for inference: on a GPU, 1,024 tokens for each GiB of the card."""
    if device.type == "cpu":
        return 2048
    return min(65536, torch.cuda.get_device_properties(device).total_memory >> 20)


def in_halves(work: Callable[[Sequence[Item]], Result], items: Sequence[Item]) -> list[Result]:
    """The result of `work` on all the items or, if GPU memory runs out, on ever smaller parts of them."""
    try:
        return [work(items)]
    except torch.OutOfMemoryError:
        if len(items) == 1:
            raise TparseError(
                "the GPU has too little free memory for one sentence; use --device cpu"
            ) from None
    half = len(items) // 2  # outside the handler, whose traceback holds the failed attempt's tensors
    return in_halves(work, items[:half]) + in_halves(work, items[half:])
