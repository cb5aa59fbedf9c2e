"""The compact scorer's heads on a large encoder with adapters, for training."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from temporal_sp.graph.schemes import Scheme
from temporal_sp.runtime.arrays import Ints
from temporal_sp.scorers.compact.pieces import Pieces, Window
from temporal_sp.scorers.neural.large import LargeEncoder
from temporal_sp.scorers.neural.tensors import device, trained_weights
from temporal_sp.training.compact.network import WINDOWS, HeadedNetwork
from temporal_sp.training.compact.targets import Lesson

_SAMPLE = 24


class LargeNetwork(HeadedNetwork):
    """A text keeps its windows from epoch to epoch, and the frozen layers' outputs are kept: 1.5 kB a piece."""

    head_rate = 2

    def __init__(self, encoder: LargeEncoder, schemes: Mapping[str, Scheme], bfloat16: bool) -> None:
        super().__init__(encoder.backbone.width, schemes)
        self.encoder, self._bfloat16, self._lowers = encoder, bfloat16, dict[bytes, Tensor]()

    @torch.no_grad()
    def prepare(self, lessons: Sequence[Lesson]) -> None:
        # An encoder that was trained before has its scale.
        if not self.encoder.centre.any():
            self.eval()
            sample = lessons[:: max(len(lessons) // _SAMPLE, 1)]
            self.encoder.standardise(torch.cat([self.vectors(each.pieces, each.pieces.cuts()[:2]) for each in sample]))

    def groups(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        return list(trained_weights(self.encoder.upper).values()), [self.encoder.marks, *self.head_weights.values()]

    def window(self, lesson: int, random: np.random.Generator) -> int:
        return WINDOWS[1:][lesson % len(WINDOWS[1:])]

    def vectors(self, pieces: Pieces, cuts: Ints) -> Tensor:
        with torch.autocast(device().type, torch.bfloat16, enabled=self._bfloat16 and self.training):
            return torch.cat([self.encoder(window, self._lower(window)) for window in pieces.windows(cuts)])

    def _lower(self, window: Window) -> Tensor:
        if (key := window.pieces.tobytes()) not in self._lowers:
            self._lowers[key] = self.encoder.lower(window)
        return self._lowers[key]
