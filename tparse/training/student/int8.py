"""A small network rearranged for ONNX Runtime's integer operators. It can be exported, but not run in torch.

Besides rounding, this is what makes it quicker than the plain layers:

- States are (tokens, sentences, width), so that attention reads each head in place, with no transpose.
- A layer norm's shift is left out of the states and added to the biases of what reads them.
- Each sum is given a mean of nearly zero by the weights that make it, so its norm only has to scale it.
- One cap on attention's scores both hides the padding and spares the softmax a search for the highest.
- The last block works out only the words' states.
"""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from tparse.models.small.network import HEAD_WIDTH, Block, SmallNetwork
from tparse.text import Sentence

_WEIGHT_RANGE = 63
"""Weights keep 7 bits, because sums of 8-bit ones overflow on processors without VNNI."""
_CLIPPED = 0.005
"""The share of tokens that may have a value outside the quantized range, at either end."""
_RIDGE = 1e-2
_HIGHEST_SCORE = 80
"""Of attention. A window's exponentials of it add up within float32."""


def _operator(
    name: str, inputs: Sequence[Tensor | None], shape: Sequence[int], dtype: torch.dtype, **attributes: Any
) -> Tensor:
    version = 1 if "::" in name else None
    return torch.onnx.ops.symbolic(name, inputs, attributes, dtype=dtype, shape=shape, version=version)


class _Bytes(nn.Module):
    """Rounds values to bytes, whose range is that of the samples."""

    def __init__(self, samples: Tensor) -> None:
        super().__init__()
        low, high = samples.amin(-1).quantile(_CLIPPED), samples.amax(-1).quantile(1 - _CLIPPED)
        low, high = low.clamp(max=0), high.clamp(min=1e-6)
        self.scale = nn.Buffer((high - low) / 255)
        self.zero = nn.Buffer((-low / self.scale).round().byte())
        self.mean = samples.mean(0)
        moments = torch.cov(samples.T.double())
        self.moments = moments + torch.eye(len(moments)) * (_RIDGE * moments.diag().mean() + 1e-9)

    def forward(self, values: Tensor) -> Tensor:
        return _operator("QuantizeLinear", (values, self.scale, self.zero), values.shape, torch.uint8)


def _rounded(weights: Tensor, moments: Tensor) -> Tensor:
    """Whole numbers, an input at a time. Later inputs make up for each one's error, as in GPTQ."""
    spread, weights = torch.linalg.cholesky(moments.inverse(), upper=True).float(), weights.clone()
    for k, row in enumerate(weights):
        whole = row.round().clamp(-_WEIGHT_RANGE, _WEIGHT_RANGE)
        weights[k + 1 :] -= spread[k, k + 1 :, None] * ((row - whole) / spread[k, k])
        weights[k] = whole
    return weights


