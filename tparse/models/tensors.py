"""The trained parameters of a torch module, as safetensors."""

import safetensors.torch
import torch
from torch import nn


def trained(module: nn.Module) -> dict[str, nn.Parameter]:
    return {name: parameter for name, parameter in module.named_parameters() if parameter.requires_grad}


def dump(module: nn.Module) -> bytes:
    """Half precision, which halves what ships and is finer than the bf16 that they run in."""
    return safetensors.torch.save({name: p.detach().cpu().half() for name, p in trained(module).items()})


def restore(module: nn.Module, data: bytes) -> None:
    """Load what `dump` wrote. A missing, extra or misshapen tensor is an error."""
    tensors = safetensors.torch.load(data)
    wanted = trained(module)
    if odd := tensors.keys() ^ wanted.keys():
        name = min(odd)
        raise ValueError(f"the tensor {name} is {'unknown' if name in tensors else 'missing'}")
    if misshapen := [name for name, tensor in tensors.items() if tensor.shape != wanted[name].shape]:
        raise ValueError(f"the tensor {misshapen[0]} has a size mismatch")
    module.load_state_dict(tensors, strict=False)  # the frozen parameters are not in the file


def device_of(module: nn.Module) -> torch.device:
    return next(module.parameters()).device
