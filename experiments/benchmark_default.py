"""The model `default` on raw text against spaCy on the same BLAS, and `tsp timeline` on ten times the documents.

Every figure is from this one run, so the machine should be otherwise idle. The text is TempEval-3's silver corpus.
Rewrites its tables in docs/results.md.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import temporal_sp as tsp
from experiments.benchmark import FLOOR, book, compared, contents, folder_of, predict
from experiments.lab import publish, table
from experiments.timing import costs
from temporal_sp.language.pipeline import DEFAULT_PIPELINE, locate_pipeline

FILES, DATED = 250, ("--dct-from", "filename")
by_default = partial(predict, model="default")


def predicting(root: Path, silver: list[tsp.Document]) -> list[list[str]]:
    chosen = silver[:: len(silver) // FILES][:FILES]
    folder, words = folder_of(root / "files", chosen), sum(len(document.text.split()) for document in chosen)
    one, two, floor = costs(
        by_default(folder, "serial", *DATED),
        by_default(folder, "parallel", *DATED, "--jobs", 2),
        ["-c", FLOOR, locate_pipeline(DEFAULT_PIPELINE), folder, "blas"],
    )
    if contents(root / "serial-out") != contents(root / "parallel-out"):
        raise SystemExit("two workers wrote other bytes than one")
    rows = [
        compared(f"{FILES} files ({words:,} words), against spaCy on NumPy's BLAS", one.seconds, floor.seconds, "s"),
        compared("peak memory for the same", one.megabytes, floor.megabytes, "MB"),
        compared("one worker, against two", one.seconds, two.seconds, "s"),
    ]
    books = [book(root / f"{size}.txt", chosen, size) for size in (1, 3_000, 30_000)]
    for profile in ("dense", "timeline"):
        start, small, large = costs(
            *(by_default(path, "book", "--dct", "2006-12-31", "--profile", profile) for path in books)
        )
        name = f"30,000 words in one document, against 3,000, profile `{profile}`"
        rows.append(compared(name, large.seconds - start.seconds, small.seconds - start.seconds, "s"))
    return [*rows, compared("peak memory for the last", large.megabytes, small.megabytes, "MB")]


def merging(root: Path, silver: list[tsp.Document]) -> list[list[str]]:
    """The whole job is predicting and then merging the saved predictions, which are timed apart, in CPU seconds."""
    found = {}
    for size in (100, 1000):
        folder = folder_of(root / f"{size}", silver[:size])
        [predicted] = costs(by_default(folder, f"{size}", *DATED, "--profile", "timeline"))
        [merged] = costs(["-m", "temporal_sp", "timeline", root / f"{size}-out", "-o", root / f"{size}.json"])
        found[size] = predicted.cpu_seconds + merged.cpu_seconds, merged
    (few, _), (many, merged) = found.values()
    return [
        compared("1,000 documents, against 100", many, few, "s"),
        compared("reading, merging and writing those 1,000, against the whole job", merged.cpu_seconds, many, "s"),
        compared("peak memory of merging 1,000, against 100", merged.megabytes, found[100][1].megabytes, "MB"),
    ]


def main() -> None:
    parts = {"predicting": predicting, "merging": merging}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    part = parser.parse_args().part
    with tempfile.TemporaryDirectory() as folder:
        rows = parts[part](Path(folder), list(tsp.corpus("silver")))
    publish(f"benchmark-{part}", table(["what", "this", "that", "ratio"], rows))


if __name__ == "__main__":
    main()
