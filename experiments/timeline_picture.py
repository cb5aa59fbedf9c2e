"""Redraw docs/timeline.png from the made-up case in resources/cold-store. Needs Chromium on the PATH.

An argument names another model than `default`.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import temporal_sp as tsp

ROOT = Path(__file__).parents[1]


def main(model: str = "default") -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        tsp.write(tsp.timeline(ROOT / "resources" / "cold-store", model), path := Path(folder, "case.html"))
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1360, "height": 980}, device_scale_factor=1.5)
        page.goto(path.as_uri())
        page.locator(".head", has_text="compressor failed").first.click()
        page.evaluate("scrollTo(0, 0)")
        page.mouse.move(0, 0)
        page.screenshot(path=ROOT / "docs" / "timeline.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
