"""The HTML page, in headless Chromium."""

import shutil

import pytest

from tparse.explain import Explainer
from tparse.explain.judged import OUTCOMES
from tparse.probes import Probe

TEXT = "The committee rejected the proposal on Friday."
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def show(browser, explainer, tmp_path):
    """Opens a sentence's page. It must raise no error and ask for no other file."""
    path = tmp_path / "page.html"
    pages, faults = [], []

    def show(text, span=None, by=explainer, device=DESKTOP, **options):
        pages.append(page := browser.new_page(**device))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        path.write_text(by.explain(text, span, every_span=True, **options).to_html(), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield show
    for page in pages:
        page.close()
    assert not faults


def chosen(page):
    return page.text_content("#span")


def middle(page, selector, k=0):
    box = page.locator(selector).nth(k).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, start, end):
    session = page.context.new_cdp_session(page)
    for step in range(6):
        x, y = (a + (b - a) * step / 5 for a, b in zip(start, end, strict=True))
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", touch)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_every_cell_shows_what_the_command_says_of_its_span(show, explainer):
    text = "She (gladly) paid $5, alas."
    page = show(text, probes=(probes := explainer.judges.probes[5:7]))
    spans = explainer.explain(text, every_span=True, probes=probes).spans
    assert {contrast.test for span in spans for contrast in span.contrasts} == {"outside", "inside"}

    def texts(selector):
        return page.locator(selector).all_text_contents()

    for span in spans:
        page.click("#s{}-{}".format(*span.words))
        sides = [span, span.rival] if span.rival else []
        assert chosen(page) == f"[{span.text}]"
        assert texts("#odds li") == [f"[{side.text}]{side.probability:.2f}" for side in sides]
        assert texts("#note") == [OUTCOMES.get(span.outcome, "")]
        assert texts("#contrasts li") == [
            f"for [{sides[c.favours == 'rival'].text}]{c.sentence * (c.test != 'inside')}{span.reason(c)}"
            for c in span.contrasts
        ]
        assert page.locator("#crosses li").count() == len(span.crosses)
        groups = [
            [verdict for verdict in span.probes if verdict.score > 0],
            *([v for v in span.probes if v.score <= 0 and v.kind == kind] for kind in ("outside", "inside")),
        ]
        assert texts("#probes .rewrite") == [verdict.sentence for verdict in groups[0] + groups[1]]
        scores = [float(score.replace("−", "-")) for score in texts("#probes .score")]
        assert scores == [verdict.score for group in groups for verdict in group]


def test_it_opens_on_the_closest_call_and_says_where_the_tests_disagree(show, told):
    page = show(TEXT, by=told({"The committee rejected [it].": 3}))
    assert chosen(page) == "[rejected the proposal]"
    assert page.inner_text("#note") == "The tests disagree with the parser."
    assert "".join(page.locator("#sentence .rival").all_text_contents()) == "the proposal on Friday"
    assert page.get_attribute("#chart .rival", "id") == "s3-7"
    page.click("#odds button")
    assert chosen(page) == "[the proposal on Friday]"


def test_penn_style(show, penn):
    page = show(TEXT, by=penn, style="penn")
    assert page.text_content("#standing b") == "flattened into its parent"
    assert page.locator("#tree text.chosen").all_text_contents() == ["rejected", "the", "proposal"]
    page.click('#tree g[data-start="6"] rect')
    assert (chosen(page), page.text_content("#standing b")) == ("[Friday]", "NP")
    page.click("#tree text:text-is('committee')")
    assert chosen(page) == "[committee]"


def test_no_judges(show, explainer):
    page = show(TEXT, by=Explainer(explainer.scorer))
    assert page.locator("#odds li:visible").count() == 2
    assert [page.is_visible(part) for part in ("#notice", "#tests", "#probes")] == [True, False, False]


@pytest.mark.parametrize("device", [DESKTOP, {"viewport": PHONE["viewport"]}])
def test_a_drag_may_start_and_end_on_a_space(show, device):
    page = show(TEXT, device=device)
    page.click("#sentence .token")
    for start, end, expected in [(4, 7, "rejected the"), (8, 4, "rejected the"), (2, 3, "committee")]:
        page.mouse.move(*middle(page, "#sentence > span", start))
        page.mouse.down()
        page.mouse.move(*middle(page, "#sentence > span", end), steps=3)
        page.mouse.up()
        assert chosen(page) == f"[{expected}]"
    page.mouse.move(*middle(page, "#tree"))
    page.mouse.down()
    page.mouse.move(*middle(page, "#sentence .token", 4))
    assert chosen(page) == "[committee]"


