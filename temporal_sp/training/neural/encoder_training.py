"""Training adapters on several corpora at once, a window at a time."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from scipy.linalg import block_diag
from torch import Tensor

from temporal_sp.graph.schemes import Scheme, scheme_json, scheme_of
from temporal_sp.inference.decoder import solve
from temporal_sp.inference.problem import Problem, Solver
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.scorers.neural.adapter import Adapter, Blueprint
from temporal_sp.scorers.neural.backbone import DEFAULT_ENCODER, Backbone, load_backbone, location
from temporal_sp.scorers.neural.encoder import EncoderScorer
from temporal_sp.scorers.neural.hints import Hints, frequent, numbered
from temporal_sp.scorers.neural.tensors import device, seeded, tensor, trained_weights
from temporal_sp.scorers.neural.windows import windows_of
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.inheriting import namesake, translation
from temporal_sp.training.neural.supervision import Targets, surprisal, targets_of

log = logging.getLogger(__name__)

_SOLVER = Solver(work_limit=500)


@dataclass(frozen=True)
class EncoderSettings:
    """`layers` are adapted, ending one below the encoder's last, which is tied to its pretraining task.

    `implied` weighs the labels that only the closure gives, and `structured` the hinge loss through the decoder.
    A corpus with few windows is passed over up to `repeats` times an epoch.
    """

    encoder: str = DEFAULT_ENCODER
    adapters: int = 1
    layers: int = 5
    window: int = 208
    rank: int = 8
    scale: float = 4.0
    width: int = 192
    epochs: int = 3
    windows_a_step: int = 2
    rate: float = 6e-4
    dropout: float = 0.15
    cue_dropout: float = 0.15
    implied: float = 0.5
    structured: float = 0.3
    repeats: int = 2
    least_cue_count: int = 10

    def frozen(self, blueprint: Blueprint) -> int:
        return max(blueprint.top - self.layers, 0)

    @property
    def location(self) -> str:
        return location(self.encoder)


@dataclass
class _Task:
    """One head's gold pairs that have an end in one window. `rows` index the document's table of node vectors."""

    head: str
    scheme: Scheme
    pairs: Ints
    labels: Ints
    weights: Floats
    rows: Ints
    node_cues: Ints
    pair_cues: Ints


@dataclass
class _Window:
    """`rows` are this window's part of the table of document number `document`."""

    document: int
    rows: slice
    lower: Tensor
    places: Tensor
    tasks: list[_Task] = field(default_factory=list)


_Labelled = list[tuple[TrainingSet, Targets]]


def train_encoder(sets: Sequence[TrainingSet], settings: EncoderSettings, seed: int) -> EncoderScorer:
    """The adapters take `seed` and the numbers after it."""
    documents = _by_document(sets)
    backbone = load_backbone(settings.location)
    blueprint = _blueprint(backbone, documents, settings)
    windows = _all_windows(documents, backbone, blueprint, settings)
    adapters = [_train(backbone, blueprint, windows, settings, seed + number) for number in range(settings.adapters)]
    # Through its state, so that it scores with the rounded weights that its file will hold.
    return EncoderScorer.from_state(*EncoderScorer(blueprint, adapters).state())


def continue_encoder(
    start: EncoderScorer, sets: Sequence[TrainingSet], settings: EncoderSettings, seed: int
) -> EncoderScorer:
    """Each of the first `settings.adapters` goes on, with its own depth and its old cues, under new heads."""
    documents, backbone = _by_document(sets), load_backbone(start.blueprint.encoder)
    wanted = _blueprint(backbone, documents, settings)
    blueprint, adapters, windows = replace(start.blueprint, heads=wanted.heads, vague=wanted.vague), [], {}
    for number, old in enumerate(start.adapters[: settings.adapters]):
        own = replace(settings, layers=blueprint.top - old.frozen)
        if old.frozen not in windows:
            windows = {old.frozen: _all_windows(documents, backbone, blueprint, own)}
        adapters.append(_train(backbone, blueprint, windows[old.frozen], own, seed + number, old))
    return EncoderScorer.from_state(*EncoderScorer(blueprint, adapters).state())


@torch.no_grad()
def _inherit(adapter: Adapter, old: Adapter) -> None:
    """All but the outputs are copied. A head starts as the old one with its labels, or as the finest, translated."""
    theirs = trained_weights(old)
    for name, weight in trained_weights(adapter).items():
        weight.copy_(torch.zeros_like(weight) if name.startswith(("shared.", "own.")) else theirs[name])
    schemes = {head: scheme_of(scheme) for head, scheme in old.blueprint.heads.items()}
    for own, (head, described) in zip(adapter.own, adapter.blueprint.heads.items(), strict=True):
        scheme = scheme_of(described)
        source = namesake(head, scheme, schemes) or max(schemes, key=lambda name: schemes[name].vague)
        matrix = tensor(block_diag(translation(schemes[source], scheme).T, source in old.blueprint.vague)).float()
        for name, weight in own.named_parameters():
            weight.copy_(matrix @ sum(getattr(layer, name) for layer in old.outputs(source)))


