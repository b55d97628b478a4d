"""Trees as one HTML page that needs no script and no other file."""

from typing import TYPE_CHECKING

from tparse.formats import svg
from tparse.formats.drawing import markup

if TYPE_CHECKING:
    from tparse.trees.parse import Parse

HEAD = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Trees from tparse</title>
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { margin: 1rem 2rem; }
figure { margin: 0; padding: 1rem 0; border-bottom: 1px solid #8884; }
figcaption { max-width: 60rem; margin-bottom: 0.5rem; overflow-wrap: anywhere; }
figcaption a { margin-right: 0.5rem; color: GrayText; }
figure div { overflow-x: auto; }
</style>
</head>
<body>
"""
TAIL = "</body>\n</html>\n"


def figure(parse: "Parse") -> str:
    """A sentence above its picture, under the id of its record; nothing if it has no tokens."""
    if not parse.tokens:
        return ""
    caption = f'<figcaption><a href="#s{parse.id}">{parse.id}</a> {markup(parse.text)}</figcaption>'
    return f'<figure id="s{parse.id}">{caption}<div>{svg.draw(parse)}</div></figure>\n'
