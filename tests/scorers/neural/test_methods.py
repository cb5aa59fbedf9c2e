"""All three methods through `learn`, the model file and `predict`, at small size."""

import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import temporal_sp as tsp
from temporal_sp.cli.main import tsp as command
from temporal_sp.document.records import Link
from temporal_sp.graph.schemes import INTERVAL, START_POINT
from temporal_sp.runtime.errors import InputError
from temporal_sp.scorers.scorer import NEVER_VAGUE
from temporal_sp.training.examples import gold_pairs

METHODS = ["pairwise", "gcl", "encoder"]


@pytest.fixture(scope="module")
def train(stories, glove, encoder):
    """Trains two heads, one of them on start points and without vague pairs."""
    documents = [parsed.document for parsed in stories]

    def start_points(document):
        links = (Link(link.source, link.target, START_POINT.coarse(link.relation)) for link in document.links)
        return replace(document, scheme=START_POINT.name, links=tuple(a for a in links if a.relation != "VAGUE"))

    def train(method, **changes):
        options = {"glove": str(glove), "units": 16, "hidden": (64, 32), "epochs": 8, "rate": 0.01, "batch": 16}
        options |= {"word_dropout": 0.0, "vector_dropout": 0.0, "dropout": 0.0}
        if method == "encoder":
            options = {"encoder": encoder, "layers": 2, "width": 32, "epochs": 8, "rate": 0.01, "structured": 0.3}
        both = [*documents[:2], start_points(documents[0])]
        return tsp.learn(both, dev=[documents[2], start_points(documents[2])], method=method, **options | changes)

    return train


@pytest.fixture(scope="module", params=METHODS)
def model(request, train):
    return train(request.param)


def test_it_learns_its_training_pairs(model, stories):
    scorer = getattr(model.scorer, "encoder", model.scorer)
    right, labels = [], []
    for parsed in stories[:2]:
        gold = gold_pairs(parsed, INTERVAL)
        definite = gold.labels != INTERVAL.vague
        right += list((scorer.scores(parsed, gold.pairs, "custom")[:, :-1].argmax(axis=1) == gold.labels)[definite])
        labels += list(gold.labels[definite])
    assert np.mean(right) > np.bincount(labels).max() / len(labels) + 0.15


def test_a_head_that_never_saw_vague_never_suggests_it(model, stories):
    scores = model.scorer.scores(stories[3], np.array([[0, 1], [0, 5]]), "custom-start-point")
    assert scores.shape == (2, 4)
    assert (scores[:, -1] < NEVER_VAGUE / 2).all()


def test_it_predicts_the_same_from_its_file_and_in_a_worker(model, stories, tmp_path):
    model.save(tmp_path / "model.tsp")
    copies = model, tsp.load(tmp_path / "model.tsp"), pickle.loads(pickle.dumps(model))
    first, *others = (copy.predict(stories[3].document, vague_threshold=0).links for copy in copies)
    assert first
    assert others == [first, first]


def test_it_predicts_on_one_thread_as_a_worker_does(model, stories):
    import torch

    before, seen = torch.get_num_threads(), set()
    torch.set_num_threads(2)
    with torch.nn.modules.module.register_module_forward_hook(lambda *_: seen.add(torch.get_num_threads())):
        model.predict(stories[3].document)
    after = torch.get_num_threads()
    torch.set_num_threads(before)
    assert (seen, after) == ({1}, 2)


@pytest.mark.parametrize(
    ("text", "dct", "linked"),
    [
        ("", None, False),
        ("\u200b", "2020-01-01", False),
        ("It failed.", None, False),
        ("It failed.", "2020-01-01", True),
        ("It rained, " + "very " * 150 + "hard 🌧, and the dam broke.", None, True),
    ],
    ids=["empty", "invisible", "one node", "one pair", "long sentence"],
)
def test_odd_documents(model, text, dct, linked):
    assert bool(model.predict(tsp.from_text(text, dct=dct), vague_threshold=0).links) == linked


@pytest.mark.parametrize("method", ["gcl", "encoder"])
def test_the_seed_decides_the_bytes(train, method, tmp_path):
    files = []
    for seed in (1, 1, 2):
        trained = train(method, epochs=1, seed=seed)
        replace(trained, settings={}).save(tmp_path / "model.tsp")
        files.append((tmp_path / "model.tsp").read_bytes())
    assert files[0] == files[1] != files[2]


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("pairwise", {"controller": "lstm"}, "pairwise has no option controller"),
        ("gcl", {"controller": "gru"}, "choose from dense, lstm"),
        ("gcl", {"epochs": 0}, "above 0"),
        ("encoder", {"margin": 1}, "encoder has no option margin"),
    ],
)
def test_wrong_options(train, method, options, message):
    with pytest.raises(InputError, match=message):
        train(method, **options)


def test_the_command_line_passes_the_options_on(stories, glove, encoder, tmp_path):
    for parsed in stories[:2]:
        tsp.write(parsed.document, tmp_path / f"{parsed.document.id}.tml")
    train, dev = map(str, sorted(tmp_path.glob("*.tml")))
    for method, options in (
        ("gcl", ["--glove", str(glove), "--controller", "dense"]),
        ("encoder", ["--encoder", encoder, "--adapters", "2"]),
    ):
        output = str(tmp_path / f"{method}.tsp")
        arguments = ["learn", "--method", method, "--train", train, "--dev", dev, "--epochs", "1", "-o", output]
        result = CliRunner().invoke(command, arguments + options)
        assert result.exit_code == 0, result.output
    assert tsp.load(tmp_path / "gcl.tsp").scorer.network.variant.controller == "dense"
    assert len(tsp.load(tmp_path / "encoder.tsp").scorer.encoder.adapters) == 2


def test_without_torch_each_gives_one_line_on_what_to_install():
    script = f"""
import sys, temporal_sp as tsp
class Absent:
    def find_spec(self, name, *_):
        if name == "torch":
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Absent())
for ask in [lambda: tsp.load("encoder"), *(lambda m=m: tsp.learn(method=m) for m in {METHODS})]:
    try:
        ask()
    except tsp.TspError as error:
        print(error)
"""
    lines = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert ["[neural]" in line for line in lines.splitlines()] == [True] * 4