def _all_windows(
    documents: list[tuple[Parsed, _Labelled]], backbone: Backbone, blueprint: Blueprint, settings: EncoderSettings
) -> list[_Window]:
    log.info("Passing %d documents through the frozen layers of %s", len(documents), settings.encoder)
    return [
        window
        for number, (parsed, labelled) in enumerate(documents)
        for window in _windows(number, parsed, labelled, backbone, blueprint, settings)
    ]


def _by_document(sets: Sequence[TrainingSet]) -> list[tuple[Parsed, _Labelled]]:
    """Corpora that label the same text share its passes through the encoder."""
    documents: dict[object, tuple[Parsed, _Labelled]] = {}
    for training in sets:
        for parsed in training.train:
            gold = targets_of(parsed, training.scheme)
            if len(gold.pairs):
                key = parsed.document.text, parsed.document.nodes
                documents.setdefault(key, (parsed, []))[1].append((training, gold))
    if not documents:
        raise InputError("the training documents hold no links to learn from")
    return list(documents.values())


def _blueprint(backbone: Backbone, documents: list[tuple[Parsed, _Labelled]], settings: EncoderSettings) -> Blueprint:
    heads, vague, rows = dict[str, Any](), set(), []
    for parsed, labelled in documents:
        cues = Hints(parsed)
        rows += cues.of_nodes() + cues.of_pairs(np.unique(np.concatenate([gold.pairs for _, gold in labelled]), axis=0))
        heads |= {training.head: scheme_json(training.scheme) for training, _ in labelled}
        vague |= {training.head for training, gold in labelled if training.scheme.vague in gold.labels}
    return Blueprint(
        encoder=settings.location,
        fingerprint=backbone.fingerprint,
        top=max(len(backbone.layers) - 1, 1),
        window=min(settings.window, backbone.capacity),
        rank=settings.rank,
        scale=settings.scale,
        width=settings.width,
        heads=heads,
        vague=sorted(vague),
        cues=frequent(rows, settings.least_cue_count),
    )


def _windows(
    number: int,
    parsed: Parsed,
    labelled: _Labelled,
    backbone: Backbone,
    blueprint: Blueprint,
    settings: EncoderSettings,
) -> Iterator[_Window]:
    windows, cues, numbers = windows_of(parsed, backbone.tokenizer, blueprint.window), Hints(parsed), blueprint.numbers
    members = [windows.nodes_in(window) for window in range(len(windows.bounds))]
    size = len(windows.places)
    keys = np.concatenate([window * size + nodes for window, nodes in enumerate(members)])
    starts = np.cumsum([1, *map(len, members)]).tolist()
    of_nodes = numbered(cues.of_nodes(), numbers)
    tasks: dict[int, list[_Task]] = {}
    for training, (pairs, labels, stated) in labelled:
        homes = windows.homes(pairs)
        rows = np.where(windows.places[pairs] >= 0, np.searchsorted(keys, homes * size + pairs) + 1, 0)
        # A pair that spans windows is met twice an epoch, once from each end.
        weights = np.where(stated, 1.0, settings.implied) * np.where(homes[:, 0] == homes[:, 1], 1.0, 0.5)
        columns = pairs, labels, weights, rows, of_nodes[pairs], numbered(cues.of_pairs(pairs), numbers)
        for window in np.unique(homes[rows > 0]).tolist():
            chosen = (homes == window).any(axis=1)
            task = _Task(training.head, training.scheme, *(column[chosen] for column in columns))
            tasks.setdefault(window, []).append(task)
    for window in sorted(tasks):
        first, last = windows.bounds[window]
        (lower,) = backbone.lower(windows.pieces[first:last], [settings.frozen(blueprint)])
        places = tensor(windows.places[members[window]] - first)
        yield _Window(number, slice(starts[window], starts[window + 1]), lower, places, tasks[window])


