"""One contract for every shipped model, and what each should know."""

import numpy as np
import pytest
import torch

import tparse
from tparse.chart import marginals
from tparse.models import load_scorer
from tparse.models.folder import NAMES, ModelFolder
from tparse.models.heads import NetworkScorer
from tparse.models.small.network import SmallNetwork
from tparse.scoring import WINDOW
from tparse.text import Sentence, split

PROSE = (
    "The old ferry crossed the bay at dawn. Her brother, who repairs clocks, has never left the island."
    " Dogs bark. If the bridge opens in May, most of the traders will move to the north bank."
    " She said that the price of salt had doubled since the war."
)
SENTENCES = list(split(PROSE))
GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(scope="module", params=NAMES)
def scorer(request):
    return load_scorer(request.param, "cpu")


def shares(scorer, sentences):
    return marginals(scorer.score(sentences).scores, [len(sentence.words) for sentence in sentences])


def phrases(parse):
    return {" ".join(parse.tokens[span.start : span.end]): span.label for span in parse.spans}


def test_charts_have_the_batchs_shape_and_real_labels(scorer):
    charts = scorer.score([SENTENCES[0], SENTENCES[2]], labels=True)
    spans = np.triu_indices(9, 2)
    assert charts.scores.shape == (2, 9, 9) and np.isfinite(charts.scores[0][spans]).all()
    if charts.phrases:
        chains = charts.phrases.chains(np.array([0 * spans[0], *spans]))
        assert chains.shape[1] == len(scorer.inventory.chains) and chains.sum(1) == pytest.approx(1, abs=1e-3)
        assert charts.phrases.tags[0].max() < len(scorer.inventory.tags)
    else:
        assert charts.labels.shape == (2, 9, 9) and charts.labels[0][spans].max() < len(charts.names)


def test_a_chart_does_not_depend_on_its_batch(scorer):
    [alone] = shares(scorer, SENTENCES[:1])
    among = shares(scorer, SENTENCES[:3])[0, : len(alone), : len(alone)]
    assert np.abs(alone - among).max() < 0.1


def test_special_tokens_and_huge_words_are_text(scorer):
    tokens = ["<mask>", "</s>", "[SEP]", "<pad>", "ж" * 3000, "\u200b", "ends"]
    [parse] = tparse.Parser(scorer).parse_tokens([tokens])
    assert parse.tokens == tokens and len(parse.spans) == len(tokens) - 1


@pytest.mark.parametrize("name", ["default", "large", "judges"])
def test_plain_phrases_are_found(name):
    [parse] = tparse.load(name, "cpu").parse(SENTENCES[0].text, labels=True)
    found = phrases(parse)
    assert (found["The old ferry"], found["at dawn"]) == ("NP", "PP")


def test_the_default_model_finds_and_names_clauses_and_asides():
    _, aside, _, condition, report = map(phrases, tparse.load().parse(PROSE, labels=True))
    assert aside["Her brother , who repairs clocks"] == "NP"
    assert condition["will move to the north bank"] == "VP"
    assert report["the price of salt had doubled since the war"] == "S"


@pytest.mark.parametrize("name", ["default", "large"])
def test_a_full_window_of_long_words_fits(name):
    sentence = Sentence.from_tokens(["Zyxqvwjk-9"] * WINDOW)
    assert load_scorer(name, "cpu").score([sentence]).scores.shape == (1, WINDOW + 1, WINDOW + 1)


def test_int8_agrees_with_the_float_layers_beside_it():
    source = NetworkScorer(SmallNetwork.load(ModelFolder.open("default")), torch.device("cpu"), (1, 0))
    assert np.abs(shares(source, SENTENCES) - shares(load_scorer(), SENTENCES)).max() < 0.2


@GPU
@pytest.mark.parametrize("name", NAMES)
def test_the_gpu_agrees_with_the_cpu(name):
    here, there = (shares(load_scorer(name, device), SENTENCES) for device in ("cpu", "cuda"))
    assert np.abs(here - there).max() < 0.2


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_a_missing_gpu_is_named():
    with pytest.raises(tparse.TparseError, match="no GPU"):
        load_scorer("default", "cuda")


@pytest.mark.parametrize("name", ["judges", "paper"])
def test_chosen_probes_fill_the_chart(name, tmp_path):
    (tmp_path / "it.toml").write_text('[[probe]]\nforms = ["it"]\nlabel = "PP"')
    scorer, [sentence] = load_scorer(name, "cpu", probes=tmp_path / "it.toml"), split("The dog ate bones.")
    charts, [[logit]] = scorer.score([sentence], labels=True), scorer.logits([(sentence, 0, 2)])
    assert charts.scores[0, 0, 2] == pytest.approx(0.6 * logit, abs=0.1)
    assert charts.names[charts.labels[0, 0, 2]] == "PP"


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        ("default", {"probes": "cao"}, "runs no probes"),
        ("large", {"probes": "cao"}, "runs no probes"),
        ("paper", {"probes": "judges"}, "inside probe"),
        ("default", {"threads": 0}, "threads must be"),
        ("default", {"threads": "2"}, "threads must be"),
    ],
)
def test_options_that_do_not_fit_are_refused(model, options, cause):
    with pytest.raises(tparse.TparseError, match=cause):
        load_scorer(model, **options)


def test_threads_are_capped(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr("tparse.cores._quotas", lambda: [6])
    assert [load_scorer(threads=threads).threads for threads in (None, 3, 99)] == [6, 3, 6]
