"""The page, in headless Chromium."""

import csv
import io
import json
import random
import shutil
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pypdfium2
import pytest

import temporal_sp as tsp
from temporal_sp.document.records import Document, Event, Link
from temporal_sp.reasoning.timeline import next_steps
from temporal_sp.reasoning.timeline.building import build_timeline
from temporal_sp.reasoning.timeline.records import Skipped, Timeline
from temporal_sp.reasoning.timeline.selection import Selection, selected
from temporal_sp.runtime.errors import InputError
from temporal_sp.views.page import render
from temporal_sp.views.page.render import write_page, write_timeline_page
from temporal_sp.views.timeline.csv_rows import COLUMNS
from tests.reasoning.documents import document
from tests.reasoning.timeline.stories import told

REPORT = told(
    "report",
    "The Acme pump [failed @2024-03-04 0.9] in the cellar.",
    "The alarm did not [ring denied].",
    "The cellar [flooded 0.8].",
    "The guard [coughed 0.05].",
    "Engineers [drained @2024-03-20T14:30] the cellar.",
    "Acme will [rebuild planned @2025] the café.",
    dct="2024-04-01",
)
LETTER = told(
    "letter",
    "The Acme pump [failed @2024-03-06 0.9] in the cellar.",
    "Our tenant [complained].",
    "The insurer [paid @2024-06-02] the claim.",
    confidence=0.6,
)
FAILED, FLOODED, PAID = "The Acme pump failed in the cellar", "The cellar flooded", "The insurer paid the claim"
COMPLAINED, DRAINED = "Our tenant complained", "Engineers drained the cellar"


def timeline(*documents, **selection):
    return selected(build_timeline([(f"{each.id}.txt", each) for each in documents]), Selection(**selection))


CASE = timeline(REPORT, LETTER)


@pytest.fixture(scope="module")
def tab():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the playwright package")
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        page, faults = driver.chromium.launch(executable_path=path).new_page(offline=True), []
        page.set_default_timeout(20_000)
        for event in "pageerror", "console", "dialog":
            page.on(event, lambda fault: faults.append(str(fault)))
        page.on("request", lambda request: request.url.endswith("/page.html") or faults.append(request.url))
        yield page, faults


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page offline. Any script error, dialog, blocked resource or further request fails the test."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size({"width": 1280, "height": 900})
    page.emulate_media(color_scheme="light")

    def opened(shown=CASE):
        write = {Timeline: write_timeline_page, Document: write_page, bytes: bytes}[type(shown)]
        (tmp_path / "page.html").write_bytes(write(shown))
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield opened
    page.evaluate("localStorage.clear()")
    assert not faults


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def summaries(page):
    return texts(page, ".row .summary")


def head(page, summary):
    return page.locator(".head", has=page.get_by_text(summary, exact=True))


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).filter(visible=True).first.click()


def view(page, name):
    page.click(f"nav [data-view={name}]")


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path()).read_bytes()


def exported_rows(page):
    return list(csv.DictReader(io.StringIO(downloaded(page, "#export-csv").decode("utf-8-sig"), newline="")))


def test_rows_are_grouped_by_date_and_say_how_they_are_known(show):
    page = show(timeline(REPORT))
    assert summaries(page) == [FAILED, FLOODED, DRAINED]
    assert texts(page, "#rows h3") == ["4 March 2024", "March 2024", "20 March 2024"]
    assert texts(page, ".row .time")[-1] == "14:30"
    assert texts(page, ".row .notes") == ["date inferred · order inferred", "order inferred"]
    page = show()
    looks = """() => Object.fromEntries([...document.querySelectorAll('.legend li')].map(item => [item.textContent,
        getComputedStyle(item, '::before').borderTopStyle]))"""
    assert page.evaluate(looks) == {"stated": "solid", "inferred": "dashed", "likely": "dotted"}


