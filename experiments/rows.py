"""A timeline's rows against labelled timelines, from raw text: their order, merged mentions, status and key events."""

import argparse
import logging
from collections import defaultdict
from itertools import combinations

import temporal_sp as tsp
from experiments.gold_timelines import Case, Pair, cases, groups, percent
from experiments.tables import publish, table
from temporal_sp.reasoning.timeline.building import build_timeline
from temporal_sp.reasoning.timeline.selection import Selection, selected

COLUMNS = (
    *("order, half against the text", "order, all pairs", "the text, all pairs", "mentions merged", "merges right"),
    *("unreal marked or left out", "real marked happened", "real in the default rows", "key events in `--key 10`"),
)


def outcomes(case: Case) -> dict[str, list[bool]]:
    """A pair with an event that was not found keeps the order of the text. Merges are judged among labelled events."""
    whole = build_timeline([(case.gold.id, case.predicted)])
    at = {mention.start: row for row, entry in enumerate(whole.entries) for mention in entry.mentions}
    rows = {name: at[ours.start] for name, ours in case.ours.items()}
    of_event = {cluster: [rows[e.id] for e in events if e.id in rows] for cluster, events in case.events.items()}

    def in_order(pair: Pair) -> bool:
        first, second = of_event[pair.first], of_event[pair.second]
        return first[0] != second[0] and (first[0] < second[0]) == pair.forward if first and second else pair.forward

    def holds(selection: Selection, clusters: list[str]) -> list[bool]:
        shown = {whole.numbers[entry.id] for entry in selected(whole, selection).entries}
        return [not shown.isdisjoint(of_event[cluster]) for cluster in clusters]

    def happened(row: int) -> bool:
        return whole.entries[row].status == "happened"

    real = [event for event in case.gold.events if event.cluster]
    pairs = [(a.cluster == b.cluster, rows.get(a.id, -1) == rows.get(b.id, -2)) for a, b in combinations(real, 2)]
    key = [cluster for cluster, events in case.events.items() if events[0].salience and case.corpus == "whole"]
    results = (
        list(map(in_order, case.questions)),
        list(map(in_order, case.pairs)),
        [pair.forward for pair in case.pairs],
        [merged for same, merged in pairs if same],
        [same for same, merged in pairs if merged],
        [e.id not in rows or not happened(rows[e.id]) for e in case.gold.events if not e.cluster],
        [happened(found[0]) for found in of_event.values() if found],
        holds(Selection(), list(case.events)),
        holds(Selection(key=10), key),
    )
    return dict(zip(COLUMNS, results, strict=True))


def report(everything: list[Case]) -> str:
    found, rows = {id(case): outcomes(case) for case in everything}, []
    for group, part in groups(everything).items():
        pooled = defaultdict(list)
        for case in part:
            for column, values in found[id(case)].items():
                pooled[column] += values
        rows.append([group, *(percent(pooled[column]) for column in COLUMNS)])
    return table(["documents", *COLUMNS], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="default")
    name = parser.parse_args().model
    logging.getLogger("temporal_sp").setLevel(logging.ERROR)
    text = report(list(cases(tsp.load(name))))
    publish("rows", text) if name == "default" else print(text)


if __name__ == "__main__":
    main()
