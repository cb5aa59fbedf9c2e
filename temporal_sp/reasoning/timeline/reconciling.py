"""Making the links and dates of all the sources agree, by giving up the least trusted fact of each contradiction."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from temporal_sp.document.calendar import Calendar
from temporal_sp.document.network import link_graph
from temporal_sp.document.records import Document, Event, Link
from temporal_sp.graph.points import GIVEN
from temporal_sp.runtime.arrays import Floats

# A model's link counts as its confidence.
EDITED = 5.0
_OF_LINKS, _OF_DATES = {"user": 4.0, "dates": 2.0}, {"stated": 3.0, "inferred": 1.5}
# The cycles are sought in so many rounds of so many edges visited. After that, doubtful facts go half at a time.
_ROUNDS, _WORK_A_ROUND = 40, 2_000_000


class Overruled(NamedTuple):
    """Facts that cannot all be true, the one that gave way first. A fact is an owner in the document's network."""

    facts: tuple[int, ...]
    trust: float
    by_an_edit: bool


@dataclass(frozen=True)
class Reconciled:
    """In `document`, a date that gave way is only likely. `kept` has the places of the links that are left."""

    document: Document
    kept: list[int]
    overruled: list[Overruled]


def _link_trust(link: Link) -> float:
    return EDITED if link.id.startswith("edit") else _OF_LINKS.get(link.origin, link.confidence or 0.0)


def reconciled(document: Document, edited_dates: set[str]) -> Reconciled:
    """The document has only events. A contradiction among edits alone comes back with the trust EDITED."""
    calendar, links = Calendar.of(document), len(document.links)
    graph = link_graph(document) + calendar.order() + replace(calendar.ties, owner=calendar.ties.owner + links)
    dates = [EDITED if e.id in edited_dates else _OF_DATES.get(e.when_basis, 1.0) for e in document.events]
    trust: Floats = np.array([*map(_link_trust, document.links), *dates])
    gone, overruled, rounds = set[int](), [], 0
    while len(tangled := graph.tangled()):
        graph, rounds = graph.subgraph(tangled), rounds + 1
        doubtful = np.unique(graph.owner[(graph.owner != GIVEN) & (trust[graph.owner] < EDITED)])
        if rounds > _ROUNDS and len(doubtful):
            gone.update(doubtful[trust[doubtful] <= np.median(trust[doubtful])].tolist())
        else:
            for cycle in graph.cycles(max(_WORK_A_ROUND // len(tangled), 1)):
                facts = [fact for fact in dict.fromkeys(graph.owner[cycle].tolist()) if fact != GIVEN]
                if gone.isdisjoint(facts):
                    weakest = min(range(len(facts)), key=lambda place: (trust[facts[place]], -facts[place]))
                    gone.add(facts[weakest])
                    turned = (*facts[weakest:], *facts[:weakest])
                    overruled.append(Overruled(turned, float(trust[turned[0]]), bool((trust[facts] == EDITED).any())))
        graph = graph.subgraph(~np.isin(graph.owner, list(gone)))
    kept = [place for place in range(links) if place not in gone]
    events = tuple(_doubted(event) if links + number in gone else event for number, event in enumerate(document.events))
    return Reconciled(replace(document, events=events, links=tuple(document.links[n] for n in kept)), kept, overruled)


def _doubted(event: Event) -> Event:
    return replace(event, when_basis="likely" if event.when else "", until="")
