"""Train and measure the event tagger.

python -m experiments.event_tagger train    write temporal_sp/assets/events.npz from te3:train and silver
python -m experiments.event_tagger score    its figures on platinum, and those on which its settings were chosen
"""

import argparse
import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from experiments.parses import parsed_corpus
from experiments.tables import RESULTS, publish, table
from temporal_sp.corpora.storage import data_folder
from temporal_sp.document.records import Document
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.entities import event_counts
from temporal_sp.language.events import SHIPPED_FILE, EventTagger, shipped_tagger
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.files import write_atomically
from temporal_sp.training.tagger import train_tagger

RESAMPLES = 2000
ATTRIBUTES = ("class", "tense", "aspect", "polarity")


def bare(document: Document) -> Document:
    return Document(document.id, document.text)


def report(trained_on: str, scored_on: str, tagger: EventTagger, documents: Sequence[Parsed]) -> list[str]:
    """TempEval-3's task B from bare text, with a 95% bootstrap interval over documents for the extent."""
    counts = [
        event_counts(gold.document, replace(gold.document, events=tagger.find(bare(gold.document), gold.words)))
        for gold in documents
    ]
    totals = {key: Counts.total(document[key] for document in counts) for key in counts[0]}
    draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    resampled = np.array([document["extent"] for document in counts])[draws].sum(axis=1)
    low, high = np.percentile([Counts(*row).f1 for row in resampled.tolist()], [2.5, 97.5])
    extent = totals["extent"]
    found = [f"{extent.precision:.1f}", f"{extent.recall:.1f}", f"{extent.f1:.1f} ({low:.1f} to {high:.1f})"]
    return [trained_on, scored_on, *found, *(f"{totals[key].f1:.1f}" for key in ATTRIBUTES)]


def train() -> None:
    tagger = train_tagger(parsed_corpus("te3:train"), silver=parsed_corpus("silver"))
    file = io.BytesIO()
    np.savez_compressed(file, **tagger.arrays())
    write_atomically(SHIPPED_FILE, file.getvalue())
    print(f"{SHIPPED_FILE.name}: {SHIPPED_FILE.stat().st_size / 1e6:.1f} MB")


def score() -> None:
    training, dev = parsed_corpus("te3:train"), parsed_corpus("te3:dev")
    in_aquaint = {path.stem for path in data_folder("te3/aquaint").glob("*.tml")}
    aquaint = [parsed for parsed in training if parsed.document.id in in_aquaint]
    timebank = [parsed for parsed in training if parsed.document.id not in in_aquaint]
    shipped = "`te3:train` and `silver` (shipped)"
    rows = [
        report(shipped, "`te3:test`", shipped_tagger(), parsed_corpus("te3:test")),
        report(shipped, "`te3:dev`", shipped_tagger(), dev),
        report("`te3:train`", "`te3:dev`", train_tagger(training), dev),
        report("12 TimeBank documents", "`te3:dev`", train_tagger(timebank[:: len(timebank) // 12][:12]), dev),
        report("TimeBank", "AQUAINT", train_tagger(timebank), aquaint),
        report("AQUAINT", "TimeBank", train_tagger(aquaint), timebank),
    ]
    header = ["trained on", "scored on", "precision", "recall", "extent F1", *ATTRIBUTES]
    publish("tagger", table(header, rows), RESULTS.with_name("events.md"))


if __name__ == "__main__":
    steps = {step.__name__: step for step in (train, score)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=steps)
    steps[parser.parse_args().step]()
