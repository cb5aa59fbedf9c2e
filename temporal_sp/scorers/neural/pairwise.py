"""The pairwise model of Meng and Rumshisky (2018): BiLSTMs over dependency paths and flat contexts."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from temporal_sp.graph.schemes import Scheme, scheme_of
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Bools, Floats, Ints
from temporal_sp.scorers.neural.hints import numbered
from temporal_sp.scorers.neural.sequences import PairSequences, sequences_of, with_flips
from temporal_sp.scorers.neural.tensors import export_weights, import_weights, predicting, tensor
from temporal_sp.scorers.neural.vectors import Vectors
from temporal_sp.scorers.scorer import NEVER_VAGUE

_BATCH = 1024
_CUE_WIDTH = 64


class NetworkHead(NamedTuple):
    name: str
    scheme: str | dict[str, Any]
    knows_vague: bool


@dataclass(frozen=True)
class Shape:
    """`tuned` lists the words whose vectors are trained, and `tags` and `cues` those that have a vector.

    With `both_ways`, a pair and its flip are averaged; without, the more confident answers.
    """

    heads: list[NetworkHead]
    tuned: list[str]
    tags: list[str]
    units: int
    hidden: tuple[int, int]
    cues: list[str] = field(default_factory=list)
    both_ways: bool = False


class Dropouts(NamedTuple):
    """The chances of losing a whole word (its tag stays), one number of a token's vector, a hidden unit, and a cue."""

    word: float = 0.0
    vector: float = 0.0
    hidden: float = 0.0
    cue: float = 0.0


class Encoded(NamedTuple):
    """One row for each entry of `with_flips`: the two flat contexts [2, units], the last hidden layer, the logits."""

    contexts: Tensor
    hidden: Tensor
    logits: Tensor


