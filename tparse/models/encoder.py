"""A pretrained BERT-like encoder, cut short and adapted with LoRA."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import peft
import torch
import transformers
from huggingface_hub import hf_hub_download
from peft.tuners.lora import LoraLayer
from safetensors import SafetensorError
from tokenizers import Tokenizer
from torch import Tensor, nn

from tparse.errors import TparseError, one_line
from tparse.models.pieces import Pieces

Loaded = TypeVar("Loaded")

_FAMILY = ("bert", "roberta", "xlm-roberta", "camembert")
"""The types of Hugging Face model that are laid out as BERT is."""


@dataclass(frozen=True)
class Base:
    """Which pretrained model, and how much of it is used and trained."""

    name: str = "FacebookAI/roberta-base"
    """An encoder on the Hugging Face hub, or a folder that holds one."""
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
            return load(self.name, revision=self.revision, local_files_only=True)
        except SafetensorError as error:
            raise TparseError(
                f"the copy of the base model {self.name} is damaged ({one_line(error)}):"
                " delete it from the Hugging Face cache, and it is downloaded again"
            ) from error
        except OSError:
            return self._download(load)

    def _download(self, load: Callable[..., Loaded]) -> Loaded:
        try:
            return load(self.name, revision=self.revision)
        except (AttributeError, ImportError, MemoryError, TypeError):
            raise
        except Exception as error:  # a dropped connection raises the errors of whichever client the hub uses
            raise TparseError(
                f"cannot download the base model {self.name} ({one_line(error).split('. ')[0][:150]}): run"
                " this again when huggingface.co can be reached, or set HF_HOME to a cache that holds it"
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
        if (family := base.fetch(transformers.AutoConfig.from_pretrained).model_type) not in _FAMILY:
            raise TparseError(f"the base model {base.name} is a {family}; use one of {', '.join(_FAMILY)}")
        load = partial(
            transformers.AutoModel.from_pretrained,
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

    def forward(self, ids: Tensor, places: Tensor | None = None) -> tuple[Tensor, ...]:
        """The embeddings and then each layer's output, all (rows, pieces, width).

        Past a layer's attention, padding is not computed and stays zero. With `places`, the same goes in the
        last layer for all but those of each row.
        """
        model: Any = self.model
        states = [model.embeddings(input_ids=ids)]
        wanted = ids != self.pieces.pad
        padding = (~wanted)[:, None, None].to(states[0].dtype) * -1e4
        needed = [wanted.nonzero(as_tuple=True)] * len(model.encoder.layer)
        if places is not None:
            needed[-1] = torch.zeros_like(wanted).scatter(1, places, True).nonzero(as_tuple=True)
        for layer, cells in zip(model.encoder.layer, needed, strict=True):
            given = states[-1]
            attended = layer.attention.self(given, attention_mask=padding)[0]
            mixed = layer.attention.output(attended[cells], given[cells])
            output = layer.output(layer.intermediate(mixed), mixed)
            states.append(output.new_zeros(given.shape).index_put_(cells, output))
        return tuple(states)

    def at(self, ids: Tensor, places: Tensor) -> Tensor:
        """The last layer's output at a few places of each row."""
        return self(ids, places)[-1][torch.arange(len(ids), device=ids.device)[:, None], places]
