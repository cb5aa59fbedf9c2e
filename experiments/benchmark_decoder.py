"""The decoder against the textbook ILP in PuLP with CBC, and its growth with the length of a document.

Times are CPU seconds in one run, with model building and child processes included. Needs the instances in
`$TSP_DATA/ilp`, and CBC, which PuLP 3 bundles; with PuLP 4, put `cbc` on the PATH.
"""

import resource
from collections.abc import Callable
from functools import partial
from itertools import cycle

import numpy as np
import pulp

import temporal_sp as tsp
from experiments.tables import publish, table
from temporal_sp.corpora.storage import data_root
from temporal_sp.inference.problem import Budget, Decoded, Problem, Solver
from temporal_sp.inference.textbook import solve_with_pulp
from temporal_sp.runtime.arrays import Floats, Ints

Instance = dict[str, np.ndarray]
RUNS = 5
SIZES = (600, 1200, 2400, 5000, 25000)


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


def against_cbc(instances: dict[str, Instance]) -> str:
    """The baseline is spared the cycle cuts, so it solves a slightly easier problem."""
    cbc = next(name for name in pulp.listSolvers(onlyAvailable=True) if name in ("PULP_CBC_CMD", "COIN_CMD"))
    times = []
    for name, instance in instances.items():
        pairs, scores = instance["pairs"].astype(np.int64), instance["scores"]
        budget = Budget(Solver(work_limit=10**9), len(pairs))
        slow, plain = timed(partial(solve_with_pulp, Problem(pairs), scores, budget, cbc, cycle_cuts=False))
        fast, ours = timed(partial(tsp.decode, pairs, scores), RUNS)
        if not np.allclose([plain.objective, ours.objective], [instance["optimum"], instance["optimum_satisfiable"]]):
            raise SystemExit(f"{name}: a solver missed the optimum")
        times.append((slow, fast))
        print(f"{name}: {slow:.2f} s against {1000 * fast:.1f} ms", flush=True)
    (slow, fast), ratios = np.sum(times, axis=0), np.divide(*np.transpose(times))
    row = [f"{slow:.1f} s", f"{fast:.3f} s", f"{slow / fast:,.0f}", f"{ratios.min():,.0f} to {ratios.max():,.0f}"]
    return table(["PuLP with CBC", "ours", "ratio", "ratio for single problems"], [row])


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


def growth(instances: dict[str, Instance]) -> str:
    rows = []
    for regime, name in (("vague_scored", "vague has a score"), ("vague_zero", "vague is worth 0")):
        chosen = [instance for key, instance in instances.items() if key.startswith(regime)]
        rows.append([name])
        for nodes in SIZES:
            pairs, scores = joined(chosen, nodes)
            seconds, result = timed(partial(tsp.decode, pairs, scores), 3)
            rows[-1].append(f"{1e6 * seconds / len(pairs):.0f}" + ("" if result.optimal else ", not proven"))
    return table(["microseconds a pair", *(f"{nodes:,} nodes" for nodes in SIZES)], rows)


def main() -> None:
    instances = {path.stem: dict(np.load(path)) for path in sorted((data_root() / "ilp").glob("vague_*.npz"))}
    if not instances:
        raise SystemExit(f"no instances in {data_root() / 'ilp'}")
    publish("decoder", f"{against_cbc(instances)}\n{growth(instances)}")


if __name__ == "__main__":
    main()
