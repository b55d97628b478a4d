"""A narrower copy of a trained small network, which further training brings back to its accuracy.

Of the states it keeps the directions that both vary and move the loss, as balanced truncation does; likewise
the heads and the units. Each map is then refitted, in order, to give what the wide network has at that place.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from tparse.models.small.lexicon import Lexicon
from tparse.models.small.network import EMBEDDING_SCALE, HEAD_WIDTH, Block, Size, SmallNetwork
from tparse.training.student.distillation import Batch, batch_loss
from tparse.training.student.slimming import refit, standardised


class _Seen(NamedTuple):
    """A module's input and output on the samples, and the loss's gradient at each. A row is a token."""

    given: Tensor
    made: Tensor
    given_slope: Tensor
    made_slope: Tensor


def narrowed(wide: SmallNetwork, width: int, size: Size, samples: Sequence[Batch]) -> SmallNetwork:
    """`size` has the wide network's layers and edge."""
    seen = _watch(wide, samples)
    with torch.no_grad():
        views = _views({norm: seen[norm] for norm in seen if isinstance(norm, nn.LayerNorm)}, width)
        network = _embedded(wide, size, views[wide.norm], seen[wide.norm])
        states = _States(network, samples, seen, views, wide.norm)
        for block, old in zip(network.blocks, wide.blocks, strict=True):
            assert isinstance(block, Block) and isinstance(old, Block)
            heads = _importance(seen[old.mix]).view(-1, HEAD_WIDTH).sum(1).topk(size.heads).indices
            made = seen[old.project].made.unflatten(1, (3, -1, HEAD_WIDTH))
            refit(block.project, states.rows(), made[:, :, heads].flatten(1))
            outputs = list(map(block.attend, states.batches, states.paddings))
            states.add(block.mix, outputs, block.attention_norm, old.attention_norm)

            units = _importance(seen[old.contract]).topk(size.hidden).indices
            refit(block.expand, states.rows(), seen[old.expand].made[:, units])
            outputs = list(map(block.activate, states.batches))
            states.add(block.contract, outputs, block.feed_norm, old.feed_norm)
        for head, source in ((network.spans, wide.spans), (network.labels, wide.labels)):
            assert isinstance(head.edges, nn.Linear) and isinstance(source.edges, nn.Linear)
            head.load_state_dict(source.state_dict() | {"edges.weight": head.edges.weight})
            refit(head.edges, states.rows(), source.edges(seen[states.place].made))
    return network


def _watch(network: SmallNetwork, samples: Sequence[Batch]) -> dict[nn.Module, _Seen]:
    watched = [m for m in (network.norm, *network.blocks.modules()) if hasattr(m, "weight")]
    parts: dict[nn.Module, list[list[Tensor]]] = {module: [] for module in watched}
    now: dict[nn.Module, tuple[Tensor, Tensor]] = {}

    def observe(module: nn.Module, given: tuple[Tensor], made: Tensor) -> None:
        now[module] = given[0], made

    hooks = [module.register_forward_hook(observe) for module in watched]
    for batch in samples:
        loss, (*_, shapes, _) = batch_loss(network, batch), batch.tensors
        slopes = iter(torch.autograd.grad(loss, [tensor for pair in now.values() for tensor in pair]))
        for module, pair in now.items():
            parts[module].append([each.detach()[shapes > 0] for each in (*pair, next(slopes), next(slopes))])
    for hook in hooks:
        hook.remove()
    return {module: _Seen(*map(torch.cat, zip(*own, strict=True))) for module, own in parts.items()}


def _importance(seen: _Seen) -> Tensor:
    """Of each input."""
    return seen.given.var(0) * seen.given_slope.square().mean(0)


