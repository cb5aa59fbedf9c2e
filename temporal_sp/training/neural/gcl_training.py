"""Training the Global Context Layer on a frozen pairwise model."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from temporal_sp.runtime.arrays import Ints
from temporal_sp.scorers.neural.gcl import ContextNetwork, ContextScorer, Variant
from temporal_sp.scorers.neural.pairwise import Encoded, PairwiseScorer, Shape
from temporal_sp.scorers.neural.tensors import device, seeded, tensor
from temporal_sp.training.neural.pairwise_training import Examples, descend, halving_rmsprop

log = logging.getLogger(__name__)

_PADDING = -100


@dataclass(frozen=True)
class ContextSettings:
    """`chunks` lists the lengths that an epoch draws from. `folds` is for `held_out_lessons`."""

    variant: Variant = field(default_factory=Variant)
    folds: int = 2
    epochs: int = 4
    rate: float = 1e-3
    half_life: float = 2
    chunks: tuple[int, ...] = (40, 60, 80, 120, 160)
    batch: int = 10
    dropout: float = 0.3


class Lesson(NamedTuple):
    """What a first stage made of one document's pairs and their flips, and their gold labels."""

    encoded: Encoded
    targets: Tensor


# The documents of each head.
Lessons = Mapping[str, Sequence[Lesson]]


def lessons_of(pairwise: PairwiseScorer, corpora: Sequence[Examples]) -> dict[str, list[Lesson]]:
    return {
        each.head: [
            Lesson(pairwise.network.encode(each.inputs[pairs], each.head), each.targets(pairs))
            for pairs in each.documents
        ]
        for each in corpora
    }


def folds_of(corpora: Sequence[Examples], count: int) -> list[set[str]]:
    """The texts, dealt there and back from the longest, so that the folds hold about as many pairs."""
    sizes = Counter[str]()
    for each in corpora:
        for text, pairs in zip(each.texts, each.documents, strict=True):
            sizes[text] += len(pairs)
    folds = [set[str]() for _ in range(count)]
    for fold, (text, _) in zip(cycle([*folds, *reversed(folds)]), sizes.most_common()):
        fold.add(text)
    return folds


def held_out_lessons(
    pairwise: PairwiseScorer,
    corpora: Sequence[Examples],
    folds: int,
    train: Callable[[Sequence[Examples]], PairwiseScorer],
) -> Lessons:
    """A model makes few mistakes on its own training pairs, so each document's logits come from one trained without it.

    The keys stay those of `pairwise`, which the memory will meet. So do the logits of a head that one fold holds whole.
    """
    lessons = lessons_of(pairwise, corpora)
    for number, held in enumerate(folds_of(corpora, folds), 1):
        rest = [each.only(set(each.texts) - held) for each in corpora]
        split = [each for each, part in zip(corpora, rest, strict=True) if 0 < len(part.texts) < len(each.texts)]
        if not split:
            continue
        log.info("Pairwise model without fold %d of %d, for the memory to learn from its mistakes", number, folds)
        network = train([part for part in rest if part.texts]).network
        for each in split:
            for place in (place for place, text in enumerate(each.texts) if text in held):
                encoded, targets = lessons[each.head][place]
                logits = network.encode(each.inputs[each.documents[place]], each.head).logits
                lessons[each.head][place] = Lesson(encoded._replace(logits=logits), targets)
    return lessons


def train_context(pairwise: PairwiseScorer, lessons: Lessons, settings: ContextSettings, seed: int) -> ContextScorer:
    network = fit_context(pairwise.network.shape, lessons, settings, seed)
    # Through its state, so that it scores with the rounded weights that its file will hold.
    return ContextScorer.from_state(*ContextScorer(pairwise, network).state())


def fit_context(below: Shape, lessons: Lessons, settings: ContextSettings, seed: int) -> ContextNetwork:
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
                for head, documents in lessons.items()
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
