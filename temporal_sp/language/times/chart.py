"""A bottom-up chart parser for rule tables that have no recursion, so that its work at each token is bounded."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from temporal_sp.language.times.meaning import Slots


@dataclass(slots=True)
class Phrase:
    """The tokens from `start` up to `end`, read as a `symbol` by the rule of this `rank` from its `parts`."""

    symbol: str
    start: int
    end: int
    slots: Slots
    rank: int = 0
    parts: tuple["Phrase", ...] = ()


class Rule(NamedTuple):
    """`pattern` makes a `symbol`. It is a row of words and classes; `a|b` is either, and a final `?` is optional.

    The phrase has the slots of its parts, later ones winning, and then `slots`. If there is a `combine`,
    that merges the parts' slots instead, and can refuse them by returning None.
    """

    symbol: str
    pattern: str
    slots: Slots
    combine: Callable[[list[Slots]], Slots | None] | None = None


@dataclass(slots=True)
class _Node:
    """A node of the trie of patterns: its children by element, the same by symbol, and the rules that end here."""

    children: dict[str, "_Node"] = field(default_factory=dict)
    edges: dict[str, list["_Node"]] = field(default_factory=dict)
    rules: list[tuple[int, Rule]] = field(default_factory=list)

    def child(self, element: str) -> "_Node":
        if element not in self.children:
            self.children[element] = _Node()
            for symbol in element.split("|"):
                self.edges.setdefault(symbol, []).append(self.children[element])
        return self.children[element]


class Parser:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._root = _Node()
        self.symbols: set[str] = set()
        for rank, rule in enumerate(rules):
            nodes = [self._root]
            for written in rule.pattern.split():
                element = written.removesuffix("?")
                self.symbols.update(element.split("|"))
                nodes = [node.child(element) for node in nodes] + (nodes if element != written else [])
            for node in nodes:
                node.rules.append((rank, rule))

    def complete(self, chart: Sequence[list[Phrase]]) -> None:
        """Add every phrase to the list of the token where it starts. The last list is the empty one past the end."""
        first = self._root.edges
        # From the right, so that everything which can follow an item is known. A list grows as it is read.
        for items in reversed(chart):
            for item in items:
                if item.symbol in first:
                    for node in first[item.symbol]:
                        _extend(node, (item,), chart, items)


def _extend(node: _Node, parts: tuple[Phrase, ...], chart: Sequence[list[Phrase]], found: list[Phrase]) -> None:
    end = parts[-1].end
    for rank, (symbol, _, added, combine) in node.rules:
        if combine:
            slots = combine([part.slots for part in parts])
            if slots is None:
                continue
        else:
            slots = {}
            for part in parts:
                slots |= part.slots
        found.append(Phrase(symbol, parts[0].start, end, slots | added if added else slots, rank, parts))
    if edges := node.edges:
        for item in chart[end]:
            if item.symbol in edges:
                for following in edges[item.symbol]:
                    _extend(following, (*parts, item), chart, found)
