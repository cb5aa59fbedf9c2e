"""Plain questions of order on raw text, half of them against the order of the text, by genre and by distance.

`ask` is right or wrong where it says which event starts first. The forced choice adds its `likely`, and where there is
none, or an event was not found, the order of the text. Those of `default` go into docs/results.md, and so do the
questions of `encoder`.
"""

import argparse
import logging
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import temporal_sp as tsp
from experiments.gold_timelines import Case, Pair, cases, groups, percent
from experiments.tables import publish, table
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.points import satisfiable
from temporal_sp.graph.schemes import START_POINT

DISTANCES = {"under 25 words": (0, 25), "25 to 100": (25, 100), "100 to 300": (100, 300), "300 or more": (300, 10**9)}
CONFIDENCES = ((0.0, 0.85), (0.85, 0.95), (0.95, 1.01))


class Outcome(NamedTuple):
    pair: Pair
    right: bool
    wrong: bool
    forced: bool


def outcome(case: Case, pair: Pair) -> Outcome:
    first, second = case.found(pair.first), case.found(pair.second)
    if not first or not second:
        return Outcome(pair, False, False, pair.forward)
    answer = tsp.ask(case.predicted, first, second)
    truth, said = START_POINT.labels[not pair.forward], START_POINT.coarse(answer.relation)
    if answer.is_certain:
        return Outcome(pair, said == truth, said != truth, said == truth)
    return Outcome(pair, False, False, answer.likely.relation == truth if answer.likely else pair.forward)


def figures(outcomes: list[Outcome]) -> list[str]:
    columns = ((o.pair.forward, o.right, o.wrong, o.forced) for o in outcomes)
    return [f"{len(outcomes):,}", *map(percent, zip(*columns, strict=True))]


def checked_links(case: Case) -> Iterator[tuple[float, bool]]:
    """The model's links of order between two gold events whose order is known: the confidence, and whether it holds."""
    closure = Closure(case.gold.edges)
    gold = {ours.id: name for name, ours in case.ours.items()}
    for link in case.predicted.links:
        said = START_POINT.coarse(link.relation)
        if link.origin == "model" and link.source in gold and link.target in gold and said in START_POINT.labels[:2]:
            truth = closure.relation(gold[link.source], gold[link.target], START_POINT.definite)
            if truth.orders:
                yield link.confidence or 0.0, truth == said


def calibration(part: list[Case]) -> list[str]:
    links = np.array([link for case in part for link in checked_links(case)]).reshape(-1, 2)
    bands = (links[(low <= links[:, 0]) & (links[:, 0] < high)] for low, high in CONFIDENCES)
    return [f"{percent(band[:, 1])} of {len(band):,}" if len(band) else "" for band in bands]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="default")
    name = parser.parse_args().model
    logging.getLogger("temporal_sp").setLevel(logging.ERROR)
    everything = list(cases(tsp.load(name)))
    if not all(satisfiable(case.predicted.edges) for case in everything):
        raise SystemExit("an output contradicts itself")
    outcomes = {id(case): [outcome(case, pair) for pair in case.questions] for case in everything}
    rows, trust = [], []
    for group, part in groups(everything).items():
        asked = [each for case in part for each in outcomes[id(case)]]
        rows.append([group, percent(bool(c.found(cluster)) for c in part for cluster in c.events), *figures(asked)])
        trust.append([group, *calibration(part)])
    for distance, (low, high) in DISTANCES.items():
        asked = [each for part in outcomes.values() for each in part if low <= each.pair.words_apart < high]
        rows.append([f"both: {distance}", "", *figures(asked)])
    header = [
        "documents",
        "events found",
        "questions",
        "order of the text",
        "`ask` right",
        "`ask` wrong",
        "forced choice",
    ]
    tables = {
        "questions": table(header, rows),
        "calibration": table(["documents", "under 0.85", "0.85 to 0.95", "0.95 or more"], trust),
    }
    for marker, text in tables.items():
        publish(marker, text) if name == "default" else print(text)
    if name == "encoder":
        publish("questions-encoder", table(header, [row for row in rows if row[0].startswith(("**", "whole"))]))


if __name__ == "__main__":
    main()
