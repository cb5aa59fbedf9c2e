from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp.reasoning import entailment

EVENTS = tuple(tsp.Event(name, 2 * n, 2 * n + 1, name) for n, name in enumerate("abc"))
TIME_LINES = [dict(zip("abc", line, strict=True)) for line in product(combinations(range(6), 2), repeat=3)]
E3C = tsp.Scheme.load("e3c")


def document(*links, scheme="interval"):
    return tsp.Document("doc", "a b c", EVENTS, links=links, scheme=scheme)


def holds(line, source, target, label):
    points = (*line[source], *line[target])
    return all(points[a] < points[b] if strict else points[a] <= points[b] for a, b, strict in label.orders)


@settings(max_examples=60)
@given(st.sampled_from(E3C.labels), st.sampled_from(E3C.labels))
def test_against_every_time_line(first, second):
    stated = tsp.Link("a", "b", first), tsp.Link("b", "c", second)
    lines = [line for line in TIME_LINES if all(holds(line, *link.edge) for link in stated)]
    follow = [label for label in E3C.definite if all(holds(line, "a", "c", label) for line in lines)]
    found = [link for link in tsp.closure(document(*stated, scheme=E3C)).links if "b" not in link.edge[:2]]
    assert len(found) == bool(follow)
    for link in found:
        assert all(holds(line, *link.edge) for line in lines)
        size = sum(holds(line, *link.edge) for line in TIME_LINES)
        assert not any(
            sum(holds(line, "a", "c", label) for line in TIME_LINES) < size
            and all(holds(line, *link.edge) for line in TIME_LINES if holds(line, "a", "c", label))
            for label in follow
        )


def test_a_new_link_is_as_trusted_as_what_it_rests_on():
    stated = tsp.Link("a", "b", "BEFORE"), tsp.Link("c", "b", "AFTER", 0.6)
    closed = tsp.closure(document(*stated, tsp.Link("a", "c", "VAGUE")))
    assert closed.links == (*stated, tsp.Link("a", "c", "BEFORE"))
    assert closed.links[-1].origin == "model"
    assert tsp.closure(closed) == closed


def test_refusals(monkeypatch):
    with pytest.raises(tsp.TspError, match="cannot all be true"):
        tsp.closure(document(tsp.Link("a", "b", "BEFORE"), tsp.Link("b", "a", "BEFORE")))
    monkeypatch.setattr(entailment, "MAX_PAIRS", 2)
    with pytest.raises(tsp.TspError, match="3 pairs, past the limit"):
        tsp.closure(document(tsp.Link("a", "b", "BEFORE"), tsp.Link("b", "c", "BEFORE")))
