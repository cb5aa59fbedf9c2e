"""Small documents for the tests of reasoning and of the views."""

from datetime import date

from hypothesis import strategies as st

from temporal_sp.document.records import Document, Event, Link, Timex
from temporal_sp.graph.relations import Relation
from tests.timelines import HOLDS

# Values with their first and last day written out, and whether the timex is the whole of that.
VALUES = {
    "2024": ("2024-01-01", "2024-12-31", True),
    "2024-03": ("2024-03-01", "2024-03-31", True),
    "2024-02-29": ("2024-02-29", "2024-02-29", True),
    "2024-03-01": ("2024-03-01", "2024-03-01", True),
    "2024-03-02": ("2024-03-02", "2024-03-02", True),
    "2024-W09": ("2024-02-26", "2024-03-03", True),
    "2024-03-XX": ("2024-03-01", "2024-03-31", False),
}


def document(words, links="", dct=None, **values):
    """Each word is an entity whose id is that word: a timex if `values` has it. Links read "a BEFORE b 0.9, ..."."""
    names = words.split()
    spans = [(name, start := len(" ".join([*names[:n], ""])), start + len(name), name) for n, name in enumerate(names)]
    rows = [link.split() for link in links.split(",") if link]
    return Document(
        "story",
        " ".join(names),
        events=tuple(Event(*span, eid=f"e{n}") for n, span in enumerate(spans, 1) if span[0] not in values),
        timexes=tuple(Timex(*span, value=values[span[0]]) for span in spans if span[0] in values),
        links=tuple(Link(a, b, Relation(label), *map(float, rest)) for a, label, b, *rest in rows),
        dct=Timex("t0", 0, 0, dct, value=dct) if dct else None,
    )


def of_edges(edges, nodes=4, **values):
    """Node n of the edges has the id `xn`."""
    links = ",".join(f"x{a} {relation} x{b}" for a, b, relation in edges)
    return document(" ".join(f"x{n}" for n in range(nodes)), links, **values)


def edges_of(links):
    return [(int(link.source[1:]), int(link.target[1:]), link.relation) for link in links]


def day(text):
    return date.fromisoformat(text).toordinal()


@st.composite
def worlds(draw):
    """A document whose links and values are all true, and where each entity really lies, in days."""
    values = dict(zip(("x0", "x1", "x2"), draw(st.tuples(*[st.sampled_from(list(VALUES))] * 3)), strict=True))
    truth = {}
    for name, value in values.items():
        first, last, exact = VALUES[value]
        inset = 0 if exact else draw(st.sampled_from([0, 0.5, 3]))
        truth[name] = day(first) + inset, day(last) + 1 - inset
    for name in ("x3", "x4", "x5"):
        start = day("2024-03-01") + draw(st.integers(-5, 5)) / 2
        truth[name] = start, start + draw(st.sampled_from([0.25, 0.5, 1, 2, 40]))
    true = [
        (a, b, relation)
        for a in range(6)
        for b in range(a)
        for relation in Relation
        if HOLDS[relation](*truth[f"x{a}"], *truth[f"x{b}"])
    ]
    return of_edges(draw(st.lists(st.sampled_from(true), min_size=3, max_size=14)), 6, **values), truth
