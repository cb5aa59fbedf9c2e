"""The shipped models against spaCy on the same BLAS and on two workers, and how costs grow with the input.

Every figure is a ratio from this one run, so the machine should be otherwise idle. The text is TempEval-3's silver
corpus. Takes about twelve minutes, and rewrites its tables in docs/results.md.
"""

import argparse
import math
import os
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import temporal_sp as tsp
from experiments.tables import publish, table
from experiments.timing import Cost, costs
from temporal_sp.corpora.corpus import corpus_sources
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.language.pipeline import DEFAULT_PIPELINE, locate_pipeline

# The floor: read the same files, tag and parse them in batches with the same components, and write nothing.
FLOOR = """
import os
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import pathlib, sys, spacy
from temporal_sp.language.blas import use_numpys_blas
nlp = spacy.load(sys.argv[1], exclude=["ner", "senter"])
use_numpys_blas(nlp)
for _ in nlp.pipe((path.read_text() for path in sorted(pathlib.Path(sys.argv[2]).glob("*.txt"))), batch_size=16):
    pass
"""
FILES, DATED = 400, ("--dct-from", "filename")
Row = list[str]


def spread(count: int) -> list[tsp.Document]:
    sources = list(corpus_sources("silver"))
    return [source.load() for source in sources[:: len(sources) // count][:count]]


def folder_of(folder: Path, documents: list[tsp.Document]) -> Path:
    folder.mkdir()
    for number, document in enumerate(documents):
        (folder / f"{number:04}_{document.dct.value if document.dct else ''}.txt").write_text(document.text)
    return folder


def book(path: Path, documents: list[tsp.Document], words: int) -> Path:
    """Whole articles end to end, cut at that many words."""
    lines, total = [], 0
    for line in (line for document in documents for line in [*document.text.splitlines(), ""]):
        if total < words:
            lines.append(line)
            total += len(line.split())
    path.write_text("\n".join(lines))
    return path


def predict(path: Path, output: str, model: str, *options: object) -> list[object]:
    return ["-m", "temporal_sp", "predict", path, "-o", f"{path.parent / output}/", "--model", model, *options]


def floor(folder: Path) -> list[object]:
    return ["-c", FLOOR, locate_pipeline(DEFAULT_PIPELINE), folder]


def compared(what: str, first: float, second: float, unit: str = "s") -> Row:
    digits = 2 if unit == "s" and second < 1 else 1 if unit == "s" else 0
    row = [what, f"{first:.{digits}f} {unit}", f"{second:.{digits}f} {unit}", f"{first / second:.2f}"]
    print(*row, flush=True)
    return row


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def as_installed(root: Path) -> None:
    """Give the processes compiled bytecode and no PyTorch, which spaCy would import.

    A slower start would be added to both sides, and flatter every ratio against the floor.
    """
    (root / "torch.py").write_text("raise ImportError")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(root), os.environ.get("PYTHONPATH")]))
    os.environ["PYTHONPYCACHEPREFIX"] = str(root / "bytecode")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    costs(["-m", "temporal_sp", "timeline", folder_of(root / "warm", spread(2)), *DATED, "--jobs", 2])


def many_files(root: Path) -> list[Row]:
    one, folder = folder_of(root / "one", spread(1)), folder_of(root / "files", documents := spread(FILES))
    models, words = ("sparse", "default"), sum(len(document.text.split()) for document in documents)
    spacy, *ours = costs(floor(folder), *(predict(folder, m, m, *DATED) for m in models), shares=(0.7, 1, 2.5))
    loading, *starts = costs(floor(one), *(predict(one, model, model, *DATED) for model in models), runs=2)
    rows = []
    for model, job, start in zip(models, ours, starts, strict=True):
        # Short turns cost two cores more than one, so these runs alternate whole.
        commands = (predict(folder, f"{model}{n}", model, *DATED, "--jobs", n) for n in (1, 2))
        serial, parallel = costs(*commands, runs=2, shares=(math.inf, math.inf))
        if contents(root / f"{model}1") != contents(root / f"{model}2"):
            raise SystemExit("two workers wrote other bytes than one")
        rows += [
            compared(f"`{model}`: {FILES} files ({words:,} words), against spaCy", job.seconds, spacy.seconds),
            compared("peak memory for the same", job.megabytes, spacy.megabytes, "MB"),
            compared("one worker, against two", serial.seconds, parallel.seconds),
            compared("one short file, against spaCy", start.seconds, loading.seconds),
        ]
    return rows


def grown(what: str, start: Cost, small: Cost, large: Cost) -> Row:
    """Start-up, which would flatter the ratio, is taken off both sides."""
    return compared(what, large.seconds - start.seconds, small.seconds - start.seconds)


def long_documents(root: Path) -> list[Row]:
    documents, rows = spread(500), []
    books = {words: book(root / f"{words}.txt", documents, words) for words in (1, 3_000, 10_000, 30_000, 100_000)}
    linked = {words: root / "fallback" / f"{words}.tml" for words in books}
    for short, inputs, name, model, options, what in (
        (10_000, books, "sparse", "sparse", (), ""),
        (3_000, books, "fallback", "sparse", ("--work-limit", 0), ", with the solver's fallback"),
        (3_000, linked, "kept", "sparse", ("--work-limit", 0, "--links", "keep"), ", with the fallback and kept links"),
        (3_000, books, "dense", "default", (), ""),
        (3_000, books, "timeline", "default", ("--profile", "timeline"), ", profile `timeline`"),
    ):
        commands = (predict(inputs[n], name, model, "--dct", "2006-12-31", *options) for n in (1, short, 10 * short))
        start, small, large = costs(*commands, shares=(0.5, 0.8, 2))
        rows.append(grown(f"`{model}`: {10 * short:,} words in one document{what}", start, small, large))
    rows.append(compared("peak memory for the last", large.megabytes, small.megabytes, "MB"))
    short, long = (tsp.read(root / "sparse" / f"{words}.tml") for words in (10_000, 100_000))
    return [*rows, compared("scoring 100,000 words by awareness", _scoring(long), _scoring(short))]


def _scoring(gold: tsp.Document) -> float:
    """CPU seconds, for an answer that lacks a fifth of the links and has a random label on a tenth of the rest."""
    chance = random.Random(0)
    links = [link for link in gold.links if chance.random() < 0.8]
    links = [replace(x, relation=chance.choice(INTERVAL.definite)) if chance.random() < 0.1 else x for x in links]
    answer, seconds = replace(gold, links=tuple(links)), []
    for _ in range(2):
        start = time.process_time()
        tsp.evaluate([gold], [answer], metric="awareness")
        seconds.append(time.process_time() - start)
    return min(seconds)


def many_reports(root: Path) -> list[Row]:
    """Neighbours in the corpus are often reports of one story, which is the hard case for merging."""
    documents = [source.load() for source in list(corpus_sources("silver"))[:200]]
    folders = (folder_of(root / f"reports{count}", documents[:count]) for count in (1, 20, 200))
    commands = (["-m", "temporal_sp", "timeline", folder, *DATED, "-o", f"{folder}.json"] for folder in folders)
    return [grown("`tsp timeline` on 200 files", *costs(*commands, shares=(0.4, 0.6, 2)))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["floor", "growth"], help="rewrite one of the two tables")
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as folder:
        as_installed(root := Path(folder))
        if only != "growth":
            publish("benchmark", table(["what", "this", "that", "ratio"], many_files(root)))
        if only != "floor":
            rows = long_documents(root) + many_reports(root)
            publish("growth", table(["what", "this", "a tenth of the input", "ratio"], rows))


if __name__ == "__main__":
    main()
