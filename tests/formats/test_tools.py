"""The formats of annotation tools: files as the tools write them, and the way there and back."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import temporal_sp as tsp
from temporal_sp.document.records import Prediction

TOOLS = ("brat", "anafora", "xmi", "label-studio")
TEXT = "Fever began on Monday.\nShe was admitted."
ANN = (
    "T1\tProblem 0 5\tFever\nT2\tTIMEX3 15 21\tMonday\nT3\tAdmission 31 39\tadmitted\nT4\tPerson 23 26\tShe\n"
    "E1\tAdmission:T3 Patient:T4\nA1\tPolarity E1 neg\n#1\tAnnotatorNotes T2\tvalue=2024-03-04\n"
    "R1\tBEFORE Arg1:T1 Arg2:E1\t\nR2\tCONTAINS Arg1:T2 Arg2:T1\n"
)
SAID = {("Fever", "BEFORE", "admitted"), ("Monday", "CONTAINS", "Fever")}


def said(document):
    return {(document[link.source].text, link.relation, document[link.target].text) for link in document.links}


def brat(folder, ann=ANN, text=TEXT):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(ann.encode())
    return folder / "a.ann"


def xmi(folder, body, text=TEXT):
    (path := folder / "a.xml").write_text(
        '<?xml version="1.0"?>\n<!-- exported -->\n<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" '
        f'xmlns:cas="http:///uima/cas.ecore" xmlns:c="http:///webanno/custom.ecore">{body}'
        f'<cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="{text.replace(chr(10), "&#10;")}"/></xmi:XMI>',
        encoding="utf-8",
    )
    return path


def test_brat(tmp_path):
    document = tsp.read(brat(tmp_path), scheme="e3c")
    assert said(document) == SAID
    assert [(event.text, event.polarity) for event in document.events] == [("Fever", ""), ("admitted", "NEG")]
    assert document.timexes[0].value == "2024-03-04"
    assert dict(document.unread) == {"arguments of events": 1, "types of events": 1, "spans of the type Person": 1}


@pytest.mark.parametrize(
    ("ann", "text"),
    [
        ("\ufeff" + ANN.replace("\n", "\r\n\r\n"), TEXT),
        (ANN.replace("\t", "  "), TEXT),
        (ANN.replace("BEFORE Arg1:T1 Arg2:E1", "before Arg2:T3 Arg1:T1"), TEXT),
        (ANN, "\ufeff" + TEXT.replace("\n", "\r\n")),
        (ANN.replace("31 39", "32 40").replace("23 26", "24 27"), TEXT),
    ],
)
def test_brat_as_it_is_really_saved(tmp_path, ann, text):
    assert said(tsp.read(brat(tmp_path, ann, text), scheme="e3c")) == SAID


@pytest.mark.parametrize(
    ("ann", "cause"),
    [
        (ANN.replace("0 5", "1 6"), "a.ann:1: T1 is 'Fever', but its offsets give 'ever '"),
        (ANN.replace("0 5", "zero"), "a.ann:1: expected a brat line"),
        (ANN + "T1\tEVENT 0 5\tFever\n", "a.ann:10: the id T1 is used twice"),
        (ANN + "E2\tEVENT:T9\n", "the trigger T9 of E2 has no line"),
        ("T1\tEVENT 0 99\n", "do not lie in the text"),
    ],
)
def test_bad_brat(tmp_path, ann, cause):
    with pytest.raises(tsp.TspError, match=cause):
        tsp.read(brat(tmp_path, ann), scheme="e3c")


def test_brat_needs_its_text(tmp_path):
    brat(tmp_path).with_suffix(".txt").unlink()
    with pytest.raises(tsp.TspError, match="not their text"):
        tsp.read(tmp_path / "a.ann")


def test_a_link_to_a_missing_span_dangles(tmp_path):
    document = tsp.read(brat(tmp_path, ANN + "R3\tBEFORE Arg1:T1 Arg2:T9\n"), scheme="e3c")
    assert [link.target for _, link in document.dangling] == ["T9"]


def test_a_span_copied_with_its_note_gets_its_own_id(tmp_path):
    ann = "T1\tEVENT 0 5\tFever\nT2\tEVENT 31 39\tadmitted\n#1\tN T1\teiid=ei1; eid=e1\n#2\tN T2\teiid=ei1; eid=e1\n"
    assert [(event.id, event.eid) for event in tsp.read(brat(tmp_path, ann)).events] == [("ei1", "e1"), ("ei2", "e2")]


def test_anafora(tmp_path, caplog):
    def entity(number, span, kind, properties=""):
        fields = f"<id>{number}@e</id><span>{span}</span><type>{kind}</type>"
        return f"<entity>{fields}<properties>{properties}</properties></entity>"

    def relation(kind, properties):
        return f"<relation><id>9@r</id><type>{kind}</type><properties>{properties}</properties></relation>"

    parts = (
        entity(1, "0,5;15,21", "EVENT", "<DocTimeRel>BEFORE</DocTimeRel><Polarity>undefined</Polarity>"),
        entity(2, "15,21", "TIMEX3", "<Class>DATE</Class>"),
        entity(3, "31,39", "EVENT"),
        relation("MAKEINSTANCE", "<eventID>3@e</eventID><tense>PAST</tense>"),
        relation(
            "TLINK",
            "<eventID>1@e</eventID><relType>BEFORE</relType><relatedToEventInstance>9@r</relatedToEventInstance>",
        ),
        relation("TLINK", "<Source>2@e</Source><Type> CONTAINS</Type><Target>1@e</Target>"),
        relation("ALINK", "<Source>1@e</Source><Type>INITIATES</Type><Target>3@e</Target>"),
    )
    (folder := tmp_path / "note").mkdir()
    (folder / "note").write_text(TEXT)
    (folder / "note.Temporal-Relation.gold.completed.xml").write_text(
        f"<data><annotations>{''.join(parts)}</annotations></data>"
    )
    (document,) = tsp.corpus(tmp_path, scheme="e3c")
    assert (document.id, said(document), document.events[1].tense) == ("note", SAID, "PAST")
    assert len(document.unread) == 3
    (folder / "note").write_bytes(TEXT.replace("\n", "\r\n").encode())
    assert said(tsp.corpus(tmp_path, scheme="e3c")[0]) == SAID
    assert not caplog.text
    (folder / "note").write_text(f"Dr X: {TEXT}")
    tsp.corpus(tmp_path, scheme="e3c")
    assert "spans cut through words" in caplog.text


@pytest.mark.parametrize(
    "body",
    [
        # Link features, inline and through an array.
        '<c:EVENT xmi:id="2" sofa="1" begin="3" end="8" TLINK="5"/><c:EVENT xmi:id="3" sofa="1" begin="34" end="42"/>'
        '<c:TIMEX3 xmi:id="4" sofa="1" begin="18" end="24" timexLink="7"/><cas:FSArray xmi:id="7" elements="6"/>'
        '<c:L xmi:id="5" role="BEFORE" target="3"/><c:L xmi:id="6" role="CONTAINS" target="2"/>',
        # A relation layer over one span layer.
        '<c:Span xmi:id="2" sofa="1" begin="3" end="8" label="event"/>'
        '<c:Span xmi:id="3" sofa="1" begin="34" end="42" label="event"/>'
        '<c:Span xmi:id="4" sofa="1" begin="18" end="24" label="timex"/>'
        '<c:Relation xmi:id="5" sofa="1" Governor="2" Dependent="3" label="BEFORE"/>'
        '<c:Relation xmi:id="6" sofa="1" Governor="4" Dependent="2" label="CONTAINS"/>',
    ],
)
def test_xmi_counts_as_java_does(tmp_path, body):
    assert said(tsp.read(xmi(tmp_path, body, "🤒 " + TEXT), scheme="e3c")) == SAID


def test_label_studio(tmp_path):
    def region(key, start, end, label):
        return {
            "id": key,
            "type": "labels",
            "value": {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]},
        }

    result = [
        *(region("a", 0, 5, "Event"), region("b", 15, 21, "Date"), region("c", 31, 39, "Event")),
        {"type": "relation", "from_id": "c", "to_id": "a", "direction": "left", "labels": ["before"]},
        {"type": "relation", "from_id": "b", "to_id": "a", "direction": "right", "labels": ["contains"]},
    ]
    annotations = [{"result": result}, {"result": [], "was_cancelled": True}]
    task = {"id": 7, "data": {"source": "x" * 99, "note": TEXT}, "annotations": annotations, "predictions": [3]}
    (path := tmp_path / "export.json").write_text(json.dumps([task]))
    document = tsp.read(path, scheme="e3c")
    assert (document.id, document.text, said(document)) == ("7", TEXT, SAID)


MAVEN = {
    "id": "m",
    "tokens": [["``", "fever", "''", "began", "on", "monday"], ["the", "fever", "fell"]],
    "sentences": ['"Fever" began on Monday', "The fever fell"],
    "events": [
        {
            "id": "E",
            "mention": [{"id": "b", "sent_id": 1, "offset": [1, 2]}, {"id": "a", "sent_id": 0, "offset": [1, 2]}],
        }
    ],
    "TIMEX": [{"id": "T", "type": "DATE", "sent_id": 0, "offset": [5, 6]}],
    "temporal_relations": {"CONTAINS": [["T", "E"]]},
}


def test_maven(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(json.dumps(MAVEN))
    document = tsp.read(path)
    assert [(event.text, event.cluster) for event in document.events] == [("Fever", "E"), ("fever", "E")]
    assert said(document) == {("Monday", "CONTAINS", "Fever")}
    tsp.write(document, tmp_path / "b.jsonl", format="maven")
    again = tsp.read(tmp_path / "b.jsonl")
    assert (again.text, again.links, len({event.cluster for event in again.events})) == (
        document.text,
        document.links,
        1,
    )


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (MAVEN | {"TIMEX": [{"id": "T", "sent_id": 0, "offset": [5, 9]}]}, "offsets of T do not lie"),
        (MAVEN | {"events": [{"id": "E"}]}, "not a MAVEN-ERE record: it lacks the key 'mention'"),
        (MAVEN | {"temporal_relations": {"SOON": [["T", "E"]]}}, "'SOON' is no label"),
        ({"data": {"text": "a"}, "annotations": [{"result": [{}]}]}, "not a Label Studio task"),
    ],
)
def test_bad_records(tmp_path, record, cause):
    (path := tmp_path / "a.json").write_text(json.dumps(record))
    with pytest.raises(tsp.TspError, match=cause):
        tsp.read(path)


@pytest.mark.parametrize("tool", ["tml", *TOOLS])
def test_mostly_unknown_labels_stop(tmp_path, tool):
    document = tsp.read(brat(tmp_path, ANN.replace("BEFORE", "OVERLAP")), scheme="e3c")
    path = tmp_path / ("out.tml" if tool == "tml" else "out")
    tsp.write(document, path, format=tool)
    with pytest.raises(tsp.TspError, match=r"2 of 2 labels are no TimeML relations: .*--scheme"):
        tsp.corpus(path)
    assert said(tsp.corpus(path, scheme="e3c")[0]) == said(document)


@st.composite
def documents(draw):
    words = draw(st.lists(st.text("a<&\"'é🤒;=\\n", min_size=1, max_size=3), min_size=2, max_size=6))
    text, nodes = "", []
    for number, word in enumerate(words):
        gaps = st.sampled_from([" ", "\r\n", "\n", "\t", "\u2028"])
        text += draw(gaps)
        word += draw(gaps) + word if draw(st.booleans()) else ""
        place, text = (len(text), len(text) + len(word), word), text + word
        kinds = tsp.Event(f"ei{number}", *place, modality="would have"), tsp.Timex(f"t{number}", *place, value="P1D")
        nodes.append(draw(st.sampled_from(kinds)))
    dct = tsp.Timex("t99", 0, 0, "", value="2024-03-05")
    ends = st.sampled_from([node.id for node in (*nodes, dct)])
    links = draw(st.lists(st.builds(tsp.Link, ends, ends, st.sampled_from(tsp.Relation)), max_size=4))
    events, timexes = (tuple(node for node in nodes if isinstance(node, kind)) for kind in (tsp.Event, tsp.Timex))
    return tsp.Document("doc", text, events, timexes, tuple(links), dct)


@pytest.mark.parametrize("tool", TOOLS)
@settings(max_examples=40)
@given(document=documents())
def test_there_and_back(tmp_path_factory, tool, document):
    tsp.write(document, folder := tmp_path_factory.mktemp("tool"), format=tool)
    (back,) = tsp.corpus(folder)
    assert (back.id, back.text, back.events, back.timexes) == ("doc", document.text, document.events, document.timexes)
    assert replace(back.dct, text="") == document.dct
    assert Counter(back.links) == Counter(document.links)


@settings(max_examples=40)
@given(document=documents())
def test_maven_keeps_every_span(tmp_path_factory, document):
    tsp.write(document, folder := tmp_path_factory.mktemp("tool"), format="maven")
    (back,) = tsp.corpus(folder)
    assert [(node.id, node.text) for node in back.nodes] == [(node.id, node.text) for node in document.nodes[:-1]]


def test_predictions_open_as_predictions(tmp_path, harbour):
    document = tsp.read(harbour)
    links = tuple(replace(link, confidence=0.75, origin="model") for link in document.links)
    tsp.write(replace(document, links=links, prediction=Prediction("m", "dense")), tmp_path, format="label-studio")
    (task,) = json.loads((tmp_path / "tasks.json").read_text())
    interface = etree.parse(tmp_path / "label-studio.xml")
    for item in task["predictions"][0]["result"]:
        if item["type"] == "relation":
            assert item["score"] == 0.75
            assert item["labels"][0] in interface.xpath("//Relation/@value")
        else:
            offered = interface.xpath(f"//*[@name='{item['from_name']}']/*/@value")
            assert item["type"] == "textarea" or item["value"][item["type"]][0] in offered


def test_the_type_system_declares_all_that_is_written(tmp_path, harbour):
    tsp.write(tsp.read(harbour), tmp_path / "a.xmi")
    declared = {
        kind.findtext("{*}name").rpartition(".")[2]: {
            name.text for name in kind.iterfind(".//{*}featureDescription/{*}name")
        }
        for kind in etree.parse(tmp_path / "TypeSystem.xml").iter("{*}typeDescription")
    }
    written = list(etree.parse(tmp_path / "a.xmi").iter("{http:///webanno/custom.ecore}*"))
    assert written
    for element in written:
        features = {name for name in element.attrib if "}" not in name} - {"sofa", "begin", "end"}
        assert features <= declared[etree.QName(element).localname]


def test_real_files(data, tmp_path):
    def counts(documents):
        return len(documents), *(
            sum(len(getattr(d, part)) for d in documents) for part in ("events", "timexes", "links")
        )

    e3c = tsp.corpus("e3c")
    stray = sum(dict(document.unread).get("links to what is no event or time", 0) for document in e3c)
    assert (counts(e3c), stray, len(tsp.corpus("e3c:train"))) == ((84, 4885, 380, 4852 - 76), 76, 36)
    maven = tsp.corpus(data / "maven-ere-sample")
    assert counts(maven) == (10, 318, 51, 4980)
    assert len({event.cluster for document in maven for event in document.events}) == 292
    scheme = tsp.Scheme({"AFTER": "x.start < y.start", "COEX": ""})
    assert counts(tsp.corpus(data / "timeset" / "brat", scheme=scheme)) == (118, 802, 52, 444 + 262)
