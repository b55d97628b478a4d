"""A small model on the CPU: int8 in ONNX Runtime, with no torch."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tparse.batches import by_length, pasted
from tparse.models.folder import ModelFolder
from tparse.models.naming import Naming
from tparse.models.small.lexicon import Features, Lexicon
from tparse.scoring import Charts
from tparse.text import Sentence

_RUN_TOKENS = 448
"""How many tokens go through the graph at once. The states of more would not stay in a core's own cache."""


def graph_inputs(lexicon: Lexicon, features: Features) -> dict[str, NDArray[Any]]:
    """The embeddings are looked up here, so that the graph and the float layers share one copy."""
    firsts, lasts, shapes, words = features
    first, last = lexicon.embeddings.take((firsts, lasts), axis=0)
    return {"first": first, "last": last, "shapes": shapes, "words": words}


class QuantizedScorer:
    """Each call keeps to one core and releases the GIL: a batch a core beats several cores a batch."""

    batch_tokens = 2048
    threads = 1

    def __init__(self, folder: ModelFolder) -> None:
        self.calibration = folder.calibration
        self._lexicon = Lexicon.load(folder)
        self._scores = _session(folder.read("scores.onnx"))
        self._labels = _when_needed(folder.read("labels.onnx"))
        self._names, self._naming = folder.labels, Naming.of(folder)
        if self._naming:
            self.inventory = self._naming.inventory
            self._chains = _when_needed(folder.read("chains.onnx"))

    def score(self, sentences: Sequence[Sentence], labels: bool = False) -> Charts:
        scores, *named = self._outputs(sentences, labels)
        if not labels:
            return Charts(scores)
        if not self._naming:
            return Charts(scores, named[0], names=self._names)
        tags, edges = named

        def chains(cells: NDArray[np.int64]) -> NDArray[np.float32]:
            inputs = {"edges": edges, "cells": np.ascontiguousarray(cells, np.int64)}
            return self._chains().run(None, inputs)[0]

        return Charts(scores, phrases=self._naming.phrases(sentences, tags, chains))

    def _outputs(self, sentences: Sequence[Sentence], labels: bool) -> list[NDArray[Any]]:
        """The scores, and then what the graph for labels gives."""
        features = self._lexicon.features(sentences)
        tokens = [len(sentence.tokens) + 2 for sentence in sentences]
        words = [len(sentence.words) or 1 for sentence in sentences]
        runs, parts = by_length(tokens, _RUN_TOKENS), []
        for run in runs:
            own = features.part(run, tokens[run[-1]], max(map(words.__getitem__, run)))
            scores, vectors = self._scores.run(None, graph_inputs(self._lexicon, own))
            parts.append([scores, *self._labels().run(None, {"vectors": vectors})] if labels else [scores])
        return [pasted(runs, outputs) for outputs in zip(*parts, strict=True)]


def _when_needed(graph: bytes) -> Callable[[], onnxruntime.InferenceSession]:
    return cache(partial(_session, graph))


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.log_severity_level = 3
    # On a CPU, the fused sum and layer norm is ten times slower than the two apart.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
