import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tparse.errors import TparseError
from tparse.text import markdown, split

DOCUMENT = """\
---
title: Notes
---
# The *first* step #

Read **the [guide](http://example.org/a. "The guide")**. Then run `make all`
at AT&amp;T.[^1] ![A cat.](cat.png)

```python
print("Not prose.")
```

    Indented code.

<!-- A comment. -->

> It was quoted
> on two lines.

1. Open the ~~lid~~
   - [x] Pour 2 * 3 <b>cups</b> in snake_case
2. See [the notes][n] or <https://example.org>

| Name | Use |
|---|---|
| Tea | Hot \\| cold |

[n]: http://example.org/notes
"""
FORMS = [
    "The first step",
    "Read the guide .",
    "Then run Code at AT&T .",
    "It was quoted on two lines .",
    "Open the lid",
    "Pour 2 * 3 cups in snake_case",
    "See the notes or https://example.org",
    *["Name", "Use", "Tea", "Hot | cold"],
]


def checked(text):
    sentences = list(split(text, "markdown"))
    end = 0
    for s in sentences:
        assert text.startswith(s.text, s.start) and s.line == 1 + text.count("\n", 0, s.start)
        assert [s.text[a:b] for a, b in s.offsets] == s.tokens and all(s.tokens)
        assert s.start + s.offsets[0][0] >= end - 1
        end = s.start + len(s.text)
    return sentences


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_markup_and_code_are_left_out_and_offsets_lead_back(newline):
    sentences = checked(DOCUMENT.replace("\n", newline))
    assert [" ".join(s.forms) for s in sentences] == FORMS
    assert sentences[1].tokens == ["Read", "the", "guide", "."]
    assert sentences[1].text.endswith('"The guide")**.')
    assert sentences[2].tokens == ["Then", "run", "make all", "at", "AT&amp;T", "."]


@pytest.mark.parametrize("part", [1, 30, 100, 250])
def test_reading_in_parts_changes_nothing(monkeypatch, part):
    text = "[n]: http://example.org\n\n" + DOCUMENT.partition("---\n#")[2] * 3
    whole = checked(text)
    monkeypatch.setattr(markdown, "_PART", part)
    assert checked(text) == whole


def test_a_block_past_the_limit_is_refused_but_a_long_list_is_not(monkeypatch):
    monkeypatch.setattr(markdown, "_PART", 100)
    monkeypatch.setattr(markdown, "MAX_MARKDOWN_BLOCK_CHARACTERS", 1000)
    assert len(checked("- An item\n" * 300)) == 300
    with pytest.raises(TparseError, match="<text>:3: this block"):
        checked("Fine.\n\n" + "A line.\n" * 300)


PIECES = [*" \n\n\t*_[]()!#>-|\\.\0", "**", "~~", "](u)", "dog", "The ", "&amp;", "1. ", "\n|-|-|\n", "    "]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_the_text_is_what_the_library_would_show(text):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    shown = "".join(
        token.content for block in blocks for token in block.children or () if token.type == "text"
    )
    sentences = checked(text)
    assert "".join(form for s in sentences for form in s.forms).count("dog") == shown.count("dog")
    assert sum(form.count("*") for s in sentences for form in s.forms) == shown.count("*")
