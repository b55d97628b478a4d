"""What a frozen encoder makes of sentences, kept so that many heads can learn from one reading."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from tparse.batches import by_length
from tparse.models.hardware import autocast, batch_tokens, precision
from tparse.models.large.committee import LargeNetwork
from tparse.models.tensors import device_of
from tparse.progress import progress
from tparse.text import Sentence


class Read(NamedTuple):
    tokens: Tensor
    """A vector for each token that the encoder sees."""
    words: Tensor
    """Where the words are among them."""

    @property
    def of_words(self) -> Tensor:
        return self.tokens[self.words]


class Features(dict[tuple[str, ...], Read]):
    """By a sentence's forms. A thousand sentences take about 80 MB."""

    def __init__(self, network: LargeNetwork) -> None:
        self.network, self.device = network, device_of(network)

    @torch.no_grad()
    def of(self, sentences: Sequence[Sentence]) -> list[Read]:
        new = [sentence for sentence in sentences if tuple(sentence.forms) not in self]
        with progress("Reading the examples", len(new)) as advance, autocast(self.device):
            for batch in self._batches(new):
                *pieces, words = (tensor.to(self.device) for tensor in self.network.inputs(batch))
                vectors = self.network.read(*pieces).bfloat16()
                for sentence, own, places in zip(batch, vectors, words, strict=True):
                    read = Read(own[: len(sentence.tokens) + 2], places[: len(sentence.words)])
                    self[tuple(sentence.forms)] = read
                advance(len(batch))
        return [self[tuple(sentence.forms)] for sentence in sentences]

    def batched(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[Sentence], Tensor, Tensor]]:
        """Sentences of like length, with what a head takes of them."""
        self.of(sentences)
        return ((batch, *stacked(self.of(batch))) for batch in self._batches(sentences))

    def _batches(self, sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
        for batch in by_length([len(sentence.tokens) for sentence in sentences], batch_tokens(self.device)):
            yield [sentences[k] for k in batch]


def stacked(reads: Sequence[Read]) -> tuple[Tensor, Tensor]:
    vectors, words = (nn.utils.rnn.pad_sequence(list(part), True) for part in zip(*reads, strict=True))
    return vectors.to(precision(vectors.device)), words.clamp(min=1)
