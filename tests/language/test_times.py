"""Each case is a text in which `[words|value]` or `[words|value|mod]` marks every time that should be found."""

import logging
import re
from dataclasses import replace

import pytest

from temporal_sp.document.records import Document, Event, Timex
from temporal_sp.formats.text import from_text
from temporal_sp.formats.timeml.reader import read_timeml
from temporal_sp.formats.timeml.writer import write_timeml
from temporal_sp.language.parsing import parse
from temporal_sp.language.times.finder import fill_values, find_timexes
from temporal_sp.runtime.errors import InputError

MARK = re.compile(r"\[([^\[\]|]+)\|[^\]]+\]")
TUESDAY = "2024-03-05"


@pytest.fixture
def find(nlp):
    return lambda text, dct=None, order=None: find_timexes(from_text(text, dct), parse(text, nlp), order)


@pytest.fixture
def check(find):
    def check(marked, dct=TUESDAY, order=None):
        text = found = MARK.sub(r"\1", marked)
        for timex in reversed(find(text, dct, order)):
            mark = "|".join(filter(None, (timex.text, timex.value, timex.mod)))
            found = f"{found[: timex.start]}[{mark}]{found[timex.end :]}"
        assert found == marked

    return check


def cases(lines):
    return pytest.mark.parametrize("marked", [line.strip() for line in lines.strip().splitlines()])


@cases("""
    It opened on [5 March 2020|2020-03-05], [March 6th, 2020|2020-03-06] or [the 7th of March 2020|2020-03-07].
    THE PLANT CLOSED ON [MARCH 5, 2020|2020-03-05].
    It was dated [2021-07-01|2021-07-01], [2021/07/02|2021-07-02], [03-Jul-2021|2021-07-03] and [04JUL2021|2021-07-04].
    It failed at [2021-06-14T09:30:00+02:00|2021-06-14T09:30:00+02:00], then [2021-06-14 11:02|2021-06-14T11:02].
    It was sent [Mon, 14 Jun 2021 10:15:00 GMT|2021-06-14T10:15:00Z].
    It was sold in [2019-05|2019-05], in [03/2016|2016-03] and in [2020-W53|2020-W53].
    Sales at B&Q fell in [early 2018|2018|START].
    It grew from [mid-2019|2019|MID] until [the end of May 2021|2021-05|END].
    Sales fell in [Q3 2020|2020-Q3] and in [the second half of 2021|2021-H2], but not in [fiscal 2019|2019|APPROX].
    It was [the summer of '69|1969-SU], not [the winter of 1812–13|1812-WI].
    It boomed in [the 1990s|199], [the late sixties|196|END], [the 1600s|16] and [the 2000s|200].
    It dates from [the 19th century|18] or [the mid-fourteenth century|13|MID].
    It was built in [753 BC|BC0753], sacked in [the 5th century BCE|BC04] and buried in [AD 79|0079].
    The empire fell in [476|0476], and the church dates from [c. 1150|1150|APPROX].
    She was born in [nineteen ninety-six|1996], on [the twenty-first of May|1996-05-21].
    It fell on [Easter 2024|2024-03-31] and on [the last Monday in May 2021|2021-05-31].
    DOB: [04/12/45|1945-04-12]
    Café 😀 opened on [3 May 2020|2020-05-03].
""")
def test_calendar_dates(check, marked):
    check(marked)


