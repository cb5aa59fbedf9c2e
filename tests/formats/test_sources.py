import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp.formats import validation
from temporal_sp.formats.json_document import from_json, to_json
from temporal_sp.formats.reading import sources
from temporal_sp.runtime import files
from temporal_sp.runtime.errors import InputError

LINES = '{"id": "a", "text": "It rained.", "dct": "2024-03-05"}\n{"id": 7, "text": "Café\u2028shut."}\n'


def summary(path, **options):
    return [(d.id, d.text, d.dct and d.dct.value) for d in tsp.corpus(path, **options)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.jsonl", LINES),
        ("d.JSONL", "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n")),
        ("d.jsonl", LINES.replace('"text"', '"Text"').replace("2024-03-05", "5 March 2024")),
        ("d.json", LINES),
        ("d.json", json.dumps([json.loads(line) for line in LINES.split("\n")[:2]], indent=1)),
        ("no suffix", LINES),
    ],
)
def test_json_lines_however_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert summary(tmp_path / name) == [("a", "It rained.", "2024-03-05"), ("7", "Café\u2028shut.", None)]


def test_text_keeps_its_line_ends_and_loses_its_mark(tmp_path):
    (path := tmp_path / "my story (1).txt").write_bytes("\ufeffOne.\r\nTwo 🙂.".encode())
    assert summary(path) == [("my story (1)", "One.\r\nTwo 🙂.", None)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.txt", "Café shut."),
        ("d.jsonl", '{"text": "Café shut."}\n'),
        ("d.json", '{"text": "Café shut."}'),
        ("d.tml", "<TimeML><TEXT>Café shut.</TEXT></TimeML>"),
    ],
)
def test_another_encoding_must_be_named(tmp_path, name, content, encoding):
    (path := tmp_path / name).write_bytes(content.encode(encoding))
    assert tsp.read(path, encoding=encoding).text == "Café shut."
    if encoding == "utf-16":
        # This one is saved with a byte order mark.
        assert tsp.read(path).text == tsp.read(path, encoding="cp1252").text == "Café shut."
    else:
        with pytest.raises(InputError, match="--encoding"):
            tsp.read(path)


def test_a_bad_line_spoils_only_itself(tmp_path):
    (path := tmp_path / "d.jsonl").write_bytes(
        b'{"text": "a"}\n{"text": \n{"body": "c"}\n{"text": "\xe9"}\n{"text": "e"}\n'
    )
    found = list(sources(path))
    assert [found[n].load().id for n in (0, 4)] == ["d-1", "d-5"]
    for source, message in zip(
        found[1:4], [":2: malformed JSON", ':3: a document needs a "text"', ":4: not UTF-8"], strict=True
    ):
        with pytest.raises(InputError, match=message):
            source.load()


def test_an_id_cannot_steer_its_output_out_of_the_folder(tmp_path):
    (path := tmp_path / "d.jsonl").write_text(
        "".join(json.dumps({"id": i, "text": ""}) + "\n" for i in ("../../x", "/etc/x", ".."))
    )
    assert [source.stem.parts for source in sources(path)] == [("d", "_._.._x"), ("d", "_etc_x"), ("d", "_.")]


def test_folders_are_read_in_order_without_hidden_files(tmp_path):
    for name in ("b.txt", "a.1.TXT", "sub/c.txt", ".hidden.txt", ".git/d.txt", "picture.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    assert [source.stem.as_posix() for source in sources(tmp_path)] == ["a.1", "b", "sub/c"]


def test_our_json_holds_the_whole_document(harbour, tmp_path):
    document = replace(tsp.read(harbour), pairs=(("ei11", "t0"),))
    tsp.write(document, tmp_path / "d.json")
    assert tsp.read(tmp_path / "d.json") == document


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "newer"),
        ({"events": [{"id": "e", "start": 0, "end": 999}]}, "do not lie in the text"),
        ({"events": [{"id": "e", "start": 0, "end": 3, "text": "other"}]}, "count characters"),
        ({"events": [{"id": "e"}]}, "lacks the key 'start'"),
        ({"links": [{"source": "t1", "target": "t2", "relation": "soon"}]}, "not a relation"),
        ({"dct": "someday"}, "not a date"),
    ],
)
def test_bad_json(harbour, change, message):
    with pytest.raises(InputError, match=f"d.json: .*{message}"):
        from_json(to_json(tsp.read(harbour)) | change, "d.json", "d")


KEYS = st.sampled_from(
    ["id", "text", "dct", "events", "timexes", "links", "pairs", "start", "end", "scheme", "prediction"]
)
VALUES = st.recursive(
    st.none() | st.integers(0, 3) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
)


