import json
import re
from collections import Counter
from hashlib import sha256
from itertools import permutations

import pytest

import temporal_sp as tsp
from temporal_sp.corpora import storage
from temporal_sp.corpora.corpus import corpus_sources
from temporal_sp.corpora.registry import CORPORA
from temporal_sp.graph.closure import Closure
from temporal_sp.runtime.downloads import RemoteFile
from temporal_sp.runtime.errors import InputError, UnavailableError
from temporal_sp.runtime.places import ASSETS
from tests.serving import Answer


def names(corpus):
    return {source.stem.name for source in corpus_sources(corpus)}


@pytest.mark.parametrize(
    ("name", "documents", "links"),
    [
        ("tbdense:train", 22, 6827),
        ("tbdense:dev", 5, 949),
        ("tbdense:test", 9, 2231),
        ("te3:test", 20, 937),
        ("matres:test", 20, 837),
        ("matres", 275, 6336 + 6404 + 837 - 4),
        ("tdd-man:test", 9, 1500),
        ("tdd-auto:dev", 5, 1435),
        ("verbclause", 129, 860),
        ("omnitemp:test", 10, 1082),
    ],
)
def test_sizes(data, name, documents, links):
    corpus = tsp.corpus(name)
    assert (len(corpus), sum(len(document.links) for document in corpus)) == (documents, links)


@pytest.mark.parametrize(
    ("name", "documents", "events"),
    [
        ("passages:dev", 161, 2886),
        ("narrativetime", 36, 1502),
        ("omnitemp", 30, 470),
        ("tdg:dev", 50, 1717),
        ("timeset", 118, 802),
        ("caters", 280, 2353),
        ("fables", 100, 1233),
        ("ecbplus:test", 206, 1780),
    ],
)
def test_the_published_numbers_of_events(data, name, documents, events):
    corpus = tsp.corpus(name)
    found = {(d.id, e.cluster if name.startswith("pass") else e.id) for d in corpus for e in d.events}
    assert (len(corpus), sum(bool(key) for _, key in found)) == (documents, events)
    assert all(d.text[e.start : e.end] == e.text != "" for d in corpus for e in d.events)


def test_a_timeline_gives_every_pair_of_steps_its_order(data):
    record = json.loads((data / "passages" / "dev.jsonl").read_text().splitlines()[0])
    closure = Closure(tsp.corpus("passages:dev")[0].edges)
    steps = [(f"ei{n}", event["step"]) for n, event in enumerate(record["events"]) if event["step"]]
    for (a, first), (b, second) in permutations(steps, 2):
        assert closure.entails(a, b, tsp.Relation.STARTS_BEFORE) == (first < second)


def test_timesets_after_reads_backwards(data):
    document = next(d for d in tsp.corpus("timeset:dev") if d.text.startswith("Twitter threatens"))
    standoff = (data / "timeset" / "brat" / "dev" / f"{document.id.removeprefix('timeset-dev-')}.ann").read_text()
    earlier, later = re.search(r"AFTER Arg1:(\w+) Arg2:(\w+)", standoff).groups()
    assert (earlier, later, "STARTS_BEFORE") in document.edges


def test_no_whole_dev_document_is_the_source_of_a_training_text(data):
    def sources(path):
        return {json.loads(line)["source"] for line in path.read_text().splitlines()}

    training = sources(data / "passages" / "train.jsonl") | sources(ASSETS / "timelines" / "whole-train.jsonl")
    assert not training & (sources(ASSETS / "timelines" / "whole-dev.jsonl") | sources(data / "passages" / "dev.jsonl"))


def test_dense_test_is_the_published_gold(data):
    published = {document.id: document.edges for document in tsp.corpus(data / "tbdense" / "gold-tml")}
    assert {document.id: document.edges for document in tsp.corpus("tbdense:test")} == published


def test_matres_labels_are_start_points(data):
    labels = Counter(link.relation for document in tsp.corpus("matres:test") for link in document.links)
    assert labels == {"STARTS_BEFORE": 424, "STARTS_AFTER": 269, "STARTS_WITH": 31, "VAGUE": 113}


def test_no_training_split_holds_a_dev_or_test_document(data):
    def of(split):
        return set().union(*(names(f"{name}:{split}") for name, known in CORPORA.items() if split in known.splits))

    assert names("te3:test") | names("tbdense:test") <= of("test")
    assert not of("train") & (of("dev") | of("test"))
    assert not of("dev") & of("test")
    for split in ("train", "dev", "test"):
        assert names(f"tbdense:{split}") == set((data / "tbdense" / f"{split}.txt").read_text().split())


def test_the_registry_has_the_checksums_of_the_real_files(data):
    for folder, files in storage.registry().items():
        assert all(sha256((data / folder / file.name).read_bytes()).hexdigest() == file.sha256 for file in files)
    assert {folder for known in CORPORA.values() for folder in known.data_folders} >= set(storage.registry())


def test_an_existing_path_wins_over_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(tsp.corpus("sample")) == 15
    (tmp_path / "sample").mkdir()
    (tmp_path / "sample" / "a.txt").write_text("x")
    assert len(tsp.corpus("sample")) == 1


@pytest.mark.parametrize(
    ("name", "message"), [("tbdens", "no such file or folder.*tbdense"), ("sample:test", "train, dev")]
)
def test_unknown_names(name, message):
    with pytest.raises(InputError, match=message):
        tsp.corpus(name)


@pytest.fixture
def served(server, tmp_path, monkeypatch, harbour):
    """Platinum as three files on a loopback server. Returns what each path is to answer, and the cache."""
    content = harbour.read_bytes()
    server.answers |= {f"/{n}.tml": [Answer(body=content)] for n in range(3)}
    files = [RemoteFile(path[1:], sha256(content).hexdigest(), server.address + path) for path in server.answers]
    monkeypatch.setattr(storage, "registry", lambda: {"te3/platinum": files})
    monkeypatch.delenv("TSP_DATA", raising=False)
    monkeypatch.setenv("TSP_CACHE", str(tmp_path))
    return server.answers, tmp_path


def test_a_corpus_is_downloaded_once(served):
    answers, _ = served
    assert len(tsp.corpus("te3:test")) == 3
    answers.clear()
    assert len(tsp.corpus("te3:test")) == 3


def test_a_failed_download_leaves_no_partial_corpus(served):
    answers, cache = served
    good, answers["/2.tml"] = answers["/2.tml"], [Answer(404)]
    with pytest.raises(UnavailableError, match=r"answered 404 .* put its files in .*platinum"):
        tsp.corpus("te3:test")
    assert not storage.is_present("te3/platinum")
    answers["/2.tml"] = good
    assert len(tsp.corpus("te3:test")) == 3
    assert [path.name for path in (cache / "data" / "te3").iterdir()] == ["platinum"]
