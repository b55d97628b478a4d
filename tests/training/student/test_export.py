"""The exported graphs against the float layers that they come from."""

import numpy as np
import onnx
import pytest
import torch

from tparse.chart import marginals
from tparse.models import load_scorer
from tparse.models.folder import ModelFolder
from tparse.models.small.network import SmallNetwork
from tparse.scoring import WINDOW
from tparse.text import Sentence, split
from tparse.training.student.export import export

SAMPLES = [
    sentence
    for who in (
        "The old ferry",
        "Her brother, who repairs clocks,",
        "Nobody in Leeds",
        "A 40% rise in prices",
    )
    for sentence in split(
        f"{who} crossed the bay at dawn. If the bridge opens in May, {who} will move to the north bank."
        f' She said that "{who} had doubled" since the war. {who} -- or so they say -- costs $5 a day!'
    )
]
OTHERS = list(
    split("Dogs bark. The price of salt, they wrote, has never been so high in the north. Go home.")
)


@pytest.fixture(scope="module")
def network():
    return SmallNetwork.load(ModelFolder.open("default"))


@pytest.fixture(scope="module")
def folder(network, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "model"
    export(network, path, SAMPLES, {"calibration": (1, 0)})
    return path


def test_the_graph_gives_the_float_layers_charts(network, folder):
    lengths = [len(sentence.words) for sentence in OTHERS]
    with torch.no_grad():
        wanted = marginals(network(*network.inputs(OTHERS))[0].numpy(), lengths)
    assert np.abs(marginals(load_scorer(folder).score(OTHERS).scores, lengths) - wanted).max() < 0.15


def test_a_chart_is_the_same_alone_and_among_any_others(folder):
    scorer, batch = load_scorer(folder), [*OTHERS, Sentence.from_tokens(["word"] * WINDOW), *SAMPLES]
    for sentence, among in zip(batch, scorer.score(batch).scores, strict=True):
        [alone] = scorer.score([sentence]).scores
        shares = marginals([alone, among[: len(alone), : len(alone)]], [len(sentence.words)] * 2)
        assert np.abs(shares[0] - shares[1]).max() < 0.1


def test_weights_keep_seven_bits_so_that_no_processor_overflows(folder):
    tensors = map(onnx.numpy_helper.to_array, onnx.load(folder / "scores.onnx").graph.initializer)
    assert max(np.abs(tensor).max() for tensor in tensors if tensor.dtype == np.int8) == 63
