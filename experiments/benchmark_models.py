"""Words a second and peak memory of some models, for the whole job on raw text, each in a process of its own."""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import temporal_sp as tsp
from experiments.tables import publish, table
from temporal_sp.corpora.corpus import corpus_sources

SECONDS = 12


def measured(name: str) -> list[str]:
    """CPU time over silver articles, after a first one has loaded everything."""
    model, words, start = tsp.load(name), 0, None
    for document in (source.load() for source in list(corpus_sources("silver"))[::5]):
        model.predict(tsp.from_text(document.text, document.dct.value, id=document.id))
        words, start = (words + len(document.text.split()), start) if start else (0, time.process_time())
        if (spent := time.process_time() - start) > SECONDS:
            break
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return [f"`{Path(name).stem}`", f"{words / spent:,.0f}", f"{megabytes:,.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", metavar="NAME|FILE")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        rows = list(processes.map(measured, parser.parse_args().models))
    publish("models", table(["model", "words a second", "peak memory"], rows))


if __name__ == "__main__":
    main()
