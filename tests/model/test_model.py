"""The shipped model, through the public API."""

import json
import random
from dataclasses import replace
from zipfile import ZipFile

import pytest
from lxml import etree

import temporal_sp as tsp
from temporal_sp import Link, Relation
from temporal_sp.graph.closure import Closure
from temporal_sp.model.file import model_path
from temporal_sp.runtime.errors import ContradictionError, InputError


def relation(document, a, b):
    """The written link between two words or ids."""
    ids = {node.text: node.id for node in document.nodes} | {node.id: node.id for node in document.nodes}
    links = {link.edge[:2]: link.relation for link in document.links}
    return links.get((ids[a], ids[b]))


def test_every_public_name_resolves():
    assert all(getattr(tsp, name) is not None for name in tsp.__all__)


@pytest.mark.parametrize(
    ("text", "first", "second", "expected"),
    [
        ("The pump failed before the cellar flooded.", "failed", "flooded", "BEFORE"),
        ("The cellar flooded after the pump failed.", "flooded", "failed", "AFTER"),
        ("Before the cellar flooded, the pump failed.", "flooded", "failed", "AFTER"),
        ("Mia locked the shop, then cycled home.", "locked", "cycled", "BEFORE"),
        ("The mill opened in 1921 and closed in 1958.", "opened", "closed", "BEFORE"),
        ("The mill closed in 1958 and opened in 1921.", "closed", "opened", "AFTER"),
    ],
)
@pytest.mark.parametrize("dct", [None, "2024-03-05"])
def test_plain_sentences(model, text, first, second, expected, dct):
    document = model.predict(tsp.from_text(text, dct))
    assert [event.text for event in document.events] == [first, second]
    assert relation(document, first, second) == expected
    assert any(link.target == "t0" for link in document.links) == bool(dct)


def test_a_date_with_an_abbreviation(model):
    document = model.predict(tsp.from_text("The lease ended Sept. 14 and the tenants left.", "2020-11-02"))
    assert [timex.value for timex in document.timexes] == ["2020-09-14"]
    assert relation(document, "ended", "Sept. 14") == "IS_INCLUDED"


def test_next_week_across_the_new_year(model):
    document = model.predict(tsp.from_text("We reopen next week.", "2020-12-30"))
    assert (document.timexes[0].value, relation(document, "next week", "t0")) == ("2021-W01", "AFTER")


def test_output_from_text_reads_back_the_same(model, tmp_path):
    document = model.predict(tsp.from_text("Sales at B&Q fell in early 2018.\r\nCafé 🙂 owners <i>complained</i>."))
    assert (document.timexes[0].value, document.timexes[0].mod) == ("2018", "START")
    assert all(document.text[node.start : node.end] == node.text for node in document.nodes)
    for name in ("out.tml", "out.json"):
        tsp.write(document, tmp_path / name)
        assert tsp.read(tmp_path / name) == document


def test_output_from_text_passes_the_schema(model, data, tmp_path):
    schema = etree.XMLSchema(file=str(data / "schema" / "tml.xsd"))
    for text in ["Sales at B&Q fell in early 2018.", "", *(document.text for document in tsp.corpus("te3:dev")[:5])]:
        tsp.write(model.predict(tsp.from_text(text, "2019-01-07")), tmp_path / "out.tml")
        schema.assertValid(etree.parse(tmp_path / "out.tml"))


@pytest.mark.parametrize("text", ["", " \n", "Blue sky.", "?!"])
def test_text_with_nothing_in_it(model, text):
    document = model.predict(tsp.from_text(text, "2024-03-05"))
    assert (document.events, document.links) == ((), ())


@pytest.mark.parametrize(
    "text", ["Die Pumpe fiel aus, bevor der Keller am Montag unter Wasser stand.", "水泵坏了，地下室被淹了。"]
)
def test_other_languages_get_a_warning(model, text, caplog):
    assert tsp.check(model.predict(tsp.from_text(text))).consistent
    assert "does not look like English" in caplog.text


@pytest.mark.parametrize("missing", ["events", "timexes"])
def test_what_is_missing_is_added_and_what_is_there_stays(model, harbour, missing):
    whole = tsp.read(harbour)
    part = replace(whole, links=(), **{missing: ()})
    found, other = model.predict(part), {"events": "timexes", "timexes": "events"}[missing]
    assert getattr(found, other) == getattr(whole, other)
    assert {node.text for node in getattr(found, missing)} >= {node.text for node in getattr(whole, missing)}
    assert getattr(model.predict(part, annotate=False), missing) == ()


def test_replace_is_blind_to_the_links_it_is_given_and_writes_text_order(model, harbour):
    document = tsp.read(harbour)
    found = model.predict(document)
    assert found.links == model.predict(replace(document, links=())).links
    places = [(document.numbers[link.source], document.numbers[link.target]) for link in found.links]
    assert places == sorted(places)
    assert all(i < j for i, j in places)


def test_relabel_is_blind_to_labels_direction_and_order(model):
    document = tsp.corpus("sample")[0]
    scrambled = [Link(link.target, link.source, Relation.IDENTITY) for link in document.links]
    random.Random(0).shuffle(scrambled)
    found = model.predict(document, links="relabel").links
    assert found == model.predict(replace(document, links=tuple(scrambled)), links="relabel").links
    assert [link.edge[:2] for link in found] == [link.edge[:2] for link in document.links]
    assert all(link.relation != "VAGUE" for link in found)