def test_a_row_leads_to_its_sentence_in_each_document_and_a_word_to_its_row(show):
    page = show()
    head(page, FAILED).click()
    for file in "report.txt", "letter.txt":
        page.locator(".details > blockquote").get_by_role("button", name=file).click()
        assert texts(page, "#source-document :checked") == [file]
        assert "".join(page.locator(".sentence").all_text_contents()).strip() == f"{FAILED}."
    page.select_option("#source-document", label="report.txt")
    page.click(".word:text('coughed')")
    assert texts(page, ".head:focus[aria-expanded=true] .what") == ["The guard coughed outside the filters"]


def test_the_overview_is_to_scale(show):
    page = show(timeline(told("a", "It [rose @1900].", "It [fell @1910].", "It [sank @2000].")))
    first, second, third = (bar.bounding_box()["x"] for bar in page.locator(".bin").all())
    assert (second - first) / (third - first) == pytest.approx(0.1, abs=0.02)
    page.locator(".bin").last.click()
    assert texts(page, ".head:focus .summary") == ["It sank"]


def test_search_and_filters(show):
    page = show()
    opening = summaries(page)
    assert opening == [entry.summary for entry in CASE.entries]
    page.fill("#search", "CAFE acme")
    assert (summaries(page), texts(page, ".empty")) == ([], ["No row passes these filters."])
    press(page, "Show 1 more")
    assert texts(page, ".row .what") == ["Acme will rebuild the café planned"]
    press(page, "Reset filters")
    page.select_option("#document", label="letter.txt")
    assert summaries(page) == [FAILED, COMPLAINED, PAID]
    press(page, "Reset filters")
    page.select_option("#importance", "")
    assert set(summaries(page)) - set(opening) == {"The guard coughed"}
    page.select_option("#status", "denied")
    assert texts(page, ".row .what") == ["The alarm did not ring did not happen"]
    press(page, "Reset filters")
    for since, until in ("2024-03-20", "2024-03"), ("2024-04", ""), ("", "2024-03-10"):
        page.fill("#from", since)
        page.fill("#to", until)
        wanted = timeline(REPORT, LETTER, since=since or None, until=until or None)
        assert summaries(page) == [entry.summary for entry in wanted.entries] != []
    page.fill("#to", "2024-02-30")
    assert (summaries(page), page.inner_text("#date-error")[:12]) == (opening, "Write a date")


@pytest.mark.parametrize(("selection", "held"), [({"key": 2}, 8), ({"all": True}, 8), ({"about": ("cellar",)}, 3)])
def test_it_opens_on_what_the_command_chose(show, selection, held):
    page = show(chosen := timeline(REPORT, LETTER, **selection))
    assert summaries(page) == [entry.summary for entry in chosen.entries]
    page.select_option("#status", "")
    page.select_option("#importance", "")
    assert len(summaries(page)) == held


def test_a_conflict_has_its_quotations_side_by_side(show):
    page = show()
    head(page, FAILED).click()
    press(page, "See conflict 1")
    left, right = (side.bounding_box() for side in page.locator("article:focus .side").all())
    assert left["y"] == right["y"]
    assert sorted(texts(page, ".side")) == [f"“{FAILED}.” {file}" for file in ("letter.txt", "report.txt")]
    assert "4 March 2024 in report.txt; 6 March 2024 in letter.txt" in page.inner_text("article")


def test_why_a_date_and_why_an_order_show_the_chain_and_its_weakest_step(show):
    links = REPORT.links[0], replace(REPORT.links[1], confidence=0.91), *REPORT.links[2:]
    page = show(timeline(replace(REPORT, links=links), told("note", "Our tenant [complained].")))
    head(page, FLOODED).click()
    page.click("[data-fold=date] summary")
    page.wait_for_selector(".chain")
    assert texts(page, ".chain li > p") == [
        f"{FAILED} starts earlier than {FLOODED} inferred: the model, 95%",
        f"{FAILED} is dated 4 March 2024 stated: the text",
        f"{FLOODED} starts earlier than The guard coughed inferred: the model, 91% weakest step",
        f"The guard coughed starts earlier than {DRAINED} inferred: the model, 95%",
        f"{DRAINED} is dated 20 March 2024, 14:30 stated: the text",
    ]
    assert texts(page, ".chain li:first-child blockquote b") == ["failed", "flooded"]
    press(page, "Compare with…")
    head(page, DRAINED).click()
    assert texts(page, "[data-fold=order] summary") == [f"Why after {FLOODED}? inferred"]
    assert len(texts(page, "[data-fold=order] .chain li")) == 2
    head(page, COMPLAINED).click()
    assert "only likely" in page.inner_text("[data-fold=order]")


