"""A bottom-up chart parser for rule tables that have no recursion, so that its work at each token is bounded."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from temporal_sp.language.times.meaning import Features

# A symbol, the tokens from `start` up to `end`, their features, the rank of the rule that made it, and its parts.
Item = tuple[str, int, int, Features, int, tuple["Item", ...]]


class Rule(NamedTuple):
    """`pattern` makes a `symbol`. It is a row of words and classes; `a|b` is either, and a final `?` is optional.

    The phrase has the features of its parts, later ones winning, and then `features`. If there is a `combine`,
    that merges the parts' features instead, and can refuse them by returning None.
    """

    symbol: str
    pattern: str
    features: Features
    combine: Callable[[list[Features]], Features | None] | None = None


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

    def complete(self, chart: Sequence[list[Item]]) -> None:
        """Add every phrase to the list of the token where it starts. The last list is the empty one past the end."""
        first = self._root.edges
        # From the right, so that everything which can follow an item is known. A list grows as it is read.
        for items in reversed(chart):
            for item in items:
                if item[0] in first:
                    for node in first[item[0]]:
                        _extend(node, (item,), chart, items)


def _extend(node: _Node, parts: tuple[Item, ...], chart: Sequence[list[Item]], found: list[Item]) -> None:
    end = parts[-1][2]
    for rank, (symbol, _, added, combine) in node.rules:
        if combine:
            features = combine([part[3] for part in parts])
            if features is None:
                continue
        else:
            features = {}
            for part in parts:
                features |= part[3]
        found.append((symbol, parts[0][1], end, features | added if added else features, rank, parts))
    if edges := node.edges:
        for item in chart[end]:
            if item[0] in edges:
                for following in edges[item[0]]:
                    _extend(following, (*parts, item), chart, found)
