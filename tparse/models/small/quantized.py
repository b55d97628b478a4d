"""A small model on the CPU: int8 in ONNX Runtime, with no torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tparse.models.folder import ModelFolder
from tparse.models.naming import Naming
from tparse.models.small.lexicon import Lexicon
from tparse.scoring import Charts
from tparse.text import Sentence


def graph_inputs(lexicon: Lexicon, sentences: Sequence[Sentence]) -> dict[str, NDArray[Any]]:
    """The embeddings are looked up here, so that the graph and the float layers share one copy."""
    firsts, lasts, shapes, words = lexicon.features(sentences)
    first, last = (lexicon.embeddings.take(pieces, axis=0) for pieces in (firsts, lasts))
    return {"first": first, "last": last, "shapes": shapes, "words": words}


class QuantizedScorer:
    """Each call keeps to one core and releases the GIL: a batch a core beats several cores a batch."""

    batch_tokens = 512
    threads = 1

    def __init__(self, folder: ModelFolder) -> None:
        self.calibration = folder.calibration
        self._lexicon = Lexicon.load(folder)
        self._scores = _session(folder.read("scores.onnx"))
        self._labels = _session(folder.read("labels.onnx"))
        self._names, self._naming = folder.labels, Naming.of(folder)
        if self._naming:
            self.inventory = self._naming.inventory
            self._chains = _session(folder.read("chains.onnx"))

    def score(self, sentences: Sequence[Sentence], labels: bool = False) -> Charts:
        scores, vectors = self._scores.run(None, graph_inputs(self._lexicon, sentences))
        if not labels:
            return Charts(scores)
        named = self._labels.run(None, {"vectors": vectors})
        if not self._naming:
            return Charts(scores, named[0], names=self._names)
        tags, edges = named

        def chains(cells: NDArray[np.int64]) -> NDArray[np.float32]:
            return self._chains.run(None, {"edges": edges, "cells": np.ascontiguousarray(cells, np.int64)})[0]

        return Charts(scores, phrases=self._naming.phrases(sentences, tags, chains))


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.log_severity_level = 3
    # On a CPU, the fused sum and layer norm is ten times slower than the two apart.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
