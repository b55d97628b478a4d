"""A pretrained RoBERTa, cut short and adapted with LoRA."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import peft
import torch
import transformers
from huggingface_hub import hf_hub_download
from peft.tuners.lora import LoraLayer
from tokenizers import Tokenizer
from torch import Tensor, nn

from tparse.errors import TparseError
from tparse.models.pieces import Pieces

Loaded = TypeVar("Loaded")

_places: ContextVar[Tensor | None] = ContextVar("places", default=None)
"""What `Encoder.at` was asked for in this thread."""


@dataclass(frozen=True)
class Base:
    """Which pretrained model, and how much of it is used and trained."""

    name: str = "FacebookAI/roberta-base"
    """A RoBERTa on the Hugging Face hub, or a folder that holds one."""
    revision: str = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
    layers: int = 8
    frozen: int = 4
    """How many of the lowest layers have no adapter."""
    rank: int = 16
    """Of the adapters. With 0 there are none, and the whole model is fine-tuned."""
    dropout: float = 0.0

    def fetch(self, load: Callable[..., Loaded]) -> Loaded:
        """Call a hub function on this model, from the cache if it is there."""
        try:
            try:
                return load(self.name, revision=self.revision, local_files_only=True)
            except OSError:
                return load(self.name, revision=self.revision)
        except OSError as error:
            raise TparseError(
                f"cannot get the base model {self.name}: connect to huggingface.co once,"
                " or set HF_HOME to a cache that holds it"
            ) from error

    def tokenizer(self) -> Tokenizer:
        local = Path(self.name, "tokenizer.json")
        path = local if local.is_file() else self.fetch(partial(hf_hub_download, filename=local.name))
        return Tokenizer.from_file(str(path))


class Encoder(nn.Module):
    """Pieces in, one vector for each out."""

    def __init__(self, base: Base) -> None:
        super().__init__()
        self.base = base
        self.pieces = Pieces(base.tokenizer())
        transformers.logging.set_verbosity_error()  # it would list the layers that we leave out
        transformers.logging.disable_progress_bar()
        load = partial(
            transformers.RobertaModel.from_pretrained,
            num_hidden_layers=base.layers,
            hidden_dropout_prob=base.dropout,
            attention_probs_dropout_prob=base.dropout,
            add_pooling_layer=False,
            # On a CPU, fused attention trains several times slower on rows as short as ours.
            attn_implementation="sdpa" if torch.cuda.is_available() else "eager",
            use_safetensors=True,
            dtype=torch.float32,
        )
        self.model = base.fetch(load).requires_grad_(base.rank == 0)
        last = self.model.get_submodule(f"encoder.layer.{base.layers - 1}.attention.output")
        last.register_forward_pre_hook(_narrow)
        self.width: int = self.model.config.hidden_size
        if base.rank and (adapted := list(range(base.frozen, base.layers))):
            maps = ["query", "key", "value", "dense"]
            config = peft.LoraConfig(
                r=base.rank, lora_alpha=base.rank, target_modules=maps, layers_to_transform=adapted
            )
            peft.inject_adapter_in_model(config, self.model)
            for layer in self.model.modules():
                if isinstance(layer, LoraLayer):
                    layer.cast_input_dtype_enabled = False  # autocast would only cast it back

    def merge(self, dtype: torch.dtype) -> None:
        """Fold the adapters in for fast inference. The encoder can then be neither trained nor saved."""
        for name, layer in list(self.model.named_modules()):
            if isinstance(layer, LoraLayer):
                layer.merge()
                self.model.set_submodule(name, layer.get_base_layer())
        self.model.to(dtype)

    def forward(self, ids: Tensor) -> tuple[Tensor, ...]:
        """The embeddings and then each layer's output, all (rows, pieces, width)."""
        mask = ids != self.pieces.pad
        return self.model(ids, attention_mask=mask, output_hidden_states=True).hidden_states

    def at(self, ids: Tensor, places: Tensor) -> Tensor:
        """The last layer's output at a few places of each row. Past its attention, no other is computed."""
        earlier = _places.set(places)
        try:
            return self(ids)[-1]
        finally:
            _places.reset(earlier)


def _narrow(_: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    if (places := _places.get()) is None:
        return inputs
    rows = torch.arange(len(places), device=places.device)[:, None]
    return tuple(states[rows, places] for states in inputs)
