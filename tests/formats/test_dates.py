from datetime import date, datetime
from pathlib import Path

import numpy as np
import pytest

from temporal_sp.formats.date_table import read_dates
from temporal_sp.formats.dates import date_value
from temporal_sp.formats.dating import Dating
from temporal_sp.formats.reading import sources
from temporal_sp.formats.source import ReadOptions
from temporal_sp.runtime.errors import InputError


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-05",
        "2024/3/5",
        "20240305",
        "5 March 2024",
        "March 5th, 2024",
        "Tue, 05 Mar 2024",
        "5-MAR-24",
        "05.03.2024",
        "3/5/2024",
        " 2024.03.05 ",
        date(2024, 3, 5),
        datetime(2024, 3, 5),
        "2024-03-05 00:00:00",
        "3/5/2024 12:00 AM",
        np.datetime64("2024-03-05", "ns"),
    ],
)
def test_usual_spellings(written):
    assert date_value(written) == "2024-03-05"


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("March 2024", "2024-03"),
        ("1921", "1921"),
        ("25/12/1998", "1998-12-25"),
        ("11/02/89", "1989-11-02"),
        ("5 March 2024 2:30 pm", "2024-03-05T14:30"),
        ("2024-03-05T23:30:00-05:00", "2024-03-05T23:30:00"),
        (datetime(2024, 3, 5, 9, 15), "2024-03-05T09:15:00"),
    ],
)
def test_precision_follows_what_was_written(written, value):
    assert date_value(written) == value


def test_an_ambiguous_date_is_named_unless_the_order_is_given(caplog):
    assert date_value("03/05/2024", "day-first") == "2024-05-03"
    assert not caplog.text
    assert date_value("03/05/2024") == "2024-03-05"
    assert "if it means 2024-05-03, pass --date-order day-first" in caplog.text


@pytest.mark.parametrize("written", ["today", "5 March", "2024-02-31", "", "Tuesday", "9" * 30, "2024-13-01"])
def test_what_is_no_date_is_refused(written):
    with pytest.raises(InputError, match="2024-03-05"):
        date_value(written)


def dated(path, text, where):
    path.write_text(text)
    document = Dating.of(None, where, ReadOptions()).apply(next(sources(path))).load()
    return document.dct and document.dct.value


@pytest.mark.parametrize(
    "name",
    [
        "2024-03-05",
        "note_20240305_v2",
        "report 5 March 2024",
        "2024_03_05-b",
        "case_12_03_2024-03-05",
        "log_20240305143000",
    ],
)
def test_from_the_file_name(tmp_path, name):
    assert dated(tmp_path / f"{name}.txt", "x", "filename") == "2024-03-05"


@pytest.mark.parametrize(
    "text",
    [
        "Storm of 1 May 2020\nDate: 2024-03-05\n\nText.",
        "\n\nTuesday, 5 March 2024\n\nIt began on 1 May 2020.",
        "Date of admission: 2024-03-01\nDate: 2024-03-05\n",
        "DOB: 1961-04-12\nDate of service: 2024-03-05\n",
        "Due date: 30 April 2024\nIssued: 5 March 2024\n",
        "Incident date: 1 March 2024\nReport date: 5 March 2024\n",
        "The Great Flood of 12 May 1953\nPublished 5 March 2024\n",
        "Report on the incident of 1 March 2024\n5 March 2024\n",
        '---\ntitle: "1 May 2020"\ndate: "2024-03-05"\n---\n',
        "**Date:** Tue, 5 Mar 2024\n",
        "LONDON, March 5, 2024 (Reuters) - It rained all day.",
        "OSLO, March 5, 2024 -- The bridge that opened on 1 May 2020 has closed, the city's roads office said today.",
    ],
)
def test_from_the_header(tmp_path, caplog, text):
    assert dated(tmp_path / "a.txt", text, "header") == "2024-03-05"
    assert not caplog.text