def test_keep_solves_around_a_correction(model, harbour):
    correction = Link("ei15", "ei11", Relation.IBEFORE)
    found = model.predict(replace(tsp.read(harbour), links=(correction,)), links="keep", vague_threshold=0)
    assert found.links[0] == correction
    assert len(found.links) > 10
    assert tsp.check(found).consistent


def test_contradictory_kept_links_get_the_cycle(model, harbour):
    document = tsp.read(harbour)
    with pytest.raises(ContradictionError, match="damaged"):
        model.predict(replace(document, links=(*document.links, Link("ei12", "ei11", Relation.BEFORE))), links="keep")


def test_listed_pairs_may_come_out_vague(model, harbour):
    found = model.predict(tsp.read(harbour), pairs=[("ei15", "ei11"), ("t1", "t2")], vague_threshold=9)
    assert [link.edge for link in found.links] == [("ei11", "ei15", "VAGUE"), ("t1", "t2", "BEFORE")]
    with pytest.raises(InputError, match="names e1"):
        model.predict(tsp.read(harbour), pairs=[("e1", "t0")])


def test_a_higher_threshold_only_drops_links(model):
    document = tsp.corpus("sample")[4]
    loose, usual, strict = (set(model.predict(document, vague_threshold=t).links) for t in (0, None, 0.8))
    assert strict < usual
    assert len(usual) < len(loose)


def test_a_result_that_is_unproven_or_contradictory_says_so(model, caplog):
    documents = tsp.corpus("sample:dev")
    hurried = [model.predict(d, work_limit=0, vague_threshold=0) for d in documents]
    assert not all(d.prediction.optimal for d in hurried)
    assert all(tsp.check(d).consistent for d in hurried)
    local = [model.predict(d, ilp=False, vague_threshold=0) for d in documents]
    assert [d.prediction.consistent for d in local] == [tsp.check(d).consistent for d in local] != [True] * 3
    assert "not proven optimal" in caplog.text
    assert "contradict each other" in caplog.text


def test_both_solvers_give_the_same_links(model, harbour):
    assert model.predict(tsp.read(harbour), solver="pulp").links == model.predict(tsp.read(harbour)).links


def test_explanations_turn_with_the_pair(model, harbour):
    document = model.predict(tsp.read(harbour))
    forward, backward = model.explain(document, "ei12", "ei13"), model.explain(document, "ei13", "ei12")
    assert (forward.local, backward.local) == ("AFTER", "BEFORE")
    assert forward.features == backward.features
    assert any(name.startswith("cue=stated AFTER") and weight > 0 for name, weight in forward.features)


def test_the_graph_of_a_long_text_is_consistent_with_its_dates(model):
    text = "\n\n".join(document.text for document in tsp.corpus("sample"))
    found = model.predict(tsp.from_text(text, "2024-03-05"), vague_threshold=0)
    closure = Closure(found.edges)
    assert len(found.links) > 1000
    assert all(closure.entails(*edge) for edge in found.edges)
    assert not tsp.check(found).warnings


def test_the_shipped_model_has_its_profiles_and_saw_no_held_out_document(model, data):
    assert list(model.profiles) == ["dense", "dense-labels", "te3", "matres", "tdd-man", "omnitemp", "timeline"]
    names = ("tbdense:test", "te3:test", "te3:dev", "passages:dev", "whole:dev", "omnitemp:test", "ecbplus:test")
    held = {document.id for name in names for document in tsp.corpus(name)}
    assert len(model.training_documents) > 200
    assert not held & model.training_documents


def test_each_shipped_model_names_the_documents_of_the_one_that_it_learnt_from(model):
    # Loading `encoder` would need its pretrained weights.
    with ZipFile(model_path("encoder")) as archive:
        teachers = set(json.loads(archive.read("model.json"))["training_documents"])
    assert teachers
    assert teachers < tsp.load("sparse").training_documents <= model.training_documents


def test_the_date_order_of_reading_reaches_the_text(model, tmp_path):
    (path := tmp_path / "a.txt").write_text("He left on 03/05/2024.")
    for document in (tsp.read(path, date_order="day-first"), tsp.from_text(path.read_text(), date_order="day-first")):
        assert model.predict(document).timexes[0].value == "2024-05-03"


def test_an_event_is_named_by_its_id_its_words_or_its_record(model):
    document = model.predict(tsp.from_text("The pump failed before the cellar flooded."))
    for ends in (("ei1", "ei2"), ("e1", "e2"), ("failed", "flooded"), document.events):
        assert tsp.ask(document, *ends).relation == model.explain(document, *ends).relation == "BEFORE"


@pytest.mark.parametrize(
    "call", [tsp.check, tsp.repair, tsp.date_bounds, lambda d: tsp.ask(d, "a", "b"), lambda d: tsp.write(d, "a.json")]
)
def test_what_is_no_document_is_refused(call):
    with pytest.raises(InputError, match="takes one Document"):
        call("story.tml")


def test_a_report_is_true_if_the_links_agree(harbour):
    document = tsp.read(harbour)
    source, target, relation = document.links[2].edge
    assert tsp.check(document)
    assert not tsp.check(replace(document, links=(*document.links, Link(target, source, relation))))
