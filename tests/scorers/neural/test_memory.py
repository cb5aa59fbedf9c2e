"""The Global Context Layer, against the three faults that make the published memory one running average."""

# ruff: noqa: E402
import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the extra: pip install '.[neural]'")

from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.scorers.neural.memory import BothWays, ContextLayer
from temporal_sp.scorers.neural.pairwise import double_check
from temporal_sp.training.neural.gcl_training import chunk_places

UNITS, FACTS = 24, 5


def entities(*shape):
    return torch.nn.functional.normalize(torch.randn(*shape, 2, UNITS), dim=-1)


def layer_of(controller="dense", equal_keys=False):
    torch.manual_seed(0)
    layer = ContextLayer(2, UNITS, 8, 32, controller)
    if equal_keys:
        layer.first_keys.data[:] = 0.001
    return layer


@pytest.mark.parametrize("equal_keys", [False, True])
def test_slots_diverge_only_from_distinct_first_keys(equal_keys):
    _, memory = layer_of(equal_keys=equal_keys)(torch.randn(1, 200, 2), entities(1, 200))
    spread = memory.contents[0].std(dim=0).mean().item()
    assert spread < 1e-5 if equal_keys else spread > 0.05


def test_one_write_goes_mostly_to_one_slot():
    outputs, memory = layer_of()(torch.randn(50, 1, 2), entities(50, 1))
    shares = memory.contents.norm(dim=2) / outputs.norm(dim=2)
    assert shares.sum(dim=1).tolist() == pytest.approx([1] * 50, abs=1e-4)
    # The published sharpening could give one of 32 slots at most e / (e + 31), which is 0.08.
    assert shares.amax(dim=1).median() > 0.5


def recall_task(size):
    """Five pairs each show a random sign. They come again without it, in another order and turned round."""
    pairs, signs, order = entities(size, FACTS), torch.randint(2, (size, FACTS)), torch.randperm(FACTS)
    inputs = torch.cat([torch.nn.functional.one_hot(signs, 2), torch.zeros(size, FACTS, 2)], dim=1)
    return inputs, torch.cat([pairs, pairs[:, order].flip(2)], dim=1), signs[:, order]


@pytest.mark.parametrize(("controller", "equal_keys"), [("dense", False), ("lstm", False), ("dense", True)])
def test_recall_is_solved_with_the_memory_and_not_with_a_running_average(controller, equal_keys):
    layer, output = layer_of(controller, equal_keys), torch.nn.Linear(8, 2)
    optimiser = torch.optim.Adam([*layer.parameters(), *output.parameters()], lr=0.03)
    for _ in range(50):
        inputs, pairs, signs = recall_task(32)
        loss = torch.nn.functional.cross_entropy(output(layer(inputs, pairs)[0][:, FACTS:]).mT, signs)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    inputs, pairs, signs = recall_task(300)
    accuracy = (output(layer(inputs, pairs)[0][:, FACTS:]).argmax(dim=2) == signs).float().mean()
    # With no memory the answer is a guess, and the majority of five signs is right 69% of the time.
    assert accuracy < 0.75 if equal_keys else accuracy > 0.9


def test_the_backward_outputs_meet_their_own_steps():
    torch.manual_seed(0)
    both = BothWays(2, UNITS, 8, 16, "lstm")
    inputs, pairs = torch.randn(1, 7, 2), entities(1, 7)
    backward = 2 * both(inputs, pairs) - both.onward(inputs, pairs)[0]
    for step in range(7):
        alone = both.back(inputs[:, step:].flip(1), pairs[:, step:].flip(1))[0][:, -1]
        assert torch.allclose(backward[:, step], alone, atol=1e-5)


def test_rotated_chunks_count_each_pair_once():
    places, filling = chunk_places(7, 3, 12)
    assert places.tolist() == [[5, 6, 0], [1, 2, 3], [4, 5, 6]]
    assert sorted(places[~filling]) == list(range(7))


def test_the_more_confident_direction_answers():
    unsure, sure = [0.4, 0.2, 0.1, 0.1, 0.1, 0.1], [0.05, 0.05, 0.6, 0.05, 0.05, 0.2]
    logits = torch.tensor([unsure, sure, unsure, sure, unsure]).log()
    scores = double_check(logits, np.array([True, False, True]), INTERVAL)
    assert [INTERVAL.labels[n] for n in scores[:, :-1].argmax(axis=1)] == ["IS_INCLUDED", "BEFORE", "INCLUDES"]
    assert np.exp(scores[:, -1]) == pytest.approx([0.2 / 0.8, 0.1 / 0.9, 0.2 / 0.8])


def test_both_ways_takes_the_geometric_mean_of_a_pair_and_its_flip():
    pair = flip = [0.4, 0.1, 0.1, 0.1, 0.1, 0.2]
    scores = double_check(torch.tensor([pair, flip, pair]).log(), np.array([True, False]), INTERVAL, both_ways=True)
    np.testing.assert_allclose(np.exp(scores), [[0.2, 0.2, 0.1, 0.1, 0.1, 0.2 / 0.7], [*pair[:5], 0.2 / 0.8]], 1e-6)