@cases("""
    It closed [yesterday|2024-03-04] and reopens [the day after tomorrow|2024-03-07].
    It closed on [Friday|2024-03-01].
    It will close on [Friday|2024-03-08].
    Officials spoke on [Tuesday|2024-03-05].
    It closed in [June|2023-06].
    It will close in [January|2025-01].
    The vote is scheduled for [Monday|2024-03-11].
    It closed [last Tuesday|2024-02-27], [last March|2023-03] and [last autumn|2023-FA].
    It closed [last week|2024-W09], [last month|2024-02] and in [May last year|2023-05].
    It closed [three days ago|2024-03-02], [two years ago|2022] and [a century ago|1924|APPROX].
    It closed [several years ago|PAST_REF] and is [now|PRESENT_REF] a shop.
    They marched over [the weekend|2024-W09-WE].
    It rained [last night|2024-03-04TNI] and [this morning|2024-03-05TMO].
    It will open on [Thursday at 7 p.m.|2024-03-07T19:00]
    It began at [3 p.m. (2000 GMT) Monday|2024-03-04T15:00].
    It began at [half past ten|2024-03-05T10:30].
    It began at [3:30|2024-03-05TXX:30].
    Profit rose in [the fourth quarter|2023-Q4] to $3 million from $2 million [a year earlier|2022-Q4].
    The firm, founded in [1998|1998], announced cuts in [January|2024-01].
    Acme was founded in [1998|1998]. It is moving to Leeds in [June|2024-06].
    Its [1998|1998] report was wrong, it admitted in [January|2024-01].
    The plant, sold in [1998|1998], in [2004|2004] and in [2011|2011], is due to shut on [May 29|2024-05-29].
    It was sold in [1998|1998], staff said on [Monday|2024-03-04], and again in [2004|2004] and in [2011|2011].
    It will shrink over [the next year|P1Y].
    It is due on [4/31|2024-04-XX].
    She had surgery in [2010|2010]. She presented on [March 3|2024-03-03] with pain.
    It rained on [Friday|2024-03-01]. The match starts at [5 pm|2024-03-05T17:00].
""")
def test_dates_from_the_creation_time(check, marked):
    check(marked)


@cases("""
    The mill opened in [1921|1921]. In [March|1921-03] it burned. [That year|1921] was dry.
    They met in [1894|1894] and married [the following year|1895]. [Two years later|1897] they left.
    She resigned in [November 1918|1918-11], and in [February|1919-02] she sailed.
    She left on [28 June 1914|1914-06-28]. She had come in [May|1914-05]. [The next day|1914-06-29] she wrote.
    He died on [15 March 44 BC|BC0044-03-15]. [Two days later|BC0044-03-17] they met.
    It was besieged on [13 April 1204|1204-04-13]. By [the 15th|1204-04-15] it had fallen.
    She married in [1971|1971]. By [1980|1980] she had left. In [May|1980-05] she was made a knight.
    It failed on [30 October 2023|2023-10-30]. The key, issued in [2022|2022], expired on [29 October|2023-10-29].
    He died in [1 BC|BC0001]. [The following year|0001] was calm.
    She left in [May 1921|1921-05]. [The next day|1921-05-XX] she wrote.
    She left in [1921|1921]. [Years later|XXXX] she wrote. In [October|XXXX-10] she died.
    She left in [1921|1921] and died in [1950|1950]. [Today|PRESENT_REF] her house is a museum.
    She left in [1921|1921] and died in [1950|1950]. Her house was sold [last year|2023].
    She died [today|2024-03-05]. She left in [1952|1952]. In [1961|1961] she married. In [May|1961-05] she sailed.
""")
def test_a_narrative_keeps_its_own_calendar(check, marked):
    check(marked)


@cases("""
    On [12 January 2024|2024-01-12] the pump failed. At [22:52|2024-01-12T22:52] the alarm rang.
    It failed on [9 May 2023 at 23:50|2023-05-09T23:50]. At [00:10|2023-05-10T00:10] it restarted.
    It failed on [9 May 2023 at 23:50|2023-05-09T23:50], and [15 minutes later|2023-05-10T00:05] it restarted.
    It failed on [9 May 2023|2023-05-09]. It had been checked on [2 May|2023-05-02]. At [0830|2023-05-09T08:30] we came.
    It failed on [9 May 2023|2023-05-09]. It was built in [2019|2019]. On [11 May|2023-05-11] we came.
    It failed on [9 May 2023|2023-05-09]. On [Thursday|2023-05-11] we came.
    It failed on [9 May 2023 at 1 pm|2023-05-09T13:00]. We came at [3:45|2023-05-09T15:45].
    Admitted [02/27/2024|2024-02-27]. MI in [2015|2015]. At [1430|2024-02-27T14:30] he fainted.
    She wed on [3 March 1912|1912-03-03]. In [1915|1915] she sailed. At [4 am|XXXX-XX-XXT04:00] the ship sank.
""")
def test_clock_times_belong_to_the_last_day_of_the_story(check, marked):
    check(marked)


