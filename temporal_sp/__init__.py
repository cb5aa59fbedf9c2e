"""Work out the order of events in a document, as a graph that never contradicts itself.

Only the names in `__all__` are public. Each is imported on first use, so importing the package costs nothing.
"""

from typing import TYPE_CHECKING, Any

from temporal_sp.runtime.registry import imported
from temporal_sp.runtime.version import __version__

if TYPE_CHECKING:
    from temporal_sp.corpora.corpus import corpus
    from temporal_sp.document.records import Document, Event, Link, Timex
    from temporal_sp.evaluation.agreement import agree
    from temporal_sp.evaluation.report import evaluate
    from temporal_sp.formats.reading import read
    from temporal_sp.formats.text import from_text
    from temporal_sp.formats.writing import write
    from temporal_sp.graph.relations import Relation
    from temporal_sp.graph.schemes import Scheme
    from temporal_sp.inference.decoder import decode
    from temporal_sp.model.model import Model, load
    from temporal_sp.model.timelines import timeline
    from temporal_sp.reasoning.bounds import date_bounds
    from temporal_sp.reasoning.checking import check
    from temporal_sp.reasoning.entailment import closure
    from temporal_sp.reasoning.questions import ask
    from temporal_sp.reasoning.repair import repair
    from temporal_sp.runtime.errors import TspError
    from temporal_sp.training.adaptation import codl
    from temporal_sp.training.learn import learn

_HOMES = {
    "Document": "document.records",
    "Event": "document.records",
    "Link": "document.records",
    "Model": "model.model",
    "Relation": "graph.relations",
    "Scheme": "graph.schemes",
    "Timex": "document.records",
    "TspError": "runtime.errors",
    "agree": "evaluation.agreement",
    "ask": "reasoning.questions",
    "check": "reasoning.checking",
    "closure": "reasoning.entailment",
    "codl": "training.adaptation",
    "corpus": "corpora.corpus",
    "date_bounds": "reasoning.bounds",
    "decode": "inference.decoder",
    "evaluate": "evaluation.report",
    "from_text": "formats.text",
    "learn": "training.learn",
    "load": "model.model",
    "read": "formats.reading",
    "repair": "reasoning.repair",
    "timeline": "model.timelines",
    "write": "formats.writing",
}

__all__ = [
    "Document",
    "Event",
    "Link",
    "Model",
    "Relation",
    "Scheme",
    "Timex",
    "TspError",
    "__version__",
    "agree",
    "ask",
    "check",
    "closure",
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
    "timeline",
    "write",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'temporal_sp' has no attribute {name!r}")
    return imported(f"temporal_sp.{_HOMES[name]}:{name}")


def __dir__() -> list[str]:
    return __all__
