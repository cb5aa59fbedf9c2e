"""`learn --method compact`: the network, its export, a sparse model, and the weights that mix the two."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from temporal_sp.language.annotator import Annotator
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.compact.encoder import Encoder
from temporal_sp.scorers.compact.pieces import Vocabulary
from temporal_sp.scorers.compact.scorer import CompactScorer
from temporal_sp.scorers.neural.tensors import device, seeded
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.compact.export import exported
from temporal_sp.training.compact.fitting import CompactSettings, fit_network
from temporal_sp.training.compact.network import HeadedNetwork, Network
from temporal_sp.training.compact.pretrained import pretrained_bert
from temporal_sp.training.compact.targets import has_own_head, lessons_of, own_schemes
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.mixing import fit_mixes
from temporal_sp.training.options import configured
from temporal_sp.training.profiles import TIMELINE
from temporal_sp.training.trainer import Finishing, SparseTrainer

log = logging.getLogger(__name__)


class CompactTrainer:
    refits, _defaults = False, CompactSettings()

    def __init__(self, method: str, options: Mapping[str, Any], workers: Workers) -> None:
        self._settings = configured(self._defaults, method, options)
        self._sparse = SparseTrainer("ibt", {}, workers)
        # A wrong name should fail before the corpora are parsed.
        self._require_encoder()

    def _require_encoder(self) -> None:
        pretrained_bert(self._settings.encoder, self._settings.layers)

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self._settings) | {"checkpoint": None}

    def fit(self, sets: Sequence[TrainingSet], seed: int) -> CompactScorer:
        scorer = self._encoder([_with_times(part) for part in sets], seed)
        scorer = replace(scorer, attaches=_has_timelines(sets))
        if not (headed := [part for part in sets if has_own_head(part.scheme)]):
            return scorer
        log.info("Training the sparse model that the encoder is mixed with")
        return self._mixed(scorer, self._sparse.fit(headed, seed), headed)

    def _mixed(self, scorer: CompactScorer, sparse: SparseScorer, sets: Sequence[TrainingSet]) -> CompactScorer:
        return mixed(scorer, sparse, sets)

    def _encoder(self, sets: Sequence[TrainingSet], seed: int) -> CompactScorer:
        return train_compact(sets, self._settings, seed)

    def finishing(self, sets: Sequence[TrainingSet]) -> Finishing:
        """The network finds events only if timelines have taught it to."""
        headed, documents = [p for p in sets if has_own_head(p.scheme)], [d.document for p in sets for d in p.train]
        if not _has_timelines(sets):
            return Finishing(headed, {} if headed else {"timeline": replace(TIMELINE, event_finder="")})
        return Finishing(headed, {"timeline": TIMELINE}, "compact" if any(d.markup for d in documents) else "timeline")


def _has_timelines(sets: Sequence[TrainingSet]) -> bool:
    return any(event.salience is not None for part in sets for each in part.train for event in each.document.events)


def _with_times(part: TrainingSet) -> TrainingSet:
    """Corpora of timelines mark no times, or give them no values. They get ours, as raw text will."""
    if has_own_head(part.scheme):
        return part
    train, dev = ([Annotator()(parsed.document, parsed.words) for parsed in each] for each in (part.train, part.dev))
    return replace(part, train=train, dev=dev)


def train_compact(sets: Sequence[TrainingSet], settings: CompactSettings, seed: int) -> CompactScorer:
    with seeded(seed):
        bert, vocabulary = pretrained_bert(settings.encoder, settings.layers)
        return trained(Network(bert, own_schemes(sets), vocabulary.unknown), vocabulary, sets, settings, seed)


def trained(
    network: Network, vocabulary: Vocabulary, sets: Sequence[TrainingSet], settings: CompactSettings, seed: int
) -> CompactScorer:
    vague = taught(network.to(device()), vocabulary, sets, settings, seed)
    return quantised(network, vocabulary, vague)


def taught(
    network: HeadedNetwork, vocabulary: Vocabulary, sets: Sequence[TrainingSet], settings: CompactSettings, seed: int
) -> tuple[str, ...]:
    """Train the network, and give the heads that have seen vague pairs."""
    if not (lessons := lessons_of(sets, vocabulary)):
        raise InputError("the training documents hold no events to learn from")
    network.prepare(lessons)
    fit_network(network, lessons, lessons_of(sets, vocabulary, dev=True), settings, seed)
    schemes = network.schemes
    vague = {head for lesson in lessons for head, gold in lesson.labels.items() if schemes[head].vague in gold.labels}
    return tuple(sorted(vague))


def quantised(network: Network, vocabulary: Vocabulary, vague: tuple[str, ...]) -> CompactScorer:
    config = network.bert.config.to_diff_dict()
    return CompactScorer(Encoder(exported(network)), vocabulary, network.head_arrays(), config, network.schemes, vague)


def mixed(scorer: CompactScorer, sparse: SparseScorer, sets: Sequence[TrainingSet]) -> CompactScorer:
    shared = [part for part in sets if part.head in sparse.heads]
    return replace(scorer, sparse=sparse, mixes=fit_mixes(replace(scorer, mixes={}), sparse, shared, scorer.vague))
