"""Line breaks: headings, lists, a sentence a line, and wrapped prose."""

import textwrap

import pytest

from tparse.text import split
from tparse.text.segments import segments

# Each | is a line break at which a sentence ends.
CASES = [
    "She opened the door|We went home early",
    "Dogs bark loudly|Mary stayed at home|I left|42 people came",
    "she opened the door|we went home early",
    "Annual Report|The company grew.",
    "Annual Report|Acme grew.",
    "What we found|Prices rose in the spring.",
    "Harbour news|Okoye said that trade with the islands fell sharply in\nthe winter and rose again later.",
    "She works at Apple Inc.|John does not.",
    "Steps:|1. Open the lid|2. Pour the water",
    "Pack these:|- A warm coat|- Two boots",
    "Bring|* eggs and|* milk|Then leave.",
    "To do|a) wash the car|b) feed the cat",
    "You need:|i. a pen|ii. some ink|iii. paper",
    "- The first item is a long one that goes\n  on to a second line|- The second is short",
    "Dear Sir,\nthe parcel came.",
    "The committee met on Tuesday with\nSenator Brown to discuss the plan.",
    "Yesterday the president visited\nParis and met the mayor.",
    "He joined the U.S.\nArmy in 1990.",
    "The price of a share had risen by noon to\n25.|Nobody knew why.",
    "The minister, who flew in that morning, told\nThe Courier that nothing had been agreed\nso far.",
    "The plan that the board had drawn up in May\n- or so they said - was never put to a vote\nat all.",
]


@pytest.mark.parametrize("case", CASES)
def test_line_breaks(case):
    text = case.replace("|", "\n")
    assert [s.text for s in split(text)] == case.split("|")
    assert [s.text for s in split(text.replace("\n", "\r\n"))] == case.replace("\n", "\r\n").split("|")
    assert [found for found, _, _ in segments(text, "text")] == case.split("|")  # a character at a time


@pytest.mark.parametrize("size", [7, 1000, 100_000])
def test_many_lines_with_no_stops(size):
    lines = [f"{name} opened door {k} today" for k in range(50) for name in ("She", "Tom", "Workers")]
    text = "\n".join(lines)
    found = segments((text[at : at + size] for at in range(0, len(text), size)), "text")
    assert list(found) == [(line, text.index(line), k) for k, line in enumerate(lines, 1)]


@pytest.mark.parametrize("width", range(20, 90, 3))
def test_wrapped_prose_with_many_names_joins(width):
    prose = (
        "Maria Okafor of Tern Shipping Inc. met Prime Minister Lars Holm in New York on Monday, and told The "
        "Courier that well-known firms such as Acme Corp. Europe would leave. Holm flew to Oslo with 12 "
        "aides and I went home."
    )
    assert [s.forms for s in split(textwrap.fill(prose, width))] == [s.forms for s in split(prose)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", " \n  "])
@pytest.mark.parametrize(
    ("broken", "forms"),
    [
        ("commit-|tee", ["committee"]),
        ("commit\xad|tee's", ["committee", "'s"]),
        ("(zygo-|mor-|phic)", ["(", "zygomorphic", ")"]),
        ("well-|known", ["well-known"]),
        ("anti-|Nazi", ["anti-Nazi"]),
        ("short-|and long", ["short-", "and", "long"]),
    ],
)
def test_a_word_broken_at_the_end_of_a_line_is_one_token(newline, broken, forms):
    text = f"It is the {broken} plan.".replace("|", newline)
    (sentence,) = split(text)
    assert sentence.forms == ["It", "is", "the", *forms, "plan", "."]
    assert [text[start:end] for start, end in sentence.offsets] == sentence.tokens
    assert "".join("".join(sentence.tokens).split()) == "".join(text.split())