ALL_PAIRS = """() => {
    const found = {}, ids = [...document.querySelectorAll('.row')].map(row => row.id);
    const open = id => document.querySelector(`#${id} .head`).click();
    ids.slice(0, -1).forEach((first, place) => {
        open(first);
        [...document.querySelectorAll('.details button')].find(each => each.textContent === 'Compare with…').click();
        for (const second of ids.slice(place + 1)) {
            open(second);
            found[`${first} ${second}`] = document.querySelector('[data-fold=order] summary .how').textContent;
        }
    });
    return found;
}"""


@pytest.mark.parametrize("seed", range(2))
def test_the_page_proves_an_order_exactly_where_ask_does(show, seed):
    dice = random.Random(seed)
    story = told("a", *(f"It [w{n}{f' @{1990 + n}' * (dice.random() < 0.4)}]." for n in range(10)), confidence=0)
    pairs = [pair for pair in combinations(story.events, 2) if dice.random() < 0.18]
    shown = timeline(replace(story, links=tuple(Link(a.id, b.id, "BEFORE", 0.95) for a, b in pairs)))
    page = show(shown)
    orders = page.eval_on_selector_all(".row", "rows => rows.map(row => row.dataset.order ?? null)")
    assert orders == [entry.order_basis for entry in shown.entries]
    bases = page.evaluate(ALL_PAIRS)
    assert {pair: basis != "likely" for pair, basis in bases.items()} == {
        f"{a.id} {b.id}": tsp.ask(shown, a, b).is_certain for a, b in combinations(shown.entries, 2)
    }
    assert {"likely", "inferred"} <= set(bases.values())


def test_a_long_page_is_drawn_in_stretches_and_admits_what_is_out_of_reach(show, monkeypatch):
    monkeypatch.setattr(next_steps, "REACHES", (8,))
    page = show(timeline(told("a", *(f"It [w{n}]{' and on' * 12}." for n in range(400)))))
    assert len(summaries(page)) < 200
    page.click("#v1 .head")
    press(page, "Compare with…")
    page.keyboard.press("End")
    page.keyboard.press("Enter")
    assert texts(page, ".word[aria-current]") == ["w399"]
    assert "too far apart" in page.inner_text("#v400 [data-fold=order]")
    assert len(exported_rows(page)) == 400


