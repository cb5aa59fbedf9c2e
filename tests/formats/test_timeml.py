import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import temporal_sp as tsp
from temporal_sp import Event, Link, Relation, Timex
from temporal_sp.document.records import Prediction
from temporal_sp.formats.timeml.reader import read_timeml
from temporal_sp.formats.timeml.writer import write_timeml
from temporal_sp.runtime.errors import InputError


def read(markup):
    return read_timeml(markup.encode() if isinstance(markup, str) else markup, "doc.tml")


def meaning(document):
    """What a document says, whatever its offsets."""
    assert all(document.text[node.start : node.end] == node.text for node in document.events + document.timexes)
    nodes = [replace(node, start=0, end=0) for node in document.nodes]
    return document.id, nodes, document.links


def test_reads_through_instances(harbour):
    document = tsp.read(harbour)
    assert (document.id, document.dct.value) == ("harbour", "2024-03-05")
    assert [node.id for node in document.nodes] == ["ei11", "t1", "ei12", "ei13", "ei14", "ei15", "t2", "t0"]
    assert replace(document["ei15"], start=0, end=0) == Event(
        "ei15", 0, 0, "reopen", "e5", "OCCURRENCE", "FUTURE", "NONE", "POS", "", "VERB"
    )
    assert document.links[2].edge == ("ei12", "ei13", Relation.IAFTER)
    assert "Harbour to reopen" not in document.text


SAME = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
    "latin-1": lambda text: text.replace("UTF-8", "ISO-8859-1").replace("council", "mairie é").encode("latin-1"),
    "blank lines first": lambda text: "\n\n  " + text,
    "small letters": lambda text: re.sub(r"<(?!\?)[^>]*>", lambda tag: tag[0].lower(), text),
    "namespace": lambda text: text.replace("<TimeML>", '<TimeML xmlns="urn:example">'),
    "sentence tags": lambda text: text.replace("A storm", "<s>A <b>storm</b>").replace(". Officials", ".</s>Officials"),
    "comments": lambda text: text.replace("the port", "the <!-- sic --><?note x?>port"),
    "no TEXT": lambda text: re.sub("</?TEXT>", "", text),
    "TEXT in a wrapper": lambda text: text.replace("<TEXT>", "<BODY><TEXT>").replace("</TEXT>", "</TEXT></BODY>"),
    "creation time in the body": lambda text: re.sub(r"<DCT>(.*)</DCT>(.*<TEXT>)", r"\2\1", text, flags=re.DOTALL),
    "links name events": lambda text: re.sub(r'(eventInstanceID|relatedToEventInstance)="ei1', r'\1="e', text),
    "links by eventID": lambda text: re.sub(r'eventInstanceID="ei1', 'eventID="e', text),
    "xml:id and #": lambda text: re.sub(r'(ID|Instance|ToTime)="', r'\1="#', re.sub(" (eid|tid)=", " xml:id=", text)),
    "event1 and event2": lambda text: (
        text.replace("eventInstanceID", "event1")
        .replace("relatedToEventInstance", "event2")
        .replace("relType", "relation")
    ),
    "spaces inside tags": lambda text: text.replace(">sank<", "> sank <"),
    "a DTD that is not fetched": lambda text: text.replace("<TimeML>", '<!DOCTYPE TimeML SYSTEM "none.dtd"><TimeML>'),
}


@pytest.mark.parametrize("change", SAME.values(), ids=SAME)
def test_other_ways_of_saving_mean_the_same_and_survive_writing(harbour, change):
    document = read(change(harbour.read_text()))
    assert meaning(document) == meaning(tsp.read(harbour))
    relinked = replace(document, links=(Link("ei11", "t0", Relation.BEFORE, 0.5),), prediction=Prediction("m?>", "p"))
    assert read(write_timeml(relinked)) == relinked


def test_writing_keeps_what_is_not_modelled(harbour):
    markup = harbour.read_text().replace('eid="e1"', 'eid="e1" stem="damage"')
    document = read(markup)
    root = etree.fromstring(
        write_timeml(replace(document, links=(document.links[2], Link("t1", "t2", Relation.BEFORE, 0.25))))
    )
    assert root.findtext("TITLE") == "Harbour to reopen after storm"
    assert root.xpath("//EVENT/@stem | //SIGNAL/@sid | //SLINK/@lid | //TLINK/@signalID") == [
        "damage",
        "s1",
        "s1",
        "l5",
    ]
    assert root.xpath("//TLINK/@lid") == ["l3", "l1"]
    assert dict(root.find("CONFIDENCE").attrib) == {"tagType": "TLINK", "tagID": "l1", "confidenceValue": "0.2500"}


