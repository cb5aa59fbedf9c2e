"""Training the pairwise model."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from temporal_sp.graph.schemes import Scheme, scheme_json
from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.scorers.neural.pairwise import Dropouts, NetworkHead, PairwiseNetwork, PairwiseScorer, Shape
from temporal_sp.scorers.neural.sequences import (
    MARKERS,
    PairSequences,
    Token,
    narrative_order,
    sequences_of,
    with_flips,
)
from temporal_sp.scorers.neural.tensors import device, seeded, tensor
from temporal_sp.scorers.neural.vectors import glove_vectors, spacy_vectors
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.supervision import targets_of

log = logging.getLogger(__name__)

# Neighbouring pairs share most of their sequences, so a batch is made of short runs of them.
_RUN = 8


@dataclass(frozen=True)
class PairwiseSettings:
    """The rate halves every `half_life` epochs. `batch` counts pairs without their flips.

    The paper has `tune` (trained word vectors), no `tags`, no `word_dropout`, 40 epochs and a half-life of 5. On 22
    documents that learns the training pairs by heart.
    """

    glove: Path | str | None = None
    units: int = 128
    hidden: tuple[int, int] = (512, 128)
    epochs: int = 12
    rate: float = 2e-3
    half_life: float = 3
    batch: int = 64
    tune: bool = False
    tags: bool = True
    word_dropout: float = 0.3
    vector_dropout: float = 0.5
    dropout: float = 0.5


@dataclass(frozen=True)
class Examples:
    """One head's gold pairs, document after document, each in narrative order. `documents` holds their numbers."""

    head: str
    scheme: Scheme
    inputs: PairSequences
    labels: Ints
    documents: list[Ints]

    def targets(self, chosen: Ints) -> Tensor:
        """The labels of those pairs and their flips."""
        numbers, flips = with_flips(self.inputs.flippable[chosen])
        labels = self.labels[chosen][numbers]
        return tensor(np.where(flips, self.scheme.converse[labels], labels))


def examples_of(training: TrainingSet) -> Examples:
    table: dict[tuple[Token, ...], int] = {}
    parts, labels = [], []
    for parsed in training.train:
        gold = targets_of(parsed, training.scheme)
        if len(gold.pairs):
            inputs = sequences_of(parsed, gold.pairs, table)
            order = narrative_order(gold.pairs, inputs.flippable)
            parts.append(replace(inputs[order], sequences=[]))
            labels.append(gold.labels[order])
    if not parts:
        raise InputError(f"the {training.head} training documents hold no links to learn from")
    columns = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("paths", "contexts", "kinds", "times")
    )
    ends = np.cumsum(list(map(len, labels)))
    documents = np.split(np.arange(ends[-1]), ends[:-1])
    return Examples(
        training.head, training.scheme, PairSequences(list(table), *columns), np.concatenate(labels), documents
    )


def halving_rmsprop(
    weights: Iterable[Tensor], rate: float, half_life: float
) -> tuple[torch.optim.Optimizer, torch.optim.lr_scheduler.LRScheduler]:
    """RMSProp with the constants of Keras, which the paper used, and a schedule to step once an epoch."""
    optimiser = torch.optim.RMSprop(weights, lr=rate, alpha=0.9, eps=1e-7)
    return optimiser, torch.optim.lr_scheduler.ExponentialLR(optimiser, 2 ** (-1 / half_life))


def train_pairwise(corpora: Sequence[Examples], settings: PairwiseSettings, seed: int) -> PairwiseScorer:
    tokens = {token for examples in corpora for sequence in examples.inputs.sequences for token in sequence}
    seen = {word for word, _ in tokens if word}
    vectors = glove_vectors(Path(settings.glove), seen) if settings.glove else spacy_vectors()
    heads = [NetworkHead(each.head, scheme_json(each.scheme), each.scheme.vague in each.labels) for each in corpora]
    shape = Shape(
        heads,
        sorted(seen) if settings.tune else [],
        sorted({tag for _, tag in [*MARKERS, *(tokens if settings.tags else ())]}),
        settings.units,
        settings.hidden,
    )
    with seeded(seed) as random:
        dropout = Dropouts(settings.word_dropout, settings.vector_dropout, settings.dropout)
        network = PairwiseNetwork(shape, vectors, dropout).to(device())
        optimiser, schedule = halving_rmsprop(network.parameters(), settings.rate, settings.half_life)
        for epoch in range(settings.epochs):
            batches = [
                (each, batch) for each in corpora for batch in _batches(len(each.labels), settings.batch, random)
            ]
            total = 0.0
            for number in random.permutation(len(batches)):
                examples, chosen = batches[number]
                logits = network(examples.inputs[chosen], examples.head).logits
                loss = functional.cross_entropy(logits, examples.targets(chosen))
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                total += loss.item()
            schedule.step()
            log.info("Pairwise model, epoch %d of %d: loss %.3f", epoch + 1, settings.epochs, total / len(batches))
    # Through its state, so that it scores with the rounded weights that its file will hold.
    return PairwiseScorer.from_state(*PairwiseScorer(network).state())


def _batches(size: int, batch: int, random: np.random.Generator) -> list[Ints]:
    runs = np.array_split(np.roll(np.arange(size), random.integers(size)), -(-size // _RUN))
    return np.array_split(np.concatenate([runs[number] for number in random.permutation(len(runs))]), -(-size // batch))
