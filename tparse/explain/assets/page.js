// Users' text reaches the page only as text nodes.

const CONTEXT = 7; // words kept on each side of a pro-form, and at each end of a long span
const LEAST_TREE_SCALE = 0.7; // a wider tree scrolls
const LEAST_CELL = matchMedia("(pointer: coarse)").matches ? 32 : 14; // in pixels; likewise for the chart

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

const { probes, spans, decisions, first } = JSON.parse(byId("data").textContent);
const cellOf = (span) => byId(`s${span.words.join("-")}`);
const byWords = new Map(spans.map((span) => [span.words.join(), span]));
const leaves = spans.filter(({ words: [i, j] }) => j - i === 1);
const brackets = decisions.map((words) => byWords.get(words.join()));
const pieces = all("#sentence > span"); // for each token, the gap before it and then itself
const treeTokens = all("#tree > svg > text:not([font-size])"); // the smaller ones are tags
const treeNodes = new Map(all("#tree g").map((g) => [g, spanOfTokens(+g.dataset.start, +g.dataset.end)]));
let chosen;

/** The span of the words among some tokens, if there are any. */
function spanOfTokens(start, end) {
  const within = leaves.filter((leaf) => start < leaf.end && leaf.start < end);
  return within.length ? byWords.get([within[0].words[0], within.at(-1).words[1]].join()) : undefined;
}

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** The sentence before a span, the span, and the rest, each cut short if it is long. */
function around({ start, end }, ends = CONTEXT) {
  const words = (from, to) => pieces.slice(from, to).map((piece) => piece.textContent).join("").split(" ");
  const clip = (list, head, tail) =>
    (list.length > head + tail + 3 ? [...list.slice(0, head), "…", ...list.slice(list.length - tail)] : list).join(" ");
  return [
    clip(words(0, 2 * start + 1), 0, CONTEXT + 1),
    clip(words(2 * start + 1, 2 * end), ends, ends),
    clip(words(2 * end), CONTEXT + 1, 0),
  ];
}

const quoted = (span, ends) => `[${around(span, ends)[1]}]`;

/** A span in a probe: the sentence with the pro-form, or the frame with the span. */
function rewrite({ kind, form }, span) {
  const [before, text, after] = around(span);
  const blank = form.indexOf("_");
  const [left, middle, right] =
    kind === "inside" ? [form.slice(0, blank), text, form.slice(blank + 1)] : [before, form, after];
  return make("span", "rewrite", left, make("mark", "", `[${middle}]`), right);
}

function link(span, ends) {
  const button = make("button", "", quoted(span, ends));
  button.addEventListener("click", () => {
    choose(span);
    byId("panel").focus({ preventScroll: true }); // the button itself is gone
  });
  return button;
}

function oddsItem(side, name, { probability }) {
  const gauge = make("span", "gauge");
  gauge.style.setProperty("--to", `${100 * probability}%`);
  return make("li", side, name, make("span", "score", probability.toFixed(2)), gauge);
}

function showContest(rival) {
  byId("contest").hidden = !rival;
  byId("tests").hidden = !chosen.note;
  const ours = make("span", "", quoted(chosen, 3));
  const odds = rival ? [oddsItem("ours", ours, chosen), oddsItem("theirs", link(rival, 3), rival)] : [];
  byId("odds").replaceChildren(...odds);
  Object.assign(byId("note"), { textContent: chosen.note, className: chosen.outcome ?? "" });
  const items = chosen.contrasts.map(({ favours, probe, words, why }) =>
    make(
      "li",
      favours === "span" ? "ours" : "theirs",
      make("b", "", `for ${quoted(favours === "span" ? chosen : rival, 3)}`),
      // The inside judge never sees the frame, which may not suit these words.
      ...(probes[probe].kind === "inside" ? [] : [rewrite(probes[probe], byWords.get(words.join()))]),
      make("span", "hint", why),
    ),
  );
  byId("contrasts").replaceChildren(...items);
}

/** A low score is no verdict on the English, and an inside probe's frame suits shapes that it does not know. */
function showProbes() {
  const groups = { fits: [], unsure: [], shapes: [] };
  const verdicts = probes.map((probe, k) => ({ ...probe, score: chosen.scores[k] }));
  for (const verdict of verdicts.sort((a, b) => b.score - a.score)) {
    const { name, kind, label, score } = verdict;
    const group = score > 0 ? "fits" : kind === "outside" ? "unsure" : "shapes";
    const parts = [
      ...(group === "shapes" ? [] : [rewrite(verdict, chosen)]),
      make("span", "hint name", name, " ", make("i", "", label ? `${kind}, ${label}` : kind)),
    ];
    const number = `${score < 0 ? "−" : "+"}${Math.abs(score).toFixed(2)}`;
    groups[group].push(make("li", "", make("div", "", ...parts), make("span", "score", number)));
  }
  byId("probes").hidden = !probes.length;
  for (const [id, items] of Object.entries(groups)) {
    byId(id).hidden = !items.length;
    byId(id).querySelector("summary span").textContent = items.length;
    byId(id).querySelector("ol").replaceChildren(...items);
  }
}

function showPanel(rival, crossed) {
  byId("span").textContent = quoted(chosen);
  const [badge, remark] =
    leaves.includes(chosen) && !chosen.label
      ? ["word", "in every tree"]
      : [chosen.standing, chosen.constituent ? `confidence ${chosen.confidence.toFixed(2)}` : ""];
  byId("standing").replaceChildren(make("b", chosen.constituent ? "" : "absent", badge), ` ${remark}`);
  showContest(rival);
  byId("crossing").hidden = !crossed.length;
  byId("crosses").replaceChildren(...crossed.map((span) => make("li", "", link(span, 2))));
  showProbes();
  byId("panel").scrollTop = 0;
}