def test_today_is_the_day_of_a_diary_entry(check):
    check("[1 March|2024-03-01]: Fell [yesterday|2024-02-29].\r\n\r\n[3 March|2024-03-03]: Better [today|2024-03-03].")


@cases("""
    The war of [1914|1914]–[18|1918] and the season of [1999|1999]-[00|2000] were hard.
    The war of [264|BC0264]–[241 BC|BC0241] was long.
    It raged between [1347|1347] and [1351|1351].
    Trade grew in [the 12th|11] and [13th centuries|12].
    They fought on [July 1|1863-07-01]-[3, 1863|1863-07-03].
    It snowed between [3|2020-03-03] and [5 March 2020|2020-03-05].
    It was shut from [November|2019-11] to [February 2020|2020-02].
    It was shut from [28 December|2019-12-28] to [2 January 2020|2020-01-02].
    It ran [2021-03-01|2021-03-01]/[2021-03-05|2021-03-05].
    They met from [11|2024-03-04T11:00] to [2 pm on Monday|2024-03-04T14:00].
    It was down from [0900|2024-03-05T09:00] to [1730|2024-03-05T17:30].
    It was down from [22:00|2024-03-03T22:00] to [02:00 on 4 March|2024-03-04T02:00].
""")
def test_each_end_of_a_range_is_a_time(check, marked):
    check(marked)


@cases("""
    It took [three days|P3D], [18 months|P18M], [two decades|P20Y] or [a fortnight|P2W].
    It took [half an hour|PT30M], [two and a half years|P2Y6M], [1 hour 18 minutes|PT1H18M] or [2h30m|PT2H30M].
    It took [several weeks|PXW], [7-10 days|PXD] or [more than an hour|PT1H|MORE_THAN].
    It rained for [years|PXY], and hardest in [the past two weeks|P2W].
    She signed a [five-year|P5Y] deal [two days|P2D] after the vote.
    He has had a cough [x3 days|P3D].
    It runs [every Tuesday|XXXX-WXX-2], [every other week|P2W], [each morning|XXXX-XX-XXTMO] and [twice a year|P1Y].
    The shop is open [Monday|XXXX-WXX-1] to [Friday|XXXX-WXX-5].
    Give 25 mg [BID|P1D], 81 mg [daily|P1D] and 1 g [q6h|PT6H].
""")
def test_durations_and_sets(check, marked):
    check(marked)


@cases("""
    Call 020 7946 0958 or 1-800-555-2019 about ticket #2019, INC-2024-0312 and CVE-2023-4863.
    See https://example.org/2019/05/04/post, /var/log/2024-03-12.log, report_2019-05-04.txt or may2019@example.org.
    We shipped version 2.10.2024, v1.2.2019, Python 3.11.4 and build 1987 to 10.0.12.24:8080.
    It cost $1999, weighs 1998 kg and drew 2000 people and an army of 1500.
    BP 120/80, CK 1850, pain 7/10, strength 5/5, titer 1:160, taper 10/20/30 mg, sats in the 90s.
    The score was 3-1, the dilution 1:20, and John 3:16 says so.
    Theresa May said you may march, and April agreed.
    The 45-year-old driver and a girl 12 years old read USA Today and the Sunday Times.
    A quarter of voters saw a second film on the fall of Rome on the 5th floor.
    Good morning, he soon said; one in 476 cases needs a 3D scan.
    二〇二〇年 ٢٠٢٠ ²⁰²⁰
""")
def test_look_alikes_are_not_times(check, marked):
    check(marked)


@cases("""
    The mill opened in [1921|1921] and closed in [1958|1958].
    It burned [yesterday|XXXX-XX-XX] and reopens [next week|XXXX-WXX], or [next year|XXXX].
    It was sold on [Tuesday|XXXX-WXX-2].
    On [5 March|XXXX-03-05] the pump failed at [14:00|XXXX-03-05T14:00].
    It opened on [5 March 1921|1921-03-05] and burned [the next day|1921-03-06].
    It opened on [5 March 1921|1921-03-05]. It burned [yesterday|XXXX-XX-XX].
""")
def test_with_no_creation_time_relative_dates_stay_open(check, marked):
    check(marked, dct=None)


