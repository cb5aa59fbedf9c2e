"""The links that the others do not imply, in linear time."""

from scipy.cluster.hierarchy import DisjointSet

from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.reasoning.ordering import Ordering

# Each moment remembers which of the next so many it precedes. A link that reaches further always stays.
WINDOW = 4096


def essential_links(links: PointGraph) -> set[int]:
    """Positions of links that imply all the rest, for a satisfiable `link_graph`.

    They are a spanning forest of the equalities, and the transitive reduction of the order among what that merges.
    """
    ordering = Ordering(links)
    kept, equal = {GIVEN}, DisjointSet(range(links.size))
    owners: dict[tuple[int, int], list[int]] = {}
    for early, late, owner in zip(links.early.tolist(), links.late.tolist(), links.owner.tolist(), strict=True):
        if ordering.moment[early] != ordering.moment[late]:
            owners.setdefault((ordering.moment[early], ordering.moment[late]), []).append(owner)
        elif equal.merge(early, late):
            kept.add(owner)
    place = {moment: number for number, moment in enumerate(ordering.order)}
    ahead, window = [0] * len(place), (1 << WINDOW) - 1
    needed = []
    for early in reversed(ordering.order):
        for late in sorted(ordering.later[early], key=place.__getitem__):
            distance = place[late] - place[early]
            if not ahead[early] >> distance & 1:
                needed.append(owners[early, late])
                if distance < WINDOW:
                    ahead[early] |= (ahead[late] | 1) << distance & window
    for candidates in sorted(needed, key=len):
        if kept.isdisjoint(candidates):
            kept.add(candidates[0])
    return kept - {GIVEN}
