from dataclasses import replace

import pytest

import temporal_sp as tsp
from temporal_sp import Link, Relation, Scheme
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.language.annotator import Annotator
from temporal_sp.training.examples import gold_pairs
from tests.reasoning.documents import document


@pytest.fixture
def labels(harbour):
    def of(*extra, **options):
        document = tsp.read(harbour)
        document = replace(document, links=(*document.links, *(Link(a, b, Relation(r)) for a, b, r in extra)))
        gold, ids = gold_pairs(Annotator()(document), INTERVAL, **options), [node.id for node in document.nodes]
        return {(ids[i], ids[j]): INTERVAL.labels[label] for (i, j), label in zip(gold.pairs, gold.labels, strict=True)}

    return of


def test_an_annotators_label_stands_where_the_closure_knows_a_tighter_one():
    scheme = Scheme.load("e3c")
    links = [("a", "b", "CONTAINS"), ("b", "c", "CONTAINS"), ("a", "c", "OVERLAP"), ("d", "c", "BEGINS-ON")]
    story = replace(document("a b c d"), scheme=scheme, links=tuple(Link(a, b, scheme[r]) for a, b, r in links))
    gold = gold_pairs(Annotator(find=False)(story), scheme)
    assert gold.pairs[gold.stated].tolist() == [[0, 1], [0, 2], [1, 2], [2, 3]]
    assert [scheme.labels[n] for n in gold.labels[gold.stated]] == ["CONTAINS", "OVERLAP", "CONTAINS", "BEGINS-ON_INV"]


def test_gold_is_coarse_and_closed_and_leaves_unlinked_pairs_out(labels):
    found = labels(("ei13", "ei11", "AFTER"), ("ei14", "ei12", "AFTER"))
    assert (found["ei12", "ei13"], found["ei11", "ei13"], found["ei13", "ei14"]) == ("AFTER", "BEFORE", "BEFORE")
    assert ("ei14", "ei15") not in found
    assert ("ei13", "ei14") not in labels(("ei14", "ei12", "AFTER"), close=False)


def test_far_pairs_come_only_when_asked_for(labels):
    assert ("ei11", "ei14") not in labels(("ei14", "ei12", "AFTER"))
    assert labels(("ei14", "ei12", "AFTER"), far=30)["ei11", "ei14"] == "BEFORE"


def test_a_stated_vague_pair_stays(labels):
    assert labels(("ei14", "ei15", "VAGUE"))["ei14", "ei15"] == "VAGUE"


def test_contradictory_gold_is_trimmed_with_a_warning(labels, caplog):
    assert labels(("ei12", "ei11", "BEFORE")) == labels()
    assert "harbour: gold links that contradict earlier ones are left out of training: 1" in caplog.text
