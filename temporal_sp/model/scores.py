"""A model's view of each pair before the constraints, in the form that `decode` takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from temporal_sp.document.records import Document
from temporal_sp.graph.relations import Label
from temporal_sp.graph.schemes import Scheme
from temporal_sp.inference.linking import FREE, Task
from temporal_sp.inference.profile import Profile
from temporal_sp.inference.vague import definiteness, softmax
from temporal_sp.runtime.arrays import Floats
from temporal_sp.runtime.errors import InputError


@dataclass(frozen=True, eq=False)
class Scores:
    """`probabilities` is [pairs, labels], and each row sums to 1. `document` has the events and times of the ids."""

    pairs: tuple[tuple[str, str], ...] = field(repr=False)
    labels: tuple[Label, ...]
    probabilities: Floats = field(repr=False)
    scheme: Scheme
    document: Document = field(repr=False)


def pair_scores(task: Task, logits: Floats, profile: Profile, asked: Sequence[tuple[str, str]] | None) -> Scores:
    """Of the task's pairs, or of those `asked` in their order and direction. Dates that settle a pair make it sure."""
    document, scheme = task.document, task.problem.scheme
    definite = definiteness(logits[:, -1], profile.vague_weight)[:, None]
    shares = np.hstack([softmax(logits[:, :-1] / profile.temperature) * definite, 1 - definite])
    shares[task.settled != FREE] = np.eye(len(scheme.labels))[task.settled[task.settled != FREE]]
    pairs = [(document.nodes[i].id, document.nodes[j].id) for i, j in task.pairs.tolist()]
    if asked is not None:
        if same := next((source for source, target in asked if source == target), None):
            raise InputError(f"{document.id}: {same} is paired with itself")
        rows = {pair: row for row, pair in enumerate([*pairs, *(pair[::-1] for pair in pairs)])}
        shares = np.vstack([shares, shares[:, scheme.converse]])[[rows[pair] for pair in asked]]
    return Scores(tuple(pairs if asked is None else asked), scheme.labels, shares, scheme, document)
