"""Text that breaks other parsers, through tparse parse and the shipped model. It holds for any weights."""

import re
from functools import cache
from html.parser import HTMLParser
from xml.etree import ElementTree

import nltk
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import evalb
import tparse
from tparse.text import MODES

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
PIECES = [
    *" \n\r\t\0\x1b\x85\xa0\u2028\ufeff\u200b\u200d\u0301.!?…,'\"`“”‘’()[]{}<>&$#-\\👍東",
    *["\r\n", "\n\n", " The ", " dogs ", " ran ", ". ", "U.S.", "n't", ":)", "-LRB-", "-NONE-", "[SEP]"],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=5, max_size=40).map("".join)
MARKUP = 'Type <script>go("x")</script> &amp; <mask> or </s> in <S> the <E> box, [CLS] and [SEP] too.'


@pytest.fixture(autouse=True, scope="module")
def load_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tparse, "load", cache(tparse.load))
        yield


@pytest.fixture
def checked(parse, records):
    """Parses a text, checks what must hold for any input, and gives the records."""

    def run(text, mode):
        found = records(text, "--input", mode)
        clean = re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))
        covered = []
        for record in found:
            assert clean.startswith(record["text"], record["start"])
            assert [record["text"][a:b] for a, b in record["offsets"]] == record["tokens"]
            covered += [record["start"] + k for a, b in record["offsets"] for k in range(a, b)]
            if record["tokens"]:
                check_tree(record)
        covered = [k for k in covered if not clean[k].isspace()]  # a broken word holds its line break
        assert covered == [k for k, character in enumerate(clean) if not character.isspace()]
        if mode in ("lines", "tokens"):
            lines = re.findall(".*\n|.+", clean)
            assert [record["text"] for record in found] == [line.strip() for line in lines]
        assert parse(text, "--input", mode) == (0, "".join(record["tree"] + "\n" for record in found), "")
        return found

    return run


def check_tree(record):
    length, theirs = len(record["tokens"]), nltk.Tree.fromstring(record["tree"])
    [ours] = evalb.parse_trees([record["tree"]])
    assert len(theirs.leaves()) == len(ours.tokens) == length
    assert all(len(node) == min(length, 2) for node in theirs.subtrees() if node.label() == "X")
    assert ranges(record) == [(start, end) for start, end, _ in ours.spans if end - start > 1]


def ranges(record):
    return [(span["start"], span["end"]) for span in record["spans"]]


@seeded
@given(texts, st.sampled_from(MODES[:4]))
def test_nothing_is_lost_and_every_tree_reads_back(checked, text, mode):
    checked(text, mode)


@settings(seeded, max_examples=40)
@given(texts, st.sampled_from([[], ["--labels", "--k-best", "3"], ["--min-confidence", "0.9"]]))
def test_any_text_gives_a_well_formed_picture(parse, records, text, options):
    status, picture, _ = parse(text, "--format", "svg", *options)
    assert status == 0
    assert len(ElementTree.fromstring(picture)) == len(records(text, *options))


@pytest.mark.parametrize("mode", ["lines", "tokens"])
def test_brackets_are_escaped_in_trees_and_verbatim_in_records(checked, mode):
    lines = ["Ring (020)7946-0000 now :( or f(x)", "Look in D:\\work\\", "Both {x} and [y]", ")) ( lost ("]
    first, *_, last = checked("\n".join(lines), mode)
    assert ":(" in first["tokens"] and "(T :-LRB-)" in first["tree"]
    assert last["tokens"][-1] == "(" and last["tree"].rstrip(")").endswith("(T -LRB-")


@pytest.mark.parametrize("mode", ["lines", "tokens"])
def test_degenerate_lines_each_get_a_record(checked, mode):
    found = checked("It begins here\n\n \t \nNo\n???\n...\n\u200b\n\nIt ends here\n\n", mode)
    assert [len(record["tokens"]) for record in found] == [3, 0, 0, 1, 1, 1, 1, 0, 3, 0]


def test_typography_does_not_change_spans(checked):
    straight = (
        "\"I can't find the girl's coat,\" he said.\nWe've read the judges' notes -- twice ... or so.\n"
    )
    curly = "“I can’t find the girl’s coat,” he said.\nWe’ve read the judges’ notes—twice… or\xa0so.\n"
    assert [r["spans"] for r in checked(curly, "lines")] == [r["spans"] for r in checked(straight, "lines")]


def test_a_currency_sign_is_bracketed_with_its_number(checked):
    found = checked("It costs 20€ in Paris.\nThey cost 50¢ each.\nIt cost $5 then.\nThe £ fell.", "text")
    assert [(2, 4) in ranges(record) for record in found[:3]] == [True] * 3
    assert (0, 2) in ranges(found[3])


def test_addresses_emoji_and_other_scripts_stay_whole(checked):
    whole = [
        "https://example.com/p_(q)?a=1&b=2",
        "ann@example.com",
        "👋🏿",
        "👩‍👩‍👦",
        "☺️",
        "大阪",
        "Київ",
        "Málaga",
    ]
    [record] = checked(f"We saw {' and '.join(whole)}.", "text")
    assert record["tokens"][2::2] == whole


def test_wrapped_prose_as_windows_saves_it(checked):
    clean = (
        "Harbour News\n\nMr. Okoye of Tern Ltd. said that trade with the U.K. fell 2.5% in\nFeb. and rose in"
        " March. The dock shut at 6 p.m. on Friday. Was\nanyone told?\n\nFew were. The crane, which cost $1.8"
        " million, arrives\nnext week.\n"
    )
    found = checked("\ufeff" + clean.replace("\n", "\r\n"), "text")
    assert [record["tokens"][0] for record in found] == ["Harbour", "Mr.", "The", "Was", "Few", "The"]
    assert found == checked(clean, "text")


@pytest.mark.parametrize("form", ["svg", "html"])
def test_markup_stays_text(parse, checked, form):
    checked(MARKUP, "tokens")
    reader, tags, shown = HTMLParser(), set(), []
    reader.handle_starttag = lambda tag, _: tags.add(tag)
    reader.handle_data = shown.append
    reader.feed(parse(MARKUP, "--input", "tokens", "--format", form)[1])
    assert "text" in tags and not tags & {"script", "mask", "s", "e"}
    assert set(MARKUP.split()) <= set(shown)


def test_a_tree_does_not_depend_on_its_neighbours(records):
    lines = [MARKUP, "The tide turned at noon.", "She asked whether the old ferry would ever sail again."]
    together = records("\n".join([*lines, "and so on " * 40]), "--input", "lines")
    for line, batched in zip(lines, together, strict=False):
        [alone] = records(line, "--input", "lines")
        shares = [{(s["start"], s["end"]): s["confidence"] for s in r["spans"]} for r in (alone, batched)]
        assert shares[0] == pytest.approx(shares[1], abs=0.05)


def test_a_tree_nested_2000_deep(records):
    [record] = records("(S " * 2000 + "(N Dogs) (V bark)" + ")" * 2000, "--input", "ptb")
    assert record["tree"] == "(X (T Dogs) (T bark))"
