"""What a new head takes over from the heads of a model that training goes on from."""

from collections.abc import Mapping

import numpy as np

from temporal_sp.graph.schemes import Scheme
from temporal_sp.runtime.arrays import Floats
from temporal_sp.scorers.compact.heads import covered


def namesake(head: str, scheme: Scheme, old: Mapping[str, Scheme]) -> str | None:
    """The old head with these labels: that of the same name, or else the first."""
    return next((name for name in (head, *old) if old.get(name) == scheme), None)


def translation(old: Scheme, new: Scheme) -> Floats:
    """[old definite labels, new ones]: a new label's score as a mean of the old labels' scores.

    An old label counts by the share of Allen's relations that the two have in common. A new label that has none in
    common with any starts at 0.
    """
    if old == new:
        return np.eye(old.vague)
    theirs, ours = covered(old)[:, None], covered(new)[None]
    likeness = ((theirs & ours).sum(axis=2) / (theirs | ours).sum(axis=2)) ** 2
    return likeness / likeness.sum(axis=0).clip(1e-9)
