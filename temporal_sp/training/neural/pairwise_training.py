"""Training the pairwise model."""

import logging
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from temporal_sp.graph.schemes import Scheme, scheme_json
from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.scorers.neural.hints import frequent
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
from temporal_sp.scorers.neural.vectors import Vectors, glove_vectors, spacy_vectors
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.supervision import targets_of

log = logging.getLogger(__name__)

# Neighbouring pairs share most of their sequences, so a batch is made of short runs of them.
_RUN = 32


@dataclass(frozen=True)
class PairwiseSettings:
    """The rate halves every `half_life` epochs. `batch` counts pairs without their flips.

    With `average`, the weights are their mean over the last two thirds of the epochs. The paper has `tune` (trained
    word vectors) and none of `tags`, `word_dropout`, `cues`, `average` and `both_ways`.
    """

    glove: Path | str | None = None
    units: int = 48
    hidden: tuple[int, int] = (256, 64)
    epochs: int = 12
    rate: float = 2e-3
    half_life: float = 12
    batch: int = 128
    tune: bool = False
    tags: bool = True
    word_dropout: float = 0.3
    vector_dropout: float = 0.5
    dropout: float = 0.5
    cues: bool = True
    cue_dropout: float = 0.2
    average: bool = True
    both_ways: bool = True


@dataclass(frozen=True)
class Examples:
    """One head's gold pairs, document after document, each in narrative order.

    `documents` holds the numbers of the pairs to learn from, and `texts` those documents' texts.
    """

    head: str
    scheme: Scheme
    inputs: PairSequences
    labels: Ints
    documents: list[Ints]
    texts: list[str]

    def targets(self, chosen: Ints) -> Tensor:
        """The labels of those pairs and their flips."""
        numbers, flips = with_flips(self.inputs.flippable[chosen])
        labels = self.labels[chosen][numbers]
        return tensor(np.where(flips, self.scheme.converse[labels], labels))

    def only(self, texts: Container[str]) -> "Examples":
        kept = [number for number, text in enumerate(self.texts) if text in texts]
        return replace(self, documents=[self.documents[n] for n in kept], texts=[self.texts[n] for n in kept])


def examples_of(training: TrainingSet) -> Examples:
    table: dict[tuple[Token, ...], int] = {}
    parts, labels, texts = [], [], []
    for parsed in training.train:
        gold = targets_of(parsed, training.scheme)
        if len(gold.pairs):
            inputs = sequences_of(parsed, gold.pairs, table)
            order = narrative_order(gold.pairs, inputs.flippable)
            parts.append(replace(inputs[order], sequences=[]))
            labels.append(gold.labels[order])
            texts.append(parsed.document.text)
    if not parts:
        raise InputError(f"the {training.head} training documents hold no links to learn from")
    columns = map(np.concatenate, zip(*(part.columns for part in parts), strict=True))
    ends = np.cumsum(list(map(len, labels)))
    documents = np.split(np.arange(ends[-1]), ends[:-1])
    return Examples(
        training.head, training.scheme, PairSequences(list(table), *columns), np.concatenate(labels), documents, texts
    )


def halving_rmsprop(
    weights: Iterable[Tensor], rate: float, half_life: float
) -> tuple[torch.optim.Optimizer, torch.optim.lr_scheduler.LRScheduler]:
    """RMSProp with the constants of Keras, which the paper used, and a schedule to step once an epoch."""
    optimiser = torch.optim.RMSprop(weights, lr=rate, alpha=0.9, eps=1e-7)
    return optimiser, torch.optim.lr_scheduler.ExponentialLR(optimiser, 2 ** (-1 / half_life))


def vectors_for(corpora: Sequence[Examples], glove: Path | str | None) -> Vectors:
    return glove_vectors(Path(glove), {word for word, _ in _tokens(corpora)}) if glove else spacy_vectors()


def train_pairwise(
    corpora: Sequence[Examples], vectors: Vectors, settings: PairwiseSettings, seed: int, first: Sequence[Examples] = ()
) -> PairwiseScorer:
    """The corpora in `first` are read once, before the others, through output layers of their own."""
    with seeded(seed) as random:
        dropout = Dropouts(settings.word_dropout, settings.vector_dropout, settings.dropout, settings.cue_dropout)
        network = PairwiseNetwork(_shape([*corpora, *first], settings), vectors, dropout).to(device())
        optimiser, schedule = halving_rmsprop(network.parameters(), settings.rate, settings.half_life)
        if first:
            losses = list(_epoch(network, optimiser, first, settings.batch, random))
            log.info("Pairwise model, pretraining: loss %.3f", np.mean(losses))
        weights = [weight.data for weight in network.parameters()]
        means, steps = [weight.clone() for weight in weights], 0
        for epoch in range(settings.epochs):
            losses = []
            for loss in _epoch(network, optimiser, corpora, settings.batch, random):
                losses.append(loss)
                if settings.average and epoch >= settings.epochs // 3:
                    steps += 1
                    for mean, weight in zip(means, weights, strict=True):
                        mean.lerp_(weight, 1 / steps)
            schedule.step()
            log.info("Pairwise model, epoch %d of %d: loss %.3f", epoch + 1, settings.epochs, np.mean(losses))
        if settings.average:
            for mean, weight in zip(means, weights, strict=True):
                weight.copy_(mean)
    # Through its state, so that it scores with the rounded weights that its file will hold.
    return PairwiseScorer.from_state(*PairwiseScorer(network).state())


def _tokens(corpora: Sequence[Examples]) -> set[Token]:
    return {token for examples in corpora for sequence in examples.inputs.sequences for token in sequence}


def _shape(corpora: Sequence[Examples], settings: PairwiseSettings) -> Shape:
    tokens = _tokens(corpora)
    documents = (each.inputs[pairs] for each in corpora for pairs in each.documents)
    # A cue of one document alone would only name that document.
    cues = frequent(([*{*inputs.node_cues.flat, *inputs.pair_cues.flat}] for inputs in documents), 2)
    return Shape(
        [NetworkHead(each.head, scheme_json(each.scheme), each.scheme.vague in each.labels) for each in corpora],
        sorted({word for word, _ in tokens if word}) if settings.tune else [],
        sorted({tag for _, tag in [*MARKERS, *(tokens if settings.tags else ())]}),
        settings.units,
        settings.hidden,
        cues if settings.cues else [],
        settings.both_ways,
    )


def _epoch(
    network: PairwiseNetwork,
    optimiser: torch.optim.Optimizer,
    corpora: Sequence[Examples],
    size: int,
    random: np.random.Generator,
) -> Iterator[float]:
    """Each step's loss, once that step is taken."""
    batches = [(each, batch) for each in corpora for batch in _batches(np.concatenate(each.documents), size, random)]
    for number in random.permutation(len(batches)):
        examples, chosen = batches[number]
        logits = network(examples.inputs[chosen], examples.head).logits
        yield descend(optimiser, functional.cross_entropy(logits, examples.targets(chosen)))


def descend(optimiser: torch.optim.Optimizer, loss: Tensor) -> float:
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return loss.item()


def _batches(pairs: Ints, batch: int, random: np.random.Generator) -> list[Ints]:
    size = len(pairs)
    runs = np.array_split(np.roll(pairs, random.integers(size)), -(-size // _RUN))
    return np.array_split(np.concatenate([runs[number] for number in random.permutation(len(runs))]), -(-size // batch))
