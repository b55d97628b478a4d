"""The one training loop: AdamW, warm-up and linear decay, and a checkpoint to resume from."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import torch
from torch import Tensor, nn

from tparse.disk import write_file
from tparse.models.hardware import autocast, in_halves, precision
from tparse.models.tensors import device_of, trained
from tparse.progress import progress

Batch = TypeVar("Batch", bound=Sequence[Any])

CHECKPOINT_SECONDS = 30
"""For each 20 million weights that are trained, as a large checkpoint takes seconds to write."""


@dataclass(frozen=True)
class Schedule:
    epochs: int = 1
    rate: float = 1e-3
    batch_tokens: int = 800
    warmup: float = 0.05
    """The share of the steps over which the rate rises."""
    decay: float = 0.01
    seed: int = 0

    def changed(self, epochs: int | None, seed: int) -> "Schedule":
        return replace(self, epochs=epochs or self.epochs, seed=seed)


def fit(
    model: nn.Module,
    batches: Sequence[Batch],
    loss: Callable[[Batch], Tensor],
    schedule: Schedule,
    description: str,
    checkpoint: Path | None = None,
    after_epoch: Callable[[int], None] | None = None,
) -> None:
    """Train the parameters that require a gradient, on the model's device.

    `loss` gives the sum over a batch's items, or over any slice of them: a batch that overflows the GPU is
    taken in parts. Each step has its own seed, so a resumed run ends as an unbroken one would.
    """
    device, parameters = device_of(model), trained(model)
    for module in model.modules():
        if isinstance(module, nn.Linear) and not module.weight.requires_grad:
            module.to(precision(device))  # or autocast would convert these weights at every step
    optimizer = torch.optim.AdamW(parameters.values(), weight_decay=schedule.decay, fused=True)
    order = [
        index
        for epoch in range(schedule.epochs)
        for index in random.Random(f"{schedule.seed} {epoch}").sample(range(len(batches)), len(batches))
    ]
    items = sum(map(len, batches)) / len(batches)
    generator = (
        torch.cuda.default_generators[device.index] if device.type == "cuda" else torch.default_generator
    )
    done = _resume(checkpoint, parameters, optimizer) if checkpoint and checkpoint.exists() else 0
    saved = time.monotonic()
    interval = CHECKPOINT_SECONDS * max(1, sum(each.numel() for each in parameters.values()) / 20e6)

    def gradients(part: Any) -> tuple[Tensor | None, ...]:
        with autocast(device):
            value = loss(part) / items
        return torch.autograd.grad(
            value, list(parameters.values()), allow_unused=True, materialize_grads=True
        )

    with progress(description, len(order)) as advance:
        advance(done)
        for step in range(done, len(order)):
            if not model.training or step == done:
                model.train()
            generator.manual_seed(hash((schedule.seed, step)))
            for parameter, first, *rest in zip(
                parameters.values(), *in_halves(gradients, batches[order[step]]), strict=True
            ):
                parameter.grad = sum(rest, first).contiguous()
            nn.utils.clip_grad_norm_(parameters.values(), 1.0)
            share = min((step + 1) / (schedule.warmup * len(order) + 1), 1) * (1 - step / len(order))
            optimizer.param_groups[0]["lr"] = schedule.rate * share
            optimizer.step()
            advance()
            if after_epoch and (step + 1) % len(batches) == 0:
                model.eval()
                after_epoch((step + 1) // len(batches))
            if checkpoint and time.monotonic() - saved >= interval:
                _save(checkpoint, step + 1, parameters, optimizer)
                saved = time.monotonic()
    if checkpoint:
        _save(checkpoint, len(order), parameters, optimizer)
    model.eval()


def _save(path: Path, step: int, parameters: dict[str, nn.Parameter], optimizer: torch.optim.AdamW) -> None:
    tensors = {"step": torch.tensor(step)}
    for name, parameter in parameters.items():
        state = {"value": parameter.detach(), **optimizer.state[parameter]}
        tensors |= {f"{name}/{key}": tensor.cpu() for key, tensor in state.items()}
    write_file(path, safetensors.torch.save(tensors))


def _resume(path: Path, parameters: dict[str, nn.Parameter], optimizer: torch.optim.AdamW) -> int:
    tensors = safetensors.torch.load(path.read_bytes())
    for name, parameter in parameters.items():
        parameter.data.copy_(tensors[f"{name}/value"])
        keys = ("step", "exp_avg", "exp_avg_sq")
        optimizer.state[parameter] = {key: tensors[f"{name}/{key}"].to(parameter.device) for key in keys}
    return int(tensors["step"])