/** Give a class to just those elements for whose index the test holds. */
function mark(elements, name, test) {
  elements.forEach((element, k) => element.classList.toggle(name, test(k)));
}

/** Scroll a picture sideways, if it must, to show an element. */
function reveal(element) {
  const picture = element?.closest(".picture");
  if (!picture) return;
  const [box, frame] = [element.getBoundingClientRect(), picture.getBoundingClientRect()];
  if (box.left < frame.left || box.right > frame.right) {
    picture.scrollLeft += (box.left + box.right - frame.left - frame.right) / 2;
  }
}

function choose(span) {
  if (!span || span === chosen) return;
  if (chosen) cellOf(chosen).removeAttribute("aria-selected");
  chosen = span;
  const { start, end, words: [i, j] } = span;
  const crossed = span.crosses.map((range) => spanOfTokens(...range));
  const rival = span.rival && spanOfTokens(...span.rival);
  const [cells, nodes, nodeSpans] = [spans.map(cellOf), [...treeNodes.keys()], [...treeNodes.values()]];
  cellOf(span).setAttribute("aria-selected", "true");
  byId("chart").setAttribute("aria-activedescendant", cellOf(span).id);
  mark(pieces, "chosen", (k) => 2 * start < k && k < 2 * end);
  mark(treeTokens, "chosen", (k) => start <= k && k < end);
  mark(nodes, "chosen", (k) => nodeSpans[k] === span);
  mark(nodes, "crossed", (k) => crossed.includes(nodeSpans[k]));
  mark(pieces, "rival", (k) => !!rival && 2 * rival.start < k && k < 2 * rival.end);
  mark(nodes, "rival", (k) => !!rival && nodeSpans[k] === rival);
  mark(cells, "rival", (k) => spans[k] === rival);
  mark(cells, "crossed", (k) => crossed.includes(spans[k]));
  for (const row of [leaves.map(cellOf), all("#chart .word")]) mark(row, "chosen", (k) => i <= k && k < j);
  showPanel(rival, crossed);
  reveal(treeTokens[Math.floor((start + end - 1) / 2)]);
  reveal(cellOf(span));
}

/** The index of the token or gap nearest to a pointer, on the nearest line. */
function pieceAt({ clientX: x, clientY: y }) {
  const distance = (box) => Math.max(box.left - x, x - box.right, 0) + 1e4 * Math.max(box.top - y, y - box.bottom, 0);
  const distances = pieces.map((piece) => Math.min(...[...piece.getClientRects()].filter((box) => box.width).map(distance)));
  return distances.indexOf(Math.min(...distances));
}

function listenToSentence() {
  const sentence = byId("sentence");
  let anchor; // the piece at which a drag, or the click before a shift-click, began
  let before; // what was chosen then
  const reach = (event) => {
    const here = pieceAt(event);
    const [start, end] = [Math.floor(Math.min(anchor, here) / 2), Math.ceil(Math.max(anchor, here) / 2)];
    if (start < end) choose(spanOfTokens(start, end));
  };
  sentence.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    if (!event.shiftKey || anchor === undefined) anchor = pieceAt(event);
    before = chosen;
    sentence.setPointerCapture(event.pointerId);
    reach(event);
  });
  sentence.addEventListener("pointermove", (event) => sentence.hasPointerCapture(event.pointerId) && reach(event));
  sentence.addEventListener("pointercancel", () => choose(before)); // the finger was scrolling the page
}

function listenToTree() {
  const picture = byId("tree").firstElementChild;
  picture.style.minWidth = `${LEAST_TREE_SCALE * picture.getAttribute("width")}px`;
  for (const [node, span] of treeNodes) {
    // A line is too thin to hit, so its label and the strip along its bar count too.
    const { x, y, width } = node.getBBox();
    const target = document.createElementNS(picture.namespaceURI, "rect");
    const height = node.querySelector("path").getBBox().y + 10 - y;
    for (const [name, value] of Object.entries({ x, y, width, height })) target.setAttribute(name, value);
    node.append(target);
    node.addEventListener("click", () => choose(span));
  }
  treeTokens.forEach((token, k) => token.addEventListener("click", () => choose(spanOfTokens(k, k + 1))));
  const place = (span) => spans.indexOf(span);
  byId("next").addEventListener("click", () => choose(brackets.find((b) => place(b) > place(chosen)) ?? brackets[0]));
  byId("previous").addEventListener("click", () =>
    choose(brackets.findLast((b) => place(b) < place(chosen)) ?? brackets.at(-1)),
  );
}

function listenToChart() {
  const chart = byId("chart");
  chart.style.minWidth = `${LEAST_CELL * leaves.length}px`;
  for (const span of spans) cellOf(span).addEventListener("click", () => choose(span));
  all("#chart .word").forEach((word, k) => word.addEventListener("click", () => choose(leaves[k])));
  chart.addEventListener("keydown", (event) => {
    const [i, j] = chosen.words;
    const words = {
      ArrowLeft: [i - 1, j - 1],
      ArrowRight: [i + 1, j + 1],
      ArrowUp: (event.shiftKey && i > 0) || j === leaves.length ? [i - 1, j] : [i, j + 1],
      ArrowDown: event.shiftKey ? [i + 1, j] : [i, j - 1],
      Home: [0, j - i],
      End: [leaves.length - (j - i), leaves.length],
    }[event.key];
    if (!words || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    choose(byWords.get(words.join()));
  });
}

listenToSentence();
listenToTree();
listenToChart();
choose(byWords.get(first.join()));