def test_a_date_in_a_heading_is_a_guess_and_says_so(tmp_path, caplog):
    assert dated(tmp_path / "a.txt", "Date of birth: 1 May 1950\nSeen 5 March 2024\n", "header") == "2024-03-05"
    assert "guessed from 'Seen 5 March 2024'" in caplog.text


def test_a_version_number_is_no_date(tmp_path):
    assert dated(tmp_path / "notes_v1.2.24.txt", "x", "filename") is None


def test_a_table_may_give_the_full_path_of_a_file_named_by_a_relative_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dates.csv").write_text(f"{Path.cwd() / 'a.txt'},2024-03-05\n")
    assert dated(Path("a.txt"), "x", "dates.csv") == "2024-03-05"


@pytest.mark.parametrize("text", ["She was born on 1 May 1950.", "Sent to Paris on 3 May 1921, he never returned."])
def test_a_date_in_the_prose_is_no_header(tmp_path, caplog, text):
    assert dated(tmp_path / "a.txt", text, "header") is None
    assert "no date in its first lines" in caplog.text


@pytest.mark.parametrize(
    "table",
    [
        "a.txt,2024-03-05\n",
        '\ufeffMy files\r\n\r\nFile;Date\r\n;\r\nA;"March 5, 2024"\r\n',
        "date\tname\tsize\n20240305\ta.txt\t12\n",
        'name,date\nb,2020-01-01\n./a.txt,"March 5, 2024"\n',
        "a.txt 5 March 2024\n",
        ",name,date,status\n0,a.txt,2024-03-05,published\n",
        "author,file,published_at,modified\nme,a.txt,2024-03-05,2025-01-01\n",
        "a.txt,05/03/2024\nb.txt,25/03/2024\n",
        "a.txt,03.05.2024\nb.txt,03.25.2024\n",
        "file,date\na.txt,March 5, 2024\n",
        "b.txt,2020-01-01\na.txt,March 5, 2024\n",
        "file,date\na.txt,2024-W10-2\n",
        "Exported 9 May 2025\nfile,date\na.txt,2024-03-05\n",
        "Dates of my files\na.txt,2024-03-05\n",
        "file,date\nupdate.txt,1921\na.txt,2024-03-05\n",
        'file,date,note\na.txt,2024-03-05,"p;\nq;\nr;\ns;"\n',
    ],
)
def test_from_a_table(tmp_path, caplog, table):
    (tmp_path / "dates.csv").write_bytes(table.encode())
    assert dated(tmp_path / "a.txt", "x", str(tmp_path / "dates.csv")) == "2024-03-05"
    assert not caplog.text


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("a,2024-03-05\nb,soon\n", "dates.csv:2: 'soon' is not a date"),
        ("a,2024-03-05\na,2024-03-06\n", "two dates"),
        ("a,45356\n", "dates.csv:1: '45356' looks like a spreadsheet's number"),
        ("x\n", "holds no dates"),
    ],
)
def test_a_bad_table(tmp_path, table, message):
    (tmp_path / "dates.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        Dating.of(None, str(tmp_path / "dates.csv"), ReadOptions())


def test_records_take_the_date_of_their_file(tmp_path):
    assert dated(tmp_path / "news_2024-03-05.jsonl", '{"id": "a", "text": "x"}', "filename") == "2024-03-05"


def test_the_date_order_reaches_a_bare_date_in_timeml(tmp_path):
    (path := tmp_path / "a.tml").write_text("<TimeML><DCT>03/05/2024</DCT><TEXT>x</TEXT></TimeML>")
    assert next(sources(path, ReadOptions(date_order="day-first"))).load().dct.value == "2024-05-03"


def test_a_documents_own_creation_time_stays(harbour, caplog):
    assert (
        Dating.of("1999-01-01", None, ReadOptions()).apply(next(sources(Path(harbour)))).load().dct.value
        == "2024-03-05"
    )
    assert "keeps its own creation time" in caplog.text


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("Tues, March 5, 2024", "2024-03-05"),
        ("the 7th of March, 2024", "2024-03-07"),
        ("2024-W10-2", "2024-03-05"),
        ("2024-W10-2T10:00", "2024-03-05T10:00"),
        ("2024\u201103\u201105", "2024-03-05"),
        ("Tuesday March 2024", "2024-03"),
        ("14:30, 5 March 2024", "2024-03-05T14:30"),
        ("2024-03-05 - 14:30", "2024-03-05T14:30"),
        ("800-03-05", "0800-03-05"),
        ("Thu, 7 Mar 2024 10:15:00 -0500", "2024-03-07T10:15:00"),
    ],
)
def test_a_creation_date_as_typed(written, value):
    assert date_value(written) == value


