import pickle
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from importlib.util import find_spec
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest

import tparse
from tparse import Parser, TparseError
from tparse.scoring import Charts
from tparse.text import MAX_TOKENS, Sentence

rng = random.Random(0)
CORPUS = [rng.choices("abcdefg,()", k=rng.randrange(25)) for _ in range(400)]
TOO_LONG = ["a"] * (MAX_TOKENS + 1)


def with_score(parser, score):
    scorer = copy(parser.scorer)
    scorer.score = score
    return Parser(scorer)


def test_batches_and_blocks_do_not_change_a_parse(noisy):
    alone = [noisy.parse_block([Sentence.from_tokens(tokens)], k)[0] for k, tokens in enumerate(CORPUS)]
    assert list(noisy.parse_tokens(CORPUS)) == alone
    assert [parse.tokens for parse in alone] == CORPUS


def test_threads_share_a_parser(noisy):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: list(noisy.parse_tokens(CORPUS, k_best=2)), range(4)))
    assert results == [list(noisy.parse_tokens(CORPUS, k_best=2))] * 4


def test_batches_are_scored_at_once(noisy):
    both = threading.Barrier(2, timeout=60)

    def score(sentences, labels):
        both.wait()
        return noisy.scorer.score(sentences, labels)

    assert len(list(with_score(noisy, score).parse_tokens([["a"] * 60] * 4))) == 4


@pytest.mark.parametrize("tokens", [["a", "b", "c"], []])
def test_endless_input_is_read_lazily(noisy, tokens):
    taken = count()
    assert [parse.id for parse in islice(noisy.parse_tokens(tokens for _ in taken), 3)] == [0, 1, 2]
    assert next(taken) < 10_000


def test_a_refusal_comes_after_the_parses_before_it(noisy):
    parses = noisy.parse_tokens([*CORPUS, TOO_LONG, ["a"]])
    assert [parse.tokens for parse in islice(parses, len(CORPUS))] == CORPUS
    with pytest.raises(TparseError, match=r"<tokens>:401: .* more than 4,000 tokens"):
        next(parses)


def test_a_block_gives_a_refusal_an_empty_parse(noisy):
    parses = noisy.parse_block([Sentence.from_tokens(tokens) for tokens in (TOO_LONG, ["a"])], first_id=7)
    assert [(parse.id, str(parse)) for parse in parses] == [(7, ""), (8, "(X (T a))")]


def test_text_and_tokens_are_not_confused(noisy):
    with pytest.raises(TparseError, match="use parse_tokens"):
        noisy.parse(["a", "b"])
    with pytest.raises(TparseError, match="list of tokens"):
        list(noisy.parse_tokens(["a b"]))


def test_a_scorer_that_fails_is_heard_from_its_thread(noisy):
    def score(sentences, labels):
        raise TparseError("out of memory")

    with pytest.raises(TparseError, match="out of memory"):
        list(with_score(noisy, score).parse_tokens(CORPUS))


def test_scores_that_are_not_numbers_give_no_tree(noisy):
    parser = with_score(noisy, lambda *_: Charts(np.full((1, 4, 4), np.nan, np.float32)))
    with pytest.raises(TparseError, match="finite score"):
        list(parser.parse("a b c"))


def test_importing_is_cheap():
    code = "import sys, tparse; print({'numpy', 'numba', 'nltk', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("style", ["binary", "penn"])
def test_the_number_of_threads_changes_nothing(naming, style):
    scorer, seen = naming().scorer, set()
    score = scorer.score
    scorer.threads = 8
    scorer.score = lambda *arguments: seen.add(threading.current_thread()) or score(*arguments)
    block = [Sentence.from_tokens(tokens) for tokens in CORPUS[:100]]
    alone = Parser(scorer, threads=1).parse_block(block, style=style)
    assert seen == {threading.current_thread()}
    seen.clear()
    assert Parser(scorer, threads=3).parse_block(block, style=style) == alone
    assert len(seen) <= 3 and threading.current_thread() not in seen


@pytest.mark.parametrize(
    "call",
    [
        lambda parser: parser.parse_tokens(None),
        lambda parser: parser.parse_sentences(3),
        lambda parser: parser.parse_sentences(["Dogs bark."]),
        lambda parser: parser.parse_block([["Dogs", "bark"]]),
        lambda parser: parser.parse_block(None),
        lambda parser: parser.parse_block([], first_id="0"),
        lambda parser: parser.parse("Dogs bark.", language="xx"),
        lambda parser: Parser(parser.scorer, threads=0),
        lambda parser: Parser(parser.scorer, threads=1.5),
        lambda parser: Parser("default"),
        lambda parser: tparse.load(3),
        lambda parser: tparse.load(threads="2"),
        lambda parser: tparse.load(probes=3),
    ],
)
def test_arguments_of_the_wrong_kind_are_refused(noisy, call):
    with pytest.raises(TparseError):
        list(call(noisy))


def test_a_style_that_the_model_lacks_is_refused_at_the_call(noisy):
    with pytest.raises(TparseError, match="only binary trees"):
        noisy.parse_blocks([], style="penn")


def test_a_parser_pickles_by_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "fixtures")
    parsers = [tparse.load(threads=1), tparse.load("model-format-1", "cpu")]
    pickled = pickle.dumps(parsers)
    monkeypatch.chdir(tmp_path)
    assert len(pickled) < 1_000
    for parser, other in zip(parsers, pickle.loads(pickled), strict=True):
        assert list(other.parse("The old dog barked.")) == list(parser.parse("The old dog barked."))
        assert other.threads == parser.threads


FORKING = """
import multiprocessing, numpy, torch, tparse
from tparse.scoring import Charts

class Scorer:
    batch_tokens, threads, calibration = 512, 1, (1.0, 0.0)
    def score(self, sentences, labels):
        torch.ones(1_000_000).exp()
        return Charts(numpy.zeros((1, 3, 3), numpy.float32))

torch.set_num_threads(2)
parser = tparse.Parser(Scorer())
parse = lambda: print(*parser.parse("Dogs bark"), flush=True)
parse()
child = multiprocessing.get_context("fork").Process(target=parse, daemon=True)
child.start()
child.join(30)
"""


@pytest.mark.skipif(sys.platform != "linux" or not find_spec("torch"), reason="needs torch and fork")
def test_a_model_in_torch_works_after_a_fork():
    assert (
        subprocess.check_output([sys.executable, "-c", FORKING], text=True) == "(X (T Dogs) (T bark))\n" * 2
    )
