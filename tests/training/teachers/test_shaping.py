"""The grammar's parser, against enumeration; and the English grammar, given the right tags."""

import random
import re
from itertools import product

import numpy as np
import pytest

from tparse.text import Sentence, split
from tparse.training.teachers.derivation import NEVER, best_derivations
from tparse.training.teachers.grammar import Grammar
from tparse.training.teachers.shaping import Evidence, Shaper
from tparse.training.teachers.word_classes import WordClasses
from tparse.training.teaching import teaching

CLASSES = WordClasses(teaching("words"))
TAGS = [*CLASSES.tags, *teaching("words")["marks"], "$", "SYM"]
SHAPER = Shaper(Grammar(teaching("grammar"), TAGS), CLASSES.marks)


@pytest.mark.parametrize("seed", range(8))
def test_a_rule_matches_what_the_regular_expression_does_at_the_cost_of_its_symbols(seed):
    rng = random.Random(seed)
    items = [(rng.sample("ABC", rng.randint(1, 2)), rng.choice(["", "?", "*", "+"])) for _ in range(3)]
    items.insert(rng.randrange(4), (["A"], ""))
    rule = " ".join(f"({'|'.join(f'{s}:{ord(s) - 64}' for s in choice)}){count}" for choice, count in items)
    table = {"words": {}, "verbs": {}, "labels": {"last_resort": "R"}, "rules": {"R": [f"{rule} 0.5"]}}
    grammar = Grammar(table, list("ABC"))
    plain = re.compile("".join(f"[{''.join(choice)}]{count}" for choice, count in items))
    for string in (letters for n in range(1, 6) for letters in product("ABC", repeat=n)):
        words = np.where(
            [grammar.word_tags[:, "ABC".index(letter)] for letter in string], np.float32(0), NEVER
        )
        size, symbols = len(string) + 1, len(grammar.symbols)
        nothing = np.zeros((size, size), np.float32), np.zeros((size, symbols), np.float32)
        best, _, _ = best_derivations(grammar.automaton, words, np.zeros(symbols, bool), *nothing)
        cost = 0.5 + sum(ord(letter) - 64 for letter in string)
        assert best[0, -1, -1] == (-cost if plain.fullmatch("".join(string)) else NEVER)


def shaped(tagged, noun=0.0):
    """With no word from a network on any span."""
    forms, tags = zip(
        *(token.rsplit("/", 1) if "/" in token else (token, "") for token in tagged.split()), strict=True
    )
    sentence, n = Sentence.from_tokens(forms), sum(map(bool, tags))
    logs = np.where(np.array(list(filter(None, tags)))[:, None] == CLASSES.tags, np.float32(0), -99)
    evidence = Evidence(logs, np.zeros((n + 1, n + 1), np.float32), np.full(n, noun, np.float32))
    tree, words = SHAPER.shape(sentence, evidence), [forms[t] for t in sentence.words]
    assert tree.tags == list(filter(None, tags)) and not tree.doubtful
    assert sum(j - i > 1 for i, j in tree.chains) == n - 1  # it is binary
    return {" ".join(words[i:j]): " ".join(chain) for (i, j), chain in tree.chains.items()}


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        (
            "The/DT tall/JJ vase/NN cracked/VBD .",
            {"The tall vase": "NP", "tall vase": "", "cracked": "VP", "The tall vase cracked": "S"},
        ),
        ("Owls/NNS and/CC bats/NNS hunt/VBP", {"Owls and bats": "NP", "and bats": ""}),
        ("Has/VBZ the/DT bus/NN left/VBN ?", {"Has the bus left": "SQ", "the bus": "NP", "left": "VP"}),
        ("Switch/VB off/RP the/DT oven/NN", {"Switch off the oven": "S VP", "off": "PRT", "the oven": "NP"}),
        ("We/PRP hope/VBP to/TO win/VB", {"to win": "S VP", "win": "VP"}),
        ("It/PRP cost/VBD about/RB $ 5/CD million/CD", {"about 5 million": "NP QP"}),
    ],
)
def test_english_shapes(tagged, expected):
    assert expected.items() <= shaped(tagged).items()


def test_the_judges_verdict_decides_where_a_modifier_goes():
    tagged = "She/PRP drew/VBD a/DT horse/NN with/IN a/DT pencil/NN"
    assert shaped(tagged, noun=3)["a horse with a pencil"] == "NP"
    assert "a horse with a pencil" not in shaped(tagged, noun=-3)


def test_lists_spelling_and_neighbours_narrow_a_words_tags():
    [sentence] = split("They will mend the fence slowly, and it has been painted.")
    [allowed] = CLASSES.settled([sentence])
    tags = {
        sentence.forms[t]: set(np.array(CLASSES.tags)[row])
        for t, row in zip(sentence.words, allowed, strict=True)
    }
    assert [tags[word] for word in ("They", "mend", "slowly", "painted")] == [
        {"PRP"},
        {"VB"},
        {"RB"},
        {"VBN"},
    ]
    assert {"NN", "VB"} <= tags["fence"] and tags["fence"].isdisjoint({"NNP", "VBG", "DT"})
