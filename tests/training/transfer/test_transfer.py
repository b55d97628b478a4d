"""Training for other languages, on the real encoder and very little text."""

from itertools import product
from pathlib import Path

import pytest

import tparse
from tparse.cli.main import main
from tparse.explain import Explainer
from tparse.models.folder import ModelFolder
from tparse.probes.files import load_pack, to_table
from tparse.text import split

pytest.importorskip("torch")

PACK = """
language = "tr"

[punctuation]
brackets = ["<>"]

[[probe]]
kind = "inside"
forms = ["_ geldi."]
label = "QP"
span = '"\\w+" "için"'

[[probe]]
kind = "inside"
forms = ["_ gibi."]
span = '"\\w+" "gibi"'

[[probe]]
forms = ["onu"]
"""
PARTS = (
    ["Ali", "Kadın"],
    ["annesi", "okul", "senin", "çocuklar"],
    ["kitap aldı", "onu getirdi", "yemek yaptı"],
)


@pytest.fixture
def train(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("tr.toml").write_text(PACK, "utf-8")
    Path("tr.txt").write_text("".join(f"{a} {b} için {c} .\n" for a, b, c in product(*PARTS)), "utf-8")
    return lambda line: (
        main(["train", *line.split(), "tr.txt", "--input", "tokens"]),
        capsys.readouterr().err,
    )


def test_a_pack_teaches_its_brackets_and_labels_and_the_model_keeps_its_language(train):
    status, err = train("parser --language tr --probes tr.toml -o turkish --epochs 30")
    assert status == 0 and "lacks these cues: _ gibi." in err
    parser = tparse.load("turkish")
    [parse] = parser.parse_tokens(["Öğretmen öğrenciler için şarkı söyledi .".split()], labels=True)  # noqa: SIM905
    assert (1, 3, "QP") in {(span.start, span.end, span.label) for span in parse.spans}
    assert parser.language.code == "tr" and parser.language.marks["<"] == "("
    assert [step["step"] for step in ModelFolder.open("turkish").steps][-2:] == ["transfer", "cues"]


def test_judges_learn_a_packs_pro_forms_and_explain_with_them(train):
    assert train("judge --probes tr.toml -o judges-tr --examples 8")[0] == 0
    explainer = Explainer.load(judges="judges-tr", language="tr")
    assert "Ali [onu] aldı" in str(explainer.explain("Ali yeni kitabı aldı .", "yeni kitabı", mode="tokens"))
    with pytest.raises(tparse.TparseError, match="'tr', not 'en'"):
        Explainer.load(judges="judges-tr")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("parser --language tr", "needs --probes"),
        ("parser --language id --probes tr.toml", "for the language 'tr', not 'id'"),
        ("judge --language tr --probes judges", "for the language 'en', not 'tr'"),
        ("parser --probes tr.toml --from default", "--from takes multilingual"),
        ("parser --probes tr.toml --judges judges", "--judges is for English"),
        ("parser --probes greedy", "the pack of another language"),
        ("judge --probes tr.toml --scheme cola", "is for English"),
    ],
)
def test_mistakes_are_refused_before_training(train, line, cause):
    status, err = train(f"{line} -o new")
    assert status == 1 and cause in err and not Path("new").exists()


@pytest.mark.parametrize("table", ['quotes = ["«"]', 'stops = "."', 'commas = [","]'])
def test_a_wrong_punctuation_table_is_named(tmp_path, table):
    (tmp_path / "bad.toml").write_text(PACK.replace('brackets = ["<>"]', table), "utf-8")
    with pytest.raises(tparse.TparseError, match=r"bad.toml: (quotes|stops|\[punctuation\]) "):
        load_pack(tmp_path / "bad.toml")


def test_the_shipped_japanese_model_was_taught_by_the_shipped_pack():
    manifest, pack = ModelFolder.open("japanese").manifest, load_pack("ja")
    assert (manifest["probes"], manifest["punctuation"]) == (to_table(pack.probes), pack.punctuation)


def test_a_new_multilingual_model_learns_its_teachers_trees(tmp_path):
    from tparse.training.loop import Schedule
    from tparse.training.transfer.multilingual import MultilingualRecipe, train_multilingual
    from tparse.training.workspace import Workspace

    text = "The old dog slept in the garden. My sister bought a red car. A storm hit the northern coast."
    recipe = MultilingualRecipe(schedule=Schedule(epochs=40, rate=2e-3))
    train_multilingual(list(split(text)), "default", tmp_path / "new", Workspace(tmp_path), 0, recipe)
    taught, learnt = (
        list(map(str, tparse.load(m).parse(text, labels=True))) for m in ("default", tmp_path / "new")
    )
    assert learnt == taught
