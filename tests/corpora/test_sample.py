from collections import Counter
from itertools import combinations

import pytest
from lxml import etree

from temporal_sp.corpora.corpus import corpus
from temporal_sp.graph.points import satisfiable
from temporal_sp.graph.relations import Relation
from temporal_sp.runtime.places import ASSETS

PATHS = sorted((ASSETS / "sample").glob("*.tml"))
each_document = pytest.mark.parametrize("document", corpus(ASSETS / "sample"), ids=lambda document: document.id)


def relation_of(first, second):
    if first == second:
        return Relation.SIMULTANEOUS
    if first.end <= second.start:
        return Relation.BEFORE
    if second.end <= first.start:
        return Relation.AFTER
    if first.start <= second.start and second.end <= first.end:
        return Relation.INCLUDES
    if second.start <= first.start and first.end <= second.end:
        return Relation.IS_INCLUDED
    return Relation.VAGUE


def test_the_name_finds_fifteen_documents_in_two_splits():
    assert [document.id for document in corpus("sample")] == [path.stem for path in PATHS]
    assert (len(corpus("sample:train")), len(corpus("sample:dev"))) == (12, 3)


def test_each_split_has_all_six_labels():
    for split in ("sample:train", "sample:dev"):
        labels = Counter(link.relation for document in corpus(split) for link in document.links)
        assert set(labels) == {"BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS", "VAGUE"}


@each_document
def test_links_are_dense_and_in_text_order(document):
    *in_text, created = document.nodes
    # The files have one sentence a line.
    line = {node.id: document.text.count("\n", 0, node.start) for node in in_text}
    expected = [
        (first.id, second.id)
        for first, second in combinations(document.nodes, 2)
        if second is created or line[second.id] - line[first.id] < 2
    ]
    assert created.id == "t0"
    assert [(link.source, link.target) for link in document.links] == expected


@each_document
def test_links_agree_with_each_other_and_with_the_calendar(document):
    dated = [(a, b, relation_of(p, q)) for (a, p), (b, q) in combinations(document.periods.items(), 2)]
    assert dated
    assert satisfiable(document.edges + dated)


@each_document
def test_events_have_their_attributes(document):
    assert len(document.events) >= 12
    assert all(e.event_class and e.tense and e.aspect and e.polarity and e.pos for e in document.events)


def test_files_pass_the_schema(data):
    schema = etree.XMLSchema(etree.parse(data / "schema" / "tml.xsd"))
    assert [path.name for path in PATHS if not schema.validate(etree.parse(path))] == []
