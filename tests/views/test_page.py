"""The page, in headless Chromium."""

import random
import shutil
from dataclasses import replace
from itertools import combinations, permutations

import pytest

from temporal_sp.document.records import Document, Event, Link, Timex
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.relations import Relation
from temporal_sp.runtime.errors import InputError
from temporal_sp.views.page import render
from temporal_sp.views.page.render import write_page
from tests.reasoning.documents import document, of_edges
from tests.timelines import HOLDS

FLOOD = document(
    "said flooded failed rained Monday worried",
    "failed BEFORE flooded 0.93, flooded IS_INCLUDED Monday 0.9, said IS_INCLUDED t0 0.6, rained INCLUDES flooded 0.4",
    dct="2024-03-05",
    Monday="2024-03-04",
)
BOXES = """() => Object.fromEntries([...document.querySelectorAll('.row')].map(row => {
    const box = row.querySelector('.range').getBoundingClientRect();
    return [row.dataset.node, [box.left, box.right, row.dataset.side]];
}))"""


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the playwright package")
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a document's page offline. Any script error, dialog, blocked resource or further request fails the test."""
    context = browser.new_context(offline=True, reduced_motion="reduce")
    page, faults = context.new_page(), []
    page.set_default_timeout(20_000)
    for event in "pageerror", "console":
        page.on(event, lambda fault: faults.append(str(fault)))
    page.on("request", lambda request: request.url.endswith("/page.html") or faults.append(request.url))

    def opened(story):
        (tmp_path / "page.html").write_bytes(story if isinstance(story, bytes) else write_page(story))
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield opened
    context.close()
    assert not faults


def listed(page, side):
    return [" ".join(text.split()) for text in page.locator(f".column.{side} .entry").all_inner_texts()]


