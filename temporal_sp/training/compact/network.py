"""The compact scorer in PyTorch, and its loss on one lesson."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from temporal_sp.graph.schemes import START_POINT, Scheme
from temporal_sp.runtime.arrays import Bools, Floats, Ints
from temporal_sp.scorers.compact.heads import KEY, RELATIONS, SAME, STATUS, UNDATED, Heads, covered, shapes
from temporal_sp.scorers.compact.pieces import MARKS, WINDOW, Pieces
from temporal_sp.scorers.neural.tensors import tensor
from temporal_sp.training.compact.targets import Lesson
from temporal_sp.training.neural.supervision import surprisal

# Short windows make a passage look like a long document, where most pairs lie in two.
WINDOWS = (128, 192, 256, WINDOW, WINDOW, WINDOW)
_PAIRS_A_NODE = 24
# Most pairs follow the order of the text, so those that go against it count for more. Calibration takes that back.
AGAINST_THE_TEXT = 2.0
_HIDDEN_PIECES = 0.04
_NEVER = -1e4


class HeadedNetwork(nn.Module, ABC):
    """The heads, on any encoder. They learn `head_rate` times as fast as it does."""

    head_rate: ClassVar[float]

    def __init__(self, width: int, schemes: Mapping[str, Scheme], dropout: float = 0.1) -> None:
        super().__init__()
        self.schemes, self._shapes = dict(schemes), shapes(width, schemes)
        self.head_weights = nn.ParameterDict()
        for name, shape in self._shapes.items():
            scale = 0.0 if name.startswith(("own", "word")) else 0.05 if name in ("facts", "kind") else shape[0] ** -0.5
            self.head_weights[name.replace(".", "_")] = nn.Parameter(scale * torch.randn(shape))
        self._dropout = nn.Dropout(dropout)

    @property
    def heads(self) -> Heads:
        return Heads({name: self.head_weights[name.replace(".", "_")] for name in self._shapes}, tensor, self._dropout)

    def head_arrays(self) -> dict[str, Floats]:
        return {name: weight.detach().cpu().numpy() for name, weight in self.heads.weights.items()}

    def prepare(self, lessons: Sequence[Lesson]) -> None:
        """Whatever has to be set from the training texts before the first step."""

    @abstractmethod
    def groups(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        """The weights to train: the encoder's, and those that start from nothing."""

    @abstractmethod
    def window(self, lesson: int, random: np.random.Generator) -> int:
        """The size of the windows in which a training text is read this time."""

    @abstractmethod
    def vectors(self, pieces: Pieces, cuts: Ints) -> Tensor:
        """[words, width]."""


