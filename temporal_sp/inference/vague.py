"""The vague filter, which drops a decoded label where the model is close to knowing nothing."""

import numpy as np

from temporal_sp.runtime.arrays import Floats


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def definiteness(vague_log_odds: Floats, weight: float) -> Floats:
    """P(the pair has a definite label) ** weight."""
    return np.exp(-weight * np.logaddexp(0.0, vague_log_odds))


def divergence(probabilities: Floats, definite: Floats) -> Floats:
    """δ = Σ q·log(M·q), the KL divergence from uniform over the M definite labels, with q = d·p + (1 − d)/M.

    With d = 1 this is the paper's filter. A learnt vague score, through d, spreads the pair's vague share evenly,
    so that one threshold covers both kinds of doubt.
    """
    labels = probabilities.shape[1]
    mixed = definite[:, None] * probabilities + (1 - definite[:, None]) / labels
    return np.maximum((mixed * np.log(np.maximum(labels * mixed, 1e-300))).sum(axis=1), 0.0)
