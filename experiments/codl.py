"""What `tsp codl` does with no dev documents: its cost on TimeBank-Dense, and its effect on two other genres.

Each adapted model serves both tables. Rewrites them in docs/results.md.
"""

import json
import logging
import time
from collections.abc import Sequence
from functools import cache

import temporal_sp as tsp
from experiments.gold_timelines import Case
from experiments.lab import Run, gain
from experiments.parses import parsed, parsed_corpus
from experiments.questions import Outcome, figures, outcome
from experiments.score_model import answer
from experiments.tables import publish, table
from temporal_sp.corpora.corpus import corpus_sources
from temporal_sp.corpora.named import record_paths
from temporal_sp.corpora.registry import CORPORA
from temporal_sp.corpora.storage import data_folder
from temporal_sp.evaluation.awareness import Side, compare
from temporal_sp.evaluation.counts import Counts

MODELS = ("sparse", "default")
# Each genre of `passages:dev`, and the folder with unlabelled text of its kind.
GENRES = {"clinical": "case-reports", "fiction": "novels"}


def bare(document: tsp.Document) -> tsp.Document:
    return tsp.from_text(document.text, document.dct.value if document.dct else None, id=document.id)


@cache
def records(corpus: str, split: str) -> list[dict]:
    return [json.loads(line) for path in record_paths(CORPORA[corpus], split) for line in path.read_text().splitlines()]


def unseen(folder: str) -> list[tsp.Document]:
    """Without the files that the teacher learnt from, or any from the book or report of a passage that is scored."""
    learnt = {record["source"] for corpus in ("passages", "whole") for record in records(corpus, "train")}

    def work(source: str) -> str:
        return source.rpartition("-")[0] if folder == "novels" else source

    scored = {work(record["source"]) for record in records("passages", "dev")}
    sources = {
        f"unlabelled/{folder}/{path.name}": path for path in sorted(data_folder(f"unlabelled/{folder}").iterdir())
    }
    return [tsp.read(path) for source, path in sources.items() if source not in learnt and work(source) not in scored]


def on_dense(model: tsp.Model) -> Run:
    test = parsed_corpus("tbdense:test")
    answers = (answer(model, gold, "events and times", "dense") for gold in test)
    return Run(
        [compare(Side(gold.document.edges), Side(ours.edges)) for gold, ours in zip(test, answers, strict=True)], 0
    )


def on_passages(model: tsp.Model, genre: str) -> list[list[Outcome]]:
    """The outcomes of each passage's questions."""
    ids = {record["id"] for record in records("passages", "dev") if record["genre"] == genre}
    cases = (
        Case("passages", genre, gold, model.predict(bare(gold), profile="dense", words=parsed(bare(gold)).words))
        for gold in tsp.corpus("passages:dev")
        if gold.id in ids
    )
    return [[outcome(case, pair) for pair in case.questions] for case in cases]


def right_less_wrong(passages: Sequence[Sequence[Outcome]]) -> Run:
    """As counts whose F1 is 100 + right − wrong in percent, so that `gain` can resample them."""
    points = [(sum(1 + each.right - each.wrong for each in part), len(part)) for part in passages]
    return Run([Counts(*pair, *pair) for pair in points], 0)


def genre_row(model: tsp.Model, adapted: tsp.Model, genre: str) -> list[str]:
    before, after = (on_passages(each, genre) for each in (model, adapted))
    old, new = (figures([each for part in passages for each in part]) for passages in (before, after))
    changes = [f"{a} → {b}" for a, b in zip(old[2:], new[2:], strict=True)]
    net = gain([right_less_wrong(after)], [right_less_wrong(before)])
    return [genre, f"`{model.name}`", adapted.settings["codl"]["update"], *old[:2], *changes, net]


def main() -> None:
    logging.getLogger("temporal_sp").setLevel(logging.ERROR)
    silver = list(corpus_sources("silver"))
    first, other = [source.load() for source in silver[:100]], [bare(source.load()) for source in silver[-1200::12]]
    runs = [
        ("silver, as TimeML", first, "paper", None),
        ("silver, as TimeML", first, "tuned", None),
        ("other silver, as text", other, "tuned", None),
        ("a third of silver, as TimeML", [source.load() for source in silver[::3]], "tuned", None),
        *((folder.replace("-", " "), unseen(folder), "tuned", genre) for genre, folder in GENRES.items()),
    ]
    words = {text.text: parsed(text).words for _, texts, _, _ in runs for text in texts}
    harm, genres = [], []
    for model in map(tsp.load, MODELS):
        before = on_dense(model)
        for name, texts, recipe, genre in runs:
            start = time.process_time()
            adapted = tsp.codl(texts, model, recipe=recipe, words=words)
            seconds, after = time.process_time() - start, on_dense(adapted)
            scores = " → ".join(f"{Counts.total(run.counts).f1:.1f}" for run in (before, after))
            update, change = adapted.settings["codl"]["update"], gain([after], [before])
            harm.append([f"`{model.name}`", name, len(texts), recipe, update, scores, change, f"{seconds:.0f} s"])
            print(*harm[-1], flush=True)
            if genre:
                genres.append(genre_row(model, adapted, genre))
                print(*genres[-1], flush=True)
    header = ["model", "unlabelled text", "documents", "recipe", "update kept", "awareness", "change", "CPU time"]
    publish("codl-harm", table(header, harm))
    header = ["genre", "model", "update kept", "questions", "order of the text", "`ask` right", "`ask` wrong"]
    publish("codl-genres", table([*header, "forced choice", "change in right − wrong"], genres))


if __name__ == "__main__":
    main()
