"""Writing a small network as a model folder: int8 ONNX to run, and float layers to train further."""

import logging
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import asdict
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
from tparse.training.student.int8 import Int8Network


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


def export(network: SmallNetwork, path: Path, samples: Sequence[Sentence], settings: dict[str, Any]) -> None:
    """Ranges are fixed, from `samples`, so that no tree depends on the rest of its batch."""
    network.cpu().eval()
    example = graph_inputs(
        network.lexicon, network.lexicon.features([Sentence.from_tokens(["word"] * 5)] * 3)
    )
    rounded, vectors = Int8Network(network, samples), {"vectors": np.zeros((3, 5, network.width), np.float32)}
    graphs = {"scores": _graph(rounded, example, ["scores", "vectors"])}
    settings = {"size": asdict(network.size), **settings}
    if network.naming:
        edges = np.zeros((3, 5, network.phrases.edges.out_features), np.float32)
        cells = {"edges": edges, "cells": np.tile([[0], [0], [1]], 7)}
        graphs["labels"] = _graph(_Tags(rounded.network), vectors, ["tags", "edges"])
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
