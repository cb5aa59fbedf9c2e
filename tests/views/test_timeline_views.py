import csv
import io
import json
import shutil
import subprocess
import time
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from zipfile import ZipFile

import docx
import openpyxl
import pytest
from icalendar import Calendar
from lxml import html
from markdown_it import MarkdownIt
from rich.cells import cell_len

import temporal_sp as tsp
from temporal_sp.formats.cells import original
from temporal_sp.formats.registry import TIMELINE_VIEWS
from temporal_sp.reasoning.bounds import Bounds
from temporal_sp.reasoning.timeline.dates import date_words
from temporal_sp.reasoning.timeline.records import Cited, Conflict, Entry, Mention, Skipped, Timeline
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.registry import imported
from temporal_sp.views.timeline.table import write_for_the_terminal, write_table

DOCUMENTS = (Cited("report", "report.pdf", "2024-03-12"), Cited("letter", "letter.txt", None))
ONE_SAYS = Mention("report", 9, 15, "failed", "The pump failed on 4 March.", 3)
OTHER_SAYS = Mention("letter", 9, 14, "broke", "The pump broke on 2 March.")


def entry(number, summary="It rained", when=None, quote="It rained all day.", **more):
    mentions = (Mention("report", 100 * number, 100 * number + 6, "rained", quote),)
    words, basis = (date_words(when), "stated") if when else ("", None)
    order = "inferred" if number > 1 else None
    return replace(Entry(f"v{number}", summary, "happened", 0.5, when, words, basis, order, Bounds(), mentions), **more)


def of(*entries, **more):
    return Timeline(DOCUMENTS, entries, **more)


CASE = of(
    entry(1, "The pump failed", "2024-03-04", when_basis="likely", mentions=(ONE_SAYS, OTHER_SAYS)),
    entry(4, "Staff did not leave", "2024-03-05T14:30", "Staff did not leave the plant.", status="denied"),
    entry(7, "The valve will be replaced", when_text="two weeks later", when_basis="stated", status="planned"),
    conflicts=(
        Conflict(
            f"They differ: 4 March in report.pdf (“{ONE_SAYS.quote}”); 2 March in letter.txt (“{OTHER_SAYS.quote}”).",
            ("v1",),
            "date",
            (ONE_SAYS, OTHER_SAYS),
        ),
    ),
    skipped=(Skipped("scan.pdf", "it holds no text"),),
    left_out=4,
)


def written(view, timeline):
    return imported(TIMELINE_VIEWS[view].writer)(timeline)


def workbook(timeline):
    return openpyxl.load_workbook(io.BytesIO(written("xlsx", timeline)))


def word(timeline):
    return docx.Document(io.BytesIO(written("docx", timeline)))


def rendered_markdown(timeline):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return html.fromstring(parser.render(written("markdown", timeline).decode()))


def records(timeline):
    return list(csv.DictReader(io.StringIO(written("csv", timeline).decode(), newline="")))


def calendar(timeline):
    return Calendar.from_ical(written("ics", timeline))


# The texts that a reader sees, by way of a library that reads the format.
READERS = {
    "table": lambda t: [" ".join(write_table(t, 10_000).decode().split())],
    "markdown": lambda t: list(rendered_markdown(t).itertext()),
    "csv": lambda t: [original(cell) for record in records(t) for cell in record.values()],
    "xlsx": lambda t: [str(cell) for sheet in workbook(t) for row in sheet.values for cell in row if cell],
    "docx": lambda t: word(t).element.xpath("//w:t/text()"),
    "ics": lambda t: [str(part.get(key, "")) for part in calendar(t).walk() for key in ("summary", "description")],
}


def seen(view, timeline):
    return "\n".join(READERS[view](timeline)).replace("\u2060", "")


