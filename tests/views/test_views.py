"""The table, CSV and DOT."""

import csv
import io
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from lxml import etree

from temporal_sp.document.records import Document, Event, Link, Prediction
from temporal_sp.graph.relations import Relation
from temporal_sp.views.csv_rows import write_csv
from temporal_sp.views.dot import write_dot
from temporal_sp.views.page.render import write_page
from temporal_sp.views.table import write_table
from tests.reasoning.documents import document, of_edges
from tests.timelines import edge_lists, entailed, models

FLOOD = document(
    "said flooded failed Monday worried",
    "failed BEFORE flooded 0.93, flooded IS_INCLUDED Monday 0.9, said IS_INCLUDED t0 0.6, said VAGUE worried 0.5",
    dct="2024-03-05",
    Monday="2024-03-04",
)
CIRCLE = document("a b c", "a BEFORE b, b BEFORE a, c BEFORE t0", dct="2024-03-05")
HOSTILE = [
    '"]; x -> y; //',
    "back\\",
    "\\N \\G",
    "<b>x</b> &amp; &",
    "=1+1",
    "+1",
    "-1",
    "@A1",
    " =1",
    'a,"b"\nc',
    "😀",
]


def hostile():
    events = tuple(Event(f"{text}{n}", 0, 0, text) for n, text in enumerate(HOSTILE))
    return Document('=HYPERLINK("x")', "", events, links=(Link(events[4].id, events[7].id, Relation.BEFORE),))


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode(), newline="")))


def test_the_table():
    assert write_table(FLOOD).decode().split("\n") == [
        "story: 4 events, 3 links, written 5 March 2024",
        "",
        "#  Event    Id       When                     Known     Order",
        "1  failed   failed   4 March 2024 or earlier  inferred",
        "2  flooded  flooded  on 4 March 2024          inferred  after #1",
        "3  said     said     no date                            after #2",
        "4  worried  worried  no date                            may start before or after #3",
        "",
        "Link                                                      Confidence",
        "“failed” (failed)    is before  “flooded” (flooded)        93%",
        "“flooded” (flooded)  is during  “Monday” (Monday)          90%",
        "“said” (said)        is during  the time of writing (t0)   60%",
        "",
        "1 pair marked vague, with no known order, not listed.",
        "",
    ]


@given(edge_lists().filter(lambda edges: models(4, edges)))
def test_the_table_claims_an_order_exactly_where_there_is_one(edges):
    table = [re.split(r"  +", line) for line in write_table(of_edges(edges)).decode().split("\n")[3:7]]
    nodes = [int(row[2][1:]) for row in table]
    claims = {"after": ["AFTER", "IAFTER"], "during": ["IS_INCLUDED"], "same time as": ["SIMULTANEOUS"]}
    claims |= {"starts with": ["STARTS_WITH"], "starts later than": ["STARTS_AFTER"]}
    for place, node in enumerate(nodes[1:], 1):
        assert not any(entailed(4, edges, (node, above, "STARTS_BEFORE")) for above in nodes[:place])
        for phrase, row in (claim.split(" #") for claim in table[place][-1].split("; ")):
            other = nodes[int(row) - 1]
            if phrase == "may start before or after":
                assert all(models(4, [*edges, (node, other, r)]) for r in ("STARTS_BEFORE", "STARTS_AFTER"))
            else:
                assert any(entailed(4, edges, (node, other, relation)) for relation in claims[phrase])


@pytest.mark.parametrize("write", [write_table, write_dot, write_page])
def test_a_result_that_is_not_proven_optimal_says_so(write):
    for optimal in True, False, None:
        written = write(replace(FLOOD, prediction=Prediction("m", "dense", optimal)))
        assert (b"not proven optimal" in written) == (optimal is False)


@pytest.mark.parametrize("write", [write_table, write_csv, write_dot, write_page])
def test_every_relation_is_written_and_so_is_an_empty_document(write):
    definite = [relation for relation in Relation if relation != Relation.VAGUE]
    written = [write(document("a b", f"a {relation} b")) for relation in definite]
    assert write(document("a b")) not in written
    assert len(set(written)) >= len(definite) - 1
    assert write(document(""))
    assert write(Document("\ud800", "\ud800\0", (Event("\ud800", 0, 2, "\ud800\0"),))).decode()


def test_a_contradiction_shows_its_cycle_and_all_links_but_no_dates():
    table = write_table(CIRCLE).decode()
    assert "these 2 links cannot all be true" in table
    assert "“c” (c)  is before  the time of writing" in table
    assert "before 5 March" not in table
    found = rows(write_csv(CIRCLE))
    assert [row["note"] for row in found if row["kind"] == "link"] == ["contradiction", "contradiction", ""]
    assert not any(row["latest_end"] for row in found)
    assert [b"color=red" in line for line in write_dot(CIRCLE).split(b"\n") if b"->" in line] == [True, True, False]


def test_csv_rows_of_several_documents_join():
    found = rows(write_csv(FLOOD) + write_csv(replace(FLOOD, id="again")).partition(b"\n")[2])
    assert [row["document"] for row in found] == ["story"] * 10 + ["again"] * 10
    events = [(row["text"], row["earliest_start"], row["latest_end"]) for row in found[:10] if row["kind"] == "event"]
    assert events[:2] == [("failed", "", "2024-03-04"), ("flooded", "2024-03-04", "2024-03-04")]
    assert " ".join(filter(None, found[6].values())) == "story link failed failed BEFORE flooded flooded 0.9300"


def test_formulas_and_quotes_stay_text_in_csv():
    found = rows(write_csv(hostile()))
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in found for cell in row.values())
    assert sorted(row["text"].removeprefix("'") for row in found[:-1]) == sorted(HOSTILE)


def test_dot_leaves_out_implied_links_and_points_forward_in_time():
    drawn = write_dot(document("a b c", "a BEFORE c, b AFTER a 0.75, b BEFORE c, a VAGUE c")).decode()
    assert re.findall(r'(n\d -> n\d) \[label="(.*?)"', drawn) == [("n0 -> n1", "before 75%"), ("n1 -> n2", "before")]


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz's dot on the PATH")
def test_markup_and_quotes_stay_text_in_graphviz():
    drawn = subprocess.run(["dot", "-Tsvg"], input=write_dot(hostile()), capture_output=True, check=True)
    svg = etree.fromstring(drawn.stdout)
    labels = [node.findtext("{*}text") for node in svg.iterfind(".//{*}g[@class='node']")]
    assert sorted(labels) == sorted(" ".join(text.split()) for text in HOSTILE)
    assert len(svg.findall(".//{*}g[@class='edge']")) == 1