@pytest.mark.parametrize(
    "written",
    [
        "5-7 March 2024",
        "March 5–7, 2024",
        "5th to 7th of March 2024",
        "5.-7. March 2024",
        "5,7 March 2024",
        "March 5-7",
        "28 Feb - 2 Mar 2024",
        "2024-03-05/2024-03-07",
        "2024-03-05/07",
    ],
)
def test_a_range_is_no_creation_date(written):
    with pytest.raises(InputError, match="is a range of days"):
        date_value(written)


@pytest.mark.parametrize("written", ["5 7 March 2024", "5 March 0044"])
def test_a_year_is_never_taken_for_another_number(written):
    with pytest.raises(InputError, match="is not one date"):
        date_value(written)


@pytest.mark.parametrize("written", ["24-03-17", "24/03/17", "24.3.17", "240317", "24-03-17 00:00"])
def test_three_pairs_of_digits_keep_their_reading_with_a_warning(caplog, written):
    assert date_value(written) == "2017-03-24"
    assert "ambiguous" in caplog.text
    assert "2024-03-17" in caplog.text


def test_only_the_column_of_dates_settles_their_order(tmp_path):
    (path := tmp_path / "dates.csv").write_text(
        'file,date,note\na,03/04/2024,"chased\non 25/04/2024 again"\nb,03/05/2024,\n'
    )
    assert read_dates(path, ReadOptions()) == {"a": "2024-03-04", "b": "2024-03-05"}


@pytest.mark.parametrize(
    "rows",
    [
        'a,"2024-01-01\nb,2024-02-02\n',
        '"a,2024-01-01\nb",2024-02-02\n',
        'a,"x,2024-01-01\nb,"y",2024-02-02\n',
        'a,"x,2024-01-01\nb,a pipe of 5",2024-02-02\n',
    ],
)
def test_an_unclosed_quote_is_named_by_its_line(tmp_path, rows):
    (path := tmp_path / "dates.csv").write_text(f"z,2023-01-01\n{rows}")
    with pytest.raises(InputError, match=r"dates\.csv:2: a quote opens"):
        read_dates(path, ReadOptions())


@pytest.mark.parametrize(
    ("table", "value", "warning"),
    [
        ("a,24-03-17\nb,24-03-05\n", "2017-03-24", "if 24-03-17 means 2024-03-17"),
        ("a,03/04/2024\nb,25/04/2024\nc,04/25/2024\n", "2024-03-04", "pass --date-order day-first"),
        ("a,2024-01-01,2024-02-02\n", "2024-02-02", "the last of each row's dates is taken"),
        ("file,date\nb,soon\na,2024-01-01\n", "2024-01-01", "dates.csv:2: 'soon' is not a date"),
    ],
)
def test_a_doubtful_table_says_how_it_was_read(tmp_path, caplog, table, value, warning):
    (path := tmp_path / "dates.csv").write_text(table)
    assert read_dates(path, ReadOptions())["a"] == value
    assert warning in caplog.text


@pytest.mark.parametrize("header", ["", "file,date\n"])
def test_a_month_in_the_first_row_is_no_title(tmp_path, header):
    (path := tmp_path / "dates.csv").write_text(f"{header}a,March 2024\nb,2024-01-01\n")
    assert read_dates(path, ReadOptions()) == {"a": "2024-03", "b": "2024-01-01"}
