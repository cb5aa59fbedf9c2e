"""What every metric reduces a document to."""

from collections.abc import Iterable
from typing import NamedTuple


class Counts(NamedTuple):
    """Precision is `system_matched / system_total` and recall is `gold_matched / gold_total`, in percent."""

    system_matched: int = 0
    system_total: int = 0
    gold_matched: int = 0
    gold_total: int = 0

    @classmethod
    def total(cls, parts: Iterable["Counts"]) -> "Counts":
        return cls(*map(sum, zip(*parts, strict=True)))

    @classmethod
    def grouped(cls, parts: Iterable[tuple[str, "Counts"]]) -> dict[str, "Counts"]:
        """The total for each name."""
        groups: dict[str, list[Counts]] = {}
        for name, counts in parts:
            groups.setdefault(name, []).append(counts)
        return {name: cls.total(group) for name, group in groups.items()}

    @property
    def precision(self) -> float:
        return 100 * self.system_matched / self.system_total if self.system_total else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.gold_matched / self.gold_total if self.gold_total else 0.0

    @property
    def f1(self) -> float:
        both = self.precision + self.recall
        return 2 * self.precision * self.recall / both if both else 0.0
