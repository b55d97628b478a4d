import textwrap

import pytest

from tparse.text import split
from tparse.text.segments import segments

# Each | is a space at which a sentence ends.
CASES = [
    "It rained.|Did it?|Yes!|42 people came.",
    "Dr. Li met Mrs. J. R. Smith at 9 a.m. on Jan. 5.|They talked.",
    "She lives in the U.S.|The rest work for the U.S. Army.",
    "He joined Acme Corp.|Mr. Li left Minneapolis-St. Paul.",
    "See No. 5 and Fig. 2, e.g. The Hobbit.|He said no.|Nobody minded.",
    "It ended World War I.|Trade grew in wool, silk, etc.|Prices fell.",
    '"Why?" she asked.|"Who?" Mr. Li asked.|"Me!"|Tom ran.',
    "He said, “Go.”|(She went.)|It was late.[1]|Nobody knew.",
    "Well... maybe not...|Then again . . . who knows?",
    "It was odd [...] I left.",
    "1. Buy it.|2. Sell it to Yahoo! for a profit.",
    "It is a Xus nov. from Peru.|it was cheap.",
    "The drug lowers fever.12|It eases pain.3,4|See Fig.2 Above.",
    "It closed.[a]|It reopened.[citation needed]|It grew.²|Nobody came.",
    "He read a verse (Rom. 8:28) aloud.|I met Ann.|12 others came.",
    "The Dept. of Agric. & Fish. sent it.",
    "It was made in the U.S.|Prices rose at U.S. Steel and the U.S. Export Council.",
    "By 7 a.m. Mrs. Li was up.|She slept until 9 p.m.|Dr. Wu called.",
    "The point is . . . I forgot.|It is at N°. 12 now.",
    "1) Open the lid|2) Pour it|3) Wait",
    "a. Turn to page 2|b. Read it.|1. Go to step 2.|Then stop.",
    "• 4. Tea|• 5. Milk.|• Rice|• Salt",
    "He left . ''|She stayed .",
    'she lives in the u.s.|the rest met mr. li at 5 p.m. on monday.|"it rose 5%."|did it?|yes',
    "SHE LIVES IN THE U.S.|THE REST MET MR. LI OF ACME CORP. ON MONDAY.|DID THEY?|YES",
]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("mode", ["text", "paragraphs"])
def test_sentences(case, mode):
    assert [s.text for s in split(case.replace("|", " "), mode)] == case.split("|")


@pytest.mark.parametrize("case", CASES)
def test_text_may_arrive_a_character_at_a_time(case):
    assert [text for text, _, _ in segments(case.replace("|", " "), "text")] == case.split("|")


@pytest.mark.parametrize("width", range(12, 40))
def test_wrapping_changes_nothing(width):
    prose = " ".join(CASES[:8]).replace("|", " ")
    wrapped = textwrap.fill(prose, width, break_long_words=False, break_on_hyphens=False)
    assert [s.tokens for s in split(wrapped)] == [s.tokens for s in split(prose)]


def test_a_forgotten_space():
    assert [s.text for s in split("It ended.The site is Probono.Net now.")] == [
        "It ended.",
        "The site is Probono.Net now.",
    ]


def test_a_forgotten_space_after_a_question():
    assert [s.text for s in split("Is it open?We need milk.")] == ["Is it open?", "We need milk."]
    assert len(list(split("See example.org/find?Name for more."))) == 1


def test_what_a_line_break_means_in_each_mode():
    text = "A title\n \nOne. Two\nlines\n"
    assert [(s.text, s.line) for s in split(text)] == [("A title", 1), ("One.", 3), ("Two\nlines", 3)]
    assert [s.text for s in split(text, "paragraphs")] == ["A title", "One.", "Two", "lines"]
    assert [s.text for s in split(text, "lines")] == ["A title", "", "One. Two", "lines"]


@pytest.mark.parametrize("feed", [list, lambda text: [text]])
def test_a_speech_tag_does_not_cross_a_paragraph(feed):
    found = segments(feed('"Who?" Tom\n\nasked.'), "text")
    assert [text for text, _, _ in found] == ['"Who?"', "Tom", "asked."]
