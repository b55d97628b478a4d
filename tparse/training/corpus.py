"""The sentences that training learns from."""

import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from tparse.errors import TparseError
from tparse.text import Sentence

MOST_TOKENS = 70
MOST_SENTENCES = 1_000_000
"""Of each source; a larger one is sampled, so that memory stays bounded."""
_SPEECH = frozenset({"I", "me", "my", "you", "You", "your", "We", "n't", "'re", "'ve", "'ll", "'m", "!"})


def gather(sources: Iterable[Iterable[Sentence]], seed: int) -> list[Sentence]:
    """Distinct sentences of 3 words to MOST_TOKENS tokens, shuffled, with the sources taking turns.

    Any prefix is therefore as even a mixture as the sources allow. A sentence past a limit, or a
    record that cannot be read, is reported and left out.
    """
    rng = random.Random(seed)
    if not (sentences := in_turn(*(_sample(source, rng) for source in sources))):
        raise TparseError(f"the text has no sentence of 3 words to {MOST_TOKENS} tokens; check --input")
    return sentences


def _sample(source: Iterable[Sentence], rng: random.Random) -> list[Sentence]:
    kept: list[Sentence] = []
    usable = (s for s in _reported(source) if len(s.words) >= 3 and len(s.tokens) <= MOST_TOKENS)
    for seen, sentence in enumerate(usable):
        if seen < MOST_SENTENCES:
            kept.append(sentence)
        elif (place := rng.randrange(seen + 1)) < MOST_SENTENCES:
            kept[place] = sentence
    kept = list({tuple(sentence.forms): sentence for sentence in kept}.values())
    rng.shuffle(kept)
    return kept


def _reported(source: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in source:
        if sentence.refusal:
            print(f"tparse: {sentence.refusal}", file=sys.stderr)
        yield sentence


def well_formed(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Those that open with a capital and whose only stop ends them: the judges' idea of grammatical."""

    def passes(sentence: Sentence) -> bool:
        stops = [i for i, form in enumerate(sentence.forms) if form in (".", "?", "!")]
        return (
            len(stops) == 1
            and stops[0] > sentence.words[-1]
            and sentence.forms[sentence.words[0]][0].isupper()
        )

    if not (kept := list(filter(passes, sentences))):
        raise TparseError("the text has no sentence that opens with a capital and ends in a stop")
    return kept


def with_more_speech(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Reordered so that, while they last, every fourth sentence has a speaker or a listener in it.

    Most available text is expository, and much of what users parse is not.
    """
    spoken = [sentence for sentence in sentences if not _SPEECH.isdisjoint(sentence.forms)]
    rest = iter([sentence for sentence in sentences if _SPEECH.isdisjoint(sentence.forms)])
    return in_turn(rest, rest, rest, spoken)


def in_turn(*sources: Iterable[Sentence]) -> list[Sentence]:
    """One from each until all are spent. An iterator that is given twice has two turns."""
    return [sentence for sentence in chain.from_iterable(zip_longest(*sources)) if sentence]
