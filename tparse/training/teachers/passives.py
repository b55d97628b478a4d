"""A judge of whether a modifier belongs to the noun before it, taught by the passive test.

The language's passive.toml shows the test. Both classes are rewritten into one frame, so only the words
tell them apart; the judge reads the frozen encoder's vector for the modifier's first word.
"""

import random
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from tparse.probes.files import from_table
from tparse.probes.mining import find_occurrences
from tparse.text import Sentence
from tparse.training.loop import Schedule, fit
from tparse.training.teachers.features import Features


def train_attachment_judge(
    table: Mapping[str, Any], sentences: Sequence[Sentence], features: Features, each: int, schedule: Schedule
) -> nn.Module:
    """A linear map from a word's vector to the log-odds that the modifier which it opens is the noun's."""
    probes = from_table({key: value for key, value in table.items() if key != "active"})[-2:]
    forms, rng = features.network.encoder.pieces.forms, random.Random(schedule.seed)
    examples = []
    for moved, sites in enumerate(find_occurrences(probes, sentences, forms, [4 * each] * 2)):
        longest = {(index, end): start for index, start, end in reversed(sites)}
        clauses = (list(filter(None, forms(sentences[k])[start:end])) for (k, end), start in longest.items())
        actives = list(filter(None, (_active(clause, table["active"], rng) for clause in clauses)))
        examples += [(*active, moved) for active in actives[-each:]]
    judge = nn.Sequential(nn.Dropout(0.5), nn.Linear(2 * features.network.encoder.width, 1)).to(
        features.device
    )
    if not examples:
        nn.init.zeros_(judge[1].weight)  # type: ignore[arg-type]
        return judge.eval()
    rng.shuffle(examples)
    reads = features.of([sentence for sentence, _, _ in examples])
    vectors = torch.stack([read.of_words[word] for read, (_, word, _) in zip(reads, examples, strict=True)])
    targets = torch.tensor([float(moved) for _, _, moved in examples], device=features.device)

    def loss(rows: Any) -> Tensor:
        logits = judge(vectors[rows].float())[:, 0].float()
        return functional.binary_cross_entropy_with_logits(logits, targets[rows], reduction="sum")

    batches: Any = torch.arange(len(examples)).split(schedule.batch_tokens)
    fit(judge, batches, loss, schedule, "Training the attachment judge")
    return judge


def _active(clause: list[str], table: Mapping[str, Any], rng: random.Random) -> tuple[Sentence, int] | None:
    """A passive clause as an active sentence, and the word at which its modifier opens."""
    auxiliary, modifier = (
        next((k for k, form in enumerate(clause) if k and form in table[key].split()), 0)
        for key in ("auxiliaries", "prepositions")
    )
    if not auxiliary or not modifier:
        return None
    if modifier < auxiliary:
        verb, phrase, rest = clause[-1], clause[:modifier], clause[modifier:auxiliary]
    else:
        verb, phrase, rest = clause[modifier - 1], clause[:auxiliary], clause[modifier:]
    subject = rng.choice(table["subjects"]).split()
    if verb.endswith(table["past"]) and rng.random() < 0.6:
        subject.pop()
    sentence = Sentence.from_tokens([*subject, verb, *phrase, *rest, "."])
    return sentence, sentence.words_in(0, len(subject) + 1 + len(phrase))[1]