@pytest.mark.parametrize("view", READERS)
def test_a_view_holds_the_rows_the_conflicts_and_the_skipped_files(view):
    text = seen(view, CASE)
    expected = ["4 March 2024", "5 March 2024, 14:30", "two weeks later", "likely", "inferred", "report.pdf"]
    expected += [*(e.summary for e in CASE.entries), "Staff did not leave the plant.", "They differ: 4 March in"]
    expected += [ONE_SAYS.quote, OTHER_SAYS.quote, "letter.txt", "scan.pdf", "it holds no text"]
    assert [each for each in expected if each not in text] == []
    assert "planned" in text.lower()
    assert ("denied" if view == "csv" else "did not happen") in text.lower()
    assert ("\n3\n" if view in ("csv", "xlsx") else "report.pdf, p. 3") in text


@pytest.mark.parametrize("view", READERS)
def test_a_conflict_whose_rows_are_not_shown_keeps_both_quotations(view):
    text = seen(view, of(entry(2), conflicts=(replace(CASE.conflicts[0], entries=()),)))
    assert (text.count(ONE_SAYS.quote), text.count(OTHER_SAYS.quote)) == (1, 1)


@pytest.mark.parametrize("view", READERS)
@pytest.mark.parametrize(
    "text",
    [
        '=HYPERLINK("http://example.org", "x")',
        "<b>a</b> &amp; *b* _c_ `d` ~~e~~ ![f](g) | h \\| $i$ <!-- #",
        "<r><t>rich</t></r>",
        "C:\\Notes; a, b END:VEVENT 東京 🙂",
    ],
)
def test_a_users_text_stays_text(view, text):
    said = Mention("report", 0, 1, "x", text)
    timeline = Timeline(
        (Cited("report", text, None),),
        (entry(1, text, "2024", mentions=(said,)),),
        (Conflict(text, ("v1",), "date", (said,)),),
        (Skipped(text, text),),
    )
    shown = seen(view, timeline)
    assert shown.count(text) >= 6
    assert shown.count(text[:3]) == shown.count(text) * text.count(text[:3])


def test_no_formula_link_or_markup_is_made():
    texts = ["=1+1", "{=1+1}", "@SUM(A1)", "+1", "http://example.org", "<script>x</script>", "[a](b)", "007"]
    timeline = of(*(entry(number, text, quote=text) for number, text in enumerate(texts, 1)))
    cells = [row[4] for row in workbook(timeline)["Timeline"].iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(text, "s", None) for text in texts]
    assert not rendered_markdown(timeline).xpath("//a | //script")
    assert not [cell for record in records(timeline) for cell in record.values() if cell.startswith(("=", "@", "+"))]


@pytest.mark.parametrize("view", READERS)
def test_control_characters_become_spaces(view):
    text = "a\0b\x1bc\r\nd\u202ee\ud83df\uffffg"
    timeline = of(entry(1, text, quote=text, when_text=text, when_basis="stated"), skipped=(Skipped(text, text),))
    assert seen(view, timeline).count("a b c d e f g") >= 5


def test_a_long_text_is_cut_to_fit_a_cell():
    cell = workbook(of(entry(1, quote="🙂" * 40_000)))["Timeline"]["K2"].value
    assert cell.endswith("🙂…")
    assert len(cell.encode("utf-16-le")) // 2 <= 32_767


@pytest.mark.parametrize("view", READERS)
def test_an_empty_timeline_says_so(view):
    for timeline in (of(), Timeline((), ())):
        assert records(timeline) == [] if view == "csv" else "No events" in seen(view, timeline)


@pytest.mark.parametrize("view", [*READERS, "json"])
def test_the_same_timeline_gives_the_same_bytes(view, monkeypatch):
    first = written(view, CASE)
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert written(view, Timeline.from_json(json.loads(written("json", CASE)))) == first


