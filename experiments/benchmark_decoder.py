"""The decoder against the textbook ILP in PuLP with CBC, and its growth with the length of a document.

Times are CPU seconds in one run, with model building and child processes included. Needs the instances in
`$TSP_DATA/ilp`, and CBC, which PuLP 3 bundles; with PuLP 4, put `cbc` on the PATH.
"""

import argparse
import resource
from collections.abc import Callable
from functools import partial
from itertools import cycle

import numpy as np
import pulp

import temporal_sp as tsp
from temporal_sp.arrays import Floats, Ints
from temporal_sp.corpora.storage import data_root
from temporal_sp.inference.problem import Budget, Decoded, Problem, Solver
from temporal_sp.inference.textbook import solve_with_pulp

Instance = dict[str, np.ndarray]
RUNS = 5


def timed(function: Callable[[], Decoded], runs: int = 1) -> tuple[float, Decoded]:
    """The median time of some runs, and the result."""

    def clock() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    times = []
    for _ in range(runs):
        start, result = clock(), function()
        times.append(clock() - start)
    return float(np.median(times)), result


def against_cbc(instances: dict[str, Instance]) -> None:
    """The baseline is spared the cycle cuts, so it solves a slightly easier problem."""
    cbc = next(name for name in pulp.listSolvers(onlyAvailable=True) if name in ("PULP_CBC_CMD", "COIN_CMD"))
    totals = np.zeros(2)
    print(f"{'instance':<46}{'pairs':>6}{'PuLP+CBC s':>12}{'ours ms':>9}{'ratio':>7}")
    for name, instance in instances.items():
        pairs, scores = instance["pairs"].astype(np.int64), instance["scores"]
        budget = Budget(Solver(work_limit=10**9), len(pairs))
        slow, plain = timed(partial(solve_with_pulp, Problem(pairs), scores, budget, cbc, cycle_cuts=False))
        fast, ours = timed(partial(tsp.decode, pairs, scores), RUNS)
        if not np.allclose([plain.objective, ours.objective], [instance["optimum"], instance["optimum_satisfiable"]]):
            raise SystemExit(f"{name}: a solver missed the optimum")
        totals += slow, fast
        print(f"{name:<46}{len(pairs):6}{slow:12.2f}{1000 * fast:9.1f}{slow / fast:7.0f}", flush=True)
    print(f"{'total':<52}{totals[0]:12.2f}{1000 * totals[1]:9.1f}{totals[0] / totals[1]:7.0f}")


def joined(instances: list[Instance], nodes: int) -> tuple[Ints, Floats]:
    """Documents end to end, sharing one creation time, until there are that many nodes."""
    pairs, scores, offset = [], [], 0
    for instance in cycle(instances):
        if offset >= nodes:
            break
        dct = instance["pairs"].max()
        pairs.append(np.where(instance["pairs"] == dct, 10**7, instance["pairs"] + offset))
        scores.append(instance["scores"])
        offset += dct
    return np.concatenate(pairs), np.concatenate(scores)


def growth(instances: dict[str, Instance]) -> None:
    print(f"\n{'scores':<14}{'nodes':>7}{'pairs':>8}{'s':>8}{'µs a pair':>11}  optimal")
    for regime in ("vague_scored", "vague_zero"):
        chosen = [instance for name, instance in instances.items() if name.startswith(regime)]
        for nodes in (600, 1200, 2400, 5000, 25000):
            pairs, scores = joined(chosen, nodes)
            seconds, result = timed(partial(tsp.decode, pairs, scores), 3)
            size = f"{len(np.unique(pairs)):7}{len(pairs):8}"
            print(f"{regime:<14}{size}{seconds:8.2f}{1e6 * seconds / len(pairs):11.1f}  {result.optimal}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--growth-only", action="store_true")
    instances = {path.stem: dict(np.load(path)) for path in sorted((data_root() / "ilp").glob("vague_*.npz"))}
    if not instances:
        raise SystemExit(f"no instances in {data_root() / 'ilp'}")
    if not parser.parse_args().growth_only:
        against_cbc(instances)
    growth(instances)


if __name__ == "__main__":
    main()
