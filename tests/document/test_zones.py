import pytest

from temporal_sp.document.values import compare, period
from temporal_sp.document.zones import in_utc, zoned
from temporal_sp.reasoning.arrangement import arranged
from temporal_sp.reasoning.bounds import date_bounds
from temporal_sp.reasoning.checking import check
from temporal_sp.runtime.errors import InputError
from tests.reasoning.documents import document


@pytest.mark.parametrize(
    ("value", "zone", "expected", "utc"),
    [
        ("2023-06-12T09:15", "AEST", "2023-06-12T09:15+10:00", "2023-06-11T23:15Z"),
        ("2023-06-12T09:15:07", "America/New_York", "2023-06-12T09:15:07-04:00", "2023-06-12T13:15:07Z"),
        ("2023-01-12T21:15", "America/New_York", "2023-01-12T21:15-05:00", "2023-01-13T02:15Z"),
        ("2023-01-12T24:00", "utc+5:30", "2023-01-12T24:00+05:30", "2023-01-12T18:30Z"),
        ("2023-01-12T09:15", "UTC", "2023-01-12T09:15Z", "2023-01-12T09:15Z"),
        ("2023-01-12T09:15Z", "PST", "2023-01-12T09:15Z", "2023-01-12T09:15Z"),
        ("2023-01-12", "PST", "2023-01-12", "2023-01-12"),
        ("XXXX-XX-XXT09:15", "PST", "XXXX-XX-XXT09:15", "XXXX-XX-XXT09:15"),
    ],
)
def test_a_clock_time_takes_the_offset_of_its_day(value, zone, expected, utc):
    assert zoned(value, zone) == expected
    assert in_utc(expected) == utc
    assert period(expected) == period(utc)


@pytest.mark.parametrize("zone", ["Mars/Olympus", "Europe", "../x", "+25:00"])
def test_an_unknown_zone_is_refused(zone):
    with pytest.raises(InputError, match="is no time zone"):
        zoned("2023-06-12T09:15", zone)


def test_times_with_zones_are_compared_as_instants():
    assert compare(period("2023-06-12T09:15+10:00"), period("2023-06-12T07:30+01:00")) == "BEFORE"


def test_days_are_on_the_document_s_clock_and_bounds_in_utc():
    story = document("x at on", "x IS_INCLUDED at, at IS_INCLUDED on", at="2023-06-12T09:15+10:00", on="2023-06-12")
    assert not check(story).warnings
    bounds = date_bounds(story)["x"]
    assert (bounds.earliest_start, bounds.latest_end) == ("2023-06-11T23:15:00Z", "2023-06-11T23:15:59Z")
    assert arranged(story).limits[0].words == "on 12 June 2023 09:15 UTC+10"
