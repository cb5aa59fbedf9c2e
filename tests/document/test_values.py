from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from temporal_sp import Document, Timex
from temporal_sp.document.values import DAY, calendar_day, compare, instant, period


def seconds(text):
    return (datetime.fromisoformat(text) - datetime.min) // timedelta(seconds=1)


@pytest.mark.parametrize(
    ("value", "start", "end", "exact"),
    [
        ("1998-02-27", "1998-02-27", "1998-02-28", True),
        ("1998-12", "1998-12-01", "1999-01-01", True),
        ("199", "1990-01-01", "2000-01-01", True),
        ("199X", "1990-01-01", "2000-01-01", True),
        ("19", "1900-01-01", "2000-01-01", True),
        ("1989-Q3", "1989-07-01", "1989-10-01", True),
        ("1989-H2", "1989-07-01", "1990-01-01", True),
        ("1989-QX", "1989-01-01", "1990-01-01", False),
        ("2021-W1", "2021-01-04", "2021-01-11", True),
        ("2020-W53-WE", "2021-01-02", "2021-01-04", True),
        ("1998-SU", "1998-06-01", "1998-10-01", False),
        ("1998-02-XX", "1998-02-01", "1998-03-01", False),
        ("1998-02-27TMO", "1998-02-27", "1998-02-27T12:00", False),
        ("1998-02-27T08:13", "1998-02-27T08:13", "1998-02-27T08:14", True),
        ("1998-02-27t08:13:05z", "1998-02-27T08:13:05", "1998-02-27T08:13:06", True),
    ],
)
def test_periods(value, start, end, exact):
    found = period(value)
    assert (found.start, found.end, found.exact) == (seconds(start), seconds(end), exact)


@pytest.mark.parametrize(
    "value", ["", "P3Y", "PAST_REF", "XXXX-03-01", "2023-02-31", "2021-W53", "1998-13", "T10:00", "7"]
)
def test_values_with_no_place_on_the_calendar(value):
    assert period(value) is None


def test_modifiers_and_years_before_christ():
    assert compare(period("2018"), period("2018", "START")) == "INCLUDES"
    assert compare(period("2018", "END"), period("2018-06")) is None
    assert period("2018", "BEFORE") is None
    assert period("BC0001").end == period("0001").start
    assert compare(period("BC0044-03-15"), period("BC0043")) == "BEFORE"


@given(st.text("0123456789XTWQ-:BC", max_size=20))
def test_any_value_gives_a_proper_period_or_none(value):
    found = period(value)
    assert found is None or found.start < found.end


@given(st.integers(-5000, 9999), st.integers(1, 12), st.integers(1, 28))
def test_calendar_day_undoes_instant(year, month, day):
    assert calendar_day(instant(year, month, day) + 5) == (year, month, day)


@pytest.mark.parametrize(
    ("other", "length"), [("2024-03-05", DAY), ("2024-03-04T10:00", DAY), ("2024-03-05T10:00", 60)]
)
def test_a_creation_time_is_its_whole_day_unless_the_text_has_a_clock_time_on_it(other, length):
    dct = Timex("t0", 0, 0, "", "TIME", "2024-03-05T14:00")
    created = Document("d", "x", timexes=(Timex("t1", 0, 1, "x", value=other),), dct=dct).periods["t0"]
    assert created.end - created.start == length
