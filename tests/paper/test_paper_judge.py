import json
import random
from collections import Counter
from functools import partial
from itertools import product

import numpy as np
import pytest
import torch

import tparse
from tparse import TparseError
from tparse.cli.main import main
from tparse.models import load_scorer
from tparse.models.encoder import Base
from tparse.models.judges.rewriting import CONTEXT, PaperJudge
from tparse.pairwise import Pair
from tparse.paper import rewrites
from tparse.paper.averaging import AveragingRecipe, train_averaged
from tparse.paper.experiment import greedy_accuracy
from tparse.paper.schemes import Recipe, train_paper
from tparse.paper.smoothing import SmoothingRecipe, smooth
from tparse.probes import Probe, load_probes
from tparse.text import Sentence
from tparse.training.loop import Schedule
from tparse.training.workspace import Workspace

BASE = Base(layers=1, frozen=0)
GREEDY = load_probes("greedy")


def sentence(text):
    return Sentence.from_tokens(text.split())


SUBJECTS = ["The baker", "A young sailor", "Her aunt", "The night porter", "My cousin", "Our new teacher"]
ENDINGS = ["it", "the red box", "a lamp", "some of it"]
TEXT = [
    sentence(f"{a} {b} {c} {d} .")
    for a, b, c, d in product(SUBJECTS, ["sold", "found", "hid", "broke"], ENDINGS, ["today", "last week"])
] + [sentence("It broke this way ."), sentence("The IT staff did so .")]


@pytest.fixture(scope="module")
def judge():
    return PaperJudge(BASE, marked=True)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("paper") / "model"
    recipe = Recipe(BASE, Schedule(epochs=3, rate=2e-3, batch_tokens=256))
    train_paper(TEXT, "focused", GREEDY, path, torch.device("cpu"), recipe=recipe)
    return path


@pytest.fixture(scope="module")
def scorer(model):
    return load_scorer(model, "cpu")


def ask(judge, text, start, end, form):
    given = sentence(text)
    return judge.question(given, judge.pieces.view(given), start, end, form)


def test_a_rewrite_cannot_be_told_from_a_natural_occurrence(judge):
    [[natural]] = rewrites.occurrences([sentence("It fell , sadly .")], GREEDY[3:], judge.pieces, 9)
    expected = ask(judge, natural.sentence.text, natural.start, natural.end, natural.form)
    assert ask(judge, "The old wall fell , sadly .", 0, 3, "it") == expected
    assert ask(judge, "we paid about $ 5 .", 2, 4, "it") == ask(judge, "we paid it 5 .", 2, 3, "it")
    ids, first, last = expected
    assert [ids[first], ids[last]] == judge.markers
    assert judge.pieces.tokenizer.decode([*ids[first + 1 : last], *ids[last + 1 :]]) == " it fell, sadly."


def test_text_is_never_a_marker(judge):
    hostile = "<S> <E> madeupword0000 x$madeupword0001 $ madeupword0000 <s> </s> <mask> <pad>"
    ids, _, _ = ask(judge, f"a b {hostile}", 0, 2, hostile)
    counts = Counter(ids)
    assert [counts[piece] for piece in judge.markers] == [1, 1]
    assert not counts.keys() & {judge.pieces.bos, judge.pieces.eos, judge.pieces.mask, judge.pieces.pad}


def test_an_enormous_sentence_is_cropped_around_the_pro_form(judge):
    ids, first, _ = ask(judge, "word " * 2000, 900, 902, "it")
    assert (len(ids), first) == (2 * CONTEXT + 3, CONTEXT)


def test_focused_examples_balance_for_each_pro_form(judge):
    found = rewrites.occurrences(TEXT, GREEDY, judge.pieces, 1000)
    assert [len(each) for each in found] == [1, 1, 48, 97]
    examples = rewrites.focused(TEXT, found, 60, 3, random.Random(0))
    expected = {"this way": 3, "did so": 3, "of it": 48, "it": 60}
    for grammatical in (True, False):
        assert Counter(e.form for e in examples if e.grammatical == grammatical) == expected
    assert {e.end - e.start for e in examples if not e.grammatical} == {2, 3, 4}


def test_non_focused_examples_corrupt_each_sentence_once():
    examples = rewrites.non_focused(TEXT, GREEDY, random.Random(0))
    assert [e.sentence for e in examples if e.grammatical and not e.form] == TEXT
    negatives = [e for e in examples if not e.grammatical]
    assert [e.sentence for e in negatives] == TEXT
    assert {e.form for e in negatives} == {probe.name for probe in GREEDY}


