"""The heads on top of the encoder, written once for NumPy's arrays (to predict) and PyTorch's tensors (to train).

A word's vector v gives its outputs by one linear map. A node is the vector of its main word, plus that of its first
word if it is a time. For two nodes,

    h(a, b) = relu(F·a + S·b + P·(Q·a * Q·b) + Σ E[fact])

and a pair's outputs are linear in h(a, b), plus the same of h(b, a) with each label's converse, so that the order in
which a pair is asked for cannot matter. All corpora share 13 logits, one for each of Allen's relations. A head scores
a label by the log-sum-exp of those that the label allows, plus outputs of its own.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from temporal_sp.graph.composition import allen_members
from temporal_sp.graph.meanings import ALLEN
from temporal_sp.graph.relations import Relation
from temporal_sp.graph.schemes import Scheme
from temporal_sp.runtime.arrays import Bools, Ints
from temporal_sp.scorers.compact.surroundings import FACT_SIZES, FACTS, Surroundings

Array = Any
# A word's outputs: being an event as TimeML has it, and as a timeline has it; happened, denied or unrealised; being a
# key event; belonging to none of the times near it.
TIMEML, TIMELINE, STATUS, KEY, UNDATED = 0, 1, slice(2, 5), 5, 6
# A pair's shared outputs: Allen's relations; being one event; the first starting within the second, a time.
RELATIONS, SAME, WITHIN = slice(0, len(ALLEN)), len(ALLEN), len(ALLEN) + 1
_HIDDEN, _PRODUCT = 256, 96
_PLACES = np.cumprod([1, *FACT_SIZES[:-1]])
# Reversed, each relation becomes one whose starts are in the other order. Saved weights depend on this pairing.
_TURNED = np.array([*reversed(range(len(ALLEN))), SAME, WITHIN])


def shapes(width: int, schemes: Mapping[str, Scheme]) -> dict[str, tuple[int, ...]]:
    """The weights, for an encoder of this width and for heads with these schemes."""
    return {
        "word": (width, UNDATED + 1),
        "word_bias": (UNDATED + 1,),
        "kind": (3, width),
        "first": (width, _HIDDEN),
        "second": (width, _HIDDEN),
        "factor": (width, _PRODUCT),
        "product": (_PRODUCT, _HIDDEN),
        "facts": (FACTS, _HIDDEN),
        "shared": (_HIDDEN, WITHIN + 1),
        **{f"own {head}": (_HIDDEN, len(scheme.labels)) for head, scheme in schemes.items()},
    }


def covered(scheme: Scheme) -> Bools:
    """[definite labels, 13]: the relations that each label allows or, as the `nearest` to them, stands for."""
    allowed = scheme.allen[:-1].copy()
    for relation, label in scheme.nearest.items():
        allowed[scheme.labels.index(label)] |= allen_members(Relation(relation).orders)
    return allowed


def _unchanged(values: Array) -> Array:
    return values


@dataclass(frozen=True)
class Heads:
    """`lift` turns a NumPy array into the weights' kind, and `drop` is the dropout of training."""

    weights: Mapping[str, Array]
    lift: Callable[[np.ndarray], Array] = _unchanged
    drop: Callable[[Array], Array] = _unchanged

    def of_words(self, vectors: Array) -> Array:
        return self.drop(vectors) @ self.weights["word"] + self.weights["word_bias"]

    def of_nodes(self, vectors: Array, near: Surroundings) -> tuple[Array, Array, Array]:
        """F·a, S·a and Q·a for each node. The creation time has no words."""
        share = np.array([[1, 0], [0.6, 0.6], [0, 0]], dtype=np.float32)[near.kinds]
        nodes = vectors[near.tokens] * self.lift(share[:, :1]) + vectors[near.openers] * self.lift(share[:, 1:])
        nodes = self.drop(nodes + self.weights["kind"][near.kinds])
        return nodes @ self.weights["first"], nodes @ self.weights["second"], nodes @ self.weights["factor"]

    def hidden(self, nodes: tuple[Array, Array, Array], a: Ints, b: Ints, facts: Ints) -> Array:
        first, second, factor = nodes
        # Few combinations of facts occur, and each is summed once.
        kinds, rows = _distinct(facts)
        product, table = (factor[a] * factor[b]) @ self.weights["product"], self.weights["facts"]
        if not isinstance(table, np.ndarray):
            return self.drop((first[a] + second[b] + product + table[kinds].sum(1)[rows]).clip(0))
        # The same sums in the same order, without the large arrays between them.
        total, of_kinds = first.take(a, axis=0), table.take(kinds[:, 0], axis=0)
        for column in kinds.T[1:]:
            of_kinds += table.take(column, axis=0)
        total += second.take(b, axis=0)
        total += product
        total += of_kinds.take(rows, axis=0)
        return self.drop(np.maximum(total, np.zeros_like(table[0]), out=total))

    def shared(self, forward: Array, backward: Array) -> Array:
        return forward @ self.weights["shared"] + (backward @ self.weights["shared"])[:, _TURNED]

    def within(self, forward: Array) -> Array:
        return forward @ self.weights["shared"][:, WITHIN]

    def own(self, forward: Array, backward: Array, head: str, scheme: Scheme) -> Array:
        weights = self.weights[f"own {head}"]
        return forward @ weights + (backward @ weights)[:, scheme.converse]


def _distinct(facts: Ints) -> tuple[Ints, Ints]:
    keys = facts @ _PLACES
    _, firsts, rows = np.unique(keys, return_index=True, return_inverse=True)
    return facts[firsts], rows
