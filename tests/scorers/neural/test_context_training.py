"""The pairwise model's averaged weights and cues, and the held-out outputs that the memory learns from."""

# ruff: noqa: E402
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the extra: pip install '.[neural]'")

from torch.optim.optimizer import register_optimizer_step_post_hook

import temporal_sp as tsp
from temporal_sp.graph.schemes import INTERVAL, scheme_json
from temporal_sp.scorers.neural.gcl import ContextNetwork, Variant
from temporal_sp.scorers.neural.pairwise import Encoded, NetworkHead, Shape
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.gcl_training import folds_of, held_out_lessons, lessons_of
from temporal_sp.training.neural.pairwise_training import PairwiseSettings, examples_of, train_pairwise, vectors_for

SMALL = PairwiseSettings(units=4, hidden=(8, 8), epochs=1, rate=0.01)


@pytest.fixture(scope="module")
def examples(stories):
    return examples_of(TrainingSet("many", INTERVAL, stories))


@pytest.fixture(scope="module")
def train(examples, glove):
    return partial(train_pairwise, vectors=vectors_for([examples], glove), settings=SMALL, seed=0)


def test_the_weights_are_the_mean_of_the_last_two_thirds(examples, train):
    steps = []
    with register_optimizer_step_post_hook(
        lambda optimiser, *_: steps.append([weight.detach().clone() for weight in optimiser.param_groups[0]["params"]])
    ):
        network = train([examples], settings=replace(SMALL, epochs=3)).network
    for weight, history in zip(network.parameters(), zip(*steps[len(steps) // 3 :], strict=True), strict=True):
        torch.testing.assert_close(weight.data, torch.stack(history).mean(dim=0), atol=2e-3, rtol=2e-3)


def test_a_cue_needs_two_of_the_documents_trained_on(examples, train):
    first, second = ({*examples.inputs[pairs].pair_cues.flat} for pairs in examples.documents[:2])
    cues = train([examples.only(examples.texts[:2])]).network.shape.cues
    assert {*cues} & {*examples.inputs.pair_cues.flat} == first & second != first


def test_pretraining_moves_the_shared_layers(examples, train):
    ours, other = examples.only(examples.texts[:2]), replace(examples.only(examples.texts[2:]), head="other")
    unlabelled = replace(other, labels=np.zeros_like(other.labels))
    first, second = (train([ours], first=[each]).network.classifier.first.weight for each in (other, unlabelled))
    assert not torch.equal(first, second)


def test_folds_are_even_and_keep_a_shared_text_together(examples):
    def sized(**sizes):
        return replace(examples, documents=list(map(np.arange, sizes.values())), texts=list(sizes))

    assert folds_of([sized(a=9, b=3, c=5, d=1), sized(b=3)], 2) == [{"a", "d"}, {"b", "c"}]


def test_each_documents_logits_come_from_a_model_that_never_saw_it(examples, train):
    lone, trained = replace(examples.only(examples.texts[:1]), head="lone"), []

    def recorded(corpora):
        trained.append(({text for each in corpora for text in each.texts}, train(corpora)))
        return trained[-1][1]

    final = train([examples, lone])
    lessons, own = held_out_lessons(final, [examples, lone], 2, recorded), lessons_of(final, [examples, lone])
    for place, text in enumerate(examples.texts):
        (stranger,) = (model for seen, model in trained if text not in seen)
        found = lessons["many"][place].encoded
        assert torch.equal(found.logits, lessons_of(stranger, [examples])["many"][place].encoded.logits)
        assert torch.equal(found.contexts, own["many"][place].encoded.contexts)
    assert torch.equal(lessons["lone"][0].encoded.logits, own["lone"][0].encoded.logits)


def test_the_memory_reads_every_label_of_a_large_scheme():
    ends = [f"x.{a} {sign} y.{b}" for a in ("start", "end") for b in ("start", "end") for sign in "<="]
    scheme = tsp.Scheme({f"LABEL_{number}": meaning for number, meaning in enumerate(ends)})
    network = ContextNetwork(Shape([NetworkHead("own", scheme_json(scheme), True)], [], [], 4, (8, 8)), Variant())
    logits, seen = torch.randn(1, 3, len(scheme.labels)), []
    network.layer.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    network(Encoded(torch.randn(1, 3, 2, 4), torch.randn(1, 3, 8), logits), "own")
    assert len(scheme.labels) > len(INTERVAL.labels)
    assert torch.equal(seen[0], logits.softmax(dim=2))
