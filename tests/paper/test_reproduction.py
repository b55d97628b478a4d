"""The script, end to end, with a RoBERTa so small that seven can be trained in seconds."""

import json
import runpy
from pathlib import Path

import pytest
import transformers

from tparse.models.encoder import Base
from tparse.models.judges.rewriting import PaperJudge
from tparse.paper import experiment
from tparse.paper.tables import Difference, verdict

main = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "reproduce_paper.py"))["main"]

TREE = """
( (S
    (NP-SBJ (DT The) (NN {}) )
    (VP (VBD said) (SBAR (-NONE- 0) (S (NP-SBJ (PRP they) ) (VP (VBD sold) (NP (PRP it) )))))
    (. .) ))
"""
SECTIONS = {"22": ["cook", "clerk", "pilot"], "23": ["nurse", "miner"], "00": ["judge"], "24": ["mayor"]}


@pytest.fixture
def shared(tmp_path, monkeypatch):
    """The options of both presets, in a folder with a treebank, some text and CoLA."""
    monkeypatch.chdir(tmp_path)
    for section in (f"{number:02}" for number in range(25)):
        Path("wsj", section).mkdir(parents=True)
        nouns = SECTIONS.get(section, [f"firm{section}"])
        Path("wsj", section, f"wsj_{section}01.mrg").write_text("".join(map(TREE.format, nouns)))
    Path("text.txt").write_text("They sold it today. We saw some of it there. The firm did so.")
    Path("cola.tsv").write_text("x\t1\t\tThe cat slept.\nx\t0\t*\tCat the slept.\n")
    tokenizer = Base().tokenizer()
    config = transformers.RobertaConfig(
        vocab_size=tokenizer.get_vocab_size(), hidden_size=12, intermediate_size=12, num_hidden_layers=1
    )
    transformers.RobertaModel(config).save_pretrained("tiny")
    tokenizer.save("tiny/tokenizer.json")
    monkeypatch.setattr(Base, "tokenizer", lambda self: tokenizer)  # loading it is most of the time
    return ["--cola", "cola.tsv", "--work", "work", "--base", "tiny", "--layers", "1", "--device", "cpu"]


def manifest(judge):
    [path] = Path("work").glob(f"{judge}-*/model/manifest.json")
    return json.loads(path.read_text())


def test_the_paper_preset_on_the_ldc_layout(shared):
    assert main(["paper", "--wsj", "wsj", *shared]) == 0
    tables = Path("work/tables.md").read_text()
    assert "on 3 dev and 2 test pairs" in tables
    assert all(figure in tables for figure in ("0.7697", "0.6848", "0.8160", "0.7602", "0.8560"))
    assert "The cook said they sold it ." in Path("work/examples.md").read_text()
    assert "cook" not in tables
    assert manifest("non-focused-full")["examples"] == 40  # sections 02 to 21, as they stand and corrupted
    focused = manifest("focused-full")
    assert (focused["examples"], focused["schedule"]["epochs"], focused["base"]["rank"]) == (80, 10, 0)
    [home] = Path("work").glob("focused-full-*")
    assert focused["dev_accuracy"] * 3 in (0, 1, 2, 3)
    assert not (home / "checkpoint").exists()


def test_the_cpu_preset_resumes_and_judges_nothing_twice(shared, monkeypatch, capsys):
    command = ["cpu", "--text", "text.txt", "--dev", "wsj/22", "--test", "wsj/23", *shared]
    asked, ask, interruptions = [], PaperJudge.ask, [30]

    def counted(self, questions):
        if interruptions == [len(asked)]:
            raise KeyboardInterrupt(interruptions.pop())
        asked.append(questions)
        return ask(self, questions)

    monkeypatch.setattr(PaperJudge, "ask", counted)
    assert main([*command, "--only", *experiment.JUDGES]) == 130
    assert main([*command, "--only", *experiment.JUDGES]) == 0
    assert len(asked) == (18 + 4 + 4) + 2 * 2 * 18 + 4 * 2 * 4  # a call for each judge, split and pro-form
    assert not Path("work/tables.md").exists()

    asked.clear()
    with monkeypatch.context() as patch:
        patch.delattr(experiment, "train_paper")
        assert main(command) == 0
    assert not asked
    assert capsys.readouterr().out == Path("work/tables.md").read_text()

    assert main([*command, "--each", "1", "--only", "cola", "focused-greedy"]) == 0
    assert [len(list(Path("work").glob(f"{judge}-*"))) for judge in ("cola", "focused-greedy")] == [1, 2]


def test_a_claim_holds_only_if_every_interval_agrees():
    above, across, below = Difference(0.05, 0.01, 0.09), Difference(0, -0.01, 0.01), Difference(-1, -2, -0.1)
    assert verdict([above, above], 0) == verdict([above, across], 0.02) == "held"
    assert verdict([above, across], 0) == "not settled"
    assert verdict([above, across, below], 0.02) == "failed"