def test_corrections_go_round_through_the_command(show, run):
    def made(*options):
        run("timeline", "report.json", "letter.json", "--model", "sparse", "-o", "case.html", *options)
        return show(Path("case.html").read_bytes())

    def answer(text):
        page.fill("dialog input", text)
        page.keyboard.press("Enter")

    for each in REPORT, LETTER:
        tsp.write(each, f"{each.id}.json")
    page = made()
    head(page, PAID).click()
    press(page, "Set the date")
    answer("31 June")
    assert page.inner_text("#dialog-error") == "That is not a date."
    answer("2022")
    press(page, "Set the date")
    answer("2023-01-05")
    press(page, "Reword")
    answer("Paid in full")
    head(page, FAILED).click()
    press(page, "Split")
    page.get_by_role("radio", name="letter").check()
    press(page, "Save")
    head(page, FLOODED).click()
    press(page, "Compare with…")
    head(page, DRAINED).click()
    press(page, "Set the order", "Save", "Drop", "Undo")
    head(page, COMPLAINED).click()
    press(page, "Merge the two")

    page.reload()
    assert texts(page, "#edit-count") == ["5 waiting"]
    assert texts(head(page, "Paid in full"), ".tag") == ["new date 2023-01-05 · waiting", "reworded · waiting"]
    view(page, "corrections")
    Path("edits.json").write_bytes(saved := downloaded(page, "#export-edits"))
    assert [edit["kind"] for edit in json.loads(saved)["edits"]] == ["date", "reword", "split", "order", "merge"]

    page = made("--edits", "edits.json")
    found = summaries(page)
    assert (found[0], texts(page, "#rows h3")[0], found.count(FAILED)) == ("Paid in full", "5 January 2023", 2)
    assert found.index(DRAINED) < found.index(FLOODED)
    assert COMPLAINED not in found
    assert (texts(page, "#edit-list .tag"), texts(page, ".tag.waiting")) == (["applied"] * 5, [])
    head(page, DRAINED).click()
    press(page, "Drop")
    assert DRAINED not in [row["summary"] for row in exported_rows(page)]
    view(page, "corrections")
    press(page, "Remove")
    assert texts(page, "#edit-count") == ["2 waiting"]
    Path("edits.json").write_bytes(downloaded(page, "#export-edits"))
    page = made("--edits", "edits.json")
    assert (summaries(page)[-1], DRAINED in summaries(page)) == ("Paid in full", False)


def test_a_skipped_edit_and_a_skipped_file_are_named(show):
    gone = {"kind": "drop", "events": [{"document": "lost", "start": 0, "end": 4, "text": "rose"}]}
    whole = replace(CASE.whole, edits=(gone,), skipped=(Skipped("scan.pdf", "it holds no text"),))
    page = show(selected(whole, Selection()))
    assert texts(page, "#edit-list .tag") == ["skipped: its words are gone"]
    assert texts(page, "#skipped li") == ["scan.pdf: it holds no text"]


def test_it_prints_and_exports_the_rows_shown(show):
    page = show()
    page.select_option("#document", label="letter.txt")
    found = exported_rows(page)
    assert list(found[0]) == [*COLUMNS, "waiting"]
    assert [(row["summary"], row["conflicts"]) for row in found] == [(FAILED, "1"), (COMPLAINED, ""), (PAID, "")]
    assert (found[2]["when"], found[2]["file"], found[2]["quote"]) == ("2024-06-02", "letter.txt", f"{PAID}.")
    printed = " ".join(
        " ".join(sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf())).split()
    )
    for words in "Document: letter.txt", f"“{PAID}.” letter.txt", "The dates differ", "report.txt, dated 1 April 2024":
        assert words in printed
    assert not any(words in printed for words in (FLOODED, "Export CSV"))


def test_everything_works_by_keyboard(show):
    page = show(timeline(REPORT))

    def focused_after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.evaluate("(document.activeElement.querySelector('.summary') ?? document.activeElement).textContent")

    focused_after("/")
    while "failed" not in page.evaluate("document.activeElement.textContent"):
        focused_after("Tab")
    assert focused_after("End", "ArrowUp", "Enter") == FLOODED
    assert focused_after(*["Tab"] * 6) == "Reword"
    assert focused_after("Enter", "Control+a", "X", "Enter") == "X"
    assert focused_after("Control+z") == FLOODED
    assert focused_after("Tab", "Enter") == "flooded"
    assert focused_after("ArrowRight", "ArrowRight", "Enter") == DRAINED
    focused_after("Escape")
    assert not page.locator(".details").count()


