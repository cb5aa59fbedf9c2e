"""TimeML that we write passes the schema or comes with a warning, and can be read back or comes with one."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import temporal_sp as tsp
from temporal_sp.document.records import Event, Link, Timex
from temporal_sp.formats import validation
from temporal_sp.formats.timeml.conformance import departures, recurrence
from temporal_sp.formats.timeml.reader import read_timeml
from temporal_sp.formats.timeml.writer import write_timeml
from temporal_sp.runtime.errors import InputError

EVENT, TIMEX = Event("ei1", 3, 9, "rained"), Timex("t1", 10, 15, "today", value="2024-03-05")
GOOD = tsp.Document("a", "It rained today.", (EVENT,), (TIMEX,), (Link("ei1", "t1", "IS_INCLUDED"),))
IN_SENTENCE = read_timeml(b"<TimeML><TEXT><s>It rained today.</s></TEXT></TimeML>", "a").markup
FAULTY = {
    "the id 'a' is not of the form ei1": replace(GOOD, events=(replace(EVENT, id="a"),), links=()),
    "it sees no tags inside <s>": replace(GOOD, markup=IN_SENTENCE),
    "t1 has no value": replace(GOOD, timexes=(replace(TIMEX, value=""),)),
    "t1 has the value '5 MARCH'": replace(GOOD, timexes=(replace(TIMEX, value="5 MARCH"),)),
    "ei1 has the class 'WEATHER'": replace(GOOD, events=(replace(EVENT, event_class="WEATHER"),)),
    "NEAR is no TimeML relation": replace(
        GOOD, scheme=(own := tsp.Scheme({"NEAR": "x.start < y.end"})), links=(Link("ei1", "t1", own["NEAR"]),)
    ),
}


@pytest.fixture(scope="module")
def schema(data):
    return etree.XMLSchema(file=str(data / "schema" / "tml.xsd"))


@pytest.mark.parametrize("fault", FAULTY)
def test_what_fails_the_schema_is_named(fault, caplog):
    write_timeml(GOOD)
    assert not caplog.text
    assert read_timeml(write_timeml(FAULTY[fault]), "a", scheme=own if "NEAR" in fault else None).events
    assert caplog.messages == [f"a: the output does not pass TimeML's schema, though tsp reads it: {fault}"]


def test_the_schema_agrees(schema):
    passes = [schema.validate(etree.fromstring(write_timeml(each))) for each in (GOOD, *FAULTY.values())]
    assert passes == [True] + [False] * len(FAULTY)


PARTS = "2024 XXXX 199 -03 -XX -W10 -2 -WE -SU -Q1 T TMO T14 :30 Z +01:00 P 3 1.5 X Y M D W H DE NI BC PAST_REF".split()


@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=5).map("".join))
def test_a_value_is_warned_of_exactly_if_the_schema_refuses_it(schema, value):
    document = replace(GOOD, timexes=(replace(TIMEX, value=value),))
    root = etree.fromstring(write_timeml(document))
    assert schema.validate(root) == (not list(departures(document, root)))


@pytest.mark.parametrize(
    ("text", "quant", "freq"),
    [
        ("every three days", "EVERY", ""),
        ("Each Monday", "EACH", ""),
        ("Mondays", "EVERY", ""),
        ("daily", "", "1X"),
        ("twice every week", "EVERY", "2X"),
        ("three times a day", "", "3X"),
        ("5 days a week", "", "5D"),
        ("a few times daily", "", "XX"),
        ("t.i.d.", "", "3X"),
    ],
)
def test_a_set_says_how_often(text, quant, freq):
    timex = Timex("t1", 0, len(text), text, "SET", "P1D")
    assert recurrence(timex) == {"quant": quant, "freq": freq}
    tag = etree.fromstring(write_timeml(tsp.Document("a", text, timexes=(timex,)))).find("TEXT/TIMEX3")
    assert (tag.get("quant", ""), tag.get("freq", "")) == (quant, freq)


@pytest.mark.parametrize("name", ["a.tml", "a.xmi"])
def test_a_text_of_more_than_ten_megabytes_is_read_back(tmp_path, name):
    tsp.write(tsp.Document("a", text := "雨" * 3_400_000), tmp_path / name)
    assert tsp.read(tmp_path / name).text == text


def test_a_long_file_is_held_to_the_limits_of_a_short_one():
    laughs = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(7))
    for head, body, message in [
        (f"<!DOCTYPE TimeML [{laughs}]>", '<b c="&a7;"/>', "never expanded"),
        ("", "<b>" * 300 + "</b>" * 300, "nested past the limit of 256"),
    ]:
        with pytest.raises(InputError, match=message):
            read_timeml(f"{head}<TimeML><TEXT>{'x' * 3_000_001}{body}</TEXT></TimeML>".encode(), "a")


@pytest.mark.parametrize(("limit", "name"), [("MAX_TAGS", "a.tml"), ("MAX_FILE_BYTES", "a.json")])
def test_an_output_past_the_limits_on_input_is_written_with_a_warning(tmp_path, monkeypatch, caplog, limit, name):
    monkeypatch.setattr(validation, limit, 5)
    tsp.write(GOOD, tmp_path / name)
    assert "past the limit of" in caplog.text
    assert "cannot read it back" in caplog.text
    assert b"rained" in (tmp_path / name).read_bytes()