def test_bare_events_need_no_id_time_instance_or_attribute():
    document = read("<TimeML><TEXT>It <EVENT>rained</EVENT> and <EVENT eid='e1'>froze</EVENT>.</TEXT></TimeML>")
    assert (document.id, document.dct, [event.id for event in document.events]) == ("doc", None, ["ei2", "ei1"])
    linked = replace(document, links=(Link("ei2", "ei1", Relation.BEFORE),))
    assert read(write_timeml(linked)).links == linked.links


def test_a_made_up_instance_id_never_takes_a_real_one():
    document = read(
        '<TimeML><TEXT><EVENT eid="e1">a</EVENT> <EVENT eid="e2">b</EVENT></TEXT>'
        '<MAKEINSTANCE eiid="ei1" eventID="e2"/><MAKEINSTANCE eiid="ei7" eventID="e2"/></TimeML>'
    )
    assert [(event.id, event.text) for event in document.events] == [("ei2", "a"), ("ei1", "b"), ("ei7", "b")]


def test_a_section_with_events_joins_the_text():
    document = read('<TimeML><TITLE>Dam <EVENT eid="e1">bursts</EVENT></TITLE><TEXT>Water.</TEXT></TimeML>')
    assert (document.text, document.events[0].start) == ("Dam bursts\n\nWater.", 4)


def test_an_untagged_creation_time_is_read_and_then_tagged():
    document = read("<TimeML><DCT>March 5, 2024</DCT><TEXT>x</TEXT></TimeML>")
    assert document.dct.value == "2024-03-05"
    assert etree.fromstring(write_timeml(document)).find("DCT/TIMEX3").get("value") == "2024-03-05"


def test_a_dangling_link_is_skipped_counted_and_not_lost(harbour, caplog):
    document = read(
        harbour.read_text().replace('eventInstanceID="ei15" relatedToTime', 'eventInstanceID="ei9" relatedToTime')
    )
    assert (len(document.links), len(document.dangling)) == (3, 1)
    assert "doc.tml: link l4 is skipped: there is no event or time ei9" in caplog.text
    assert b'"ei9"' in write_timeml(document)


def test_an_unknown_relation_is_vague_with_a_warning(harbour, caplog):
    assert read(harbour.read_text().replace("IAFTER", "SOONISH")).links[2].relation == "VAGUE"
    assert "doc.tml:17: relType 'SOONISH'" in caplog.text


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ("<TimeML>\n<TEXT>\nB&Q</TEXT></TimeML>", r"doc.tml:3: malformed XML: a bare &"),
        ('<?xml version="1.0" encoding="utf-16"?><TimeML/>', "declares UTF-16.*--encoding"),
        ("\n\n<TimeML>\n<TEXT>cut sho", r"doc.tml:4: malformed XML"),
        (" \n", "empty"),
        ("Just text.", r"\.txt"),
        ("<html><body>x</body></html>", "not TimeML"),
        ("<TimeML><TEXT>café</TEXT></TimeML>".encode("cp1252"), "--encoding"),
        (
            '<TimeML><TEXT><EVENT eid="e1">a</EVENT>\n<EVENT eid="e1">b</EVENT></TEXT></TimeML>',
            ":2: the id e1 is used twice",
        ),
        ("<TimeML>" + "<a>" * 5000 + "</a>" * 5000 + "</TimeML>", "limit of 256"),
    ],
)
def test_errors_name_the_file_and_the_cause(markup, message):
    with pytest.raises(InputError, match=message):
        read(markup)


def test_entities_are_never_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    laughs = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
    for declarations, use in [
        (f'<!ENTITY a12 SYSTEM "{secret.as_uri()}">', "&a12;"),
        (laughs, "&a12;"),
        (laughs, '<b c="&a12;"/>'),
    ]:
        with pytest.raises(InputError, match="never expanded"):
            read(f"<!DOCTYPE TimeML [{declarations}]><TimeML><TEXT>{use}</TEXT></TimeML>")


@given(st.text(max_size=20), st.text(max_size=20), st.text(min_size=1, max_size=8))
def test_any_text_stays_text_at_the_same_offsets(before, after, name):
    start = len(before)
    document = replace(
        tsp.from_text(f"{before}ran today{after}<b>&amp;]]>\r\n\x00", "2024-03-05", id=name),
        events=(Event("ei1", start, start + 3, "ran", "e1", "OCCURRENCE", "PAST", "NONE", "POS", "", "VERB"),),
        timexes=(Timex("t1", start + 4, start + 9, "today", value="2024-03-05"),),
    )
    again = read(write_timeml(document))
    assert (again.events, again.timexes, again.dct) == (document.events, document.timexes, document.dct)
    assert again.text == re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", document.text)


