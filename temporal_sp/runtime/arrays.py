"""Names for the array types that pass between the parts, and two operations that NumPy lacks or does too slowly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def distinct(values: Ints) -> Ints:
    """As `np.unique`, which hashes integers since NumPy 2.3, and so takes several times as long."""
    values = np.sort(values, axis=None)
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])


def probability(log_odds: Floats) -> Floats:
    """As SciPy's `expit`, whose module is slow to import."""
    return np.exp(-np.logaddexp(0.0, -log_odds))