@given(st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_json_is_read_or_refused_clearly(value):
    try:
        assert isinstance(from_json({"text": "abc"} | value, "d.json", "d").text, str)
    except InputError as error:
        assert str(error).startswith("d.json")


def test_limits(tmp_path, harbour, monkeypatch):
    with (path := tmp_path / "huge.txt").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 64 MB"):
        tsp.read(path)
    with pytest.raises(InputError, match="limit of 5,000,000"):
        tsp.from_text("x" * 5_000_001)
    (path := tmp_path / "deep.json").write_text('{"text": ' + "[" * 100_000)
    with pytest.raises(InputError, match="nested too deeply"):
        tsp.read(path)
    monkeypatch.setattr(validation, "MAX_ENTITIES", 7)
    with pytest.raises(InputError, match="8 events and times are past the limit"):
        tsp.read(harbour)


@pytest.mark.parametrize("name", ["document-v1.json", "document-v1.tml"])
def test_documents_of_every_format_version_open(name):
    document = tsp.read(Path(__file__).parents[1] / "fixtures" / name)
    assert ([event.text for event in document.events], document.dct.value) == (["failed", "flooded"], "2024-03-05")
    assert document.links[0] == tsp.Link("ei1", "ei2", tsp.Relation.BEFORE, 0.75)
    assert document.prediction.profile == "dense"


def test_a_line_of_nul_bytes_spoils_only_itself(tmp_path):
    (path := tmp_path / "d.jsonl").write_text(LINES + "\0" * 400 + '\n{"id": "last", "text": ""}\n')
    assert list(sources(path))[-1].load().id == "last"


def test_linked_folders_are_read_once(tmp_path):
    for name in ("in", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "elsewhere" / "a.txt").write_text("<!-- a draft -->\nIt rained.")
    (tmp_path / "in" / "link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in" / "loop").symlink_to(tmp_path / "in")
    assert [document.id for document in tsp.corpus(tmp_path / "in")] == ["a"]


@pytest.mark.parametrize("name", ["d.tml", "d.json"])
def test_records_made_in_python_are_written_whole(tmp_path, name):
    events = tsp.Event("ei1", 3, 9, "rained"), tsp.Event("ei2", 14, 19, "froze")
    document = tsp.Document("d", "It rained and froze.", events, links=(tsp.Link("ei1", "ei2", "before"),))
    tsp.write(document, tmp_path / name)
    assert tsp.read(tmp_path / name).edges == [("ei1", "ei2", tsp.Relation.BEFORE)]
    with pytest.raises(InputError, match="names ei2"):
        tsp.write(replace(document, events=events[:1]), tmp_path / name)


@pytest.mark.parametrize(
    ("keys", "value", "warning"),
    [
        ({"Date": "5 March 2024"}, "2024-03-05", ""),
        ({"date": "2020-01-01", "dct": "2024-03-05"}, "2024-03-05", ""),
        ({"date": "unknown"}, None, "the key date is ignored"),
    ],
)
def test_the_key_date_stands_in_for_dct(keys, value, warning, caplog):
    assert getattr(from_json({"text": "x", **keys}, "a", "a").dct, "value", None) == value
    assert warning in caplog.text if warning else not caplog.text


def test_json_links_may_name_eids_and_many_dangling_ones_are_counted(caplog):
    events = [{"id": f"ei{n}", "start": n, "end": n + 1} for n in (1, 2)]
    links = [{"source": "e1", "target": f"e{n}", "relation": "BEFORE"} for n in range(2, 103)]
    assert from_json({"text": "abc", "events": events, "links": links}, "a", "a").edges == [("ei1", "ei2", "BEFORE")]
    assert len(caplog.records) == 6
    assert "95 more such links" in caplog.text


def test_numpys_numbers_are_written(tmp_path):
    events = tuple(tsp.Event(f"ei{n}", n, n + 1, "x") for n in np.arange(2))
    document = tsp.Document("d", "xx", events, links=(tsp.Link("ei0", "ei1", "BEFORE", np.float32(0.5)),))
    tsp.write(document, tmp_path / "d.json")
    assert tsp.read(tmp_path / "d.json") == document


def test_a_table_is_not_taken_for_prose(tmp_path):
    (tmp_path / "notes.CSV").write_text("id,text\na,It rained.\n")
    with pytest.raises(InputError, match="JSON Lines"):
        tsp.read(tmp_path / "notes.CSV")


@pytest.mark.parametrize("name", ["draft.txt", "draft.md"])
def test_an_empty_file_is_named(tmp_path, caplog, name):
    (tmp_path / name).write_text("\n")
    tsp.read(tmp_path / name)
    assert len(caplog.messages) == 1
    assert "draft" in caplog.messages[0]
    assert "it holds no text" in caplog.messages[0]
