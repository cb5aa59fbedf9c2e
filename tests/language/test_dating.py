"""Each case is a text, and what some of its events get: `word=when/basis/until/offset`, with empty parts left off."""

from dataclasses import replace

import pytest

from temporal_sp.document.records import Event, Link
from temporal_sp.document.structure import Block
from temporal_sp.formats.text import from_text
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.dating import dated_events
from temporal_sp.reasoning.checking import check

pytestmark = pytest.mark.usefixtures("nlp")
LOG = "# Outage\n\n## 5 March 2024, 21:02\n\n"


def dated(text, words, attachments=None, **changes):
    events = tuple(Event(word, (start := text.index(word)), start + len(word), word) for word in words)
    return dated_events(Annotator()(replace(from_text(text, "2024-04-02"), events=events, **changes)), attachments)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mill opened in 1921 and closed in 1958.", "opened=1921/stated/1921; closed=1958/stated/1958"),
        ("She served from 1938 to 1946.", "served=1938/stated/1946"),
        ("She has taught there since 1990.", "taught=1990/stated"),
        ("He ruled until 1905, when he abdicated.", "ruled=//1905; abdicated=1905/inferred"),
        ("The tower was not finished until 1881.", "finished=1881/stated/1881"),
        ("By 1936 the paper printed 3,000 copies.", "printed=1936/likely"),
        ("The treaty was signed before 1900.", "signed="),
        ("The church was founded around 1450.", "founded=1450/likely"),
        ("In 1564 he raised a fleet and attacked Johor.", "attacked=1564/inferred"),
        ("He joined in 1916 and later became captain.", "became="),
        (
            "Ann Lee (4 May 1836 – 1925) was a poet. She was born in Kent. She died in Rome.",
            "born=1836-05-04/inferred; died=1925/inferred",
        ),
        ("Fay Davis was born on 15 December 1872. She attended a school in Boston.", "attended="),
        ("The fort fell in March 1836. The survivors fled.", "fled=1836-03/likely"),
        ("They married two years before the war began in 1914.", "married=1912/likely//two years before the war began"),
        ("It sank two days after 5 May 2020.", "sank=2020-05-07/inferred/2020-05-07/two days after 5 May 2020"),
        (
            "She was admitted on 1 May 2020. On hospital day 3 she improved.",
            "improved=2020-05-03/inferred/2020-05-03/hospital day 3",
        ),
        ("He was admitted. He waited two weeks before leaving.", "waited="),
        (
            f"{LOG}The pager fired. The disk had filled. We will buy more.",
            "fired=2024-03-05T21:02/inferred; filled=2024-03-05/likely; buy=",
        ),
        (f"{LOG}The pager fired.\n\n## Lessons\n\nWe learnt much.", "learnt="),
        (
            f"{LOG}The pager fired.\n\n## 23:10 - 23:40\n\nWe waited. Then we slept.",
            "waited=2024-03-05T23:10/inferred; slept=2024-03-05T23/inferred",
        ),
        (
            "| Event | Date |\n|---|---|\n| The firm was founded | 1921 |\n| It closed | May 1958 |",
            "founded=1921/stated; closed=1958-05/stated",
        ),
        ("| 5 March 2024 | 23:50 | The pump failed |\n| | 00:10 | We closed it |", "closed=2024-03-06T00:10/stated"),
        ("- 12:40: we paged Ana\n- 01:15: she answered", "answered=2024-04-02T13:15/stated"),
        ("- 14:40: we fixed it\n- 14:10: it broke", "broke=2024-04-02T14:10/stated"),
    ],
)
def test_what_the_rules_give(text, expected):
    wanted = dict(part.split("=") for part in expected.split("; "))
    found = {e.id: "/".join((e.when, e.when_basis, e.until, e.offset)).rstrip("/") for e in dated(text, wanted).events}
    assert found == wanted


def test_today_in_a_message_is_its_own_date():
    first, second = "The pump failed yesterday.\n\n", "We replaced it today."
    blocks = (
        Block("message", 0, len(first), date="2021-06-14T10:15+02:00"),
        Block("message", len(first), len(first + second), date="2021-06-20"),
    )
    assert [e.when for e in dated(first + second, ["failed", "replaced"], blocks=blocks).events] == [
        "2021-06-13",
        "2021-06-20",
    ]


@pytest.mark.parametrize(
    ("probability", "expected"), [(0.95, ("1921", "likely")), (0.6, ("1921", "likely")), (0.3, ("", ""))]
)
def test_a_model_s_attachment_counts_by_its_probability(probability, expected):
    event = dated("It later burned. The mill opened in 1921.", ["burned"], {"burned": [("t1", probability)]}).events[0]
    assert (event.when, event.when_basis) == expected


def test_a_model_s_attachment_is_sure_only_where_a_rule_agrees():
    text = "The mill opened in 1921. It burned."
    guessed, agreed = (dated(text, ["burned"], {"burned": [("t1", chance)]}).events[0] for chance in (0.6, 0.95))
    assert (guessed.when_basis, agreed.when, agreed.when_basis) == ("likely", "1921", "inferred")


def test_a_log_that_runs_past_the_documents_date_stays_in_its_year():
    text = "### April 1 2024 22:59\n\nIt failed.\n\n### April 9 19:57\n\nIt ran the build that broke on March 30."
    assert dated(text, ["broke"]).events[0].when == "2024-03-30"


def test_weekdays_look_back_from_a_dateline_where_there_is_no_creation_time():
    text = "Shooting at firm\nPublished: April 10, 2007\nA man shot three people on Monday, the police said."
    document = Annotator()(from_text(text)).document
    assert ([timex.value for timex in document.timexes], document.dct) == (["2007-04-10", "2007-04-09"], None)


def test_a_date_before_a_name_dates_the_sentence():
    event = dated("It was 1801. In May 1801 Nelson sent the lugger to Riga.", ["sent"]).events[0]
    assert (event.when, event.when_basis) == ("1801-05", "stated")


def test_stamps_on_an_unknown_day_still_order_their_lines():
    document = dated("- 10:00: the disk filled\n- 10:20: writes failed", ["filled", "failed"], dct=None)
    assert document.links == (Link("failed", "filled", "AFTER", 1.0),)


def test_an_offset_that_goes_against_stated_dates_is_dropped(model):
    document = model.predict(from_text("The war began in 1914. Two years before the war began, in 1920, they married."))
    assert check(document).consistent
    assert not check(document).warnings


def test_a_comparison_with_a_year_earlier_orders_nothing():
    assert not dated("The firm grew. Profits rose from 2 million a year earlier.", ["grew", "rose"]).links


def test_given_events_get_no_dates(model):
    given = replace(from_text("It opened in 1921."), events=(Event("e", 3, 9, "opened"),))
    assert not model.predict(given).events[0].when
