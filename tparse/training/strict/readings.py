"""What a judge's frozen encoder makes of each question. It is most of the cost, so it is worked out once."""

import json
from collections.abc import Sequence
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from tparse.batches import by_length
from tparse.disk import write_file
from tparse.models.hardware import batch_tokens, in_halves
from tparse.models.judges.grammaticality import Judge, Question
from tparse.models.tensors import device_of
from tparse.progress import progress
from tparse.training.keys import key_of

_PART = 4_000
"""Questions in one file: the most that a killed job loses."""


class Readings:
    """The folder belongs to one encoder. Each file has one tensor, whose name lists its rows' questions."""

    def __init__(self, judge: Judge, folder: Path) -> None:
        self.judge, self.folder = judge, folder
        self._vectors: dict[Question, Tensor] = {}
        for path in sorted(folder.glob("*.safetensors")):
            [(names, vectors)] = safetensors.torch.load(path.read_bytes()).items()
            questions = [(tuple(ids), first, last) for ids, first, last in json.loads(names)]
            self._vectors.update(zip(questions, vectors, strict=True))

    def __call__(self, questions: Sequence[Question]) -> Tensor:
        self.add(questions)
        return torch.stack([self._vectors[question] for question in questions])

    def add(self, questions: Sequence[Question]) -> None:
        if new := [question for question in dict.fromkeys(questions) if question not in self._vectors]:
            new.sort(key=lambda question: len(question[0]))
            with progress("Reading the tests", len(new)) as advance:
                for part in (new[at : at + _PART] for at in range(0, len(new), _PART)):
                    self._read(part)
                    advance(len(part))

    @torch.no_grad()
    def _read(self, questions: Sequence[Question]) -> None:
        batches = by_length([len(ids) + 2 for ids, _, _ in questions], batch_tokens(device_of(self.judge)))
        parts = [part for b in batches for part in in_halves(self.judge.read, [questions[k] for k in b])]
        vectors = torch.cat(parts).bfloat16().cpu()
        data = safetensors.torch.save({json.dumps(questions): vectors})
        write_file(self.folder / f"{key_of(data)}.safetensors", data)
        self._vectors.update(zip(questions, vectors, strict=True))