class Network(HeadedNetwork):
    """A BERT whose word embeddings stay as they are, with the embeddings of the marks added to them."""

    head_rate = 6

    def __init__(self, bert: Any, schemes: Mapping[str, Scheme], unknown: int) -> None:
        super().__init__(bert.config.hidden_size, schemes)
        self.bert, self._unknown = bert, unknown
        bert.embeddings.word_embeddings.requires_grad_(False)
        self.marks = nn.Parameter(torch.zeros(MARKS, bert.config.hidden_size))

    def groups(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        return [w for w in self.bert.parameters() if w.requires_grad], [self.marks, *self.head_weights.values()]

    def window(self, lesson: int, random: np.random.Generator) -> int:
        return int(random.choice(WINDOWS))

    def vectors(self, pieces: Pieces, cuts: Ints) -> Tensor:
        """In training a few pieces are hidden, so that no word is learnt by heart."""
        found = []
        for window in pieces.windows(cuts):
            numbers = tensor(window.pieces)
            if self.training:
                numbers = numbers.masked_fill(
                    torch.rand_like(numbers, dtype=torch.float) < _HIDDEN_PIECES, self._unknown
                )
            inputs = self.bert.embeddings.word_embeddings(numbers) + functional.embedding_bag(
                tensor(window.marks), self.marks, mode="sum"
            )
            found.append(self.bert(inputs_embeds=inputs[None]).last_hidden_state[0, tensor(window.firsts)])
        return torch.cat(found)


class Pass:
    """One lesson through the network. Each loss is scaled so that a node counts about the same in any text."""

    def __init__(self, network: HeadedNetwork, lesson: Lesson, window: int, random: np.random.Generator) -> None:
        self._lesson, self._random, self._schemes = lesson, random, network.schemes
        self._heads, self._cuts = network.heads, lesson.pieces.cuts(window)
        vectors = network.vectors(lesson.pieces, self._cuts)
        self._words, self._nodes = self._heads.of_words(vectors), self._heads.of_nodes(vectors, lesson.near)

    def _hidden(self, a: Ints, b: Ints) -> Tensor:
        return self._heads.hidden(self._nodes, a, b, self._lesson.near.facts(a, b, self._cuts))

    def _both_ways(self, pairs: Ints) -> tuple[Tensor, Tensor]:
        return self._hidden(pairs[:, 0], pairs[:, 1]), self._hidden(pairs[:, 1], pairs[:, 0])

    def relations(self, pairs: Ints) -> Tensor:
        """[pairs, 13] of log-probabilities."""
        return self._heads.shared(*self._both_ways(pairs))[:, RELATIONS].log_softmax(dim=1)

    def label_scores(self, pairs: Ints, head: str) -> Tensor:
        scheme, hidden = self._schemes[head], self._both_ways(pairs)
        shared = _total(self._heads.shared(*hidden)[:, None, RELATIONS], covered(scheme))
        return self._heads.own(*hidden, head, scheme) + functional.pad(shared, (0, 1))

    def loss(self) -> Tensor:
        lesson = self._lesson
        of_pairs = [self._set_loss(*both) for both in lesson.sets if len(both[0])]
        of_pairs += [self._label_loss(head) for head, gold in lesson.labels.items() if len(gold.pairs)]
        return sum(of_pairs, self._word_loss()) + self._cluster_loss() + self._date_loss()

    def _some(self, weights: Floats) -> tuple[Ints, Tensor]:
        """At most so many pairs a node, with weights that sum to the number of nodes, or of pairs if that is less."""
        nodes = len(self._lesson.near.kinds)
        chance = np.minimum(weights * _PAIRS_A_NODE * nodes / weights.sum(), 1)
        chosen = np.flatnonzero(self._random.random(len(weights)) < chance)
        return chosen, tensor(
            (weights / chance * min(nodes, len(weights) / 2) / weights.sum())[chosen].astype(np.float32)
        )

    def _set_loss(self, pairs: Ints, sets: Ints) -> Tensor:
        """−log P(the relations that are allowed). Starts are surer than ends, so their order counts again alone."""
        allowed = (sets[:, None] >> np.arange(13) & 1).astype(bool)
        starts = allowed @ START_POINT.allen[:-1].T
        events, apart = (self._lesson.near.kinds[pairs] == 0).all(axis=1), np.abs(pairs[:, 1] - pairs[:, 0])
        against = events & (starts == [False, True, False]).all(axis=1)
        chosen, weights = self._some(
            np.where(against, AGAINST_THE_TEXT, 1) * (1 + 3 / apart**0.7) * np.where(events, 1, 0.6)
        )
        relations = self.relations(pairs[chosen])
        of_starts = _total(relations, starts[chosen] @ START_POINT.allen[:-1])
        return -((0.6 * _total(relations, allowed[chosen]) + 1.4 * of_starts) * weights).sum()

    def _label_loss(self, head: str) -> Tensor:
        gold = self._lesson.labels[head]
        chosen, weights = self._some(np.where(gold.stated, 1.0, 0.2))
        return (surprisal(self.label_scores(gold.pairs[chosen], head), tensor(gold.labels[chosen])) * weights).sum()

    def _word_loss(self) -> Tensor:
        lesson, nodes = self._lesson, self._words[self._lesson.near.tokens]
        total = 0 * self._words.sum()
        for output, marked in lesson.events.items():
            total = total + 0.4 * _binary(self._words[:, output], marked)
        if lesson.statuses is not None:
            statuses = tensor(lesson.statuses)
            total = total + 0.5 * functional.cross_entropy(nodes[:, STATUS], statuses, ignore_index=-1, reduction="sum")
        if lesson.keys is not None:
            known = np.flatnonzero(lesson.keys >= 0)
            total = total + 0.2 * _binary(nodes[known, KEY], lesson.keys[known])
        return total

    def _cluster_loss(self) -> Tensor | float:
        """Every pair of one event and every pair of one stem, and a sample of the rest that stands for them all."""
        if (clusters := self._lesson.clusters) is None:
            return 0.0
        known, stems = np.flatnonzero(clusters >= 0), self._lesson.near.stems
        a, b = (known[side] for side in np.triu_indices(len(known), 1))
        same = clusters[a] == clusters[b]
        chance = np.where(same | (stems[a] == stems[b]), 1, min(_PAIRS_A_NODE / len(known), 1))
        chosen = np.flatnonzero(self._random.random(len(a)) < chance)
        logits = self._heads.shared(*self._both_ways(np.column_stack([a, b])[chosen]))[:, SAME]
        return 0.4 * _binary(logits, same[chosen], 1 / chance[chosen])

    def _date_loss(self) -> Tensor | float:
        if self._lesson.dates is None:
            return 0.0
        events, times = self._lesson.near.times_near()
        taught = self._lesson.dates.any(axis=1) & (times >= 0).any(axis=1)
        events, times = events[taught], times[taught]
        rows, columns = np.nonzero(times >= 0)
        logits = tensor(np.full(times.shape, _NEVER, dtype=np.float32))
        logits[rows, columns] = self._heads.within(self._hidden(events[rows], times[rows, columns]))
        choices = torch.cat([logits, self._words[self._lesson.near.tokens[events], UNDATED][:, None]], dim=1)
        return -0.7 * _total(choices.log_softmax(dim=1), self._lesson.dates[taught]).sum()


def _total(logits: Tensor, among: Bools) -> Tensor:
    """The log-sum-exp of the last axis, over the marked places."""
    return (logits + tensor(np.where(among, 0, _NEVER).astype(np.float32))).logsumexp(dim=-1)


def _binary(logits: Tensor, truth: Floats | Bools, weights: Floats | None = None) -> Tensor:
    weight = None if weights is None else tensor(weights.astype(np.float32))
    return functional.binary_cross_entropy_with_logits(
        logits, tensor(truth.astype(np.float32)), weight, reduction="sum"
    )
