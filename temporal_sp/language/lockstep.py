"""Running a pipeline on several texts, so that each gets to the last bit what it would get alone.

For a text alone, most of the parser's time goes on setting up a product of one row for each of its steps. Several texts
can share those products, because BLIS does them, and works out each row alike whatever stands beside it. NumPy's BLAS
does not, so all other products are still taken a text at a time.
"""

from collections.abc import Sequence
from contextvars import ContextVar
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.language import Language
from spacy.pipeline import DependencyParser
from spacy.pipeline.tok2vec import Tok2VecListener
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from temporal_sp.language.blas import one_thread

# The first row of each text that the parser has in hand, then the number of rows.
_bounds: ContextVar[Sequence[int]] = ContextVar("bounds", default=())
_parsers: WeakKeyDictionary[Language, str | None] = WeakKeyDictionary()


class _Predicting(NumpyOps):
    """For layers that will not be trained."""

    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        x, y, bounds = x.T if trans1 else x, y.T if trans2 else y, _bounds.get()
        if out is None:
            out = np.empty((len(x), y.shape[1]), dtype=np.result_type(x, y))
        for first, last in pairwise(bounds or (0, len(x))):
            np.dot(x[first:last], y, out=out[first:last])
        return out

    def maxout(self, X: Any) -> Any:
        """Only training needs to know which piece won, and finding that out takes most of the time."""
        return reduce(np.maximum, X.transpose(2, 0, 1)), None


def _shared_parser(nlp: Language, skipped: Sequence[str]) -> str | None:
    """The last component, if it is a parser that can take several texts. Its layers then have a row for each token."""
    running = [name for name in nlp.pipe_names if name not in skipped]
    parser: Any = nlp.get_pipe(running[-1]) if running else None
    if type(parser) is not DependencyParser or parser.cfg["beam_width"] != 1 or parser.model.attrs["unseen_classes"]:
        return None
    models = (model for _, component in nlp.pipeline if isinstance(model := getattr(component, "model", None), Model))
    layers = [layer for model in models for layer in model.walk()]
    listens = isinstance(parser.model.get_ref("tok2vec").layers[0], Tok2VecListener)
    if not listens or not all(isinstance(layer.ops, NumpyOps) and layer.ops.name == "numpy" for layer in layers):
        return None
    ops = _Predicting()
    for layer in layers:
        layer.ops = ops
    return running[-1]


def run_in_lockstep(nlp: Language, texts: Sequence[Doc], skipped: Sequence[str]) -> list[Doc]:
    """As `nlp(text, disable=skipped)` for each text. None may be empty."""
    if nlp not in _parsers:
        _parsers[nlp] = _shared_parser(nlp, skipped)
    parser = _parsers[nlp]
    with one_thread():
        texts = [nlp(text, disable=[*skipped, parser] if parser else skipped) for text in texts]
        if not parser:
            return texts
        mark = _bounds.set([0, *accumulate(map(len, texts))])
        try:
            component: Any = nlp.get_pipe(parser)
            component.set_annotations(texts, component.predict(texts))
        finally:
            _bounds.reset(mark)
    return texts
