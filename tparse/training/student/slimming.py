"""The small network's starting point: the lower layers of MiniLM, less their least useful heads and units."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import safetensors.torch
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from torch import Tensor, nn

from tparse.models.encoder import Base
from tparse.models.small.lexicon import Lexicon
from tparse.models.small.network import EMBEDDING_SCALE, HEAD_WIDTH, Block, Size, SmallNetwork
from tparse.text import Sentence

SOURCE = Base("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", layers=6)

_NAMES = {
    "mix": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "feed_norm": "output.LayerNorm",
}
_RIDGE = 30.0


@torch.no_grad()
def slimmed(size: Size, samples: Sequence[Sentence]) -> SmallNetwork:
    """Each layer keeps what moves its output most on the samples, and is refitted to mimic the original."""
    weights = safetensors.torch.load_file(
        SOURCE.fetch(partial(hf_hub_download, filename="model.safetensors"))
    )
    network = _embedded(weights, size)
    firsts, lasts, shapes, _ = network.inputs(samples)
    states, padding = network.embed(network.table[firsts], network.table[lasts], shapes)
    wanted, real = states, shapes > 0
    for layer, block in enumerate(network.blocks):
        assert isinstance(block, Block)
        whole = _whole_block(weights, layer, network.width, size)

        outputs = whole.attend(wanted, padding)
        spread = _influence(outputs[real], whole.mix).unflatten(0, (-1, HEAD_WIDTH)).norm(dim=1)
        heads = spread.topk(size.heads).indices
        _keep(block.project, whole.project, torch.arange(3 * network.width).view(3, -1, HEAD_WIDTH)[:, heads])
        wanted = wanted + whole.mix(outputs)
        outputs = block.attend(states, padding)
        refit(block.mix, outputs[real], (wanted - states)[real])
        block.attention_norm = norm = whole.attention_norm
        wanted, states = norm(wanted), norm(states + block.mix(outputs))

        outputs = nn.functional.gelu(whole.expand(wanted))
        _keep(block.expand, whole.expand, _influence(outputs[real], whole.contract).topk(size.hidden).indices)
        wanted = wanted + whole.contract(outputs)
        outputs = block.activate(states)
        refit(block.contract, outputs[real], (wanted - states)[real])
        block.feed_norm = norm = whole.feed_norm
        wanted, states = norm(wanted), norm(states + block.contract(outputs))
    return network


def as_bytes(table: Tensor) -> NDArray[np.int8]:
    """Embeddings whose components have variance 1, as they are stored."""
    return (table * EMBEDDING_SCALE).round().clamp(-127, 127).to(torch.int8).numpy()


def standardised(table: Tensor) -> tuple[NDArray[np.int8], Tensor, Tensor]:
    """Embeddings whose columns all suit one int8 scale, and the mean and spread that each column had."""
    mean, spread = table.mean(0), table.std(0)
    return as_bytes((table - mean) / spread), mean, spread


def _embedded(weights: dict[str, Tensor], size: Size) -> SmallNetwork:
    table, mean, spread = standardised(weights["embeddings.word_embeddings.weight"])
    network = SmallNetwork(Lexicon(SOURCE.tokenizer(), table), size)
    position = weights["embeddings.position_embeddings.weight"][: len(network.position)]
    unit = spread.mean()  # the layer norm that follows ignores it
    network.blend.mul_(spread / unit)
    network.position.add_((position + weights["embeddings.token_type_embeddings.weight"][0] + mean) / unit)
    network.norm.load_state_dict({key: weights[f"embeddings.LayerNorm.{key}"] for key in ("weight", "bias")})
    return network


def _whole_block(weights: dict[str, Tensor], layer: int, width: int, size: Size) -> Block:
    state: dict[str, Tensor] = {}
    for key in ("weight", "bias"):
        name = f"encoder.layer.{layer}.{{}}.{key}".format
        state |= {f"{ours}.{key}": weights[name(theirs)] for ours, theirs in _NAMES.items()}
        parts = [weights[name(f"attention.self.{part}")] for part in ("query", "key", "value")]
        state[f"project.{key}"] = torch.cat(parts)
    block = Block(width, replace(size, heads=width // HEAD_WIDTH, hidden=len(state["expand.bias"])))
    block.load_state_dict(state)
    return block


def _influence(inputs: Tensor, linear: nn.Linear) -> Tensor:
    return inputs.std(0) * linear.weight.norm(dim=0)


def _keep(part: nn.Linear, whole: nn.Linear, rows: Tensor) -> None:
    part.load_state_dict({key: tensor[rows.flatten()] for key, tensor in whole.state_dict().items()})


def refit(linear: nn.Linear, inputs: Tensor, outputs: Tensor) -> None:
    """Ridge regression."""
    centred = inputs - inputs.mean(0)
    gram = centred.T @ centred + _RIDGE * torch.eye(inputs.shape[1])
    linear.weight.copy_(torch.linalg.solve(gram, centred.T @ outputs).T)
    linear.bias.copy_(outputs.mean(0) - linear.weight @ inputs.mean(0))
