"""The model `sparse` on raw text against spaCy alone, on two workers, on long documents and on many.

Every figure is a ratio of whole processes timed in this one run, so the machine should be otherwise idle. The text is
TempEval-3's silver corpus. Rewrites its table in docs/results.md.
"""

import argparse
import tempfile
from pathlib import Path

import temporal_sp as tsp
from experiments.lab import publish, table
from experiments.timing import costs
from temporal_sp.language.pipeline import DEFAULT_PIPELINE, locate_pipeline

# The floor: read the same files, tag and parse them in batches with the same components, and write nothing.
FLOOR = """
import os
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import pathlib, sys, spacy
nlp = spacy.load(sys.argv[1], exclude=["ner", "senter"])
if sys.argv[3:]:
    from temporal_sp.language.blas import use_numpys_blas
    use_numpys_blas(nlp)
for _ in nlp.pipe((path.read_text() for path in sorted(pathlib.Path(sys.argv[2]).glob("*.txt"))), batch_size=16):
    pass
"""
FEW = 250


def predict(path: Path, output: str, *options: object, model: str = "sparse") -> list[object]:
    return ["-m", "temporal_sp", "predict", path, "-o", path.parent / f"{output}-out", "--model", model, *options]


def folder_of(folder: Path, documents: list[tsp.Document]) -> Path:
    folder.mkdir()
    for number, document in enumerate(documents):
        (folder / f"{number:04}_{document.dct.value if document.dct else ''}.txt").write_text(document.text)
    return folder


def book(path: Path, documents: list[tsp.Document], words: int) -> Path:
    """Whole articles end to end, until there are that many words."""
    texts, total = [], 0
    for document in documents:
        if total < words:
            texts.append(document.text)
            total += len(document.text.split())
    path.write_text("\n\n".join(texts))
    return path


def compared(what: str, first: float, second: float, unit: str) -> list[str]:
    row = [what, f"{first:.1f} {unit}", f"{second:.1f} {unit}", f"{first / second:.2f}"]
    print(*row, flush=True)
    return row


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def many_documents(root: Path, silver: list[tsp.Document]) -> list[list[str]]:
    floor, dated = ("-c", FLOOR, locate_pipeline(DEFAULT_PIPELINE)), ("--dct-from", "filename")
    one, few, everything = (folder_of(root / f"{n}", silver[:: len(silver) // n][:n]) for n in (1, FEW, len(silver)))
    start, loading = costs(predict(one, "one", *dated), [*floor, root / "nothing"], runs=10)
    [small] = costs(predict(few, "few", *dated))
    whole, two, stock, quickened = costs(
        predict(everything, "serial", *dated),
        predict(everything, "parallel", *dated, "--jobs", 2),
        [*floor, everything],
        [*floor, everything, "blas"],
    )
    if contents(root / "serial-out") != contents(root / "parallel-out"):
        raise SystemExit("two workers wrote other bytes than one")
    words = sum(len(document.text.split()) for document in silver)
    return [
        compared(f"{len(silver):,} files ({words:,} words), against spaCy alone", whole.seconds, stock.seconds, "s"),
        compared("the same, against spaCy on NumPy's BLAS", whole.seconds, quickened.seconds, "s"),
        compared("one short file, against loading the pipeline", start.seconds, loading.seconds, "s"),
        compared("one worker, against two", whole.seconds, two.seconds, "s"),
        compared(f"peak memory for {len(silver):,} files, against {FEW}", whole.megabytes, small.megabytes, "MB"),
    ]


def long_documents(root: Path, silver: list[tsp.Document]) -> list[list[str]]:
    """Start-up, which would flatter the short text, is taken off both sides."""
    mixed, rows = [document for offset in range(10) for document in silver[offset::10]], []
    books = {words: book(root / f"{words}.txt", mixed, words) for words in (1, 5_000, 20_000, 50_000, 200_000)}
    linked = {words: root / "book-out" / f"{words}.tml" for words in books}
    for short, inputs, options, what in (
        (5_000, books, ("-f", "tml"), "as TimeML"),
        (20_000, books, ("-f", "json"), "as JSON with date bounds"),
        (5_000, books, ("--work-limit", 0), "with the solver's fallback"),
        (5_000, linked, ("--work-limit", 0, "--links", "keep"), "with the fallback and kept links"),
    ):
        commands = (predict(inputs[n], "book", "--dct", "2006-12-31", *options) for n in (1, short, 10 * short))
        start, small, large = costs(*commands)
        name = f"{10 * short:,} words in one document, against {short:,}, {what}"
        rows.append(compared(name, large.seconds - start.seconds, small.seconds - start.seconds, "s"))
        if short == 20_000:
            rows.append(compared("peak memory for the same", large.megabytes, small.megabytes, "MB"))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["many", "long"], help="print one half, and save nothing")
    only, silver = parser.parse_args().only, list(tsp.corpus("silver"))
    with tempfile.TemporaryDirectory() as folder:
        halves = {"many": many_documents, "long": long_documents}
        rows = [row for name, half in halves.items() if only in (None, name) for row in half(Path(folder), silver)]
    if not only:
        publish("benchmark", table(["what", "this", "that", "ratio"], rows))


if __name__ == "__main__":
    main()
