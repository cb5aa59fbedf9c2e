"""The test scores of a model, on the profiles that it has. Those of the shipped ones go into docs/results.md."""

import argparse
from dataclasses import replace

import temporal_sp as tsp
from experiments.lab import closure_pairs
from experiments.parses import parsed_corpus
from experiments.tables import publish, table
from temporal_sp.language.parsing import Parsed
from temporal_sp.model.file import shipped_models

# Corpus, what the model is given, profile, metrics.
MEASURES = (
    ("tbdense:test", "its list of pairs", "dense", ("awareness", "awareness-te3")),
    ("tbdense:test", "events and times", "dense", ("awareness",)),
    ("tbdense:test", "its list of pairs", "dense-labels", ("accuracy",)),
    ("te3:test", "events and times", "te3", ("awareness", "awareness-te3")),
    ("te3:test", "the annotated pairs", "te3", ("awareness", "awareness-te3")),
    ("te3:test", "the closure's pairs", "te3", ("awareness", "awareness-te3")),
    ("te3:test", "bare text", "te3", ("awareness", "events", "timexes")),
    ("matres:test", "its list of pairs", "matres", ("f1",)),
    ("tdd-man:test", "its list of pairs", "tdd-man", ("f1",)),
    ("omnitemp:test", "its list of pairs", "omnitemp", ("f1",)),
)


def answer(model: tsp.Model, gold: Parsed, given: str, profile: str) -> tsp.Document:
    document, links = replace(gold.document, links=()), "replace"
    if given == "events and times":
        document = replace(document, pairs=None)
    elif given == "bare text":
        document = tsp.from_text(document.text, document.dct.value, id=document.id)
    elif given != "its list of pairs":
        pairs = closure_pairs(gold) if given == "the closure's pairs" else [k.edge[:2] for k in gold.document.links]
        document, links = (
            replace(document, links=tuple(tsp.Link(a, b, tsp.Relation.VAGUE) for a, b in pairs)),
            "relabel",
        )
    return model.predict(document, profile=profile, links=links, annotate=given == "bare text", words=gold.words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="default")
    name = parser.parse_args().model
    model, rows = tsp.load(name), []
    for corpus, given, profile, metrics in (measure for measure in MEASURES if measure[2] in model.profiles):
        gold = parsed_corpus(corpus)
        answers = [answer(model, parsed, given, profile) for parsed in gold]
        for metric in metrics:
            score = tsp.evaluate([parsed.document for parsed in gold], answers, metric)
            figures = (f"{figure:.1f}" for figure in (score.precision, score.recall, score.f1))
            interval = "{:.1f}–{:.1f}".format(*score.interval)
            rows.append([corpus, given, profile, metric, *figures, interval, len(score.contradictory)])
    header = ["corpus", "given", "profile", "metric", "P", "R", "F1", "95% interval", "contradictory"]
    if name in shipped_models():
        publish(name, table(header, rows))
    else:
        print(table(header, rows))


if __name__ == "__main__":
    main()
