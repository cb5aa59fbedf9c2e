"""What the encoder cannot read off the words: TimeML attributes, timex values, distance and the path in the parse."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from temporal_sp.document.records import Event
from temporal_sp.document.values import DAY, Period
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Ints

_LONGEST_PATH = 3
_DEEPEST_TIMEX = 4


class Hints:
    """A fixed number of short strings for each node and each pair of a document."""

    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        document = parsed.document
        self._periods = [document.periods.get(node.id) for node in document.nodes]
        self._created = self._periods[-1] if document.dct else None
        self._kinds = [
            "E" if isinstance(node, Event) else "D" if node is document.dct else "T" for node in document.nodes
        ]
        self._lines = [parsed.words.ancestors(token) if token >= 0 else [] for token in parsed.main_tokens.tolist()]

    @cached_property
    def _when(self) -> list[Period | None]:
        """Each timex's period. An event has that of the nearest timex that hangs from it, if any."""
        hanging: dict[int, tuple[int, Period]] = {}
        events = {line[0] for line, kind in zip(self._lines, self._kinds, strict=True) if kind == "E" and line}
        for line, period in zip(self._lines, self._periods, strict=True):
            above = [(depth, token) for depth, token in enumerate(line[:_DEEPEST_TIMEX]) if token in events]
            if period and above and above[0][0] < hanging.get(above[0][1], (_DEEPEST_TIMEX,))[0]:
                hanging[above[0][1]] = above[0][0], period
        return [
            hanging[line[0]][1] if kind == "E" and line and line[0] in hanging else period
            for line, kind, period in zip(self._lines, self._kinds, self._periods, strict=True)
        ]

    def of_nodes(self) -> list[list[str]]:
        cues = []
        for node, kind, when in zip(self.parsed.document.nodes, self._kinds, self._when, strict=True):
            if isinstance(node, Event):
                own = [f"class {node.event_class}", f"tense {node.tense}", f"aspect {node.aspect}"]
            else:
                reference = node.value if node.value.endswith("_REF") else ""
                own = [f"{kind} type {node.type}", f"reference {reference}", f"length {_length(when)}"]
            cues.append([*own, f"{kind} to creation {_order(when, self._created)}"])
        return cues

    def of_pairs(self, pairs: Ints) -> list[list[str]]:
        sentences, cues = self.parsed.sentences.tolist(), []
        for first, second in pairs.tolist():
            kinds = self._kinds[first] + self._kinds[second]
            apart = -1 if "D" in kinds else min(sentences[second] - sentences[first], 3)
            between = -1 if "D" in kinds else min((second - first).bit_length(), 5)
            path = self._path(first, second) if apart == 0 else []
            lemmas = {self.parsed.words.lemmas[line[0]] for line in (self._lines[first], self._lines[second]) if line}
            cues.append(
                [
                    f"{kinds} sentences {apart}",
                    f"nodes {between} {apart == 0}",
                    f"{kinds} values {_order(self._when[first], self._when[second])}",
                    f"same lemma {len(lemmas) == 1 and 'D' not in kinds}",
                    f"{kinds} shape {''.join(step[0] for step in path[:5])}",
                    f"path {' '.join(path) if len(path) <= _LONGEST_PATH else 'long'}",
                ]
            )
        return cues

    def _path(self, first: int, second: int) -> list[str]:
        up, down, deps = self._lines[first], self._lines[second], self.parsed.words.deps
        shared = set(up) & set(down)
        return [f"<{deps[token]}" for token in up if token not in shared] + [
            f">{deps[token]}" for token in reversed(down) if token not in shared
        ]


def _order(first: Period | None, second: Period | None) -> str:
    if not first or not second:
        return "unknown"
    if first.end <= second.start or second.end <= first.start:
        return "before" if first.start < second.start else "after"
    return f"{np.sign(first.start - second.start)} {np.sign(first.end - second.end)}"


def _length(period: Period | None) -> int:
    """Under a day, a day, a week, a month, part of a year, a year, longer."""
    return int(np.searchsorted([0.9, 1, 7, 31, 200, 366], (period.end - period.start) / DAY)) if period else -1


def frequent(rows: Iterable[Sequence[str]], least: int) -> list[str]:
    """The strings seen at least that often, sorted."""
    counts = Counter(string for row in rows for string in row)
    return sorted(string for string, count in counts.items() if count >= least)


def numbered(rows: Sequence[Sequence[str]], numbers: dict[str, int]) -> Ints:
    """[rows, cues], with 0 for a string that has no number."""
    return np.array([[numbers.get(string, 0) for string in row] for row in rows], dtype=np.int64)
