"""The metrics by name. The command line reads this table."""

from typing import TYPE_CHECKING

from temporal_sp.runtime.registry import Registry

if TYPE_CHECKING:
    pass

if TYPE_CHECKING:
    from temporal_sp.evaluation.metrics import Metric

_NAMES = ("awareness", "awareness-te3", "accuracy", "f1", "events", "timexes")
METRICS: "Registry[Metric]" = Registry(
    "metric", "metrics", {name: f"temporal_sp.evaluation.metrics:{name.upper().replace('-', '_')}" for name in _NAMES}
)
