"""Redraw docs/timeline.png from the shipped model's output for resources/flood.txt. Needs Chromium on the PATH."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import temporal_sp as tsp

ROOT = Path(__file__).parents[1]


def main() -> None:
    text = tsp.from_text((ROOT / "resources" / "flood.txt").read_text(), "2024-03-07", id="flood")
    with tempfile.TemporaryDirectory() as folder:
        tsp.write(tsp.load().predict(text), path := Path(folder, "flood.html"))
        with sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(
                viewport={"width": 1320, "height": 690}, device_scale_factor=1.5, reduced_motion="reduce"
            )
            page.goto(path.as_uri())
            page.click("mark:text-is('failed')")
            page.mouse.move(0, 0)
            page.screenshot(path=ROOT / "docs" / "timeline.png")


if __name__ == "__main__":
    main()