def random_story(seed, nodes, reach):
    """True links of every kind among intervals that drift forward through the text."""
    dice = random.Random(seed)
    truth = [(start := n // 2 + dice.randrange(5), start + dice.choice([1, 1, 2, 5])) for n in range(nodes)]
    pairs = [(a, b) for a, b in combinations(range(nodes), 2) if b - a <= reach and dice.random() < 0.4]
    edges = [(a, b, dice.choice([r for r in Relation if HOLDS[r](*truth[a], *truth[b])])) for a, b in pairs]
    story = of_edges(edges, nodes)
    return replace(story, links=tuple(replace(link, confidence=dice.choice([0.3, 0.9])) for link in story.links))


def test_choosing_an_event_shows_what_is_before_during_and_after(show):
    page = show(FLOOD)
    assert page.locator(".date").all_inner_texts() == ["5 Mar 2024", "4 Mar 2024"]
    page.click("mark:text('flooded')")
    assert "on 4 Mar 2024" in page.inner_text("#chosen")
    assert listed(page, "before") == ["failed 93%"]
    assert sorted(listed(page, "during")) == ["Monday spans it 90%", "rained spans it 40%"]
    assert listed(page, "after") == ["the time of writing inferred 90%", "said inferred 60%"]
    assert page.locator("mark[data-side=unknown]").all_inner_texts() == ["worried"]
    page.check("#related")
    assert page.locator(".row:visible").count() == 6


def test_the_slider_hides_weak_links_and_the_dates_that_rest_on_them(show):
    page = show(FLOOD)
    page.click("mark:text('flooded')")
    page.fill("#threshold", "90")
    assert page.inner_text("#shown") == "90% · 2 left"
    assert listed(page, "during") == ["Monday spans it 90%"]
    assert [page.inner_text(f"#row-{n} .when") for n in (0, 1)] == ["", "on 4 Mar 2024"]
    page.fill("#threshold", "95")
    assert (listed(page, "after"), page.inner_text("#row-1 .when")) == ([], "")
    assert not show(document("a b", "a BEFORE b")).is_visible("#threshold")


@pytest.mark.parametrize("seed", range(3))
def test_bars_look_ordered_only_if_they_are_and_always_if_one_is_chosen(show, seed):
    story = random_story(seed, 14, 6)
    page = show(story)
    for threshold, chosen in (0, None), (0, 5), (50, 8):
        known = Closure(link.edge for link in story.links if 100 * link.confidence >= threshold)
        page.fill("#threshold", str(threshold))
        if chosen:
            page.click(f"#row-{chosen}")
        boxes = {int(node): box for node, box in page.evaluate(BOXES).items()}
        apart = {(a, b) for a, b in permutations(boxes, 2) if boxes[a][1] <= boxes[b][0] + 0.5}
        ordered = {
            (a, b)
            for a, b in permutations(boxes, 2)
            if known.precedes(known.point(f"x{a}", 1), known.point(f"x{b}", 0), False)
        }
        assert apart <= ordered
        assert apart or threshold
        for a, b in (pair for pair in ordered if chosen in pair):
            assert (a, b) in apart
            assert (boxes[a][2], boxes[b][2]) in (("before", "chosen"), ("chosen", "after"))


def test_everything_works_by_keyboard(show):
    page = show(FLOOD)

    def chosen_after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.locator("mark[data-side=chosen]").all_inner_texts()

    assert chosen_after("Tab", "ArrowRight", "Tab", "ArrowRight", "ArrowRight") == ["flooded"]
    assert page.input_value("#threshold") == "5"
    assert page.text_content("#status") == "flooded. on 4 Mar 2024. Before 1. During 2. After 2"
    assert chosen_after("Tab", "Tab", "End") == ["worried"]
    assert page.get_attribute("#rows", "aria-activedescendant") == "row-5"
    assert chosen_after("ArrowUp") == ["said"]
    assert chosen_after("Tab", "Tab", "End", "Enter") == ["rained"]
    assert page.evaluate("document.activeElement.id") == "rows"
    assert chosen_after("Escape") == []


@pytest.mark.parametrize("width", [320, 1280])
def test_three_hundred_events_fit_the_screen(show, width):
    page = show(random_story(0, 300, 12))
    page.set_viewport_size({"width": width, "height": 720})
    page.click("mark[data-node='250']")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    row, chart = page.locator("#row-250").bounding_box(), page.locator("#chart").bounding_box()
    assert chart["y"] < row["y"] < chart["y"] + chart["height"] - row["height"]
    assert row["height"] >= 24
    page.check("#overview")
    assert page.evaluate("(chart => chart.scrollHeight - chart.clientHeight)(document.getElementById('chart'))") < 12


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_text_colour_is_readable(show, scheme):
    page = show(FLOOD)
    page.emulate_media(color_scheme=scheme)

    def luminance(name):
        colour = page.evaluate(f"getComputedStyle(document.body).getPropertyValue('--{name}')")
        channels = (((value / 255 + 0.055) / 1.055) ** 2.4 for value in bytes.fromhex(colour[1:]))
        return sum(weight * channel for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True)) + 0.05

    paper = luminance("paper")
    assert (paper > 0.5) == (scheme == "light")
    for name in "ink quiet event time before during after chosen".split():
        assert max(paper / luminance(name), luminance(name) / paper) >= 4.5, name


@pytest.mark.parametrize("second", [Relation.BEFORE, Relation.AFTER])
def test_markup_stays_text(show, second):
    odd = ["</script><script>hit=1</script>", "<img src=x onerror=hit=1>", "\"'><!--<script>", "&amp; $script ${x} 😀"]
    text = " ".join(odd)
    spans = [(part, text.index(part), text.index(part) + len(part), part) for part in odd]
    links = Link(odd[0], odd[1], Relation.BEFORE, id=odd[1]), Link(odd[0], odd[1], second)
    events = tuple(Event(*span) for span in spans[:3])
    page = show(Document("</title>" + odd[1], text, events, (Timex(*spans[3], value=odd[0]),), links))
    page.click("#row-0")
    assert page.text_content("#text") == text
    assert page.locator("mark").all_text_contents() == odd
    assert sorted(page.locator(".row .words").all_text_contents()) == sorted(odd)
    assert page.text_content("h1") == "</title>" + odd[1]
    assert (page.locator("img").count(), page.locator("script").count(), page.evaluate("window.hit")) == (0, 2, None)


def test_a_contradiction_shows_its_cycle_and_links_but_no_bars(show):
    page = show(document("a b c", "a BEFORE b 0.7, b IBEFORE a, a BEFORE t0", dct="2024-03-05"))
    assert page.locator("#contradiction li").count() == 2
    assert page.locator(".track:visible").count() == 0
    page.click("mark:text-is('a')")
    assert listed(page, "links") == ["b is before 70%", "b is immediately after", "the time of writing is before"]
    assert "Mar" not in page.inner_text("#chosen")


def test_empty_and_overlapping_entities(show):
    assert "no events" in show(document("")).inner_text("#hint")
    page = show(Document("twice", "taught twice", (Event("a", 0, 6, "taught"), Event("b", 0, 6, "taught"))))
    page.click("#row-1")
    assert (page.inner_text("#text"), page.locator(".row").count()) == ("taught twice", 2)


def test_a_notebook_shows_the_same_view(show):
    page = show(f"<!DOCTYPE html><meta charset=utf-8>{FLOOD._repr_html_() * 2}".encode())
    first, second = (page.locator("iframe").nth(n).content_frame for n in (0, 1))
    first.locator("mark:text('flooded')").click()
    assert first.locator(".column.before .words").all_inner_texts() == ["failed"]
    assert second.locator(".column").count() == 0


def test_a_document_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(render, "MAX_ENTITIES", 3)
    with pytest.raises(InputError, match="too many for a page"):
        write_page(FLOOD)
    assert FLOOD._repr_html_().startswith("<p>story: 7 events and times")
