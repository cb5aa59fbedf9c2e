import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import temporal_sp as tsp
from temporal_sp.graph.meanings import allen_set, parse_meaning
from temporal_sp.graph.schemes import SCHEMES
from temporal_sp.language.annotator import Annotator
from tests.scorers.neural.conftest import NEEDS_EXTRA

torch = pytest.importorskip("torch", reason=NEEDS_EXTRA)
transformers = pytest.importorskip("transformers", reason=NEEDS_EXTRA)
pytest.importorskip("onnx", reason=NEEDS_EXTRA)

from temporal_sp.scorers.compact.pieces import Pieces  # noqa: E402
from temporal_sp.training.compact import fitting  # noqa: E402
from temporal_sp.training.compact.export import restore  # noqa: E402
from temporal_sp.training.compact.method import quantised, train_compact  # noqa: E402
from temporal_sp.training.compact.network import Network, Pass  # noqa: E402
from temporal_sp.training.compact.pretrained import blank_bert, pretrained_bert  # noqa: E402
from temporal_sp.training.compact.targets import lessons_of  # noqa: E402
from temporal_sp.training.examples import TrainingSet  # noqa: E402


@pytest.fixture(scope="module")
def timelines():
    documents = sorted(tsp.corpus("made-up"), key=lambda document: len(document.text))[:2]
    return TrainingSet("made-up", SCHEMES["coarse"], list(map(Annotator(), documents)))


@pytest.fixture(scope="module")
def bert(tmp_path_factory, timelines):
    """A tiny BERT with random weights, in a folder."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted({word for p in timelines.train for word in p.words.lowers})]
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("bert")
    transformers.BertModel(
        transformers.BertConfig(vocab_size=len(pieces), initializer_range=0.1, **sizes)
    ).save_pretrained(folder)
    transformers.BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    return str(folder)


def test_a_coarse_label_trains_as_the_relations_that_it_allows(bert):
    document = tsp.from_text("In 1921 it opened, thrived and closed.")
    spans = [(11, 17), (19, 26), (31, 37)]
    events = [
        tsp.Event(f"e{n}", a, b, document.text[a:b], status="happened", salience=0.0) for n, (a, b) in enumerate(spans)
    ]
    events[0], coarse = replace(events[0], when="1921"), SCHEMES["coarse"]
    links = (tsp.Link("e0", "e1", coarse["STARTS_BEFORE"]), tsp.Link("e1", "e2", coarse["BEFORE"]))
    parsed = Annotator()(replace(document, events=tuple(events), links=links, scheme=coarse))
    [lesson] = lessons_of([TrainingSet("x", coarse, [parsed])], pretrained_bert(bert, 2)[1])
    [(pairs, sets)] = lesson.sets
    meanings = {
        (1, 2): "x.start < y.start",
        (2, 3): "x.end <= y.start",
        (1, 3): "x.start < y.start",
        (1, 0): "y.start <= x.start < y.end",
    }
    assert dict(zip(map(tuple, pairs.tolist()), sets.tolist(), strict=True)) == {
        p: allen_set(parse_meaning(m)) for p, m in meanings.items()
    }
    # "opened" belongs to the one time before it, and the others to none.
    assert [row.nonzero()[0].tolist() for row in lesson.dates] == [[7], [12], [12]]


def test_the_exported_model_scores_as_the_network_does_and_can_be_restored(bert, timelines):
    torch.manual_seed(0)
    encoder, vocabulary = pretrained_bert(bert, 2)
    network = Network(encoder, {"head": SCHEMES["interval"]}, vocabulary.unknown).eval()
    for weight in (network.marks, network.heads.weights["own head"]):
        torch.nn.init.normal_(weight, std=0.05)
    scorer, parsed, pairs = quantised(network, vocabulary, ("head",)), timelines.train[0], np.array([[0, 1], [2, 9]])
    lesson = lessons_of([timelines], vocabulary)[0]
    with torch.no_grad():
        expected = Pass(network, lesson, 384, np.random.default_rng(0)).label_scores(pairs, "head").numpy()
    found = scorer.scores(parsed, pairs, "head")
    assert found[:, :-1] - found[:, :1] == pytest.approx(expected[:, :-1] - expected[:, :1], abs=0.1)
    assert found[:, -1] == pytest.approx(expected[:, -1], abs=0.1)

    restore(again := Network(blank_bert(dict(scorer.config)), {}, vocabulary.unknown).eval(), scorer.encoder.graph)
    pieces = Pieces.of(parsed.document, parsed.words, vocabulary)
    with torch.no_grad():
        assert (again.vectors(pieces, pieces.cuts()) - network.vectors(pieces, pieces.cuts())).abs().max() < 0.1


def test_a_run_that_is_stopped_goes_on_to_the_same_model(bert, timelines, tmp_path, monkeypatch):
    settings = fitting.CompactSettings(bert, epochs=3)
    whole = train_compact([timelines], settings, 0)
    settings, report = replace(settings, checkpoint=str(tmp_path / "checkpoint")), fitting._report

    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(fitting, "_report", stop)
    with pytest.raises(KeyboardInterrupt):
        train_compact([timelines], settings, 0)
    monkeypatch.setattr(fitting, "_report", report)
    with pytest.raises(tsp.TspError, match="checkpoint of another run"):
        train_compact([timelines], replace(settings, epochs=5), 0)
    resumed = train_compact([timelines], settings, 0)
    assert resumed.encoder.graph == whole.encoder.graph
    assert all(np.array_equal(resumed.weights[name], weights) for name, weights in whole.weights.items())


def test_it_learns_its_training_timelines_by_heart(bert, timelines):
    scorer = train_compact([timelines], fitting.CompactSettings(bert, epochs=40, rate=2e-3), 0)
    lesson, parsed = lessons_of([timelines], scorer.vocabulary)[0], timelines.train[0]
    [(pairs, sets)] = lesson.sets
    before, after = (sets & ~allen_set(parse_meaning(text)) == 0 for text in ("x.start < y.start", "y.start < x.start"))
    chosen = scorer.scores(parsed, pairs, "timeline").argmax(axis=1)
    assert min((chosen[before] == 0).mean(), (chosen[after] == 1).mean()) > 0.9


def test_learn_writes_a_model_that_predicts_without_pytorch(run, bert, harbour):
    run("learn", "--method", "compact", "--encoder", bert, "--epochs", 1, "--train", "sample", "-o", "small.tsp")
    model = tsp.load("small.tsp")
    assert (list(model.profiles), model.event_finder) == (["dense", "dense-labels"], "tagger")
    code = (
        "import sys; sys.modules['torch'] = sys.modules['onnx'] = None; from temporal_sp.cli.main import main; main()"
    )
    arguments = ["predict", str(harbour), "--model", "small.tsp", "-f", "json"]
    bare = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True)
    assert bare.stdout == run(*arguments).stdout


def test_an_encoder_of_another_family_is_refused(bert, tmp_path):
    sizes = {
        "hidden_size": 8,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "intermediate_size": 8,
        "vocab_size": 9,
    }
    transformers.RobertaModel(transformers.RobertaConfig(**sizes)).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(bert).save_pretrained(tmp_path)
    with pytest.raises(tsp.TspError, match="needs a BERT"):
        tsp.learn(method="compact", encoder=str(tmp_path))
