"""The training loop of the compact scorer, which can stop and go on from a checkpoint."""

import io
import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch

from temporal_sp.graph.schemes import START_POINT
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import write_atomically
from temporal_sp.scorers.compact.pieces import WINDOW
from temporal_sp.training.compact.network import HeadedNetwork, Pass
from temporal_sp.training.compact.targets import Lesson

log = logging.getLogger(__name__)

_PIECES_A_STEP, _WARM_UP, _STEPS_A_CHECKPOINT = 600, 0.06, 200


@dataclass(frozen=True)
class CompactSettings:
    """The lowest `layers` of the `encoder` are kept. `shares` says how much of a corpus an epoch sees; unlisted, all.

    With a `checkpoint` file, a run that was stopped goes on from there.
    """

    encoder: str = "sentence-transformers/all-MiniLM-L12-v2"
    layers: int = 8
    epochs: int = 6
    rate: float = 2e-4
    shares: Mapping[str, float] = field(default_factory=dict)
    checkpoint: str | None = None


def _steps(lessons: Sequence[Lesson], settings: CompactSettings, seed: int) -> list[tuple[int, list[int]]]:
    """Each step's epoch and lessons. A text of several corpora has the largest of their shares."""
    random, steps = np.random.default_rng(seed), []
    shares = np.array([max(settings.shares.get(name, 1.0) for name in lesson.corpora) for lesson in lessons])
    phases = random.random(len(lessons))
    for epoch in range(settings.epochs):
        times = (np.floor(phases + shares * (epoch + 1)) - np.floor(phases + shares * epoch)).astype(int)
        size = _PIECES_A_STEP
        for number in random.permutation(np.repeat(np.arange(len(lessons)), times)).tolist():
            if size >= 0.75 * _PIECES_A_STEP:
                steps.append((epoch + 1, list[int]()))
                size = 0
            steps[-1][1].append(number)
            size += len(lessons[number].pieces.pieces)
    return steps


def fit_network(
    network: HeadedNetwork, lessons: Sequence[Lesson], dev: Sequence[Lesson], settings: CompactSettings, seed: int
) -> None:
    """AdamW, with a warm-up and then a linear decay."""
    steps, rates = _steps(lessons, settings, seed), (settings.rate, network.head_rate * settings.rate)
    optimiser = torch.optim.AdamW(
        [{"params": group} for group in network.groups()], weight_decay=0.02, betas=(0.9, 0.98), fused=True
    )
    path = Path(settings.checkpoint) if settings.checkpoint else None
    done = _resume(path, network, optimiser, len(steps)) if path and path.exists() else 0
    log.info(
        "%d steps over %d word pieces",
        len(steps),
        sum(len(lessons[n].pieces.pieces) for _, step in steps for n in step),
    )
    for number, (epoch, step) in enumerate(steps[done:], done + 1):
        # Seeded step by step, so that a run that goes on from a checkpoint ends as one that never stopped.
        random = np.random.default_rng([seed, number])
        torch.manual_seed(int(random.integers(2**62)))
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(number / (_WARM_UP * len(steps)), (len(steps) + 1 - number) / len(steps))
        network.train()
        for lesson in step:
            _backward(Pass(network, lessons[lesson], network.window(lesson, random), random).loss() / 50)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        ends_epoch = number == len(steps) or steps[number][0] != epoch
        if path and (ends_epoch or number % _STEPS_A_CHECKPOINT == 0):
            state = {
                "network": _changing(network),
                "optimiser": optimiser.state_dict(),
                "done": number,
                "of": len(steps),
            }
            torch.save(state, buffer := io.BytesIO())
            write_atomically(path, buffer.getvalue())
        if ends_epoch or number % _STEPS_A_CHECKPOINT == 0:
            log.info(
                "epoch %d/%d, step %d/%d%s",
                epoch,
                settings.epochs,
                number,
                len(steps),
                _report(network, dev) if ends_epoch else "",
            )
    network.eval()


def _backward(loss: torch.Tensor) -> None:
    """Left to itself, PyTorch sums the gradients of a row that is used twice in whatever order its threads finish."""
    was, only_warns = (
        torch.are_deterministic_algorithms_enabled(),
        torch.is_deterministic_algorithms_warn_only_enabled(),
    )
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        loss.backward()
    finally:
        torch.use_deterministic_algorithms(was, warn_only=only_warns)


def _changing(network: HeadedNetwork) -> dict[str, torch.Tensor]:
    """The frozen weights are the pretrained ones, and most of a large encoder."""
    frozen = {name for name, weight in network.named_parameters() if not weight.requires_grad}
    return {name: value for name, value in network.state_dict().items() if name not in frozen}


def _resume(path: Path, network: HeadedNetwork, optimiser: torch.optim.Optimizer, steps: int) -> int:
    state = torch.load(path, weights_only=True)
    if state["done"] < state["of"] != steps:
        raise InputError(f"{path}: is the checkpoint of another run; remove it, or name another")
    network.load_state_dict(network.state_dict() | state["network"])
    optimiser.load_state_dict(state["optimiser"])
    log.info("Going on from step %d of %s", state["done"], path)
    return steps if state["done"] == state["of"] else state["done"]


@torch.no_grad()
def _report(network: HeadedNetwork, dev: Sequence[Lesson]) -> str:
    """Accuracy pair by pair: on each head's definite labels, and on which event starts first, by its direction."""
    network.eval()
    right, total = Counter[str](), Counter[str]()

    def count(name: str, outcomes: np.ndarray) -> None:
        right[name] += int(outcomes.sum())
        total[name] += len(outcomes)

    for lesson in dev:
        run = Pass(network, lesson, WINDOW, np.random.default_rng(0))
        for head, gold in lesson.labels.items():
            definite = gold.stated & (gold.labels != network.schemes[head].vague)
            count(
                head,
                run.label_scores(gold.pairs[definite], head)[:, :-1].argmax(dim=1).cpu().numpy()
                == gold.labels[definite],
            )
        for pairs, sets in lesson.sets:
            starts = (sets[:, None] >> np.arange(13) & 1) @ START_POINT.allen[:-1].T > 0
            shares = run.relations(pairs).exp().cpu().numpy() @ START_POINT.allen[:2].T
            for label, name in enumerate(("with the text", "against it")):
                asked = (starts.sum(axis=1) == 1) & starts[:, label] & (lesson.near.kinds[pairs] == 0).all(axis=1)
                count(f"{lesson.corpora[0]} {name}", shares[asked].argmax(axis=1) == label)
    return "; dev: " * bool(total) + ", ".join(f"{name} {100 * right[name] / total[name]:.1f}" for name in +total)