def test_cola_is_read_without_quoting(tmp_path):
    path = tmp_path / "cola.tsv"
    path.write_bytes(b'\xef\xbb\xbfx\t1\t\t"Go home.\r\n\r\nx\t0\t*\tHome go the.\r\n')
    read = [(e.sentence.text, e.grammatical) for e in rewrites.cola(path)]
    assert read == [('"Go home.', True), ("Home go the.", False)]
    path.write_text("x\t1\t\tFine.\nJust prose.\n")
    with pytest.raises(TparseError, match=r"cola\.tsv:2: not CoLA"):
        rewrites.cola(path)


def test_the_trained_judge_prefers_a_phrase_in_a_new_sentence(scorer):
    new = sentence("The farmer sold the green cart today .")
    phrase, *others = scorer.logits([(new, 3, 6), (new, 1, 4), (new, 2, 5), (new, 4, 7)]).max(1)
    assert phrase > max(others)


def test_the_averaged_judge_lies_between_copies_that_went_on_from_one(tmp_path):
    first, then = (Recipe(BASE, Schedule(epochs=1, rate=rate, batch_tokens=256)) for rate in (4e-3, 2e-4))
    recipe = AveragingRecipe(first, then, smoothing=SmoothingRecipe(each=2))
    train_averaged(TEXT, tmp_path / "last", recipe, Workspace(tmp_path, "cpu"))
    items = [(TEXT[2], i, j) for i, j in [(0, 2), (1, 3), (2, 5), (3, 6)]]
    start, one, other, mean = (
        load_scorer(tmp_path / name, "cpu").logits(items)
        for name in ("judge-0", "judge-1", "judge-2", "mean")
    )
    assert np.corrcoef(start.ravel(), one.ravel())[0, 1] > 0.9 and not np.array_equal(one, other)
    assert mean == pytest.approx((one + other) / 2, abs=0.05)
    steps = json.loads((tmp_path / "last" / "manifest.json").read_text())["steps"]
    assert [step["step"] for step in steps] == ["focused judge"] * 3 + ["averaging", "smoothing"]


def test_smoothing_draws_the_pro_forms_together_and_keeps_their_mean(model, tmp_path):
    recipe = SmoothingRecipe(each=20, kept=0.0, schedule=Schedule(epochs=3, rate=2e-3, batch_tokens=256))
    smooth(TEXT, model, tmp_path / "smooth", recipe, torch.device("cpu"))
    items = [(each, i, i + 2) for each in TEXT[:40] for i in range(4)]
    before, after = (load_scorer(path, "cpu").logits(items, GREEDY) for path in (model, tmp_path / "smooth"))
    assert after.std(1).mean() < before.std(1).mean() / 2
    assert np.corrcoef(before.mean(1), after.mean(1))[0, 1] > 0.9


def test_of_equally_good_epochs_the_first_is_kept(tmp_path):
    tie = Pair(sentence("no no no"), (0, 3), (0, 3), "NP")
    recipe = Recipe(BASE, Schedule(epochs=2))
    train_paper(
        TEXT[:2],
        "non-focused",
        GREEDY,
        tmp_path / "m",
        torch.device("cpu"),
        recipe=recipe,
        dev=partial(greedy_accuracy, [tie]),
    )
    manifest = json.loads((tmp_path / "m" / "manifest.json").read_text())
    assert (manifest["epoch"], manifest["dev_accuracy"]) == (1, 0)


def test_it_takes_any_pro_form_and_no_inside_probe(scorer):
    items = [(TEXT[2], 0, 2), (TEXT[2], 3, 6)]
    forms = [("thus",), ("over yonder",), ("thus", "over yonder")]
    logits = scorer.logits(items, [Probe(str(each), "outside", each, "") for each in forms])
    assert (logits[:, 0] != logits[:, 1]).all()
    np.testing.assert_array_equal(logits[:, 2], logits[:, :2].max(1))
    with pytest.raises(TparseError, match="'conjunct' is an inside probe"):
        scorer.logits(items, [Probe("conjunct", "inside", ("and _",), "")])


def test_it_fills_the_chart(scorer):
    charts = scorer.score([TEXT[0], TEXT[2]], labels=True)
    assert charts.scores[1, 3, 6] == pytest.approx(0.6 * scorer.logits([(TEXT[2], 3, 6)]).max(), abs=0.05)
    [parse] = tparse.Parser(scorer).parse("The farmer sold the green cart today.", labels=True)
    assert len(parse.spans) == 7


def test_the_command_selects_probes(model, tmp_path, capsys):
    gold = tmp_path / "gold.mrg"
    gold.write_text("(S (T We) (T sold) (NP (T the) (T green) (T cart)) (T today) (T .))\n" * 8)
    assert main(["pairwise", str(gold), "--model", str(model), "--probes", "cao", "--select", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["by_selection"].keys() <= {"it", "ones", "did so"}
    assert result["accuracy"] == max(step["accuracy"] for step in result["by_selection"].values())
