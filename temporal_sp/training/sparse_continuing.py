"""Going on from a sparse model: the perceptron starts from an old head's weights, translated to the new labels."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.scorer import NEVER_VAGUE
from temporal_sp.scorers.sparse.linear import Head, SparseScorer, rounded
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.inheriting import translation
from temporal_sp.training.options import refuse_fixed
from temporal_sp.training.sparse_training import Labelled, train_sparse, widened
from temporal_sp.training.trainer import SparseTrainer, report_epoch

log = logging.getLogger(__name__)

# The share of their weights that translated labels keep, as they were learnt for other distinctions.
_TRANSLATED = 0.5


class SparseContinuer(SparseTrainer):
    def __init__(
        self, method: str, options: Mapping[str, Any], workers: Workers, start: SparseScorer, keeps_heads: bool = True
    ) -> None:
        refuse_fixed(options, "recipe", "without", "groups")
        super().__init__(method, options, workers)
        self.extractor, self._start, self.keeps_heads = start.extractor, start, keeps_heads

    def fit(self, sets: Sequence[TrainingSet], seed: int) -> SparseScorer:
        train = {part.head: self.labelled([(part, parsed) for parsed in part.train]) for part in sets}
        prior = replace(self._start, heads={head: self._first_weights(part) for head, part in train.items()})

        def with_prior(documents: Sequence[Labelled]) -> list[Labelled]:
            return [replace(d, prior=prior.score_features(d.features, d.head)[:, :-1]) for d in documents]

        dev = with_prior(self.labelled([(part, parsed) for part in sets for parsed in part.dev]))
        documents = with_prior([document for part in train.values() for document in part])
        learnt = train_sparse(documents, self.recipe, seed, partial(report_epoch, dev), self.extractor)
        vocabulary = np.union1d(prior.vocabulary, learnt.vocabulary)
        old = {**self._start.heads, **prior.heads} if self.keeps_heads else prior.heads
        heads = {name: widened(head, prior.vocabulary, vocabulary) for name, head in old.items()}
        for name, head in learnt.heads.items():
            heads[name] = _sum(heads[name], widened(head, learnt.vocabulary, vocabulary))
        return SparseScorer(self.extractor, vocabulary, heads)

    def _first_weights(self, documents: Sequence[Labelled]) -> Head:
        """Those of the old head that gets most of the annotated pairs right: corpora differ in more than labels."""
        scheme = documents[0].scheme

        def right(name: str) -> int:
            matrix, count = translation(self._start.heads[name].scheme, scheme), 0
            for document in documents:
                labels = (self._start.score_features(document.features, name)[:, :-1] @ matrix).argmax(axis=1)
                count += int((labels == document.gold.labels)[document.gold.stated].sum())
            return count

        name = max(self._start.heads, key=right)
        log.info("The sparse head %s starts from %s", documents[0].head, name)
        old = self._start.heads[name]
        share = 1.0 if old.scheme == scheme else _TRANSLATED
        definite = old.weights[:, :-1] @ (share * translation(old.scheme, scheme)).astype(np.float32)
        return Head(scheme, np.column_stack([definite, old.weights[:, -1]]), old.vague_bias)


def _sum(prior: Head, learnt: Head) -> Head:
    """The vague score was learnt afresh, so it is averaged with the old one. Data with no vague pair gives it none."""
    share = 0.0 if NEVER_VAGUE in (prior.vague_bias, learnt.vague_bias) else 0.5
    weights = prior.weights + learnt.weights
    weights[:, -1] = share * prior.weights[:, -1] + (1 - share) * learnt.weights[:, -1]
    return Head(learnt.scheme, rounded(weights), share * prior.vague_bias + (1 - share) * learnt.vague_bias)
