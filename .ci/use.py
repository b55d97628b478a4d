"""Use each dependency through an installed tparse. The argument "extras" chooses those of the extras."""

import json
import subprocess
import sys
from pathlib import Path

import tparse

TEXT = "The old ferry crossed the bay at dawn. Dr. Lee didn't wait for it."
GOLD = "(S (NP (DT The) (JJ old) (NN ferry)) (VP (VBD crossed) (NP (DT the) (NN bay))) (. .))"


def run(*arguments: str, text: str = TEXT) -> str:
    command = [Path(sys.executable).with_name("tparse"), *arguments]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def check_parses(*options: str, text: str = TEXT) -> None:
    first, second = map(json.loads, run("parse", "--format", "jsonl", *options, text=text).splitlines())
    assert second["tokens"] == ["Dr.", "Lee", "did", "n't", "wait", "for", "it", "."], second
    assert {(0, 3), (4, 6), (6, 8)} <= {(span["start"], span["end"]) for span in first["spans"]}, first


def use_plain() -> None:
    assert Path(tparse.__file__).is_relative_to(sys.prefix), tparse.__file__
    check_parses()
    check_parses("--input", "markdown", text=TEXT.replace("old", "**old**"))
    assert "ferry" in run("parse", "--format", "tree")
    assert "ferry" in run("parse", "--format", "svg", text="The ferry left.")
    assert json.loads(run("evaluate", "-", "--interval", "--json", text=GOLD))["f1"] > 80
    assert next(tparse.load().parse(TEXT)).to_nltk().leaves()[:3] == ["The", "old", "ferry"]


def use_extras() -> None:
    import spacy
    from distributed import LocalCluster

    check_parses("--model", "large")
    assert "ferry" in run("explain", "The ferry left.")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("tparse")
    assert len(list(nlp(TEXT).sents)) == 2
    with LocalCluster(
        1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        check_parses("--scheduler", cluster.scheduler_address)


if __name__ == "__main__":
    use_extras() if sys.argv[1:] == ["extras"] else use_plain()
