"""The encoder scorer: the mean of one or more adapters of a pretrained transformer."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor

from temporal_sp.graph.schemes import scheme_of
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.scorers.neural.adapter import Adapter, Blueprint
from temporal_sp.scorers.neural.backbone import load_backbone, trained_backbone
from temporal_sp.scorers.neural.hints import Hints, numbered
from temporal_sp.scorers.neural.tensors import export_weights, import_weights, predicting, tensor
from temporal_sp.scorers.neural.windows import Windows, windows_of

_BATCH = 4096
_REMEMBERED = 512


class EncoderScorer:
    """Each window passes once through the frozen layers, then once through each adapter."""

    kind: ClassVar[str] = "encoder"

    def __init__(self, blueprint: Blueprint, adapters: Sequence[Adapter]) -> None:
        self.blueprint, self.adapters = blueprint, list(adapters)
        self._numbers = blueprint.numbers
        # Calibration scores the same documents once for each profile.
        self._window = lru_cache(_REMEMBERED)(self._window_vectors)

    @predicting()
    def scores(self, parsed: Parsed, pairs: Ints, head: str) -> Floats:
        scores = np.zeros((len(pairs), len(scheme_of(self.blueprint.heads[head]).labels)))
        if not len(pairs):
            return scores
        windows = windows_of(parsed, load_backbone(self.blueprint.encoder).tokenizer, self.blueprint.window)
        words, rows = self._read(windows, pairs)
        cues = Hints(parsed)
        of_nodes = numbered(cues.of_nodes(), self._numbers)
        for start in range(0, len(pairs), _BATCH):
            part = slice(start, start + _BATCH)
            inputs = tensor(of_nodes[pairs[part]]), tensor(numbered(cues.of_pairs(pairs[part]), self._numbers))
            for adapter, own in zip(self.adapters, words, strict=True):
                scores[part] += adapter(own[tensor(rows[part])], *inputs, head).cpu().numpy()
        return scores / len(self.adapters)

    def _read(self, windows: Windows, pairs: Ints) -> tuple[Tensor, Ints]:
        """Each adapter's node vectors, and the [pairs, 2] rows to take from them. Row 0 is the creation time's."""
        homes = windows.homes(pairs)
        in_text, size = windows.places[pairs] >= 0, len(windows.places)
        words = [tensor(np.zeros((len(self.adapters), 1, self.blueprint.width), dtype=np.float32))]
        keys = []
        for window in np.unique(homes[in_text]).tolist():
            (first, last), nodes = windows.bounds[window], windows.nodes_in(window)
            words.append(self._window(tuple(windows.pieces[first:last]), tuple(windows.places[nodes] - first)))
            keys.append(window * size + nodes)
        rows = np.searchsorted(np.concatenate(keys), homes * size + pairs) + 1
        return torch.cat(words, dim=1), np.where(in_text, rows, 0)

    def _window_vectors(self, pieces: tuple[int, ...], places: tuple[int, ...]) -> Tensor:
        """[adapters, places, width]."""
        lowers = load_backbone(self.blueprint.encoder).lower(np.array(pieces), [part.frozen for part in self.adapters])
        both = zip(self.adapters, lowers, strict=True)
        return torch.stack([adapter.words(adapter.upper(lower, tensor(places))) for adapter, lower in both])

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        arrays: dict[str, np.ndarray] = {}
        for number, adapter in enumerate(self.adapters):
            arrays |= export_weights(adapter, f"adapter{number}.")
        # JSON objects may come back with their keys in another order, and the heads are found by position.
        blueprint = asdict(self.blueprint) | {"heads": list(self.blueprint.heads.items())}
        return {"layout": blueprint, "frozen": [adapter.frozen for adapter in self.adapters]}, arrays

    @classmethod
    def from_state(cls, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        blueprint = Blueprint(**settings["layout"] | {"heads": dict(settings["layout"]["heads"])})
        backbone = trained_backbone(blueprint.encoder, blueprint.fingerprint)
        with torch.random.fork_rng():
            adapters = [Adapter(backbone, blueprint, frozen) for frozen in settings["frozen"]]
        for number, adapter in enumerate(adapters):
            import_weights(adapter, arrays, f"adapter{number}.")
        return cls(blueprint, adapters)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_state, self.state()
