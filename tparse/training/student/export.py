"""Writing a small network as a model folder: int8 ONNX to run, and float layers to train further."""

import copy
import logging
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

import evalb
from tparse.models import load_scorer, tensors
from tparse.models.folder import write_folder
from tparse.models.heads import NetworkScorer
from tparse.models.small.network import SmallNetwork
from tparse.models.small.quantized import graph_inputs
from tparse.parser import Parser
from tparse.scoring import SpanScorer
from tparse.text import Sentence

_WEIGHT_RANGE = 63
"""Weights keep 7 bits, because sums of 8-bit ones overflow on processors without VNNI."""
_CLIPPED = 0.02
"""The share of tokens that may have a value outside the quantized range, at either end."""


class _Scores(nn.Module):
    def __init__(self, network: SmallNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, first: Tensor, last: Tensor, shapes: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
        vectors = self.network.encode(first, last, shapes, words)
        return self.network.spans(vectors), vectors


class _Labels(nn.Module):
    def __init__(self, network: SmallNetwork) -> None:
        super().__init__()
        self.head = network.labels

    def forward(self, vectors: Tensor) -> Tensor:
        return self.head(vectors).argmax(-1).byte()


class _Tags(nn.Module):
    def __init__(self, network: SmallNetwork) -> None:
        super().__init__()
        self.head = network.phrases

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        edges = self.head(vectors)
        return self.head.tags(edges).argmax(-1).byte(), edges


class _Chains(_Tags):
    def forward(self, edges: Tensor, cells: Tensor) -> Tensor:  # type: ignore[override]
        return self.head.chains(edges, cells).softmax(1)


class _Int8Linear(nn.Module):
    """A linear map that exports as an integer product. It cannot run in torch."""

    def __init__(self, linear: nn.Linear, inputs: Tensor) -> None:
        """`inputs` are samples, whose range becomes that of a byte."""
        super().__init__()
        low, high = inputs.amin(-1).quantile(_CLIPPED), inputs.amax(-1).quantile(1 - _CLIPPED)
        low, high = low.clamp(max=0), high.clamp(min=1e-6)
        self.scale = nn.Buffer((high - low) / 255)
        self.zero = nn.Buffer((-low / self.scale).round().byte())
        self.steps = nn.Buffer(linear.weight.abs().amax(1).clamp(min=1e-9) / _WEIGHT_RANGE)
        self.weight = nn.Buffer((linear.weight.T / self.steps).round().to(torch.int8).contiguous())
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        symbolic = torch.onnx.ops.symbolic
        rounded = symbolic(
            "QuantizeLinear", (inputs, self.scale, self.zero), dtype=torch.uint8, shape=inputs.shape
        )
        return symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (rounded, self.weight, self.scale, self.steps, self.zero, None, self.bias),
            dtype=torch.float32,
            shape=(*inputs.shape[:-1], len(self.steps)),
            version=1,
        )


def export(network: SmallNetwork, path: Path, samples: Sequence[Sentence], settings: dict[str, Any]) -> None:
    """Ranges are fixed, from `samples`, so that no tree depends on the rest of its batch."""
    network.cpu().eval()
    example = graph_inputs(network.lexicon, [Sentence.from_tokens(["word"] * 5)] * 3)
    rounded, vectors = _quantized(network, samples), {"vectors": np.zeros((3, 5, network.width), np.float32)}
    graphs = {"scores": _graph(_Scores(rounded), example, ["scores", "vectors"])}
    settings = {"size": asdict(network.size), **settings}
    if network.naming:
        edges = np.zeros((3, 5, network.phrases.edges.out_features), np.float32)
        cells = {"edges": edges, "cells": np.tile([[0], [0], [1]], 7)}
        graphs["labels"] = _graph(_Tags(rounded), vectors, ["tags", "edges"])
        graphs["chains"] = _graph(_Chains(network), cells, ["chains"])
        settings |= network.naming.manifest()
    else:
        graphs["labels"] = _graph(_Labels(network), vectors, ["labels"])
    files = {
        **network.lexicon.files(),
        "layers.safetensors": tensors.dump(network),
        **{f"{name}.onnx": graph.SerializeToString() for name, graph in graphs.items()},
    }
    with tempfile.TemporaryDirectory() as trial:
        write_folder(Path(trial, "int8"), "small", settings, files)
        agreement = _agreement(load_scorer(Path(trial, "int8")), network, samples)
    write_folder(path, "small", {**settings, "int8_agreement": agreement}, files)


def _agreement(quantized: SpanScorer, network: SmallNetwork, samples: Sequence[Sentence]) -> float:
    """The F1 of the quantized model's trees against those of its source."""
    source, rounded = (
        [
            evalb.Tree.from_spans(parse.tokens, parse.spans)
            for parse in Parser(scorer).parse_sentences(samples)
        ]
        for scorer in (NetworkScorer(network, torch.device("cpu"), quantized.calibration), quantized)
    )
    return round(evalb.score(source, rounded).f1, 2)


def _graph(module: nn.Module, example: dict[str, NDArray[Any]], outputs: list[str]) -> onnx.ModelProto:
    free = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            tuple(map(torch.from_numpy, example.values())),
            input_names=list(example),
            output_names=outputs,
            dynamic_shapes=[{1: free[1]} if name == "cells" else free for name in example],
            opset_version=20,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del part.metadata_props[:]  # stack traces, with the paths of this machine
    return model


@torch.no_grad()
def _quantized(network: SmallNetwork, samples: Sequence[Sentence]) -> SmallNetwork:
    """A copy whose linear maps are int8."""
    network = copy.deepcopy(network, {id(shared): shared for shared in (network.lexicon, network.naming)})
    inputs = network.inputs(samples)
    real = inputs[2] > 0
    rounded = {}

    def observe(name: str, linear: nn.Linear, seen: tuple[Tensor]) -> None:
        rounded[name] = _Int8Linear(linear, seen[0][real] if seen[0].shape[:2] == real.shape else seen[0])

    for name, module in network.named_modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(partial(observe, name))
    network(*inputs, labels=bool(network.naming))
    for name, module in rounded.items():
        network.set_submodule(name, module)
    return network
