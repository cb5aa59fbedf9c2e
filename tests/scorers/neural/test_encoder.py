import shutil
import socket
import threading
from itertools import product

# ruff: noqa: E402
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

torch = pytest.importorskip("torch", reason="needs the extra: pip install '.[neural]'")
transformers = pytest.importorskip("transformers", reason="needs the extra: pip install '.[neural]'")

import temporal_sp as tsp
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.model.file import model_path
from temporal_sp.runtime.errors import InputError, UnavailableError
from temporal_sp.scorers.mix import Mix
from temporal_sp.scorers.neural.backbone import Backbone, pretrained, revision
from temporal_sp.scorers.neural.encoder import EncoderScorer
from temporal_sp.scorers.neural.tensors import device, trained_weights
from temporal_sp.scorers.neural.upper import Upper
from temporal_sp.scorers.scorer import NEVER_VAGUE
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.encoder_training import EncoderSettings, hinge, train_encoder
from temporal_sp.training.neural.mixing import fit_mix
from temporal_sp.training.neural.supervision import log_probabilities


@pytest.mark.parametrize("family", ["bert", "roberta", "distilbert"])
def test_a_fresh_adapter_has_the_outputs_and_gradients_of_the_library_s_layers(make_encoder, family):
    backbone = Backbone(folder := make_encoder(family))
    model = transformers.AutoModel.from_pretrained(folder).to(device()).eval()
    pieces, places = np.arange(7, 19), torch.tensor([0, 5, 11])
    states = model(input_ids=torch.tensor([[2, *pieces, 3]], device=device()), output_hidden_states=True).hidden_states
    lower = backbone.lower(pieces, [0, 1])[1].float().requires_grad_()
    ours, theirs = Upper(backbone.layers[1:3], 2, 1.0).to(device()).eval()(lower, places), states[3][0, places + 1]
    assert torch.allclose(ours, theirs, atol=0.01)
    direction = torch.randn_like(ours)
    (found,), (expected,) = (
        torch.autograd.grad(ours, lower, direction),
        torch.autograd.grad(theirs, states[1], direction),
    )
    assert torch.allclose(found, expected[0].cpu(), atol=0.02)


@pytest.mark.parametrize("family", ["bert", "roberta", "distilbert"])
def test_the_padding_of_bfloat16_is_not_attended_to(make_encoder, family):
    backbone = Backbone(make_encoder(family))
    lower, places = backbone.lower(np.arange(7, 10), [1])[0], torch.tensor([0, 2])
    upper = Upper(backbone.layers[1:3], 2, 1.0).to(device()).eval()
    with torch.autocast(device().type, torch.bfloat16):
        padded = upper(lower, places)
    assert torch.allclose(padded, upper(lower, places), atol=0.03)


def test_an_unusable_encoder_gives_one_clear_error(make_encoder, tmp_path):
    with pytest.raises(UnavailableError, match="could not be loaded"):
        Backbone(str(tmp_path))
    with pytest.raises(InputError, match="type gpt2 cannot be adapted"):
        Backbone(make_encoder("gpt2"))


def test_adapting_leaves_the_backbone_as_it_is(encoder):
    backbone, pieces = Backbone(encoder), np.arange(7, 19)
    before, upper = backbone.lower(pieces, [4])[0], Upper(backbone.layers[1:3], 2, 1.0)
    for weight in trained_weights(upper).values():
        torch.nn.init.normal_(weight)
    assert len(trained_weights(upper)) == 2 * 6 * 2
    assert torch.equal(backbone.lower(pieces, [4])[0], before)


def test_a_cached_encoder_with_only_bin_weights_makes_no_request(encoder, tmp_path, monkeypatch):
    import huggingface_hub

    home, commit = tmp_path / "models--some--encoder", "a" * 40
    folder = shutil.copytree(encoder, home / "snapshots" / commit, ignore=shutil.ignore_patterns("*.safetensors"))
    torch.save(transformers.AutoModel.from_pretrained(encoder).state_dict(), folder / "pytorch_model.bin")
    (home / "refs").mkdir()
    (home / "refs" / "main").write_text(commit)
    requests, threads = [], set(threading.enumerate())

    def refuse(address, *_, **__):
        requests.append(address)
        raise ConnectionRefusedError

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(socket, "create_connection", refuse)
    assert pretrained("some/encoder")[1].config.hidden_size == 32
    for thread in set(threading.enumerate()) - threads:
        thread.join(5)
    assert (requests, revision("some/encoder")) == ([], commit)


def test_adapters_are_averaged_and_refuse_other_weights(stories, encoder, make_encoder):
    sets = [TrainingSet("custom", INTERVAL, stories[:1])]
    both = train_encoder(sets, EncoderSettings(encoder, adapters=2, width=8, epochs=1), 3)
    parsed = stories[1]
    # The first and last nodes share no window.
    pairs = np.array([[0, 1], [0, len(parsed.document.nodes) - 2], [1, len(parsed.document.nodes) - 1]])
    first, second = (EncoderScorer(both.blueprint, [part]).scores(parsed, pairs, "custom") for part in both.adapters)
    assert not np.allclose(first, second)
    assert both.scores(parsed, pairs, "custom") == pytest.approx((first + second) / 2)
    alone = np.concatenate([both.scores(parsed, pair[None], "custom") for pair in pairs])
    assert alone == pytest.approx((first + second) / 2, abs=1e-5)

    state, arrays = both.state()
    state["layout"]["encoder"] = make_encoder(seed=1)
    with pytest.raises(UnavailableError, match="not those that this model was trained on"):
        EncoderScorer.from_state(state, arrays)


@settings(max_examples=25)
@given(st.integers(0, 2**31))
def test_the_hinge_is_that_of_the_best_consistent_rival(seed):
    random = np.random.default_rng(seed)
    pairs, scores = np.array([[0, 1], [0, 2], [1, 2]]), random.normal(size=(3, 6))
    consistent = [np.array(y) for y in product(range(5), repeat=3) if INTERVAL.table[y[0], y[2], y[1]]]
    gold = consistent[random.integers(len(consistent))]
    expected = max((scores[range(3), y] - scores[range(3), gold] + (y != gold)).sum() for y in consistent)
    assert hinge(torch.tensor(scores, device=device()), pairs, gold, INTERVAL).sum().item() == pytest.approx(expected)


def test_the_mix_favours_the_scorer_that_knows():
    random = np.random.default_rng(0)
    knowing, noise = random.normal(size=(2, 8000, 6))
    labels = (log_probabilities(torch.tensor(knowing)).numpy() + random.gumbel(size=(8000, 6))).argmax(axis=1)
    assert fit_mix([(noise, knowing, labels)]) == pytest.approx(Mix(0, 1, 0, 1), abs=0.12)
    assert fit_mix([]) == Mix()
    assert Mix(1, 1, 0, 0).of(np.full((1, 6), NEVER_VAGUE), noise[:1])[0, -1] == NEVER_VAGUE


def test_the_shipped_encoder_orders_raw_text():
    assert model_path("encoder").stat().st_size < 10e6
    try:
        model = tsp.load("encoder")
    except UnavailableError as error:
        if "could not be loaded" not in str(error):
            raise
        pytest.skip(f"needs roberta-base: {error}")
    assert list(model.profiles) == list(tsp.load().profiles)
    for text, relation in (
        ("The pump failed before the cellar flooded.", "BEFORE"),
        ("The pump failed after the cellar flooded.", "AFTER"),
    ):
        document = model.predict(tsp.from_text(text))
        found = [(document[link.source].text, link.relation, document[link.target].text) for link in document.links]
        assert found == [("failed", relation, "flooded")]
