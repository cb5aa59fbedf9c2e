"""`decode` on dense, noisy votes, such as a language model gives, against ordering the events by their wins.

Events have one true order. Each pair gets one vote for before or after, and some votes are flipped. Times are CPU
seconds, the longest of the runs.
"""

import time

import numpy as np

import temporal_sp as tsp
from experiments.lab import SEEDS
from experiments.tables import publish, table

CASES = ((20, 0.2), (100, 0.05), (100, 0.2), (100, 0.33), (300, 0.33))


def run(events: int, flipped: float, seed: int) -> tuple[float, float, bool, float]:
    """The share of pairs that counting wins gets right, that of `decode`, whether it is proven, and its time."""
    random = np.random.default_rng(seed)
    pairs = np.column_stack(np.triu_indices(events, 1))
    after = np.greater(*random.permutation(events)[pairs.T])
    votes = after ^ (random.random(len(pairs)) < flipped)
    wins = np.bincount(np.where(votes, pairs[:, 1], pairs[:, 0]), minlength=events)
    start = time.process_time()
    result = tsp.decode(pairs, np.eye(6)[votes.astype(int)])
    seconds = time.process_time() - start
    return (np.less(*wins[pairs.T]) == after).mean(), (result.labels == after).mean(), result.optimal, seconds


def main() -> None:
    rows = []
    for events, flipped in CASES:
        counting, ours, proven, seconds = np.transpose([run(events, flipped, seed) for seed in SEEDS])
        shares = (f"{100 * right.mean():.1f}%" for right in (counting, ours))
        rows.append(
            [events, f"{flipped:.0%}", *shares, f"{proven.sum():.0f} of {len(SEEDS)}", f"{seconds.max():.1f} s"]
        )
    header = ["events", "votes flipped", "right by counting wins", "right by `decode`", "proven optimal", "CPU time"]
    publish("votes", table(header, rows))


if __name__ == "__main__":
    main()
