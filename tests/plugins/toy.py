"""What another package would add: one of each, named in toy-1.0.dist-info/entry_points.txt."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import temporal_sp as tsp
from temporal_sp.corpora.record import CorpusRecord
from temporal_sp.formats.registry import Format
from temporal_sp.scorers.registry import ScorerKind

FORMAT = Format((".steps",), reader="toy:read_steps", writer="toy:write_steps")
SCHEME = tsp.Scheme({"THEN": "x.end <= y.start"}, "then")
CORPUS = CorpusRecord("Recipes", {"train": (f"{Path(__file__).parent}/*.steps",)}, scheme="then")
SCORER = ScorerKind("toy:Commonest", "toy:Counting")


def read_steps(file):
    """One word a line, in the order in which they happen."""
    text = file.text()
    words = [(text.index(word), word) for word in text.split()]
    events = tuple(tsp.Event(f"ei{n}", start, start + len(word), word) for n, (start, word) in enumerate(words))
    links = tuple(tsp.Link(f"ei{n}", f"ei{n + 1}", SCHEME["THEN"]) for n in range(len(events) - 1))
    return replace(tsp.from_text(text, id=file.stem.name), events=events, links=links, scheme=SCHEME)


def write_steps(document):
    return "".join(f"{document[a].text} {label} {document[b].text}\n" for a, b, label in document.edges).encode()


class Commonest:
    kind = "toy"

    def __init__(self, row):
        self.row = row

    def scores(self, parsed, pairs, head):
        return np.tile(self.row, (len(pairs), 1))

    def state(self):
        return {}, {"row": self.row}

    @classmethod
    def from_state(cls, settings, arrays):
        return cls(arrays["row"])


class Counting:
    refits = True

    def __init__(self, method, options, workers):
        self.settings = {}

    def fit(self, sets, seed):
        labels = [sets[0].scheme.number(link.relation) for parsed in sets[0].train for link in parsed.document.links]
        return Commonest(np.append(np.bincount(labels, minlength=sets[0].scheme.vague), -30.0))
