"""Make the README's picture of an explanation: a screenshot of the page, with the shipped models."""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from tparse.explain import Explainer

SENTENCE = "She ate the pizza with a fork."
SPAN = "ate the pizza"
_OFFLINE = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parents[1] / "docs/explain.png")
    parser.add_argument("--sentence", default=SENTENCE)
    parser.add_argument("--span", default=SPAN)
    parser.add_argument("--model", default="default")
    parser.add_argument("--chromium", default=shutil.which("chromium"), help="default: the one on PATH")
    args = parser.parse_args()

    explanation = Explainer.load(args.model).explain(args.sentence, args.span, every_span=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=args.chromium, args=_OFFLINE)
        page = browser.new_page(viewport={"width": 1240, "height": 1200}, device_scale_factor=1.5)
        page.set_content(explanation.to_html())
        page.locator("body").screenshot(path=args.output)


if __name__ == "__main__":
    main()
