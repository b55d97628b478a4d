"""Take the markup out of one block of Markdown, and remember where the rest was.

markdown-it gives no positions inside a block, so each of its rules is wrapped to note what it consumed.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from tparse.text.excerpt import Excerpt

_Rule = Callable[[StateInline, bool], bool]

_CODE = "Code"  # what the splitter and the model see for a span of code, which acts as a name
_MAY_BE_MARKUP = re.compile(r"[\\`*_~\[<&]")
# GitHub's additions that the library takes for text: task boxes, alerts and footnotes.
_EXTENSIONS = re.compile(r"\A\[[ xX]\](?=\s)|\A\[![A-Z]+\]|(?m:^)\[\^[\w-]{1,40}\]:|\[\^[\w-]{1,40}\]")
_BREAKING_TAG = re.compile(r"</?(?:br|p|li|div|td|tr)\b", re.IGNORECASE)


class _Edit(NamedTuple):
    start: int
    end: int
    text: str = ""
    delimiter: Token | None = None
    """A * or its kin, which is markup only if it turns out to have a partner."""


def strip_markup(content: str, references: dict[str, Any]) -> Excerpt:
    """The prose of a block's content. `references` is what the library has gathered about links."""
    edits: list[_Edit] = []
    if _MAY_BE_MARKUP.search(content):
        tokens: list[Token] = []
        MARKDOWN.inline.parse(content, MARKDOWN, {**references, "edits": edits, "tokens": tokens}, tokens)
        edits += [_Edit(*match.span()) for match in _EXTENSIONS.finditer(content)]
    prose, done = Excerpt(), 0
    for start, end, text, delimiter in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if delimiter and delimiter.type == "text" and delimiter.content:
            continue
        if start >= done:
            prose.add(content[done:start], done, start)
            prose.add(text, start, end, verbatim=False)
        done = max(done, end)
    prose.add(content[done:], done, len(content))
    return prose


def _edits(rule: str, state: StateInline, start: int, pushed: list[Token]) -> list[_Edit]:
    """What to change, now that a rule has consumed the text from `start` and pushed these tokens."""
    text, end = state.src, state.pos
    if rule in ("emphasis", "strikethrough"):
        edits = []
        while end > start:
            token = pushed.pop()
            edits.append(_Edit(end - len(token.content), end, delimiter=token))
            end -= len(token.content)
        return edits
    if rule == "link":
        return [_Edit(start, start + 1), _Edit(parseLinkLabel(state, start, True), end)]
    if rule == "autolink":
        return [_Edit(start, start + 1), _Edit(end - 1, end)]
    if rule == "escape":
        return [] if pushed and pushed[-1].content == text[start:end] else [_Edit(start, start + 1)]
    if rule == "entity":
        return [_Edit(start, end, pushed[-1].content)]
    if rule == "backticks":
        if not pushed:
            return []
        fence = len(pushed[-1].markup)
        inner = text[start + fence : end - fence]
        low = start + fence + len(inner) - len(inner.lstrip())
        high = low + len(inner.strip())
        return [_Edit(start, low), _Edit(low, high, _CODE if high > low else ""), _Edit(high, end)]
    return [_Edit(start, end, " " if _BREAKING_TAG.match(text, start) else "")]


def _noting(name: str, rule: _Rule) -> _Rule:
    def run(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if matched and not silent and state.tokens is state.env["tokens"]:  # an image's text has its own
            state.env["edits"] += _edits(name, state, start, state.tokens[count:])
        return matched

    return run


def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    markdown.disable(["inline", "text_join", "fragments_join"])
    rules: dict[str, _Rule] = {
        "escape": rules_inline.escape,
        "backticks": rules_inline.backtick,
        "strikethrough": rules_inline.strikethrough.tokenize,
        "emphasis": rules_inline.emphasis.tokenize,
        "link": rules_inline.link,
        "image": rules_inline.image,
        "autolink": rules_inline.autolink,
        "html_inline": rules_inline.html_inline,
        "entity": rules_inline.entity,
    }
    for name, rule in rules.items():
        markdown.inline.ruler.at(name, _noting(name, rule))
    return markdown


MARKDOWN = _markdown()
"""Its `parse` gives blocks whose content is left for `strip_markup`."""
