"""Trees as one HTML page that needs no script and no other file."""

from tparse.formats import svg
from tparse.trees import Parse
from tparse.trees.spelling import markup

HEAD = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Trees from tparse</title>
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { margin: 1rem min(2rem, 4vw); }
header p { max-width: 60rem; margin: 0 0 0.5rem; }
header label, .key { display: inline-block; margin: 0.25rem 1.25rem 0.25rem 0; }
.key i { display: inline-block; width: 2rem; margin-right: 0.4rem; border-top: 2px solid; vertical-align: middle; }
figure { margin: 0; padding: 1rem 0; border-top: 1px solid #8884; container-type: inline-size; }
figcaption { max-width: 60rem; margin-bottom: 0.5rem; overflow-wrap: anywhere; }
figcaption a { margin-right: 0.5rem; color: GrayText; }
figure div { overflow-x: auto; }
/* The note has a height only while the picture is wider than the figure. */
.wide { height: clamp(0px, (var(--width) - 100cqw) * 99, 1.5em); margin: 0; overflow: hidden; font-size: 0.85rem; }
.reach { fill: none; stroke: transparent; stroke-width: 16; stroke-linecap: square; }
.confidence { visibility: hidden; font-size: 12px; text-anchor: start; stroke: Canvas; stroke-width: 4; paint-order: stroke; }
g[tabindex] { cursor: pointer; outline: none; }
g[tabindex]:is(:hover, :focus) { fill: LinkText; color: LinkText; }
g[tabindex]:is(:hover, :focus) > path:last-of-type { stroke-width: 3; opacity: 1; }
g:is(:hover, :focus) > .confidence, body:has(#numbers:checked) .confidence { visibility: visible; }
body:has(#fit:checked) svg { max-width: 100%; height: auto; }
body:has(#fit:checked) .wide { display: none; }
@media print { svg { max-width: 100%; height: auto; } .wide, header label { display: none; } }
</style>
</head>
<body>
<header>
<p>The fainter a bracket, the less sure the parser is. Point at it, tap it or Tab to it for its confidence.</p>
<p><span class="key"><i></i>1, sure</span><span class="key"><i style="opacity:.62"></i>0.5</span>\
<span class="key"><i style="opacity:.25"></i>0, a guess</span></p>
<p><label><input type="checkbox" id="numbers"> Show every confidence</label>\
<label><input type="checkbox" id="fit"> Shrink wide trees to fit</label></p>
</header>
"""  # noqa: E501
TAIL = "</body>\n</html>\n"


def figure(parse: Parse) -> str:
    """A sentence above its picture, under the id of its record; nothing if it has no tokens."""
    if not parse.tokens:
        return ""
    drawn = svg.draw(parse, focusable=True)
    caption = f'<figcaption><a href="#s{parse.id}">{parse.id}</a> {markup(parse.text)}</figcaption>'
    note = f'<p class="wide" aria-hidden="true" style="--width:{svg.size(drawn)[0]}px">Scroll for more →</p>'
    return f'<figure id="s{parse.id}">{caption}{note}<div>{drawn}</div></figure>\n'