@pytest.mark.parametrize(("width", "scheme"), [(320, "dark"), (1280, "light")])
def test_every_part_fits_and_axe_finds_nothing(show, width, scheme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="needs axe-playwright-python").Axe()
    page = show()
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(color_scheme=scheme)

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        # Axe would fetch the styles again, which the page forbids.
        found = axe.run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []

    red = int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])
    assert (red > 128) == (scheme == "light")
    head(page, DRAINED).click()
    for name in "date", "order":
        page.click(f"[data-fold={name}] summary")
    press(page, "Drop")
    check()
    press(page, "Set the order")
    check()
    press(page, "Cancel", "report.txt")
    assert page.is_visible(".word:focus")
    if width == 320:
        check()
        press(page, "Back")
        assert texts(page, ".details :focus") == ["report.txt"]
    for name in "conflicts", "corrections":
        view(page, name)
        check()


def test_markup_stays_text(show):
    odd = [
        "=1+1</script><script>hit=1</script>",
        "😀<img src=x onerror=hit=1>",
        "\"'><!--<script>",
        "&amp; $script ${x}",
    ]
    text = " ".join(odd)
    events = tuple(Event(part, text.index(part), text.index(part) + len(part), part, summary=part) for part in odd)
    links = Link(odd[0], odd[1], "BEFORE", id=odd[1]), Link(odd[0], odd[1], "AFTER")
    page = show(Document("</title>" + odd[1], text, events, links=links))
    assert page.text_content(".prose") == text
    assert texts(page, ".word") == odd
    assert sorted(summaries(page)) == sorted(odd)
    head(page, odd[2]).click()
    assert texts(page, ".details > blockquote b") == [odd[2]]
    assert page.text_content("h1") == f"Timeline of </title>{odd[1]}"
    assert sorted(row["summary"] for row in exported_rows(page)) == sorted([f"'{odd[0]}", *odd[1:]])
    assert (page.locator("img").count(), page.locator("script").count(), page.evaluate("window.hit")) == (0, 2, None)


def test_no_events_no_dates_and_no_texts_are_said_plainly(show):
    assert texts(show(document("")), ".empty") == ["No events were found."]
    assert "No events are left by the options" in show(timeline(REPORT, about=("zebra",))).inner_text(".empty")
    assert "No event has a date" in show(timeline(told("a", "It [rose].", "It [fell]."))).inner_text("#overview")
    page = show(Timeline.from_json(CASE.to_json()))
    head(page, PAID).click()
    assert "texts are not in this page" in page.inner_text("#text")
    assert texts(page, ".details > blockquote") == [f"“{PAID}.” letter.txt"]


def test_a_document_shows_its_own_links_and_its_contradiction(show):
    page = show(document("a b c", "a BEFORE b 0.7, b IBEFORE a, c INCLUDES t0", dct="2024-03-05"))
    assert page.locator("#contradiction li").count() == 2
    page.click(".word:text-is('a')")
    assert texts(page, ".head:focus .notes")[0].startswith("“a”")
    page.click("[data-fold=links] summary")
    page.wait_for_selector(".links")
    assert texts(page, ".links li") == [
        "a is before b likely: BEFORE, 70%",
        "b is immediately before a stated: IBEFORE",
    ]


def test_a_notebook_shows_the_same_page(show):
    page = show(f"<!DOCTYPE html><meta charset=utf-8>{CASE._repr_html_()}{REPORT._repr_html_()}".encode())
    first, second = (page.locator("iframe").nth(n).content_frame for n in (0, 1))
    head(first, FLOODED).click()
    press(first, "Reword", "Save")
    first.locator("nav [data-view=corrections]").click()
    assert first.locator("#unsaved").is_visible()
    assert (len(summaries(second)), second.locator(".details").count()) == (6, 0)


def test_the_same_timeline_gives_the_same_bytes():
    assert write_timeline_page(CASE) == write_timeline_page(timeline(LETTER, REPORT))


def test_past_the_limit_hidden_rows_are_left_out_and_then_the_page_is_refused(monkeypatch):
    monkeypatch.setattr(render, "MAX_ROWS", 5)
    assert b'"leftOut":3,' in write_timeline_page(CASE)
    with pytest.raises(InputError, match="8 events are too many for a page"):
        write_timeline_page(CASE.whole)
    assert REPORT._repr_html_().startswith("<p>report: 6 events")