@pytest.mark.parametrize("view", ["xlsx", "docx"])
def test_an_archive_has_no_date_of_its_making(view):
    with ZipFile(io.BytesIO(written(view, CASE))) as archive:
        assert {part.date_time for part in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
        assert archive.read("docProps/core.xml").count(b"1980-01-01T00:00:00Z") == 2


@pytest.mark.parametrize("width", [30, 45, 63, 64, 80, 160])
def test_the_table_fits_the_terminal(width, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    wide = entry(9, "東京の工場が停止した🙂" * 9, "2024-03-06", "x" * 300)
    table = write_for_the_terminal(replace(CASE, entries=(*CASE.entries, wide))).decode()
    assert max(map(cell_len, table.splitlines())) <= width
    assert table.count("東") == 9
    assert ("What happened" in table) == (width >= 64)


def test_wide_characters_keep_the_columns_in_line():
    entries = [entry(n, when_text=words, when_basis="stated") for n, words in ((2, "三日後"), (3, "a day later"))]
    lines = [line for line in write_table(of(*entries)).decode().splitlines() if line.startswith("v")]
    assert [cell_len(line.partition("inferred")[0]) for line in lines] == [17, 17]


def test_a_table_in_a_file_does_not_depend_on_the_terminal(monkeypatch):
    usual = written("table", CASE)
    monkeypatch.setenv("COLUMNS", "40")
    assert written("table", CASE) == usual


def test_json_reads_back_as_it_was():
    for timeline in (CASE, of(), of(entry(1, "東京 \ud83d \0"))):
        assert Timeline.from_json(json.loads(written("json", timeline))) == timeline


def test_csv_has_a_row_for_each_event_side_and_skipped_file():
    assert [(r["kind"], r["id"], r["when"], r["file"], r["conflicts"]) for r in records(CASE)] == [
        ("event", "v1", "2024-03-04", "report.pdf", "1"),
        ("event", "v4", "2024-03-05T14:30", "report.pdf", ""),
        ("event", "v7", "", "report.pdf", ""),
        ("conflict", "v1", "", "report.pdf", "1"),
        ("conflict", "v1", "", "letter.txt", "1"),
        ("skipped", "", "", "scan.pdf", ""),
    ]


@pytest.mark.parametrize(
    ("when", "cell"),
    [
        ("2024-03-04", datetime(2024, 3, 4)),
        ("2024-03-04TMO", datetime(2024, 3, 4)),
        ("2024-03-04T14:30", datetime(2024, 3, 4, 14, 30)),
        ("2024-07-04T23:30Z", datetime(2024, 7, 5, 1, 30)),
        ("1900-03-01", datetime(1900, 3, 1)),
        *((text, text) for text in ("2024-03", "2024", "1900-02-28", "1841-09-08", "BC0044-03-15", "9999-12-31", None)),
    ],
)
def test_excel_has_a_date_cell_where_the_day_is_known(when, cell):
    assert workbook(of(entry(1, when=when), zone="Europe/Paris"))["Timeline"]["B2"].value == cell


def test_excel_has_its_sheets_frozen_filtered_and_wrapped():
    book = workbook(CASE)
    assert book.sheetnames == ["Timeline", "Conflicts", "Quotations", "Sources", "Skipped files", "Notes"]
    assert {sheet.freeze_panes for sheet in book} == {"A2"}
    assert book["Timeline"].auto_filter.ref == "A1:M4"
    assert book["Timeline"]["K2"].alignment.wrap_text
    assert list(book["Sources"].values)[1:] == [("report.pdf", "12 March 2024", 3), ("letter.txt", "no date", 1)]


def test_word_numbers_the_rows_shown_and_repeats_its_header():
    document = word(CASE)
    header, *rows = document.tables[0].rows
    assert header._tr.xpath("w:trPr/w:tblHeader")
    assert [row.cells[0].text for row in rows] == ["1", "2", "3"]
    assert [(p.style.name, p.text) for p in rows[0].cells[2].paragraphs] == [
        ("Cell", "The pump failed"),
        ("Mark", "See conflict 1."),
    ]
    assert "Conflict 1 (row 1)" in [paragraph.text for paragraph in document.paragraphs]


def test_a_row_of_many_sources_quotes_some_and_counts_the_rest():
    mentions = tuple(replace(ONE_SAYS, page=page) for page in range(1, 11))
    text = seen("docx", of(entry(1, mentions=mentions)))
    assert text.count(ONE_SAYS.quote) == 3
    assert "report.pdf, p. 8 and 2 more." in text


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize(("suffix", "to", "shown"), [("docx", "txt", "See conflict 1."), ("xlsx", "csv", "2024-03-04")])
def test_libreoffice_opens_the_file(tmp_path, suffix, to, shown):
    tsp.write(CASE, tmp_path / f"case.{suffix}")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", to, f"case.{suffix}"], cwd=tmp_path, check=True)
    assert shown in (tmp_path / f"case.{to}").read_text(errors="replace")


@pytest.mark.parametrize(
    ("when", "until", "start", "end"),
    [
        ("2024-03-04", None, date(2024, 3, 4), date(2024, 3, 5)),
        ("2024-03-04TEV", "2024-03-06", date(2024, 3, 4), date(2024, 3, 7)),
        ("2024-03-04", "2024-03-01", date(2024, 3, 4), date(2024, 3, 5)),
        ("0800-12", "0801", date(800, 12, 1), date(800, 12, 2)),
        ("2024-03-04T14:30", "2024-03-04T15", datetime(2024, 3, 4, 14, 30), datetime(2024, 3, 4, 15)),
        ("2024-03-04T14:30", "2024-03-04T15:00Z", datetime(2024, 3, 4, 14, 30), None),
        ("2024-03-04T14:30Z", "2024-03-05", datetime(2024, 3, 4, 14, 30, tzinfo=UTC), None),
    ],
)
def test_a_calendar_has_all_day_floating_and_zoned_events(when, until, start, end):
    timeline = of(entry(1, when=when, until=until), zone="-08:00")
    (event,) = calendar(timeline).walk("VEVENT")
    assert (event.decoded("dtstart"), event.decoded("dtend", None)) == (start, end)
    assert b"TZID" not in written("ics", timeline)


@pytest.mark.parametrize(
    ("change", "status", "summary"),
    [
        ({}, "CONFIRMED", "It rained"),
        ({"when_basis": "likely"}, "TENTATIVE", "[4 March 2024 (likely)] It rained"),
        ({"status": "possible"}, "TENTATIVE", "[only possible] It rained"),
        ({"status": "denied"}, "CANCELLED", "[did not happen] It rained"),
        ({"when": "1998"}, "CONFIRMED", "[1998] It rained"),
    ],
)
def test_a_calendar_says_what_is_not_sure(change, status, summary):
    (event,) = calendar(of(entry(1, **{"when": "2024-03-04"} | change))).walk("VEVENT")
    assert (event["status"], event["summary"]) == (status, summary)


def test_what_a_calendar_cannot_place_is_a_journal_entry(caplog):
    found = calendar(of(entry(1, when="BC0044-03-15"), entry(2)))
    assert not found.walk("VEVENT")
    titles = [journal["summary"] for journal in found.walk("VJOURNAL")]
    assert titles == ["[15 March 44 BC] It rained", "[no date] It rained", "Timeline of 2 documents"]
    assert "will not show 2 events" in caplog.text


def test_uids_differ_and_outlive_new_rows_and_corrections():
    def uids(*entries):
        return [event["uid"] for event in calendar(of(*entries)).walk("VEVENT")]

    old = entry(2, when="2024-03-04")
    later = uids(entry(1, when="2020"), replace(old, id="v9", when="2024-03-05", summary="It poured"), old)
    assert later[1] == uids(old)[0]
    assert len(set(later)) == 3


@pytest.mark.parametrize("view", [*READERS, "json"])
def test_write_takes_the_view_from_the_suffix_or_the_format(view, tmp_path):
    named = tmp_path / f"a{TIMELINE_VIEWS[view].suffixes[0].upper()}"
    tsp.write(CASE, named)
    tsp.write(CASE, tmp_path / "a.pdf", format=view)
    assert named.read_bytes() == (tmp_path / "a.pdf").read_bytes() == written(view, CASE)


def test_write_refuses_a_format_that_is_not_a_timelines(tmp_path):
    with pytest.raises(InputError, match="choose from table, markdown"):
        tsp.write(CASE, tmp_path / "a", format="tml")


def test_the_command_writes_a_workbook(run, harbour):
    run("timeline", harbour, "--all", "-o", "a.xlsx")
    assert openpyxl.load_workbook(Path("a.xlsx"))["Timeline"].max_row > 3
