"""Work out the order of events in a document, as a graph that never contradicts itself.

Only the names in `__all__` are public. Each is imported on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from temporal_sp.version import __version__

if TYPE_CHECKING:
    from temporal_sp.adaptation import codl
    from temporal_sp.corpora.corpus import corpus
    from temporal_sp.document import Document, Event, Link, Timex
    from temporal_sp.errors import TspError
    from temporal_sp.evaluation.report import evaluate
    from temporal_sp.formats.registry import read, write
    from temporal_sp.formats.text import from_text
    from temporal_sp.graph.relations import Relation
    from temporal_sp.inference.decoder import decode
    from temporal_sp.model import Model, load
    from temporal_sp.reasoning.bounds import date_bounds
    from temporal_sp.reasoning.checking import check
    from temporal_sp.reasoning.questions import ask
    from temporal_sp.reasoning.repair import repair
    from temporal_sp.training import learn

_HOMES = {
    "Document": "document",
    "Event": "document",
    "Link": "document",
    "Model": "model",
    "Relation": "graph.relations",
    "Timex": "document",
    "TspError": "errors",
    "ask": "reasoning.questions",
    "check": "reasoning.checking",
    "codl": "adaptation",
    "corpus": "corpora.corpus",
    "date_bounds": "reasoning.bounds",
    "decode": "inference.decoder",
    "evaluate": "evaluation.report",
    "from_text": "formats.text",
    "learn": "training",
    "load": "model",
    "read": "formats.registry",
    "repair": "reasoning.repair",
    "write": "formats.registry",
}

__all__ = [
    "Document",
    "Event",
    "Link",
    "Model",
    "Relation",
    "Timex",
    "TspError",
    "__version__",
    "ask",
    "check",
    "codl",
    "corpus",
    "date_bounds",
    "decode",
    "evaluate",
    "from_text",
    "learn",
    "load",
    "read",
    "repair",
    "write",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'temporal_sp' has no attribute {name!r}")
    return getattr(import_module(f"temporal_sp.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
