"""The page of `parse --format html`, in headless Chromium."""

import shutil

import pytest

from tparse.formats import page

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def phone(naming):
    """A short tree and a wide one, on a narrow screen that takes touches."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    parses = list(naming().parse_tokens([["the", "dog", "ran"], ["word"] * 30], style="penn"))
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        tab = browser.new_page(viewport={"width": 360, "height": 700}, has_touch=True)
        tab.set_content(page.HEAD + "".join(map(page.figure, parses)) + page.TAIL)
        yield tab, [[f"{span.confidence:.2f}" for span in parse.spans] for parse in parses]


def test_confidences_and_wide_trees_need_no_mouse(phone):
    tab, (short, wide) = phone
    shown = tab.locator(".confidence:visible").all_text_contents
    assert shown() == []
    tab.focus("#s0 a")
    for confidence in short:
        tab.keyboard.press("Tab")
        assert shown() == [confidence]

    bar = tab.locator("#s0 g > path:last-of-type").first.bounding_box()
    tab.touchscreen.tap(bar["x"] + 12, bar["y"] - 5)
    assert shown() == short[:1]
    tab.tap("#numbers")
    assert shown() == short + wide

    assert [note.is_visible() for note in tab.locator(".wide").all()] == [False, True]
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.tap("#fit")
    assert tab.locator("#s1 svg").bounding_box()["width"] <= 360
    assert not tab.locator("#s1 .wide").is_visible()
