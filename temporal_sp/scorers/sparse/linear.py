"""The linear scorer over sparse features."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from temporal_sp.graph.schemes import Scheme, scheme_json, scheme_of
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Bools, Floats, Ints
from temporal_sp.scorers.scorer import State
from temporal_sp.scorers.sparse.extraction import Extractor
from temporal_sp.scorers.sparse.matrix import Features, Index
from temporal_sp.scorers.sparse.templates import FEATURE_VERSION


@dataclass(frozen=True)
class Head:
    """`weights` is [features, labels of the scheme]; the last column, with `vague_bias`, gives vague's log-odds."""

    scheme: Scheme
    weights: Floats
    vague_bias: float

    @cached_property
    def padded(self) -> Floats:
        """The weights with a row of zeros for the features that they lack."""
        return np.concatenate([self.weights, np.zeros_like(self.weights[:1])])


@dataclass(frozen=True)
class SparseScorer:
    """`vocabulary` holds the sorted feature keys, one for each row of the heads' weights."""

    kind: ClassVar[str] = "sparse"

    extractor: Extractor
    vocabulary: Ints
    heads: Mapping[str, Head]

    @cached_property
    def _index(self) -> Index:
        return Index(self.vocabulary)

    def scores(self, parsed: Parsed, pairs: Ints, head: str) -> Floats:
        return self.score_features(self.extractor.extract(parsed, pairs), head)

    def score_features(self, features: Features, head: str) -> Floats:
        chosen = self.heads[head]
        scores = features.product(self._index, chosen.padded).astype(np.float64)
        definite = turned(scores[:, :-1], features.flipped, chosen.scheme)
        return np.column_stack([definite, scores[:, -1] + chosen.vague_bias])

    def contributions(self, parsed: Parsed, pair: Ints, head: str) -> dict[str, Floats]:
        """What each known feature of one pair adds to the score of each definite label."""
        features, chosen = self.extractor.extract(parsed, pair[None]), self.heads[head]
        keys = np.concatenate([block.keys.ravel() for block in features.blocks])
        known = np.isin(keys, self.vocabulary)
        weights = chosen.weights[np.searchsorted(self.vocabulary, keys[known]), :-1]
        names = np.array(self.extractor.names(parsed, pair))[known].tolist()
        return dict(zip(names, turned(weights, features.flipped.repeat(len(weights)), chosen.scheme), strict=True))

    def state(self) -> State:
        heads = [
            {"name": name, "scheme": scheme_json(h.scheme), "vague_bias": h.vague_bias}
            for name, h in self.heads.items()
        ]
        settings = {"feature_version": FEATURE_VERSION, "templates": self.extractor.templates, "heads": heads}
        # Column by column in half precision, which halves the file and compresses well.
        weights = {
            f"weights{n}": head.weights.T.astype(np.float16, order="C") for n, head in enumerate(self.heads.values())
        }
        return settings, {"vocabulary": self.vocabulary, **weights}

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        if settings["feature_version"] != FEATURE_VERSION:
            raise ValueError(f"its features are of version {settings['feature_version']}; upgrade temporal_sp")
        vocabulary, heads = arrays["vocabulary"], {}
        if vocabulary.dtype != np.uint32 or not len(vocabulary) or (vocabulary[1:] <= vocabulary[:-1]).any():
            raise ValueError("its feature keys are not in order")
        for number, head in enumerate(settings["heads"]):
            scheme, weights = scheme_of(head["scheme"]), arrays[f"weights{number}"].T.astype(np.float32, order="C")
            if weights.shape != (len(vocabulary), len(scheme.labels)):
                raise ValueError("its weights do not fit its features")
            heads[head["name"]] = Head(scheme, weights, float(head["vague_bias"]))
        return cls(Extractor(tuple(map(tuple, settings["templates"]))), vocabulary, heads)


def turned(scores: Floats, flipped: Bools, scheme: Scheme) -> Floats:
    """Definite-label scores with the flipped pairs turned round. It is its own inverse."""
    return np.where(flipped[:, None], scores[:, scheme.converse[:-1]], scores)


def rounded(weights: Floats) -> Floats:
    """Weights at the precision of the model file, so that a model predicts the same before and after saving."""
    return weights.astype(np.float16).astype(np.float32)
