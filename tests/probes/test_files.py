import json
import re
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tparse import TparseError
from tparse.probes import BUILT_IN, load_probes
from tparse.probes.files import from_table, to_table
from tparse.probes.mining import find_occurrences
from tparse.text import Sentence, split

FILE = """\
# Two “pro-forms” and a frame.
extends = "cao"

[classes]
Modal-1 = '"will|can"'
word = '"[a-z]+"'

[[probe]]
forms = ["do likewise", "did likewise"]
label = "VP"

[[probe]]
name = "after a modal"
kind = "inside"
forms = ["They will _."]
before = '{Modal-1} "not"?'
span = '{word}{2,3}'
after = '"[.]"'
share = 0.5
"""
SEEDED = settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_probes(path)

    return read


def found(probe, tokens):
    sentence = Sentence.from_tokens(tokens.split())
    [sites] = find_occurrences([probe], [sentence], lambda sentence: sentence.tokens)
    return [" ".join(sentence.tokens[start:end]) for _, start, end in sites]


def test_a_file_extends_a_set_and_its_patterns_match_whole_tokens(read):
    *inherited, pro_form, frame = read(FILE)
    assert tuple(inherited) == load_probes("cao")
    assert (pro_form.name, pro_form.kind, pro_form.label, pro_form.share) == (
        "do likewise",
        "outside",
        "VP",
        1,
    )
    assert found(pro_form, "we undo likewise and they did likewise") == ["did likewise"]
    assert found(frame, "we will go home . they scan the list .") == ["go home"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_sets_load_and_survive_a_manifest(name):
    probes = load_probes(name)
    assert probes
    assert from_table(json.loads(json.dumps(to_table(probes)))) == probes


@pytest.mark.parametrize(
    "saved",
    [
        FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "\r"),
        "\ufeff" + FILE,
        FILE.rstrip(),
        "\n\n" + FILE.replace("\n", " \t\n\n  "),
        FILE.replace('likewise", ', 'likewise",\n    '),
        FILE.replace("do likewise", "do\xa0likewise ").replace("a modal", "a\xa0modal"),
    ],
    ids=["CRLF", "CR", "byte-order mark", "no last newline", "blanks", "wrapped list", "no-break space"],
)
def test_files_as_people_save_them(read, saved):
    assert read(saved) == read(FILE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"VP"', "“VP”", "line 10 has curly quotes"),
        ('"VP"', '"VP”', "line 10 has curly quotes"),
        ("'\"[.]\"'", '‘"[.]"’', "line 18 has curly quotes"),
        ('"not"', "“not”", "probe 2: before has curly quotes"),
        ('"will|can"', "“will|can”", "class 'Modal-1' has curly quotes"),
        ('likewise", "did', "likewise”, “did", "probe 1: forms has curly quotes"),
        ("label =", "label\xa0=", "line 10 has the invisible character U+00A0"),
        ('"VP"', "VP # “verb phrase”", "'label = VP' is not valid TOML: Invalid value (at line 10"),
        ('"not"', "not", "before has a stray 'not'"),
        ('"not"', '"not', "before has a stray '\"'"),
        ('"not"', '"(not"', "not a regular expression: missing )"),
        ("{2,3}", "{2,99999999999}", "not a regular expression"),
        ("{word}{", "{Word}{", "span uses {Word}, and no class"),
        ("Modal-1 =", '"a b" =', "class 'a b': a name is"),
        ("label =", "lable =", "probe 1: unknown key 'lable'"),
        ('["They will _."]', '"They will _."', "forms must be a list"),
        ("They will _.", "They will.", "a form with _"),
        ("{word}{2,3}", " ", "needs a span pattern"),
        ('"after a modal"', '"it"', "the name 'it' is taken"),
        ('"after a modal"', '" "', "name must not be empty"),
        ('"inside"', '"Inside"', "kind must be"),
        ('"VP"', '"verb"', "label must be one of NP"),
        ("0.5", "true", "share must be a number"),
        ("0.5", "nan", "share must be above 0"),
        ("{word}{2,3}", '({word}+ ","?)+', "the probe 'after a modal' can match the same words in too many"),
        ('"will|can"', '(?: "not"? "will"* )*', "the class 'Modal-1' can match the same words in too many"),
        ("did likewise", "It is _ that", "the probe 'do likewise' has a _"),
        ("did likewise", "It is ___.", "the probe 'do likewise' has a _"),
        ('"cao"', '"mine.toml"', "extends must be one of"),
    ],
)
def test_a_mistake_is_named(read, old, new, message):
    with pytest.raises(TparseError, match=f"mine.toml: .*{re.escape(message)}"):
        read(FILE.replace(old, new))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FILE.encode("utf-16"), "not UTF-8"),
        (FILE.encode("cp1252"), "not UTF-8"),
        ("", "there is no"),
        ('[probe]\nforms = ["it"]', "double brackets"),
        ("probe = " + "[" * 5000, "nested too deeply"),
        (FILE + "#" * 200_000, "at most 200,000 characters"),
        (
            "[classes]\nc0 = '\"a\"'\n"
            + "".join(f"c{k + 1} = '{{c{k}}}{{c{k}}}'\n" for k in range(60))
            + "[[probe]]\nforms = ['it']",
            "longer than",
        ),
    ],
    ids=["UTF-16", "cp1252", "empty", "single brackets", "deep", "long", "doubling classes"],
)
def test_files_that_cannot_be_read(read, content, message):
    with pytest.raises(TparseError, match=message):
        read(content)


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(TparseError, match=r"gredy: no such probe file; .* greedy"):
        load_probes("gredy")
    for path in (tmp_path, "x" * 5000):
        with pytest.raises(TparseError):
            load_probes(path)


