from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp.formats.pair_list import read_pair_list, write_pair_list
from temporal_sp.runtime.errors import InputError

DENSE = "harbour\te1\te2\tb\nharbour\te2\tt0\tii\nharbour\tt1\te3\tv\n"
EDGES = [("ei11", "ei12", "BEFORE"), ("ei12", "t0", "IS_INCLUDED"), ("t1", "ei13", "VAGUE")]
MATRES = "harbour\tdamaged\tclosed\t11\t12\tBEFORE\nharbour\tclosed\tsank\t12\t13\tEQUAL\n"


@pytest.fixture
def labelled(tmp_path, harbour):
    def label(text):
        (path := tmp_path / "pairs.txt").write_bytes(text.encode())
        return read_pair_list(path).label(tsp.read(harbour))

    return label


SAME = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "capitals": str.upper,
    "spaces": lambda text: text.replace("\t", "  "),
    "commas": lambda text: text.replace("\t", ", "),
    "semicolons, quoted": lambda text: "".join('"' + '";"'.join(line.split()) + '";;\n' for line in text.splitlines()),
    "empty rows": lambda text: text.replace("\n", "\n\n\t\t\t\n"),
    "title and header": lambda text: "My pairs, second try\n\ndocument\te1\te2\tlabel\n" + text,
    "comments": lambda text: "# note\n" + text + "# end\n",
    "file names": lambda text: text.replace("harbour", "harbour.tml"),
    "repeated": lambda text: text + text,
}


@pytest.mark.parametrize("change", SAME.values(), ids=SAME)
def test_other_ways_of_saving_give_the_same_pairs(labelled, change):
    assert [link.edge for link in labelled(change(DENSE)).links] == EDGES
    starts = labelled(change(MATRES))
    assert (starts.scheme, starts.edges) == (
        "start-point",
        [("ei11", "ei12", "STARTS_BEFORE"), ("ei12", "ei13", "STARTS_WITH")],
    )


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("document,target,source,label", "{0},{2},{1},{3}"),
        ("Relation;From ID;To ID;Doc ID", "{3};{1};{2};{0}"),
        (",doc_id,eid1,eid2,note,rel_type", "7,{0},{1},{2},,{3}"),
        ("doc source target gold", "{0} {1} {2} {3}"),
    ],
)
def test_a_header_row_says_which_column_is_which(labelled, header, row):
    rows = [row.format(*line.split()) for line in DENSE.splitlines()]
    assert [link.edge for link in labelled("\n".join([header, *rows])).links] == EDGES


def test_a_header_leaves_matres_rows_as_they_are(labelled):
    assert labelled("docid\tverb1\tverb2\teiid1\teiid2\tlabel\n" + MATRES) == labelled(MATRES)


def test_labels_are_optional(labelled):
    document = labelled("doc id1 id2\nharbour e1 ei12\n")
    assert (document.pairs, document.links) == ((("ei11", "ei12"),), ())


def test_names_that_match_nothing_are_reported(labelled, harbour, tmp_path, caplog):
    assert labelled("harbor e1 e2 b\n").pairs == ()
    assert "no row for the document harbour" in caplog.text
    labelled(DENSE + "harbor e1 e3 b\n")
    tsp.corpus(harbour, pairs=tmp_path / "pairs.txt")
    assert "1 of its documents were not given, such as harbor" in caplog.text


def test_two_labels_for_one_pair_are_reported(labelled, caplog):
    labelled("harbour e1 e2 b\nharbour e2 e1 a\n")
    assert not caplog.text
    labelled("harbour e1 e2 b\nharbour e2 e1 b\n")
    assert "harbour e2 e1 has two different labels" in caplog.text


def test_a_missing_id_is_named(labelled, caplog):
    assert len(labelled(DENSE + "harbour e1 e99 b\n").pairs) == 3
    assert "harbour has no e99" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DENSE + "harbour\te1\te4\tsoon\n", "pairs.txt:4: expected"),
        ("harbour\te1\te4\tsoon\n" + DENSE, "pairs.txt:1: expected"),
        ("harbour\tsaid\tsank\t14\t13\tsoon\n" + MATRES, "pairs.txt:1: expected"),
        ("just a title\n", "holds no pairs"),
        (DENSE + MATRES, "mixes"),
    ],
)
def test_errors(labelled, text, message):
    with pytest.raises(InputError, match=message):
        labelled(text)


@pytest.mark.parametrize("text", [DENSE, MATRES])
def test_written_as_read(labelled, text):
    assert write_pair_list(labelled(text)).decode() == text


def test_a_name_that_a_spreadsheet_would_run_stays_text(labelled, tmp_path):
    document = replace(labelled(DENSE), id="=1+1")
    (path := tmp_path / "out.tsv").write_bytes(write_pair_list(document))
    assert path.read_text().startswith("'=1+1\t")
    assert read_pair_list(path).label(document).links == document.links


@given(
    st.lists(
        st.sampled_from(["harbour", "e1", "t0", "b", "11", "\t", ",", " ", "\n", '"', "\0", "#", "EQUAL"]), max_size=25
    )
)
def test_any_text_is_read_or_refused_clearly(tmp_path_factory, pieces):
    (path := tmp_path_factory.getbasetemp() / "fuzz.txt").write_text("".join(pieces))
    try:
        assert read_pair_list(path).rows
    except InputError as error:
        assert "fuzz.txt" in str(error)
