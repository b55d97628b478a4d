"""Informal text, sampled from GPT-2: posts, reviews, talk and stories.

Openly licensed text is nearly all expository, and much of what users parse is not.
"""

import json
import random
from collections.abc import Iterator
from functools import partial

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor

from tparse.disk import write_file
from tparse.models.encoder import Base
from tparse.models.hardware import pick_device, precision
from tparse.progress import progress
from tparse.text import Sentence, split
from tparse.training.teaching import teaching
from tparse.training.workspace import Workspace

SOURCE = Base("openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e", layers=12)

_OPENINGS, _TOPICS = (
    teaching("sentences")["informal"]["openings"],
    teaching("sentences")["informal"]["topics"].split(),
)
_PASSAGES, _PIECES, _CHOICES = 160, 112, 60


def informal_sentences(rounds: int, seed: int, work: Workspace) -> Iterator[Sentence]:
    """A round gives about 900 sentences, and is kept so that a job can resume."""
    paths = [work.folder / f"{seed}-{number}.json" for number in range(rounds)]
    if missing := [number for number, path in enumerate(paths) if not path.exists()]:
        device, tokenizer = pick_device(work.device), SOURCE.tokenizer()
        load = partial(
            transformers.GPT2LMHeadModel.from_pretrained,
            activation_function="gelu_pytorch_tanh",  # the same function, in one step
            attn_implementation="eager",
            dtype=precision(device),
        )
        transformers.logging.disable_progress_bar()
        model = SOURCE.fetch(load).to(device)
        with progress("Writing informal text", len(missing)) as advance:
            for number in missing:
                torch.manual_seed(hash((seed, number)))
                prompts = _prompts(tokenizer, _OPENINGS[number % len(_OPENINGS)], random.Random(number))
                prompts = prompts.to(device)
                pieces = model.generate(
                    prompts,
                    attention_mask=torch.ones_like(prompts),
                    max_new_tokens=_PIECES,
                    logits_processor=[_draw],
                    pad_token_id=model.config.eos_token_id,
                )
                write_file(paths[number], json.dumps(tokenizer.decode_batch(pieces.tolist())).encode())
                advance()
    for path in paths:
        for passage in json.loads(path.read_bytes()):
            # The first sentence is the prompt's, and the last is cut short.
            yield from list(split(passage, "paragraphs"))[1:-1]


def _prompts(tokenizer: Tokenizer, opening: str, rng: random.Random) -> Tensor:
    """Every topic is one piece, so the rows are equally long."""
    texts = [opening.format(topic) for topic in rng.choices(_TOPICS, k=_PASSAGES)]
    return torch.tensor([encoding.ids for encoding in tokenizer.encode_batch(texts)])


def _draw(_: Tensor, logits: Tensor) -> Tensor:
    """Top-k sampling, never of the last piece, which ends a text.

    The library's own sampling runs over the whole vocabulary, which is slow on a CPU.
    """
    best = logits[:, :-1].topk(_CHOICES)
    return logits.scatter(1, best.indices.gather(1, best.values.softmax(1).multinomial(1)), torch.inf)
