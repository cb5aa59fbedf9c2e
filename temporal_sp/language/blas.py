"""The matrix products of a spaCy pipeline, done by NumPy's BLAS.

They are half of spaCy's time. Its own library, BLIS, has plain C kernels with a third of the speed for processors
that it does not know, such as AMD's Zen 3. The last bits of NumPy's products depend on the shape of the matrices and
on the number of threads. So that a document's parse depends on the document alone, these products never hold the
rows of another, and they get one thread.
"""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import TYPE_CHECKING

from threadpoolctl import ThreadpoolController

if TYPE_CHECKING:
    from spacy.language import Language


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def use_numpys_blas(nlp: "Language") -> None:
    """Layers that run on a GPU or on Apple's library stay there."""
    from thinc.api import Model, NumpyOps

    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                if type(layer.ops) is NumpyOps:
                    layer.ops = ops


def one_thread() -> AbstractContextManager[object]:
    many = any(library.num_threads != 1 for library in _libraries().lib_controllers)
    return _libraries().limit(limits=1) if many else nullcontext()
