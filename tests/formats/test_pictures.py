import json
import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tparse import Alternative, Parse, Span
from tparse.formats import FORMATS, latex, page, svg, terminal
from tparse.text import Sentence
from tparse.trees import Tree

SVG = "{http://www.w3.org/2000/svg}"


def made(tokens, spans, alternatives=None, tags=None):
    tree = Tree(tokens, [Span(*span) for span in spans], tags)
    return Parse(0, Sentence.from_tokens(tokens), tree, alternatives)


PENN = made(
    ["I", "run", "."],
    [(0, 3, 1, "S"), (0, 1, 0.9, "NP"), (1, 2, 0.8, "S"), (1, 2, 0.7, "VP")],
    tags=["PRP", "VBP", "."],
)


def right_branching(tokens):
    return made(tokens, [(k, len(tokens), 0.5) for k in range(len(tokens) - 1)])


def texts(document):
    return list(ElementTree.fromstring(document).iter(f"{SVG}text"))


def test_a_labelled_flat_tree_in_the_terminal():
    parse = made(["The", "old", "dog", "barked"], [(0, 4, 1, "S"), (0, 3, 1, "NP")])
    assert terminal.draw(parse).splitlines() == [
        "─S─┬─NP─┬─ The",
        "   │    ├─ old",
        "   │    └─ dog",
        "   └─ barked",
        "",
    ]


def test_each_alternative_is_drawn_under_its_probability():
    right, left = (made(["a", "b", "c"], [(0, 3), span]).structure for span in ((1, 3), (0, 2)))
    parse = made(["a", "b", "c"], right.spans, [Alternative(right, 0.75), Alternative(left, 0.25)])
    assert re.findall("%.*", latex.forests(parse)) == ["% 1. probability 0.75", "% 2. probability 0.25"]
    assert terminal.draw(parse) == (
        "1. probability 0.75\n─┬─ a\n └─┬─ b\n   └─ c\n\n2. probability 0.25\n─┬─┬─ a\n │ └─ b\n └─ c\n\n"
    )
    groups = ElementTree.fromstring(svg.draw(parse)).iter(f"{SVG}g")
    assert [g.get("data-start") + g.get("data-end") for g in groups] == ["03", "13", "03", "02"]


def test_markup_and_terminal_controls_stay_text():
    tokens = ["<script>", '"><b>', "&amp;", "]]>"]
    assert [text.text for text in texts(svg.draw(right_branching(tokens)))] == tokens
    figure = ElementTree.fromstring(page.figure(right_branching(tokens)))
    assert figure.find("figcaption/a").tail == " " + " ".join(tokens)
    assert "\x1b" not in terminal.draw(right_branching(["\x1b[2J", "gone"]))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(), min_size=1), max_size=8))
def test_any_tokens_give_valid_svg_and_a_line_each(tokens):
    parse = right_branching(tokens)
    assert len(texts("".join(svg.stack([svg.picture_line(parse)] * 2)))) == 2 * len(tokens)
    assert len(terminal.draw(parse).splitlines()) == len(tokens) + 1


def test_wide_characters_get_twice_the_room_and_combining_marks_none():
    def centres(token):
        return [text.get("x") for text in texts(svg.draw(right_branching([token, "end"])))]

    assert centres("東京都") == centres("abcdef") == centres("abcde\u0301f") != centres("abc")


def test_a_very_deep_tree():
    parse = right_branching(["word"] * 2000)
    assert len(texts(parse._repr_svg_())) == terminal.draw(parse).count("word") == 2000


def test_tags_and_chains_in_every_picture():
    assert terminal.draw(PENN).splitlines() == ["─S─┬─NP── PRP I", "   ├─S──VP── VBP run", "   └─ . .", ""]
    assert latex.forests(PENN).splitlines() == [
        r"\begin{forest}",
        "[S [NP [PRP [I]]] [S [VP [VBP [run]]]] [{.} [{.}]]]",
        r"\end{forest}",
        "",
    ]
    drawn = texts(svg.draw(PENN))
    assert [text.text for text in drawn] == ["S", "NP", "PRP", "I", "S", "VP", "VBP", "run", ".", "."]
    column = drawn[4:8]
    assert len({text.get("x") for text in column}) == 1
    assert all(int(b.get("y")) - int(a.get("y")) >= 15 for a, b in pairwise(column))


@pytest.mark.parametrize(
    ("token", "written"),
    [
        ("a,b=[c]", "a,b=[c]"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("5%$#&_", r"5\%\$\#\&\_"),
        ("^^5c~", r"\textasciicircum{}\textasciicircum{}5c\textasciitilde{}"),
        ("<|>", r"\textless{}\textbar{}\textgreater{}"),
        ("a\n\nb", "a  b"),
        ("?`", "?{}`"),
    ],
)
def test_latex_keeps_text_as_text(token, written):
    assert latex.forests(right_branching([token, "end"])).splitlines()[1] == f"[X [{{{written}}}] [end]]"


@pytest.mark.parametrize("style", ["binary", "penn"])
@pytest.mark.parametrize("k_best", [None, 2])
def test_no_format_passes_a_control_on(naming, style, k_best):
    tokens = ["\x1b[31mred", "\x9b2J", "a\x07\x08\x7f", "\x00", "b\rc"]
    for parse in naming().parse_tokens([tokens, ["\x7f"]], style=style, k_best=k_best):
        for form in FORMATS.values():
            assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f]", form.render(parse))
        assert json.loads(FORMATS["jsonl"].render(parse))["tokens"] == parse.tokens