def _train(
    backbone: Backbone,
    blueprint: Blueprint,
    windows: list[_Window],
    settings: EncoderSettings,
    seed: int,
    old: Adapter | None = None,
) -> Adapter:
    with seeded(seed) as random:
        adapter = Adapter(backbone, blueprint, settings.frozen(blueprint), settings.dropout).to(device()).eval()
        if old:
            _inherit(adapter, old)
        else:
            with torch.no_grad():
                sample = windows[:: max(len(windows) // 24, 1)]
                adapter.standardise(torch.cat([adapter.upper(window.lower, window.places) for window in sample]))
        epoch = _epoch(windows, blueprint, settings.repeats)
        steps = settings.epochs * -(-len(epoch) // settings.windows_a_step)
        weights = list(trained_weights(adapter).values())
        optimiser = torch.optim.AdamW(weights, lr=settings.rate, betas=(0.9, 0.98), fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (0.06 * steps), (steps - step) / (0.94 * steps))
        )
        tables = _Tables(windows, backbone.width)
        adapter.train()
        for number in range(settings.epochs):
            order, total = random.permutation(epoch), 0.0
            for start in range(0, len(order), settings.windows_a_step):
                for index in order[start : start + settings.windows_a_step]:
                    loss = _loss(adapter, windows[index], tables, settings)
                    loss.backward()
                    total += loss.item()
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
            log.info("Seed %d, epoch %d of %d: loss %.3f", seed, number + 1, settings.epochs, total / len(order))
    return adapter.eval()


def _epoch(windows: list[_Window], blueprint: Blueprint, repeats: int) -> list[int]:
    """The windows' numbers, with those of small corpora repeated."""
    holding = {
        head: {index for index, window in enumerate(windows) if any(task.head == head for task in window.tasks)}
        for head in blueprint.heads
    }
    times = np.ones(len(windows), dtype=np.int64)
    for indices in map(list, holding.values()):
        times[indices] = np.maximum(times[indices], min(len(windows) // (2 * len(indices)), repeats))
    return np.repeat(np.arange(len(windows)), times).tolist()


class _Tables:
    """Every node's vector as of the last visit to its window.

    A pair that spans two windows takes its far end from here, without a gradient, so a step still costs one pass.
    """

    def __init__(self, windows: list[_Window], width: int) -> None:
        sizes = {window.document: window.rows.stop for window in windows}
        self.vectors = {document: torch.zeros(size, width, device=device()) for document, size in sizes.items()}
        self.filled = {document: np.arange(size) == 0 for document, size in sizes.items()}

    def update(self, window: _Window, vectors: Tensor) -> tuple[Tensor, np.ndarray]:
        table, filled = self.vectors[window.document], self.filled[window.document]
        table[window.rows], filled[window.rows] = vectors.detach(), True
        return torch.cat([table[: window.rows.start], vectors, table[window.rows.stop :]]), filled


def _loss(adapter: Adapter, window: _Window, tables: _Tables, settings: EncoderSettings) -> Tensor:
    """Each head's summed loss over the square root of its pairs: between weighing pairs alike and windows alike."""
    table, filled = tables.update(window, adapter.upper(window.lower, window.places))
    total = table[0].sum()
    for task in window.tasks:
        ready = filled[task.rows].all(axis=1)
        if not ready.any():
            continue
        used, rows = np.unique(task.rows[ready], return_inverse=True)
        words = (adapter.words(table[tensor(used)]) * tensor(used > 0)[:, None])[tensor(rows)]
        cues = (tensor(numbers[ready]) for numbers in (task.node_cues, task.pair_cues))
        kept = (numbers * (torch.rand(numbers.shape, device=device()) >= settings.cue_dropout) for numbers in cues)
        scores, labels = adapter(words, *kept, task.head), task.labels[ready]
        losses = surprisal(scores, tensor(labels))
        if settings.structured:
            losses = losses + settings.structured * hinge(scores, task.pairs[ready], labels, task.scheme)
        weights = tensor(task.weights[ready]).float()
        total = total + (losses * weights).sum() / (weights.sum() * 40).sqrt()
    return total


def hinge(scores: Tensor, pairs: Ints, labels: Ints, scheme: Scheme) -> Tensor:
    """[pairs]: each pair's part of max over consistent y of s(y) + Hamming(y, gold) - s(gold).

    As in Ning et al., vague pairs stay out of it.
    """
    definite = np.flatnonzero(labels != scheme.vague)
    augmented = scores.detach().cpu().numpy()[definite].astype(np.float64)
    augmented[np.arange(len(definite)), labels[definite]] -= 1
    # Vague is only a way out, for when the solver reaches its limit.
    augmented[:, -1] = augmented[:, :-1].min(axis=1) - 1
    rival = labels.copy()
    rival[definite] = solve(Problem(pairs[definite], scheme), augmented, _SOLVER).labels
    rival = np.where(rival == scheme.vague, labels, rival)
    both = scores.gather(1, tensor(np.stack([rival, labels], axis=1)))
    return both[:, 0] - both[:, 1] + tensor(rival != labels)
