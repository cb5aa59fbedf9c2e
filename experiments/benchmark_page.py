"""How long a page of 5,000 made-up rows takes to write, open and use. Needs Chromium on the PATH.

Times are of the processor: for writing, this process's; for the rest, that of the browser's main thread up to the next
frame, the median of some runs. Neither counts waiting for a busy machine.
"""

import random
import shutil
import tempfile
import time
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from experiments.tables import publish, table
from temporal_sp.document.records import Document, Event, Link
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.timeline.building import build_timeline
from temporal_sp.reasoning.timeline.selection import Selection, selected
from temporal_sp.views.page.render import write_timeline_page

ROWS, RUNS, LINKS_A_ROW = 5000, 5, 8
_NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
_SET = (
    "Object.assign(document.getElementById('{}'), {{value: '{}'}}).dispatchEvent(new Event('input', {{bubbles: true}}))"
)
_ACTIONS = {
    "search": _SET.format("search", "valve"),
    "filter by date": _SET.format("from", "2003"),
    "open a row": "document.querySelectorAll('.head')[9].click()",
    "jump to the end": "[...document.querySelectorAll('.bin')].at(-1).click()",
}


def story(first: int, length: int, dice: random.Random) -> Document:
    """A third of its events are dated, and each has links to some of the next forty."""
    text, events = "", []
    for number in range(first, first + length):
        part, day = dice.choice(["valve", "pump", "gauge"]), date(2000, 1, 1) + timedelta(number)
        summary, dated = f"The crew checked{number} the {part}", dice.random() < 1 / 3
        start, word = len(text) + len("The crew "), f"checked{number}"
        text += f"{summary}{f' on {day}' * dated}, as the log of that shift records at some length. "
        when = {"when": str(day), "when_basis": "stated"} if dated else {}
        events.append(
            Event(word, start, start + len(word), word, cluster=word, position=number, summary=summary, **when)
        )
    links = (
        Link(event.id, events[place + step].id, Relation.STARTS_BEFORE, dice.uniform(0.7, 1))
        for place, event in enumerate(events)
        for step in dice.sample(range(1, 41), LINKS_A_ROW)
        if place + step < length
    )
    return Document(f"log{first}", text, tuple(events), links=tuple(links), scheme="timeline")


def milliseconds(browser: Browser, path: Path) -> list[float]:
    """To open the page, and then for each action."""
    page = browser.new_page(viewport={"width": 1360, "height": 900})
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def clock() -> float:
        page.evaluate(_NEXT_FRAME)
        return next(m["value"] for m in session.send("Performance.getMetrics")["metrics"] if m["name"] == "ThreadTime")

    page.goto(path.as_uri())
    times = [0.0, clock()]
    assert page.evaluate("document.getElementById('shown').textContent") == f"{ROWS:,} of {ROWS:,} events"
    for action in _ACTIONS.values():
        page.evaluate(action)
        times.append(clock())
    page.close()
    return [1000 * (after - before) for before, after in pairwise(times)]


def main() -> None:
    found = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        browser, path = driver.chromium.launch(executable_path=shutil.which("chromium")), Path(folder, "page.html")
        for name, length in ("50 documents", ROWS // 50), ("one document", ROWS):
            stories = (story(first, length, random.Random(first)) for first in range(0, ROWS, length))
            timeline = selected(build_timeline([(each.id, each) for each in stories]), Selection())
            start = time.process_time()
            size = path.write_bytes(write_timeline_page(timeline))
            writing = time.process_time() - start
            runs = zip(*(milliseconds(browser, path) for _ in range(RUNS)), strict=True)
            found.append([name, f"{size / 1e6:.1f} MB", f"{writing:.1f} s", *(f"{median(run):.0f} ms" for run in runs)])
    publish("page", table([f"{ROWS:,} rows in", "size", "write", "open", *_ACTIONS], found))


if __name__ == "__main__":
    main()