def test_touch_on_a_phone_keeps_the_answer_in_view(show):
    page = show(TEXT, device=PHONE)
    swipe(page, middle(page, "#sentence .token", 0), middle(page, "#sentence .token", 2))
    assert chosen(page) == "[The committee rejected]"
    x, y = middle(page, "#sentence .token", 1)
    swipe(page, (x, y), (x, y + 100))  # a scroll, which chooses nothing
    assert chosen(page) == "[The committee rejected]"
    for target, expected in [
        ("#sentence .token", "The"),
        ('#tree g[data-start="5"][data-end="7"] rect', "on Friday"),
        ("#s3-7", "the proposal on Friday"),
        ("#odds button", "rejected the proposal"),
        ("#next", "the proposal"),
    ]:
        page.tap(target)
        assert chosen(page) == f"[{expected}]"
        for answer in ("#span", "#odds", "#note") if " " in expected else ("#span",):
            box = page.locator(answer).bounding_box()
            assert 0 <= box["y"] <= PHONE["viewport"]["height"] - box["height"]


def test_the_mouse(show):
    page = show(TEXT, "the proposal")
    assert (chosen(page), page.text_content("#standing b")) == ("[the proposal]", "NP")
    page.click('#tree g[data-start="5"][data-end="7"] rect')
    assert chosen(page) == "[on Friday]"
    tokens = page.locator("#sentence .token")
    tokens.nth(5).drag_to(tokens.nth(4))
    assert (chosen(page), page.text_content("#standing b")) == ("[proposal on]", "not in the tree")
    assert page.locator("#tree g.crossed").count() == page.locator("#chart .crossed").count() == 3
    page.locator("#crosses").get_by_role("button", name="[rejected the proposal]").click()
    assert chosen(page) == "[rejected the proposal]"
    tokens.nth(1).click()
    assert (chosen(page), page.text_content("#standing b")) == ("[committee]", "word")
    tokens.nth(7).click(modifiers=["Shift"])
    assert chosen(page) == "[committee rejected the proposal on Friday]"


@pytest.mark.parametrize("device", [DESKTOP, {"viewport": PHONE["viewport"]}])
def test_the_keyboard(show, device):
    page = show(TEXT, "the proposal", device=device)
    for keys, expected in [
        ("Tab Enter", "rejected the proposal"),
        ("Tab Space Space", "on Friday"),
        (
            "Tab " * (1 if device is DESKTOP else 2) + "ArrowRight",
            "on Friday",
        ),  # a tree that scrolls is a stop
        ("ArrowUp", "proposal on Friday"),
        ("ArrowLeft ArrowDown", "the proposal"),
        ("Shift+ArrowUp", "rejected the proposal"),
        ("Shift+ArrowDown ArrowDown ArrowDown", "the"),
        ("End", "Friday"),
        ("Home ArrowUp ArrowRight", "committee rejected"),
        ("Tab Enter", "The committee"),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        assert chosen(page) == f"[{expected}]", keys
    assert page.locator("#probes li:visible").count() == 0
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator("#fits li:visible").count() > 0


def test_what_a_screen_reader_gets(show):
    page = show(TEXT, "on Friday")
    grid = page.get_by_role("grid", name="Chart of every span")
    assert (grid.get_by_role("row").count(), grid.get_by_role("gridcell").count()) == (7, 28)
    cell = grid.get_by_role("gridcell", selected=True, name="on Friday: in the tree, probability 0.")
    assert cell.get_attribute("id") == grid.get_attribute("aria-activedescendant")
    assert "[on Friday]" in page.get_by_role("status").text_content()
    assert page.get_by_role("heading", level=1).text_content() == TEXT


def test_markup_stays_text(show):
    odd = "</script></title><!-- <i id=made>$data &amp; 🙂</i>"
    page = show(f"We {odd} left", "left", probes=[Probe(odd, "outside", (odd,), "")], mode="tokens")
    assert page.title() == page.text_content("h1") == f"We {odd} left"
    assert page.text_content(".name") == f"{odd} outside"
    assert page.text_content(".rewrite") == f"We {odd} [{odd}]"
    assert page.locator("#made").count() == 0
    assert page.is_hidden("#shapes")


def test_one_word(show):
    page = show("Go!")
    page.click("#next")
    assert chosen(page) == "[Go]"


def test_the_longest_sentence_fits_any_window(show):
    page = show(" ".join(f"word{k}" for k in range(60)), "word30 word31")
    assert page.locator("#unsure .rewrite").first.text_content().startswith("… word23 word24")
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