def _views(norms: dict[nn.LayerNorm, _Seen], width: int) -> dict[nn.Module, Tensor]:
    """For each norm, the map from its output to narrow states of variance 1.

    States pass from layer to layer in one basis, so the maps differ only by the norms' gains. A narrow norm
    can apply about half of a gain; the map takes the rest.
    """
    gains = torch.stack([norm.weight.abs().sqrt() for norm in norms]).cumprod(0)
    pairs = [(seen, gain * _size(seen.made / gain)) for seen, gain in zip(norms.values(), gains, strict=True)]
    spread = _root([torch.cov((seen.made / gain).T) for seen, gain in pairs])
    effect = _root([torch.cov((seen.made_slope * gain).T) for seen, gain in pairs])
    left, values, _ = torch.linalg.svd(effect @ spread)
    basis = (effect @ left[:, :width] / values[:width].sqrt()).float()
    basis = basis @ torch.linalg.qr(torch.randn(width, width)).Q  # evens out the columns, for int8
    views = [(basis / gain[:, None], seen.made) for seen, gain in pairs]
    return {norm: view / _size(made @ view) for norm, (view, made) in zip(norms, views, strict=True)}


def _size(rows: Tensor) -> Tensor:
    return rows.var(0).mean().sqrt()


def _root(terms: list[Tensor]) -> Tensor:
    """The square root of their sum."""
    values, vectors = torch.linalg.eigh(torch.stack(terms).sum(0).double())
    return vectors * values.clamp(min=0).sqrt() @ vectors.T


def _embedded(wide: SmallNetwork, size: Size, view: Tensor, seen: _Seen) -> SmallNetwork:
    view = wide.norm.weight[:, None] * view
    view = view - view.mean(0)
    table, mean, spread = standardised(wide.table / EMBEDDING_SCALE * wide.blend.sum(0) @ view)
    network = SmallNetwork(Lexicon(wide.lexicon.tokenizer, table), size, wide.naming)
    unit = spread.mean()  # the layer norm that follows ignores it
    network.blend.mul_(spread / unit)
    network.position.copy_(((wide.position - seen.given.mean(0)) @ view + mean) / unit)
    network.shape.copy_(wide.shape @ view / unit)
    return network


class _States:
    """The narrow network's states on the samples, as far as it has been fitted."""

    def __init__(
        self,
        network: SmallNetwork,
        samples: Sequence[Batch],
        seen: dict[nn.Module, _Seen],
        views: dict[nn.Module, Tensor],
        place: nn.Module,
    ) -> None:
        self.seen, self.views, self.place = seen, views, place
        """`place` is the wide network's norm whose output they stand for."""
        inputs = [batch.tensors[2:5] for batch in samples]
        self._real = [shapes > 0 for _, _, shapes in inputs]
        embedded = [network.embed(network.table[a], network.table[b], shapes) for a, b, shapes in inputs]
        self.paddings = [padding for _, padding in embedded]
        self._settle(network.norm, [states for states, _ in embedded])

    def rows(self, batches: Sequence[Tensor] | None = None) -> Tensor:
        return torch.cat([each[real] for each, real in zip(batches or self.batches, self._real, strict=True)])

    def add(self, writer: nn.Linear, outputs: list[Tensor], norm: nn.LayerNorm, place: nn.Module) -> None:
        """Fit a map that adds to the states and the norm after it, and move on."""
        sums = self.seen[place].given
        refit(writer, self.rows(outputs), (sums - sums.mean(0)) @ self.views[self.place] - self.rows())
        self.place = place
        self._settle(norm, [norm(old + writer(new)) for old, new in zip(self.batches, outputs, strict=True)])

    def _settle(self, norm: nn.LayerNorm, plain: list[Tensor]) -> None:
        """Fit the gain and shift of a norm, given its output with neither."""
        rows, wanted = self.rows(plain), self.seen[self.place].made @ self.views[self.place]
        norm.weight.copy_(((rows - rows.mean(0)) * wanted).mean(0) / rows.var(0))
        norm.bias.copy_(-norm.weight * rows.mean(0))
        self.batches: list[Tensor] = [each * norm.weight + norm.bias for each in plain]