WORDS = st.text("ab.*+?()[]{}|\\$^é'", min_size=1, max_size=4)


@SEEDED
@given(words=st.lists(WORDS, min_size=1, max_size=3), other=WORDS)
def test_a_pro_form_is_taken_literally(read, words, other):
    form = " ".join(words)
    [probe] = read(f"[[probe]]\nforms = [{json.dumps(form)}]")
    assert probe.forms == (form,)
    assert bool(found(probe, other)) == (other == form)
    assert found(probe, f"x {form} y") == [form]


@SEEDED
@given(
    at=st.integers(0, len(FILE)), cut=st.integers(0, 9), new=st.text("\"'“[]{}()=#\\\n\0 _,|?a1", max_size=4)
)
@pytest.mark.filterwarnings("ignore:Possible")
def test_any_edit_gives_probes_or_one_line(read, at, cut, new):
    try:
        probes = read(FILE[:at] + new + FILE[at + cut :])
    except TparseError as error:
        assert "mine.toml: " in str(error) and len(str(error).splitlines()) == 1
    else:
        assert all(probe.forms and found(probe, "x") in ([], ["x"]) for probe in probes)


@pytest.mark.parametrize(
    ("span", "tokens"),
    [('("a" | "a|b" | "a" "a")+ "z"', "a " * 60 + "y z"), ('"(a|aa|[ab])+z"', "a" * 60 + "yz")],
)
def test_a_pattern_that_runs_away_is_stopped_and_named(read, monkeypatch, span, tokens):
    for module in ("pattern", "mining"):
        monkeypatch.setattr(f"tparse.probes.{module}.PATIENCE", 0.05)
    [probe] = read(f"[[probe]]\nforms = ['slow']\nspan = '{span}'")
    with pytest.raises(TparseError, match=r"the probe 'slow'.* too long"):
        found(probe, tokens)


def test_rewrites(read):
    *_, pro_form, frame = read(FILE)
    [sentence] = split("We  will (gladly) pay $5.")
    assert pro_form.rewrite(sentence, 2, 5) == "We will [do likewise]."
    assert frame.rewrite(sentence, 3, 5) == "They will [pay $5]."


def test_which_probes_a_trained_one_covers(read):
    def probe(fields):
        return read(f"[[probe]]\nname = 'did so'\n{fields}")[0]

    trained = probe("""forms = ["did so", "do so"]\nspan = '"did|do" "so|that"'""")
    assert [other.name for other in load_probes("greedy") if trained.covers(other)] == ["did so"]
    assert trained.covers(probe('forms = ["did so", "do so"]'))
    assert trained.covers(replace(trained, label="VP", share=3))
    assert not trained.covers(probe('forms = ["did likewise"]'))
    assert not trained.covers(probe('forms = ["did so", "did likewise"]'))
    assert not trained.covers(probe("""forms = ["did so"]\nafter = '"too"'"""))
    assert not trained.covers(probe("""forms = ["did so"]\nearlier = '"and"'"""))
    assert not trained.covers(replace(trained, kind="inside"))
