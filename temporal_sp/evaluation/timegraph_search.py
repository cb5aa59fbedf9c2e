"""Reachability as the TempEval-3 scorer defines it, without its exponential search.

Points lie on chains, and edges join points. A path may move up a chain and along edges, but visits no chain twice.
"""

from bisect import bisect_left
from collections import defaultdict
from math import inf
from typing import NamedTuple


class Place(NamedTuple):
    chain: int
    position: int


class _Limits(NamedTuple):
    """For some chains, the position that a path must enter below, and the lowest at which it may leave."""

    entries: dict[int, float]
    exits: dict[int, float]


class Chains:
    """The edges between chains."""

    def __init__(self) -> None:
        self._landings: list[Place] = []
        self._bits: dict[Place, int] = {}
        # For each chain, the sorted positions at which edges leave it, and for each a bit set over `_landings`.
        self._exits: defaultdict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))

    def add_edge(self, source: Place, target: Place) -> None:
        if source.chain == target.chain:
            return
        if target not in self._bits:
            self._bits[target] = 1 << len(self._landings)
            self._landings.append(target)
        positions, targets = self._exits[source.chain]
        index = bisect_left(positions, source.position)
        if positions[index : index + 1] != [source.position]:
            positions.insert(index, source.position)
            targets.insert(index, 0)
        targets[index] |= self._bits[target]

    def reaches(self, source: Place, target: Place) -> bool:
        """Whether a path joins two places on different chains.

        A breadth-first search finds a walk, which is a path unless it enters some chain at p and later leaves it
        below p. A path either enters that chain below p or leaves it at p or above, so we try both, and neither
        case admits that walk again. Only the cycles that the scorer's faults let in cause such branching.
        """
        cases = [_Limits({source.chain: -inf}, {})]
        while cases:
            limits = cases.pop()
            walk = self._walk(source, target, limits)
            if walk is None:
                continue
            first_entries: dict[int, Place] = {}
            twice = next((entry for entry in walk if first_entries.setdefault(entry.chain, entry) != entry), None)
            if twice is None:
                return True
            chain, position = first_entries[twice.chain]
            cases.append(_Limits(limits.entries | {chain: position}, limits.exits))
            cases.append(_Limits(limits.entries, limits.exits | {chain: position}))
        return False

    def _walk(self, source: Place, target: Place, limits: _Limits) -> list[Place] | None:
        """Where a shortest walk enters each chain before the target's, in order."""
        came_from: dict[Place, Place] = {}
        followed_from: dict[int, int] = {}
        queue, seen = [source], 0
        for entry in queue:
            positions, targets = self._exits[entry.chain]
            low = bisect_left(positions, max(entry.position, limits.exits.get(entry.chain, -inf)))
            high = followed_from.get(entry.chain, len(positions))
            followed_from[entry.chain] = min(low, high)
            new = 0
            for landings in targets[low:high]:
                new |= landings
            new &= ~seen
            seen |= new
            while new:
                bit = new.bit_length() - 1
                new ^= 1 << bit
                landing = self._landings[bit]
                if landing.chain == target.chain:
                    if landing.position <= target.position:
                        return _back_from(entry, came_from)
                elif landing.position < limits.entries.get(landing.chain, inf):
                    came_from[landing] = entry
                    queue.append(landing)
        return None


def _back_from(last: Place, came_from: dict[Place, Place]) -> list[Place]:
    walk = [last]
    while walk[-1] in came_from:
        walk.append(came_from[walk[-1]])
    return walk[::-1]
