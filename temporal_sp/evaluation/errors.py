"""What a system got wrong, each error in its sentences, and their sums."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from temporal_sp.document.records import Document
from temporal_sp.evaluation.contexts import DISTANCES, Contexts, Mention, distance
from temporal_sp.evaluation.metrics import UNMATCHED, Judged

COLUMNS = (
    *("document", "kind", "costs", "gold", "system", "confidence", "pair_type", "distance"),
    *Mention().columns("source"),
    *Mention().columns("target"),
)
_HEADINGS = ("label", "pair_type", "distance")


@dataclass
class Errors:
    """`rows` has a dictionary for each error. `sums` sets them against all that the metric judged."""

    rows: list[dict[str, Any]] = field(default_factory=list, repr=False)
    _judged: Counter[tuple[str, str]] = field(default_factory=Counter, repr=False)
    _wrong: Counter[tuple[str, str]] = field(default_factory=Counter, repr=False)

    def add(self, gold: Document, system: Document, judged: Iterable[Judged]) -> None:
        ours, theirs = Contexts(gold), Contexts(system)
        for item in judged:
            source, target = (
                theirs.mention(end.removeprefix(UNMATCHED))._replace(id=end)
                if end.startswith(UNMATCHED)
                else ours.mention(end)
                for end in (item.source, item.target)
            )
            apart = distance(source, target) if item.target else ""
            groups = [group for group in zip(_HEADINGS, (item.label, item.pair_type, apart), strict=True) if group[1]]
            self._judged.update(groups)
            if item.kind:
                self._wrong.update(groups)
                about = gold.id, item.kind, item.costs, item.gold, item.system, item.confidence, item.pair_type, apart
                self.rows.append(
                    dict(zip(COLUMNS, about, strict=False)) | source.columns("source") | target.columns("target")
                )

    @property
    def sums(self) -> dict[str, dict[str, dict[str, int]]]:
        """By heading and then by name, with the most errors first, or the nearest pairs."""

        def rank(group: tuple[str, str]) -> int:
            return DISTANCES.index(group[1]) if group[0] == "distance" else -self._wrong[group]

        sums: dict[str, dict[str, dict[str, int]]] = {heading: {} for heading in _HEADINGS}
        for group in sorted(self._judged, key=rank):
            sums[group[0]][group[1]] = {"errors": self._wrong[group], "of": self._judged[group]}
        return {heading: named for heading, named in sums.items() if named}
