"""The quantised encoder in ONNX Runtime."""

import os
from functools import cached_property
from typing import Any

import numpy as np

from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.scorers.compact.pieces import Pieces


class Encoder:
    """Quantisation takes its scale from all that is sent at once, and sums depend on how threads share them out.

    So each call is one unpadded window on one thread, and a document's vectors depend on that document alone.
    """

    def __init__(self, graph: bytes) -> None:
        self.graph = graph

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        """A session can be neither pickled nor forked: each process makes its own."""
        return Encoder, (self.graph,)

    @cached_property
    def _session(self) -> Any:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Each window has its own length, so a plan of the memory that it takes would never serve again.
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        try:
            return onnxruntime.InferenceSession(self.graph, options, providers=["CPUExecutionProvider"])
        # ONNX Runtime's errors share no base class.
        except Exception as error:
            raise InputError(f"the model's encoder cannot be loaded; copy or train it again: {error}") from error

    def vectors(self, pieces: Pieces, cuts: Ints) -> Floats:
        """[words, width]."""
        inputs = ({"pieces": w.pieces, "marks": w.marks, "firsts": w.firsts} for w in pieces.windows(cuts))
        return np.concatenate([self._session.run(None, window)[0] for window in inputs])
