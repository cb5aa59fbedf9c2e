"""Which mentions are one event, from the probabilities of pairs."""

from collections.abc import Callable

import numpy as np

from temporal_sp.runtime.arrays import Floats, Ints

# The share of the threshold that the average must reach, and how many members stand for a large cluster.
_AVERAGE, _COMPARED = 0.85, 30


def clusters_of(size: int, pairs: Ints, same: Floats, threshold: float, compatible: Callable[[int, int], bool]) -> Ints:
    """For each item, the first of its cluster.

    The likeliest pairs go first. One joins two clusters if every two members are `compatible`, and the pairs across
    them are likely enough on average; a wrong merge is worse than a missed one.
    """
    likely = np.flatnonzero(same >= threshold)
    involved = np.flatnonzero(np.isin(pairs, pairs[likely]).all(axis=1))
    known = dict(zip(map(frozenset, pairs[involved].tolist()), same[involved].tolist(), strict=True))
    members = {item: [item] for item in range(size)}
    for i, j in pairs[likely[np.argsort(-same[likely], kind="stable")]].tolist():
        ours, theirs = members[i], members[j]
        if ours is theirs:
            continue
        across = [(a, b) for a in ours[-_COMPARED:] for b in theirs[-_COMPARED:]]
        chances = [known[key] for key in map(frozenset, across) if key in known] or [threshold]
        if sum(chances) >= _AVERAGE * threshold * len(chances) and all(compatible(a, b) for a, b in across):
            ours, theirs = sorted((ours, theirs), key=len, reverse=True)
            ours += theirs
            members |= dict.fromkeys(theirs, ours)
    firsts = {id(cluster): min(cluster) for item, cluster in members.items() if cluster[0] == item}
    return np.array([firsts[id(members[item])] for item in range(size)], dtype=np.int64)