def test_new_tags_go_between_the_markup_that_is_there():
    document = read("<TimeML><TEXT><s>It <b>really</b> rained, <!-- x -->then froze.</s></TEXT></TimeML>")
    events = tuple(
        Event(f"ei{n}", s, e, document.text[s:e], f"e{n}", "STATE", "PAST", "NONE", pos="VERB")
        for n, (s, e) in enumerate([(0, 2), (3, 9), (10, 16), (23, 28)])
    )
    written = write_timeml(replace(document, events=events))
    assert (read(written).events, read(written).text) == (events, document.text)
    assert b"<!-- x -->" in written


def test_start_point_labels_are_not_written_as_timeml(harbour):
    with pytest.raises(InputError, match="json"):
        write_timeml(replace(tsp.read(harbour), scheme="start-point"))


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_file_is_read_or_refused_clearly(harbour, data):
    pieces = re.findall(r'"[^"]*"|</?\w+|\w+|.', harbour.read_text(), re.DOTALL)
    for _ in range(data.draw(st.integers(1, 4))):
        place = data.draw(st.sampled_from([n for n, piece in enumerate(pieces) if piece[:1] == '"' or piece.isalpha()]))
        pieces[place] = data.draw(st.sampled_from(['""', '"t0"', '"e1"', '"ei11"', '"CREATION_TIME"', "x", "eid"]))
    try:
        document = read("".join(pieces))
    except InputError as error:
        assert str(error).startswith("doc.tml")
    else:
        assert read(write_timeml(document)).links == document.links


@pytest.mark.parametrize(
    ("folder", "documents", "events", "timexes", "links"),
    [
        ("timebank", 183, 6714, 1426, 5119),
        ("aquaint", 73, 4431, 652, 5977),
        ("platinum", 20, 746, 158, 937),
        ("silver", 2452, 81329, 15191, 112911),
    ],
)
def test_every_tempeval_file_reads(data, folder, documents, events, timexes, links):
    found = tsp.corpus(data / "te3" / folder)
    assert len(found) == documents
    assert sum(len({event.eid for event in document.events}) for document in found) == events
    assert sum(len(document.timexes) + bool(document.dct) for document in found) == timexes
    assert sum(len(document.links) for document in found) == links
    assert all(d.text[e.start : e.end] == e.text != "" and d.dct.id == "t0" for d in found for e in d.events)


def test_new_links_pass_the_schema(data):
    schema = etree.XMLSchema(file=str(data / "schema" / "tml.xsd"))
    for document in [*tsp.corpus(data / "te3" / "timebank"), *tsp.corpus("te3:test")]:
        links = tuple(Link(event.id, "t0", Relation.BEFORE, 0.5) for event in document.events)
        written = write_timeml(replace(document, links=links, prediction=Prediction("model", "dense")))
        schema.assertValid(etree.fromstring(written))
        assert (read(written).links, read(written).text) == (links, document.text)


def test_a_byte_order_mark_outranks_the_declaration():
    markup = '<?xml version="1.0" encoding="ISO-8859-1"?><TimeML><TEXT>café</TEXT></TimeML>'
    assert read(markup.encode("utf-8-sig")).text == "café"


def test_only_a_new_link_brings_instances_to_a_file_that_has_none():
    document = read(
        '<TimeML><TEXT><EVENT eid="e1">a</EVENT> <EVENT eid="e2">b</EVENT></TEXT>'
        '<TLINK lid="l1" relType="BEFORE" eventInstanceID="e1" relatedToEventInstance="e2"/></TimeML>'
    )
    assert b"MAKEINSTANCE" not in write_timeml(document)
    assert write_timeml(replace(document, links=(Link("ei1", "ei2", Relation.AFTER),))).count(b"<MAKEINSTANCE") == 2


def test_the_declaration_outranks_the_named_encoding_unless_it_is_wrong():
    markup = '<?xml version="1.0" encoding="UTF-8"?><TimeML><TEXT>café</TEXT></TimeML>'
    assert [read_timeml(markup.encode(saved), "a", "cp1252").text for saved in ("utf-8", "cp1252")] == ["café"] * 2


def test_timex2s_attribute():
    document = read('<TimeML><TEXT><TIMEX3 tid="t1" TYPE="DATE" VAL="20170914">that day</TIMEX3></TEXT></TimeML>')
    assert document.timexes[0].value == "2017-09-14"


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ('<root xmlns="http://chambers.com/corpusinfo"><file name="a"><event id="e1"/></file></root>', "CAEVO's own"),
        ("<all><TimeML><TEXT>a</TEXT></TimeML><TimeML><TEXT>b</TEXT></TimeML></all>", "holds 2 documents"),
    ],
)
def test_several_documents_in_one_file_are_not_run_together(markup, message):
    with pytest.raises(InputError, match=message):
        read(markup)
