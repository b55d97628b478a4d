import random
import tracemalloc

import numpy as np
import pytest

import evalb
from tparse.charting import log_marginal_charts
from tparse.scoring import WINDOW
from tparse.text import MAX_TOKENS, Sentence


def planted(length):
    """Tokens, and phrases in them of 2 to 60 words that follow one another."""
    rng = random.Random(length)
    tokens, spans = [f"w{k}" for k in range(length)], [(0, 2)]
    while spans[-1][1] + 60 < length:
        spans.append((spans[-1][1], spans[-1][1] + rng.choice([2, 3, 9, 60])))
    return tokens, spans, [" ".join(tokens[i:j]) for i, j in spans]


@pytest.mark.parametrize("length", [WINDOW, WINDOW + 1, 2 * WINDOW, 2000])
def test_a_long_sentence_keeps_its_phrases_in_bounded_memory(liking, length):
    tokens, spans, phrases = planted(length)
    parser = liking(*phrases)
    list(parser.parse("Compile this first."))
    tracemalloc.start()
    [parse] = parser.parse_tokens([tokens], labels=True)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6
    assert parse.spans[0][:3] == (0, length, 1)
    assert len(parse.spans) == length - 1
    assert set(spans) <= {span[:2] for span in parse.spans if span.confidence > 0.99 and span.label != "X"}


def test_the_edges_of_windows_leave_no_confident_brackets(liking):
    [parse] = liking().parse_tokens([planted(500)[0]], min_confidence=0.5)
    assert [span[:2] for span in parse.spans] == [(0, 500)]


def test_options_work_on_a_long_sentence(noisy):
    [parse] = noisy.parse_tokens([planted(400)[0]], k_best=3, fix=[(10, 390)], forbid=[(0, 390)])
    assert {(10, 390, 1, None), (0, 400, 1, None)} <= set(parse.spans)
    assert (0, 390) not in {span[:2] for span in parse.spans}
    assert len({tree for tree, _ in parse.alternatives}) == 3


@pytest.mark.parametrize("words", [[], [7], [0, MAX_TOKENS - 1], [5, 6, 2000, 3000, 3001]])
def test_the_longest_sentence_with_few_words(noisy, words):
    tokens = ["word" if k in words else "," for k in range(MAX_TOKENS)]
    [parse] = noisy.parse_tokens([tokens], labels=True, k_best=2)
    [tree] = evalb.parse_trees([str(parse)])
    assert (len(tree.tokens), len(tree.spans)) == (MAX_TOKENS, MAX_TOKENS - 1)


def test_log_marginal_charts(noisy, enumeration):
    lines = ["a b c , d e f", "", "one .", "g h", " ".join(planted(200)[0]), *["i j k l m n o"] * 20]
    sentences = [Sentence.from_tokens(line.split()) for line in lines]
    for sentence, chart in zip(sentences, log_marginal_charts(noisy.scorer, sentences), strict=True):
        n = len(sentence.words)
        assert chart.shape == (n + 1, n + 1)
        assert np.isfinite(chart).all() and chart.max() <= 0
        if n < 10:
            truth = enumeration(noisy.scorer.chart(sentence), n)
            np.testing.assert_allclose(np.exp(chart), truth.marginals, atol=1e-6)
