"""Going on from the neural models, and every neural method under a user's scheme, at small size."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import temporal_sp as tsp
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.language.annotator import Annotator
from temporal_sp.runtime.errors import InputError
from temporal_sp.scorers.candidates import nearby_pairs
from temporal_sp.training.examples import gold_pairs

SCHEME = tsp.Scheme.load("e3c")
QUICK = {"epochs": 8, "rate": 0.005}


@pytest.fixture(scope="module")
def own(stories):
    """The stories under labels that nest and lack converses."""
    return [
        replace(story, scheme=SCHEME, links=tuple(replace(k, relation=SCHEME.coarse(k.relation)) for k in definite))
        for story in (parsed.document for parsed in stories)
        if (definite := [link for link in story.links if link.relation.orders])
    ]


@pytest.fixture(scope="module")
def options(encoder, glove, tmp_path_factory):
    """The methods compact and large need an encoder that reads longer windows than the others' does."""
    import torch
    import transformers

    pytest.importorskip("onnx")
    folder, config = tmp_path_factory.mktemp("long"), transformers.AutoConfig.from_pretrained(encoder)
    config.max_position_embeddings = 512
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(folder)
    small = {"glove": str(glove), "units": 16, "hidden": (64, 32), "batch": 16}
    return {
        "compact": {"encoder": str(folder), "layers": 2},
        "large": {"encoder": str(folder), "layers": 2, "rank": 4},
        "encoder": {"encoder": encoder, "layers": 2, "width": 32},
        "pairwise": small,
        "gcl": small,
    }


@pytest.fixture(scope="module", params=["compact", "large", "encoder"])
def start(request, stories, options):
    first, second = (parsed.document for parsed in stories[:2])
    return tsp.learn([first], dev=[second], method=request.param, **options[request.param], **QUICK)


@pytest.fixture(scope="module")
def adapted(start, own):
    return tsp.learn(own[1:3], start=start, **QUICK)


def network_scores(model, parsed, pairs):
    scorer = model.scorer.encoder if model.scorer.kind == "encoder" else replace(model.scorer, mixes={})
    return scorer.scores(parsed, pairs, next(iter(model.profiles.values())).head)


def test_with_the_same_labels_it_starts_where_the_old_model_stood(start, stories):
    second, third = (parsed.document for parsed in stories[1:3])
    still, pairs = tsp.learn([second], dev=[third], start=start, epochs=1, rate=1e-12), nearby_pairs(stories[3], 1)
    old, new = (network_scores(model, stories[3], pairs) for model in (start, still))
    assert new == pytest.approx(old, abs=0.05)


def test_new_labels_start_from_what_the_old_ones_mean(start, stories, own):
    still, pairs = tsp.learn(own[1:2], dev=own[2:3], start=start, epochs=1, rate=1e-12), nearby_pairs(stories[0], 1)
    old, new = (network_scores(model, stories[0], pairs) for model in (start, still))
    columns = [SCHEME.number(label) for label in INTERVAL.labels[:2]]
    assert np.corrcoef(np.diff(old[:, :2])[:, 0], np.diff(new[:, columns])[:, 0])[0, 1] > 0.7


def test_the_old_model_stays_as_it_was(start, own):
    before = start.scorer.state()[1]
    tsp.learn(own[1:2], dev=own[2:3], start=start, epochs=1, rate=0.01)
    assert all(np.array_equal(array, before[name]) for name, array in start.scorer.state()[1].items())


def test_it_learns_the_new_labels(adapted, own):
    parsed = Annotator(find=False)(next(story for story in own[1:3] if story.id in adapted.training_documents))
    gold = gold_pairs(parsed, SCHEME)
    right = network_scores(adapted, parsed, gold.pairs)[:, :-1].argmax(axis=1) == gold.labels
    assert right.mean() > np.bincount(gold.labels).max() / len(right) + 0.1


def test_it_keeps_only_what_training_has_not_spoilt(start, adapted, own, tmp_path):
    adapted.save(tmp_path / "new.tsp")
    loaded = tsp.load(tmp_path / "new.tsp")
    assert (list(loaded.profiles), loaded.event_finder) == (["custom-e3c"], "tagger")
    assert loaded.training_documents > start.training_documents
    assert not getattr(loaded.scorer, "attaches", False)
    text = tsp.from_text(own[3].text, dct="2024-03-07")
    assert loaded.predict(text).links == adapted.predict(text).links != ()


@pytest.mark.parametrize("start", ["compact"], indirect=True)
def test_an_adapted_compact_model_runs_without_pytorch(adapted, tmp_path):
    adapted.save(tmp_path / "new.tsp")
    code = (
        "import sys; sys.modules.update(torch=None, transformers=None, onnx=None); import temporal_sp as tsp; "
        "print(tsp.load(sys.argv[1]).predict(tsp.from_text('It fell and broke.')).scheme)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "new.tsp"], text=True) == "e3c\n"


def test_the_old_models_shape_cannot_change(start, own):
    with pytest.raises(InputError, match="settled by the model"):
        tsp.learn(own, start=start, layers=1)


@pytest.mark.parametrize("method", ["compact", "large", "encoder", "pairwise", "gcl"])
def test_every_method_takes_a_users_scheme(method, options, own, tmp_path):
    tsp.learn(own[:2], dev=own[2:3], method=method, **options[method], epochs=2).save(tmp_path / "own.tsp")
    model = tsp.load(tmp_path / "own.tsp")
    predicted = model.predict(own[0], links="relabel")
    assert predicted.scheme == SCHEME
    assert tsp.check(predicted)
    assert tsp.evaluate(own[:1], [predicted], "f1").f1 > 30
    if method in ("pairwise", "gcl"):
        with pytest.raises(InputError, match="cannot be trained on"):
            tsp.learn(own, start=model)
