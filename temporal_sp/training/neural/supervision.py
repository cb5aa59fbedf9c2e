"""The gold pairs that the networks learn from, and the likelihood of a label under a scorer's columns."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from temporal_sp.graph.schemes import Scheme
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Bools, Ints
from temporal_sp.training.examples import gold_pairs


class Targets(NamedTuple):
    """Sorted pairs with i < j and their labels. `stated` is False for a label that only the closure gives."""

    pairs: Ints
    labels: Ints
    stated: Bools


def targets_of(parsed: Parsed, scheme: Scheme) -> Targets:
    """The networks learn vague as a label, so an annotator's vague stands even where the closure knows better."""
    gold = gold_pairs(parsed, scheme)
    return Targets(gold.pairs, np.where(gold.stated_vague, scheme.vague, gold.labels), gold.stated)


def log_probabilities(scores: Tensor) -> Tensor:
    """[pairs, labels], where the last column of `scores` is the log-odds of vague and the others are logits."""
    odds = scores[:, -1:]
    definite = functional.log_softmax(scores[:, :-1], dim=1) + functional.logsigmoid(-odds)
    return torch.cat([definite, functional.logsigmoid(odds)], dim=1)


def surprisal(scores: Tensor, labels: Tensor) -> Tensor:
    """[pairs]: -log p(label)."""
    return functional.nll_loss(log_probabilities(scores), labels, reduction="none")
