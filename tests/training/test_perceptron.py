import numpy as np
import pytest
from scipy.sparse import csr_array

from temporal_sp.graph.schemes import INTERVAL, START_POINT
from temporal_sp.inference.problem import Problem
from temporal_sp.training.perceptron import Example, Perceptron, Recipe

PLAIN = {"adagrad": False, "rate": 1.0, "margin": 0.5}


def example(rows, gold, pairs=None, flipped=None, head=0, scheme=INTERVAL, stated=True):
    pairs = np.array(pairs or [(2 * n, 2 * n + 1) for n in range(len(gold))])
    matrix = csr_array(np.array(rows, dtype=np.float32))
    return Example.of(
        head,
        matrix,
        np.array(flipped or [False] * len(gold)),
        np.array(gold),
        Problem(pairs, scheme),
        np.full(len(gold), stated),
    )


def test_averaging_against_weights_worked_out_on_paper():
    perceptron = Perceptron(2, [INTERVAL], Recipe(structured=False, **PLAIN))
    # Step 1 is wrong (after beats before, by the margin); step 2 is right; step 3 is wrong (before for includes).
    steps = [example([[1, 0]], [0]), example([[1, 0]], [0]), example([[1, 1]], [2])]
    assert [perceptron.learn(step) for step in steps] == [1, 0, 1]
    first, last = np.array([[1, -1, 0, 0, 0], [0] * 5]), np.array([[0, -1, 1, 0, 0], [-1, 0, 1, 0, 0]])
    assert perceptron.weights(0) == pytest.approx((first + first + last) / 3)


def test_a_pair_that_only_the_closure_labels_counts_for_less():
    perceptron = Perceptron(1, [INTERVAL], Recipe(structured=False, implied=0.25, **PLAIN))
    perceptron.learn(example([[1]], [0], stated=False))
    assert perceptron.weights(0)[0, 0] == 0.25


def test_adagrad_steps_shrink():
    perceptron = Perceptron(1, [INTERVAL], Recipe(structured=False, rate=1.0, margin=100))
    for _ in range(2):
        perceptron.learn(example([[1]], [0]))
    assert perceptron.weights(0)[0, 0] == pytest.approx(1 + 2**-0.5 / 2)


@pytest.mark.parametrize(("structured", "wrong"), [(False, 1), (True, 0)])
def test_the_ilp_mends_a_pair_before_the_update(structured, wrong):
    perceptron = Perceptron(2, [INTERVAL], Recipe(structured=structured, **PLAIN))
    perceptron.learn(example([[3, 0]], [0]))
    # Two sure BEFOREs entail the third, of which the model knows nothing.
    assert perceptron.learn(example([[1, 0], [0, 1], [1, 0]], [0, 0, 0], [(0, 1), (0, 2), (1, 2)])) == wrong


def test_a_flipped_pair_teaches_the_converse():
    perceptron = Perceptron(1, [INTERVAL], Recipe(structured=False, **PLAIN))
    perceptron.learn(example([[1]], [2], flipped=[True]))
    assert perceptron.weights(0).argmax() == 3


def test_heads_share_what_they_agree_on_and_keep_what_they_do_not():
    perceptron = Perceptron(2, [INTERVAL, START_POINT], Recipe(structured=False, **PLAIN))
    for _ in range(10):
        perceptron.learn(example([[1, 0], [0, 1]], [1, 0]))
        perceptron.learn(example([[0, 1]], [2], head=1, scheme=START_POINT))
    assert perceptron.weights(0).argmax(axis=1).tolist() == [1, 0]
    assert perceptron.weights(1).argmax(axis=1).tolist() == [1, 2]