class Classifier(nn.Module):
    """Two ReLU layers with dropout, then an output layer for each head."""

    def __init__(self, width: int, hidden: tuple[int, int], heads: list[NetworkHead], dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.first, self.second = nn.Linear(width, hidden[0]), nn.Linear(*hidden)
        self.dropout = nn.Dropout(dropout)
        self.outputs = nn.ModuleList(nn.Linear(hidden[1], len(scheme_of(head.scheme).labels)) for head in heads)

    def forward(self, inputs: Tensor, head: str) -> tuple[Tensor, Tensor]:
        """The last hidden layer and the logits."""
        hidden = self.second(self.dropout(self.first(inputs).relu())).relu()
        number = [known.name for known in self.heads].index(head)
        logits = self.outputs[number](self.dropout(hidden))
        return hidden, logits if self.heads[number].knows_vague else functional.pad(
            logits[..., :-1], (0, 1), value=NEVER_VAGUE
        )


class CueReader(nn.Module):
    """The sum of each node's cue vectors, and of the pair's. A cue has a second vector for when the pair is flipped."""

    def __init__(self, cues: list[str], dropout: float) -> None:
        super().__init__()
        self._numbers = {cue: number for number, cue in enumerate(cues, 1)}
        self.vectors = nn.Embedding(len(cues) + 1, 2 * _CUE_WIDTH, padding_idx=0)
        self.vectors.weight.data *= 0.1
        self.dropout = nn.Dropout(dropout)

    def _sums(self, cues: np.ndarray) -> Tensor:
        """[rows, 2, width], from strings [rows, cues]."""
        vectors = self.vectors(tensor(numbered(cues.tolist(), self._numbers)))
        return (vectors * self.dropout(torch.ones_like(vectors[..., :1]))).sum(dim=1).unflatten(1, (2, -1))

    def forward(self, inputs: PairSequences) -> Tensor:
        """[pairs, 2, 2 × width]: for each end, its own cues, and the pair's as seen from it."""
        nodes = [self._sums(inputs.node_cues[:, end])[:, 0] for end in (0, 1)]
        return torch.cat([torch.stack(nodes, dim=1), self._sums(inputs.pair_cues)], dim=2)


class PairwiseNetwork(nn.Module):
    """One BiLSTM reads both paths and another both contexts, so a flipped pair reuses its encodings.

    A token is the sum of its word's pretrained vector, a trained offset if the word is `tuned`, and its tag's vector.
    """

    pretrained: Tensor

    def __init__(self, shape: Shape, vectors: Vectors, dropout: Dropouts) -> None:
        super().__init__()
        self.shape, self.vectors = shape, vectors
        self._tuned = {word: number for number, word in enumerate(shape.tuned, 1)}
        width = vectors.table.shape[1]
        self.register_buffer("pretrained", torch.tensor(vectors.table, dtype=torch.float32))
        self.offsets = nn.Embedding(len(shape.tuned) + 1, width, padding_idx=0)
        nn.init.zeros_(self.offsets.weight)
        self._tags = {tag: number for number, tag in enumerate(shape.tags, 1)}
        self.tags = nn.Embedding(len(shape.tags) + 1, width, padding_idx=0)
        self.tags.weight.data *= self.pretrained.std()
        self.word_dropout = dropout.word
        self.vector_dropout, self.dropout = nn.Dropout(dropout.vector), nn.Dropout(dropout.hidden)
        self.path_reader = nn.LSTM(width, shape.units, bidirectional=True)
        self.context_reader = nn.LSTM(width, shape.units, bidirectional=True)
        self.cue_reader = CueReader(shape.cues, dropout.cue) if shape.cues else None
        inputs = 4 * shape.units + 6 + 4 * _CUE_WIDTH * bool(shape.cues)
        self.classifier = Classifier(inputs, shape.hidden, shape.heads, dropout.hidden)

    def _read(self, reader: nn.LSTM, inputs: PairSequences, numbers: Ints) -> Tensor:
        """[pairs, 2, units]: the two directions summed, then the maximum over words. Equal sequences are read once."""
        distinct, places = np.unique(numbers, return_inverse=True)
        sequences = [inputs.sequences[number] for number in distinct.tolist()]
        ids = np.zeros((max(map(len, sequences)), len(sequences), 3), dtype=np.int64)
        for column, sequence in enumerate(sequences):
            ids[: len(sequence), column] = [
                (self.vectors.row_of.get(word, 0), self._tuned.get(word, 0), self._tags.get(tag, 0))
                for word, tag in sequence
            ]
        packed = nn.utils.rnn.pack_padded_sequence(tensor(ids), list(map(len, sequences)), enforce_sorted=False)
        rows, tuned, tags = packed.data.unbind(1)
        words = self.pretrained[rows] + self.offsets(tuned)
        if self.training:
            words = words * (torch.rand(len(words), 1, device=words.device) >= self.word_dropout)
        words = self.vector_dropout(words + self.tags(tags))
        states = reader(packed._replace(data=words))[0]
        summed = states._replace(data=states.data.unflatten(1, (2, -1)).sum(dim=1))
        return nn.utils.rnn.pad_packed_sequence(summed, padding_value=-torch.inf)[0].max(dim=0).values[tensor(places)]

    def forward(self, inputs: PairSequences, head: str) -> Encoded:
        numbers, flips = with_flips(inputs.flippable)
        ends = tensor(numbers[:, None]), tensor(np.stack([flips, ~flips], axis=1).astype(np.int64))
        paths = self._read(self.path_reader, inputs, inputs.paths)[ends]
        contexts = self._read(self.context_reader, inputs, inputs.contexts)[ends]
        times = inputs.times[numbers] * np.where(flips[:, None], [1, -1, -1], 1)
        extras = tensor(np.concatenate([np.eye(3)[inputs.kinds[numbers]], times], axis=1)).float()
        read = self.dropout(torch.cat([paths, contexts], dim=1).flatten(1))
        cues = [self.cue_reader(inputs)[ends].flatten(1)] if self.cue_reader else []
        return Encoded(contexts, *self.classifier(torch.cat([read, extras, *cues], dim=1), head))

    @torch.no_grad()
    def encode(self, inputs: PairSequences, head: str) -> Encoded:
        """`forward` for any number of pairs, without gradients."""
        numbers = np.arange(len(inputs.kinds))
        parts = [self(inputs[numbers[start : start + _BATCH]], head) for start in range(0, len(numbers), _BATCH)]
        return Encoded(*(torch.cat(column) for column in zip(*parts, strict=True)))


def double_check(logits: Tensor, flippable: Bools, scheme: Scheme, both_ways: bool = False) -> Floats:
    """A scorer's columns from the logits of `with_flips`: the mean of a pair and its flip, or the more confident."""
    numbers, flips = with_flips(flippable)
    logs = functional.log_softmax(logits.double(), dim=1).cpu().numpy()
    chosen, turned = logs[~flips], logs[flips][:, scheme.converse]
    if both_ways:
        chosen[flippable] = (chosen[flippable] + turned) / 2
    else:
        surer = turned.max(axis=1) > chosen[flippable].max(axis=1)
        chosen[numbers[flips][surer]] = turned[surer]
    chosen[:, -1] -= np.logaddexp.reduce(chosen[:, :-1], axis=1)
    return chosen


class PairwiseScorer:
    kind: ClassVar[str] = "pairwise"

    def __init__(self, network: PairwiseNetwork) -> None:
        self.network = network
        self.schemes = {head.name: scheme_of(head.scheme) for head in network.shape.heads}

    @predicting()
    def scores(self, parsed: Parsed, pairs: Ints, head: str) -> Floats:
        if not len(pairs):
            return np.zeros((0, len(self.schemes[head].labels)))
        inputs = sequences_of(parsed, pairs)
        return self.columns(self.network.encode(inputs, head).logits, inputs.flippable, head)

    def columns(self, logits: Tensor, flippable: Bools, head: str) -> Floats:
        return double_check(logits, flippable, self.schemes[head], self.network.shape.both_ways)

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        vectors = self.network.vectors
        arrays = export_weights(self.network, "pairwise.") | {"rows": vectors.rows, "vectors": vectors.table}
        return asdict(self.network.shape) | {"words": vectors.words}, arrays

    @classmethod
    def from_state(cls, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        heads = [NetworkHead(*head) for head in settings["heads"]]
        later = {name: settings[name] for name in ("cues", "both_ways") if name in settings}
        shape = Shape(heads, settings["tuned"], settings["tags"], settings["units"], tuple(settings["hidden"]), **later)
        with torch.random.fork_rng():
            network = PairwiseNetwork(shape, Vectors(settings["words"], arrays["rows"], arrays["vectors"]), Dropouts())
        import_weights(network, arrays, "pairwise.")
        return cls(network)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_state, self.state()
