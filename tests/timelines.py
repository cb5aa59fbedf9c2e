"""Brute force over every arrangement of a few intervals: the slow twin of all exact reasoning."""

from functools import cache
from itertools import combinations, product

from hypothesis import strategies as st

from temporal_sp.graph.relations import Relation

# Written out apart from the package's own definitions, so that the two check each other.
HOLDS = {
    "BEFORE": lambda s, e, t, u: e < t,
    "AFTER": lambda s, e, t, u: u < s,
    "IBEFORE": lambda s, e, t, u: e == t,
    "IAFTER": lambda s, e, t, u: u == s,
    "INCLUDES": lambda s, e, t, u: s < t and u < e,
    "IS_INCLUDED": lambda s, e, t, u: t < s and e < u,
    "BEGINS": lambda s, e, t, u: s == t and e < u,
    "BEGUN_BY": lambda s, e, t, u: s == t and u < e,
    "ENDS": lambda s, e, t, u: t < s and e == u,
    "ENDED_BY": lambda s, e, t, u: s < t and e == u,
    "STARTS_BEFORE": lambda s, e, t, u: s < t,
    "STARTS_AFTER": lambda s, e, t, u: t < s,
    "STARTS_WITH": lambda s, e, t, u: s == t,
    "VAGUE": lambda s, e, t, u: True,
} | dict.fromkeys(["SIMULTANEOUS", "IDENTITY", "DURING", "DURING_INV"], lambda s, e, t, u: (s, e) == (t, u))


@cache
def timelines(nodes):
    """Every order, ties included, of the end points of up to four intervals."""
    intervals = list(combinations(range(2 * nodes), 2))
    return [
        line
        for line in product(intervals, repeat=nodes)
        if len(used := {point for interval in line for point in interval}) == max(used) + 1
    ]


@cache
def where(nodes, source, target, relation):
    """A bit set over `timelines(nodes)`: those on which the link holds."""
    holds = HOLDS[relation]
    return int("".join("01"[holds(*line[source], *line[target])] for line in reversed(timelines(nodes))), 2)


def models(nodes, edges):
    """A bit set of the time lines that satisfy all the edges; 0 if they contradict each other."""
    found = (1 << len(timelines(nodes))) - 1
    for edge in edges:
        found &= where(nodes, *edge)
    return found


def entailed(nodes, edges, edge):
    return models(nodes, edges) & ~where(nodes, *edge) == 0


def edge_lists(nodes=4, relations=tuple(Relation), max_size=7):
    node = st.integers(0, nodes - 1)
    pairs = st.tuples(node, node).filter(lambda pair: pair[0] != pair[1])
    return st.lists(st.builds(lambda pair, r: (*pair, r), pairs, st.sampled_from(relations)), max_size=max_size)
