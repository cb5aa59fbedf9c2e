"""Labelled timelines beside a model's reading of their raw text: what the measures of order and of rows share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from json import loads

import numpy as np

import temporal_sp as tsp
from experiments.parses import parsed
from temporal_sp.corpora.named import record_paths
from temporal_sp.corpora.registry import CORPORA
from temporal_sp.graph.closure import Closure
from temporal_sp.runtime.hashing import stable_hash

SETS = ("passages:dev", "whole:dev")
# Questions on each side of the order of the text, for a passage and for a whole document.
_QUESTIONS = {"passages": 10, "whole": 50}


@dataclass(frozen=True)
class Pair:
    """Two gold events by their clusters, the first-mentioned first. `forward` if that one also starts first."""

    first: str
    second: str
    forward: bool
    words_apart: int


@dataclass(frozen=True)
class Case:
    corpus: str
    genre: str
    gold: tsp.Document
    predicted: tsp.Document

    @cached_property
    def events(self) -> dict[str, list[tsp.Event]]:
        """The mentions of each real event, in text order."""
        found: dict[str, list[tsp.Event]] = {}
        for event in self.gold.events:
            if event.cluster:
                found.setdefault(event.cluster, []).append(event)
        return found

    @cached_property
    def ours(self) -> dict[str, tsp.Event]:
        """For each gold mention that was found, by its id, the predicted event that overlaps it."""
        at = {offset: event for event in self.predicted.events for offset in range(event.start, event.end)}
        return {event.id: at[event.end - 1] for event in self.gold.events if event.end - 1 in at}

    def found(self, cluster: str) -> tsp.Event | None:
        """The first of an event's mentions that was found."""
        return next((self.ours[event.id] for event in self.events[cluster] if event.id in self.ours), None)

    @cached_property
    def pairs(self) -> list[Pair]:
        """Every pair whose order of starts the labels give."""
        closure, found = Closure(self.gold.edges), []
        for a, b in combinations(self.events, 2):
            forward, back = (closure.entails(*ends, tsp.Relation.STARTS_BEFORE) for ends in ((a, b), (b, a)))
            if forward or back:
                between = self.gold.text[self.events[a][0].start : self.events[b][0].start]
                found.append(Pair(a, b, forward, len(between.split())))
        return found

    @cached_property
    def questions(self) -> list[Pair]:
        """As many pairs against the order of the text as with it, drawn with a seed."""
        random = np.random.default_rng(stable_hash(self.gold.id))
        sides = [[pair for pair in self.pairs if pair.forward == forward] for forward in (True, False)]
        size = min(_QUESTIONS[self.corpus], *map(len, sides))
        return [side[number] for side in sides for number in random.permutation(len(side))[:size]]


def cases(model: tsp.Model, names: Iterable[str] = SETS) -> Iterator[Case]:
    for name in names:
        family, split = name.split(":")
        lines = (line for path in record_paths(CORPORA[family], split) for line in path.read_text().splitlines())
        genres = {record["id"]: record["genre"] for record in map(loads, lines)}
        for gold in tsp.corpus(name):
            raw = tsp.from_text(gold.text, gold.dct.value if gold.dct else None, id=gold.id)
            predicted = model.predict(raw, profile=model.timeline_profile, words=parsed(raw).words)
            yield Case(family, genres[gold.id], gold, predicted)


def groups(all_cases: list[Case]) -> dict[str, list[Case]]:
    """Each corpus, then each of its genres."""
    found: dict[str, list[Case]] = {}
    for case in sorted(all_cases, key=lambda case: (case.corpus, case.genre)):
        for name in (f"**{case.corpus}**", f"{case.corpus}: {case.genre}"):
            found.setdefault(name, []).append(case)
    return found


def percent(outcomes: Iterable[float]) -> str:
    values = list(outcomes)
    return f"{100 * np.mean(values):.1f}" if values else ""
