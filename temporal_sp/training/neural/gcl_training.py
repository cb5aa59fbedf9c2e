"""Training the Global Context Layer on a frozen pairwise model."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.scorers.neural.gcl import ContextNetwork, ContextScorer, Variant
from temporal_sp.scorers.neural.pairwise import Dropouts, Encoded, PairwiseNetwork, PairwiseScorer, Shape
from temporal_sp.scorers.neural.tensors import device, seeded, tensor
from temporal_sp.training.neural.pairwise_training import Examples, descend, halving_rmsprop

log = logging.getLogger(__name__)

_PADDING = -100
_NOISE = Dropouts(0.3, 0.5, 0.5, 0.2)


@dataclass(frozen=True)
class ContextSettings:
    """`chunks` lists the lengths that an epoch draws from. `noise` is the dropout left on in the pairwise model."""

    variant: Variant = field(default_factory=Variant)
    epochs: int = 4
    rate: float = 2e-4
    half_life: float = 2
    chunks: tuple[int, ...] = (40, 60, 80, 120, 160)
    batch: int = 10
    dropout: float = 0.3
    noise: Dropouts = _NOISE


class Lesson(NamedTuple):
    """What a first stage made of one document's pairs and their flips, and their gold labels."""

    encoded: Encoded
    targets: Tensor


# The documents of each head.
Lessons = Mapping[str, Sequence[Lesson]]


def lessons_of(network: PairwiseNetwork, corpora: Sequence[Examples]) -> Lessons:
    return {
        each.head: [
            Lesson(network.encode(each.inputs[pairs], each.head), each.targets(pairs)) for pairs in each.documents
        ]
        for each in corpora
    }


def train_context(
    pairwise: PairwiseScorer, corpora: Sequence[Examples], settings: ContextSettings, seed: int
) -> ContextScorer:
    """The pairwise model knows its training pairs too well. Dropout makes it about as unsure as on new text."""
    frozen = pairwise.network
    with seeded(seed):
        noisy = PairwiseNetwork(frozen.shape, frozen.vectors, settings.noise).to(device())
    noisy.load_state_dict(frozen.state_dict())
    network = fit_context(frozen.shape, lessons_of(frozen, corpora), settings, seed, lambda: lessons_of(noisy, corpora))
    return as_saved(pairwise, network)


def as_saved(pairwise: PairwiseScorer, network: ContextNetwork) -> ContextScorer:
    """With the rounded weights that its file will hold."""
    return ContextScorer.from_state(*ContextScorer(pairwise, network).state())


def fit_context(
    below: Shape, lessons: Lessons, settings: ContextSettings, seed: int, afresh: Callable[[], Lessons] | None = None
) -> ContextNetwork:
    """With `afresh`, each epoch learns from what that gives, and `lessons` only sets the centre of the keys."""
    with seeded(seed) as random:
        network = ContextNetwork(below, settings.variant, settings.dropout).to(device())
        contexts = [lesson.encoded.contexts for documents in lessons.values() for lesson in documents]
        network.centre.data = torch.cat(contexts).mean(dim=(0, 1))
        optimiser, schedule = halving_rmsprop(network.parameters(), settings.rate, settings.half_life)
        rotation = 0
        for epoch in range(settings.epochs):
            size = int(random.choice(settings.chunks))
            batches = [
                (head, batch)
                for head, documents in (afresh() if afresh else lessons).items()
                for batch in _batches(documents, size, rotation, settings.batch, random)
            ]
            total = 0.0
            for number in random.permutation(len(batches)):
                head, (chunks, targets) = batches[number]
                logits = network(chunks, head).flatten(0, 1)
                total += descend(optimiser, functional.cross_entropy(logits, targets.flatten(), ignore_index=_PADDING))
            schedule.step()
            rotation += size + 11
            log.info("Context layer, epoch %d of %d: loss %.3f", epoch + 1, settings.epochs, total / len(batches))
    return network.eval()


def chunk_places(length: int, size: int, rotation: int) -> tuple[Ints, np.ndarray]:
    """[chunks, size] places in a rotated sequence, and which of them only fill the last chunk by coming round again."""
    steps = np.arange(-(-length // size) * size).reshape(-1, size)
    return (steps + rotation) % length, steps >= length


def _batches(
    documents: Sequence[Lesson], size: int, rotation: int, batch: int, random: np.random.Generator
) -> Iterator[Lesson]:
    """Chunks never cross from one document into another."""
    parts = []
    for encoded, targets in documents:
        places, filling = map(tensor, chunk_places(len(targets), size, rotation))
        parts.append([*(column[places] for column in encoded), targets[places].masked_fill(filling, _PADDING)])
    *columns, targets = (torch.cat(column) for column in zip(*parts, strict=True))
    for chosen in tensor(random.permutation(len(targets))).split(batch):
        yield Lesson(Encoded(*(column[chosen] for column in columns)), targets[chosen])
