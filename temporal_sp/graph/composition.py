"""Allen's relations as arrays: which a meaning allows, and which three can be the sides of a triangle."""

from functools import cache
from itertools import combinations

import numpy as np

from temporal_sp.graph.meanings import ALLEN, Meaning, allen_set, arrangement
from temporal_sp.runtime.arrays import Bools


def allen_members(meaning: Meaning) -> Bools:
    """[13]."""
    return (allen_set(meaning) >> np.arange(len(ALLEN)) & 1).astype(bool)


@cache
def composition() -> Bools:
    """[13]³: whether three intervals can have r(i, j), r(j, k) and r(i, k). Six places show every way."""
    intervals = list(combinations(range(6), 2))
    between = np.array([[ALLEN.index(arrangement(x + y)) for y in intervals] for x in intervals])
    possible = np.zeros((len(ALLEN),) * 3, dtype=bool)
    possible[between[:, :, None], between[None, :, :], between[:, None, :]] = True
    return possible