@pytest.mark.parametrize(
    ("dct", "marked"),
    [
        ("2020-11-02", "The lease ended [Sept. 14|2020-09-14] and the tenants left."),
        ("2020-12-30", "We reopen [next week|2021-W01]."),
        ("2021-01-01", "We closed [this week|2020-W53]."),
        ("2024-01-31", "We reopen [next month|2024-02]."),
        ("2024-01-10", "It is due on [31 February|2024-02-XX]."),
        ("2024-01-10", "It was signed on [29 February 2019|2019-02-XX]."),
        ("2024-03", "It closed [last month|2024-02], not [yesterday|2024-03-XX]."),
        ("2024-03-05T14:00", "It closed [two hours ago|2024-03-05T12:00]."),
    ],
)
def test_edges_of_the_calendar(check, dct, marked):
    check(marked, dct)


@pytest.mark.parametrize(
    ("order", "slashed", "dotted"),
    [(None, "04-03", "04-03"), ("month-first", "03-04", "03-04"), ("day-first", "04-03", "04-03")],
)
def test_date_order(check, order, slashed, dotted):
    check(f"On [03/04/2020|2020-{slashed}], [03.04.2020|2020-{dotted}] and [25/12/2020|2020-12-25].", order=order)


def test_a_text_that_mixes_both_orders_gets_a_warning(find, caplog):
    with caplog.at_level(logging.WARNING):
        find("On 03/04/2020 and 25/12/2020.", order="month-first")
        find("On 03/04/2020 and 12/25/2020.")
        find("On 03/04/2020 and 25/12/2020.")
        assert not caplog.text
        find("On 03/04/2020, 12/26/2020 and 25/12/2020.")
    assert "--date-order day-first" in caplog.text


def test_a_date_that_nothing_settles_gets_a_warning(find, caplog):
    find("On 04/04/2020 and 25/12/2020.")
    assert not caplog.text
    find("On 03/04/2020.")
    assert "'03/04/2020' is read month-first" in caplog.text


def test_an_unknown_date_order_is_refused(find):
    with pytest.raises(InputError, match="month-first, day-first"):
        find("In 2020.", order="year-first")


def test_types(find):
    found = find("On Monday it rained for two hours, as it does every week, and at 5 pm it stopped.", TUESDAY)
    assert [timex.type for timex in found] == ["DATE", "DURATION", "SET", "TIME"]


@pytest.mark.parametrize("text", ["", " \n", "Nothing here."])
def test_no_times(find, text):
    assert find(text) == ()


def test_a_phrase_runs_over_a_line_break_but_not_over_a_blank_line(check):
    check("It shut on [5\r\nMarch 2020|2020-03-05]. It opened in [June|2020-06]\n\n20 came.")


def test_taken_spans_and_ids_are_left_alone(nlp):
    text = "5 March 2024. The May vote came before 2020 and in 2021."
    document = Document(
        "d",
        text,
        events=(Event("t2", 18, 21, "May"),),
        dct=Timex("t1", 0, 12, "5 March 2024", value=TUESDAY),
        reserved=((32, 43),),
    )
    assert find_timexes(document, parse(text, nlp)) == (Timex("t3", 51, 55, "2021", value="2021"),)


def test_what_is_found_survives_timeml(find):
    text = "Sales at B&Q fell in early 2018."
    document = replace(from_text(text), timexes=find(text))
    [timex] = read_timeml(write_timeml(document), "d.tml").timexes
    assert (timex.text, timex.value, timex.mod) == ("early 2018", "2018", "START")


def test_fill_values_reckons_from_given_values_and_keeps_them(nlp):
    text = "It opened on Founders' Day. The next day it shut for two weeks, until harvest, or late 1930."
    given = {"Founders' Day": "1921-05-04", "The next day": "", "two weeks": "", "harvest": "", "late 1930": ""}
    timexes = tuple(
        Timex(f"t{number}", text.index(phrase), text.index(phrase) + len(phrase), phrase, value=value)
        for number, (phrase, value) in enumerate(given.items())
    )
    filled = fill_values(Document("d", text, timexes=timexes[::-1]), parse(text, nlp))[::-1]
    assert filled == (
        timexes[0],
        replace(timexes[1], value="1921-05-05"),
        replace(timexes[2], value="P2W", type="DURATION"),
        timexes[3],
        replace(timexes[4], value="1930", mod="END"),
    )
