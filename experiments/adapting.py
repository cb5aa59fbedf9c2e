"""Going on from a model against training from nothing, on E3C's clinical cases under their own labels.

    python -m experiments.adapting [MODEL]

does the same as these, and as they would with `--method ibt` in place of `--from`:

    tsp learn --from MODEL --train e3c:train -o e3c.tsp
    tsp predict e3c:test --model e3c.tsp --links relabel -o out/
    tsp evaluate e3c:test out/ --metric f1

E3C is for non-commercial use, so no model is saved.
"""

import argparse
import logging
import time
from collections.abc import Sequence
from typing import Any

import temporal_sp as tsp
from experiments.tables import publish, table


def measured(train: Sequence[tsp.Document], test: Sequence[tsp.Document], **how: Any) -> tuple[Any, float]:
    """The score with the pairs given, and the CPU seconds that training took."""
    start = time.process_time()
    model = tsp.learn(train, **how)
    seconds = time.process_time() - start
    return tsp.evaluate(test, [model.predict(document, links="relabel") for document in test], "f1"), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", nargs="?", default="default")
    parser.add_argument("--held-out", action="store_true", help="Score on a quarter of e3c:train, and only print.")
    given = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("temporal_sp.training").setLevel(logging.INFO)
    train = tsp.corpus("e3c:train")
    if given.held_out:
        train, test = [document for n, document in enumerate(train) if n % 4], list(train)[::4]
    else:
        test = tsp.corpus("e3c:test")
    results = {"`--method ibt`": measured(train, test, method="ibt")}
    results |= {f"`--from {name}`": measured(train, test, start=name) for name in ("sparse", given.model)}
    rows, (baseline, _) = [], results["`--method ibt`"]
    for name, (score, seconds) in results.items():
        gain = score.against(baseline)
        shown = "" if score is baseline else "{:+.1f} ({:+.1f} to {:+.1f})".format(gain.difference, *gain.interval)
        rows.append([name, f"{score.f1:.1f}", shown, f"{seconds:.0f} s"])
    text = table(["`tsp learn --train e3c:train`", "F1", "gain, with its 95% interval", "CPU time to train"], rows)
    if given.held_out:
        print(text)
    else:
        publish("adapting", text)


if __name__ == "__main__":
    main()