class _Product(nn.Module):
    """A linear map from bytes to floats."""

    def __init__(self, source: _Bytes, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.source = source
        self.steps = nn.Buffer(weight.abs().amax(1).clamp(min=1e-9) / _WEIGHT_RANGE)
        rounded = _rounded(weight.T / self.steps, source.moments)
        self.weight = nn.Buffer(rounded.to(torch.int8).contiguous())
        lost = source.mean @ (weight.T - rounded * self.steps)  # by rounding, on average
        self.bias = None if bias is None else nn.Buffer(bias + lost)

    def forward(self, rounded: Tensor) -> Tensor:
        inputs = rounded, self.weight, self.source.scale, self.steps, self.source.zero, None, self.bias
        shape = *rounded.shape[:-1], len(self.steps)
        return _operator("com.microsoft::MatMulIntegerToFloat", inputs, shape, torch.float32)


class _ByteProduct(nn.Module):
    """A linear map from bytes to bytes. As a convolution, it rounds its sums at no cost."""

    def __init__(self, product: _Product, target: _Bytes) -> None:
        super().__init__()
        assert product.bias is not None
        self.source, self.target, self.steps = product.source, target, nn.Buffer(product.steps)
        self.weight = nn.Buffer(product.weight.T[:, :, None].contiguous())
        self.zeros = nn.Buffer(torch.zeros_like(self.steps, dtype=torch.int8))
        self.bias = nn.Buffer((product.bias / self.steps / self.source.scale).round().clamp(-1e9, 1e9).int())

    def forward(self, rounded: Tensor) -> Tensor:
        source, target, row = self.source, self.target, rounded.flatten(0, 1)[None]
        weight = self.weight, self.steps, self.zeros
        inputs = row, source.scale, source.zero, *weight, target.scale, target.zero, self.bias
        shape = *row.shape[:2], len(self.steps)
        result = _operator("com.microsoft::QLinearConv", inputs, shape, torch.uint8, channels_last=1)
        return result.view(*rounded.shape[:2], len(self.steps))


class _Residual(nn.Module):
    """The norm of the states plus a linear map of bytes."""

    def __init__(
        self, linear: nn.Linear, inputs: Tensor, states: Tensor, shift: Tensor, norm: nn.LayerNorm
    ) -> None:
        """`inputs` and `states` are samples. The states lack `shift`."""
        super().__init__()
        self.rounding, self.gain, self.epsilon = _Bytes(inputs), norm.weight, norm.eps
        # The states' own mean is small, and the inputs predict much of it.
        means = states.mean(1)
        together = (inputs - self.rounding.mean).T @ means / len(means)
        slope = torch.linalg.solve(self.rounding.moments.float(), together)
        bias = linear.bias + shift
        bias = bias - bias.mean() - means.mean() + self.rounding.mean @ slope
        self.product = _Product(self.rounding, linear.weight - linear.weight.mean(0) - slope, bias)

    def forward(self, states: Tensor, rounded: Tensor) -> Tensor:
        inputs = self.product(rounded) + states, self.gain
        return _operator(
            "SimplifiedLayerNormalization", inputs, states.shape, torch.float32, axis=-1, epsilon=self.epsilon
        )


class _Block(nn.Module):
    def __init__(self, block: Block, seen: dict[nn.Module, Tensor], shift: Tensor) -> None:
        """`seen` has samples of each linear map's input. The states come without `shift`."""
        super().__init__()
        self.heads = block.heads
        states = seen[block.project] - shift
        self.before = _Bytes(states)
        parts = zip(block.project.weight.chunk(3), block.project(shift).chunk(3), strict=True)
        self.query, self.key, self.value = (_Product(self.before, *part) for part in parts)
        self.key.bias = None  # it would add the same to all of a query's scores
        self.mix = _Residual(block.mix, seen[block.mix], states, shift, block.attention_norm)

        shift = block.attention_norm.bias
        states = seen[block.expand] - shift
        self.between = _Bytes(states)
        self.contract = _Residual(block.contract, seen[block.contract], states, shift, block.feed_norm)
        expand = _Product(self.between, block.expand.weight, block.expand(shift))
        self.expand = _ByteProduct(expand, self.contract.rounding)  # the range starts at 0, which is the ReLU

    def forward(self, states: Tensor, ceiling: Tensor, order: Tensor, rows: Tensor | None = None) -> Tensor:
        """With `rows`, only those tokens ask and get a state. `order` is `_by_token` for those that ask."""
        rounded = asking = self.before(states)
        if rows is not None:
            states, asking = (functional.embedding(rows, each.flatten(0, 1)) for each in (states, rounded))
        count, pairs = states.shape[1], states.shape[1] * self.heads
        query, key, value = (
            part.view(-1, pairs, HEAD_WIDTH)
            for part in (self.query(asking), self.key(rounded), self.value(rounded))
        )
        shape = pairs, states.shape[0], rounded.shape[0]
        product = "com.microsoft::FusedMatMul"
        layout = {"transBatchA": 1, "transBatchB": 1, "transB": 1}
        scores = _operator(product, (query, key), shape, torch.float32, alpha=HEAD_WIDTH**-0.5, **layout)
        powers = scores.view(count, self.heads, *shape[1:]).minimum(ceiling).exp().view(shape)
        attention = _operator("LpNormalization", (powers,), shape, torch.float32, axis=-1, p=1)
        heard = _operator(product, (attention, value), (*shape[:2], HEAD_WIDTH), torch.float32, transBatchB=1)
        heard = functional.embedding(order, self.mix.rounding(heard).flatten(0, 1))
        states = self.mix(states, heard.view(*states.shape[:2], self.heads * HEAD_WIDTH))
        return self.contract(states, self.expand(self.between(states)))


def _by_token(pairs: int, tokens: int) -> Tensor:
    """Row numbers that turn (pairs, tokens) into (tokens, pairs): gathering is quicker than transposing."""
    return torch.arange(tokens)[:, None] + torch.arange(pairs) * tokens


class Int8Network(nn.Module):
    """`forward` gives the charts and the words' vectors. The ranges of bytes are fixed, from `samples`."""

    @torch.no_grad()
    def __init__(self, network: SmallNetwork, samples: Sequence[Sentence]) -> None:
        super().__init__()
        network = copy.deepcopy(network, {id(shared): shared for shared in (network.lexicon, network.naming)})
        seen = _linear_inputs(network, samples)
        blocks = [block for block in network.blocks if isinstance(block, Block)]
        for block in blocks:
            _even_out(block.expand, block.contract, seen)
            _even_out(block.project, block.mix, seen)
        shifts = [torch.zeros(network.width), *(block.feed_norm.bias for block in blocks)]
        self.shift = nn.Buffer(shifts.pop().clone())
        self.blocks = nn.ModuleList(map(_Block, blocks, [seen] * len(shifts), shifts))
        del network.blocks
        for name, linear in list(network.named_modules()):
            if isinstance(linear, nn.Linear) and linear in seen:
                rounding = _Bytes(seen[linear])
                network.set_submodule(
                    name, nn.Sequential(rounding, _Product(rounding, linear.weight, linear.bias))
                )
        self.network = network  # for what comes before and after the blocks

    def forward(self, first: Tensor, last: Tensor, shapes: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
        count, tokens = shapes.shape
        pairs = count * self.network.size.heads
        states, padding = self.network.embed(first, last, shapes)
        states, ceiling = states.transpose(0, 1).contiguous(), padding + _HIGHEST_SCORE
        *blocks, final = self.blocks
        whole, order = ceiling.expand(-1, -1, tokens, -1), _by_token(pairs, tokens)
        for block in blocks:  # whole matrices are quicker to compare with than rows
            states = block(states, whole, order)
        whole, order = ceiling.expand(-1, -1, words.shape[1], -1), _by_token(pairs, words.shape[1])
        states = final(states, whole, order, words.T * count + torch.arange(count))
        vectors = states.transpose(0, 1) + self.shift
        return self.network.spans(vectors), vectors


def _even_out(maker: nn.Linear, reader: nn.Linear, seen: dict[nn.Module, Tensor]) -> None:
    """Bring the sizes of the maker's last outputs closer, as they share a range. The reader undoes it."""
    sizes = seen[reader].abs().amax(0).clamp(min=1e-6)
    factors = (sizes / sizes.median()).clamp(min=0.2) ** 0.7
    maker.weight[-len(factors) :] /= factors[:, None]
    maker.bias[-len(factors) :] /= factors
    reader.weight *= factors
    seen[reader] = seen[reader] / factors


def _linear_inputs(network: SmallNetwork, samples: Sequence[Sentence]) -> dict[nn.Module, Tensor]:
    inputs = network.inputs(samples)
    real = inputs[2] > 0
    is_word = torch.arange(inputs[3].shape[1]) < torch.tensor([len(each.words) for each in samples])[:, None]
    seen: dict[nn.Module, Tensor] = {}

    def observe(linear: nn.Module, given: tuple[Tensor]) -> None:
        seen[linear] = given[0][real if given[0].shape[:2] == real.shape else is_word]

    linears = [module for module in network.modules() if isinstance(module, nn.Linear)]
    hooks = [linear.register_forward_pre_hook(observe) for linear in linears]
    network(*inputs, labels=bool(network.naming))
    for hook in hooks:
        hook.remove()
    return seen
