"""Training the Global Context Layer on a frozen pairwise model."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from temporal_sp.runtime.arrays import Ints
from temporal_sp.scorers.neural.gcl import ContextNetwork, ContextScorer, Variant
from temporal_sp.scorers.neural.pairwise import Dropouts, Encoded, PairwiseNetwork, PairwiseScorer
from temporal_sp.scorers.neural.tensors import device, seeded, tensor
from temporal_sp.training.neural.pairwise_training import Examples, halving_rmsprop

log = logging.getLogger(__name__)

_PADDING = -100
_NOISE = Dropouts(0.3, 0.5, 0.5)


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


def train_context(
    pairwise: PairwiseScorer, corpora: Sequence[Examples], settings: ContextSettings, seed: int
) -> ContextScorer:
    with seeded(seed) as random:
        frozen = pairwise.network
        network = ContextNetwork(frozen.shape, settings.variant, settings.dropout).to(device())
        contexts = [frozen.encode(each.inputs, each.head).contexts.flatten(0, 1) for each in corpora]
        network.centre.data = torch.cat(contexts).mean(dim=0)
        # The pairwise model knows its training pairs by heart. Dropout makes it about as unsure as on new text.
        noisy = PairwiseNetwork(frozen.shape, frozen.vectors, settings.noise).to(device())
        noisy.load_state_dict(frozen.state_dict())
        optimiser, schedule = halving_rmsprop(network.parameters(), settings.rate, settings.half_life)
        rotation = 0
        for epoch in range(settings.epochs):
            size = int(random.choice(settings.chunks))
            batches = [
                (each.head, *batch)
                for each in corpora
                for batch in _batches(noisy, each, size, rotation, settings.batch, random)
            ]
            total = 0.0
            for number in random.permutation(len(batches)):
                head, chunks, targets = batches[number]
                logits = network(chunks, head).flatten(0, 1)
                loss = functional.cross_entropy(logits, targets.flatten(), ignore_index=_PADDING)
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                total += loss.item()
            schedule.step()
            rotation += size + 11
            log.info("Context layer, epoch %d of %d: loss %.3f", epoch + 1, settings.epochs, total / len(batches))
    return ContextScorer.from_state(*ContextScorer(pairwise, network).state())


def chunk_places(length: int, size: int, rotation: int) -> tuple[Ints, np.ndarray]:
    """[chunks, size] places in a rotated sequence, and which of them only fill the last chunk by coming round again."""
    steps = np.arange(-(-length // size) * size).reshape(-1, size)
    return (steps + rotation) % length, steps >= length


def _batches(
    pairwise: PairwiseNetwork, examples: Examples, size: int, rotation: int, batch: int, random: np.random.Generator
) -> Iterator[tuple[Encoded, Tensor]]:
    """Chunks never cross from one document into another."""
    parts = []
    for pairs in examples.documents:
        targets = examples.targets(pairs)
        places, filling = map(tensor, chunk_places(len(targets), size, rotation))
        encoded = pairwise.encode(examples.inputs[pairs], examples.head)
        parts.append([*(column[places] for column in encoded), targets[places].masked_fill(filling, _PADDING)])
    *columns, targets = (torch.cat(column) for column in zip(*parts, strict=True))
    for chosen in tensor(random.permutation(len(targets))).split(batch):
        yield Encoded(*(column[chosen] for column in columns)), targets[chosen]
