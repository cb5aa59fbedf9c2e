"""Training the event tagger: logistic regression for the extent, and one against the rest for the class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from temporal_sp.language.event_features import CLASS, EXTENT, Facts, free_tokens
from temporal_sp.language.events import EventTagger, Linear
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Bools, Floats, Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.training.logistic import fit_logistic

_DEFAULT_CLASS = "OCCURRENCE"
# Inverse strengths of the L2 penalty.
_EXTENT_C, _CLASS_C = 0.05, 0.1
# F1 on another corpus is best when a word is taken at a probability of about 0.38, not 0.5.
_EAGERNESS = 0.5
# What a machine-annotated word counts for. Taggers miss event nouns that they were not taught, so nouns count least.
_SILVER_VERB, _SILVER_OTHER, _SILVER_CLASS = 0.5, 0.1, 0.3
# A feature whose weights all stay below this is not stored.
_NEGLIGIBLE = 0.01


def train_tagger(documents: Sequence[Parsed], seed: int = 0, *, silver: Sequence[Parsed] = ()) -> EventTagger:
    """Learn from the documents that have events. `silver` are machine-annotated ones, which count for less.

    Within those documents, a word with no tag is taken to be no event. Events with no class teach only the extent.
    """
    extent_rows, is_event, extent_weights, class_rows, classes, class_weights = [], [], [], [], [], []
    for number, parsed in enumerate([*documents, *silver]):
        class_of = _events_by_token(parsed)
        if not class_of:
            continue
        words, trusted = parsed.words, number < len(documents)
        facts = Facts(words)
        tokens = facts.candidates(free_tokens(parsed.document, words)).tolist()
        extent_rows.append(facts.features(tokens, EXTENT))
        is_event += [token in class_of for token in tokens]
        verb, other = (1.0, 1.0) if trusted else (_SILVER_VERB, _SILVER_OTHER)
        extent_weights += [verb if words.tags[token].startswith("VB") else other for token in tokens]
        classed = [token for token, name in class_of.items() if name]
        class_rows.append(facts.features(classed, CLASS))
        classes += [class_of[token] for token in classed]
        class_weights += [1.0 if trusted else _SILVER_CLASS] * len(classed)
    if len(set(is_event)) < 2:
        raise InputError(
            "the event tagger needs documents in which some verbs, nouns or adjectives are tagged as events and "
            "others are not; add EVENT tags to the training documents"
        )
    extent = _fit(np.hstack(extent_rows), np.array([is_event]), np.array(extent_weights), _EXTENT_C, seed)
    extent = replace(extent, bias=extent.bias + _EAGERNESS)
    names = tuple(sorted(set(classes))) or (_DEFAULT_CLASS,)
    if len(names) == 1:
        return EventTagger(extent, Linear(np.zeros(1, np.uint32), np.zeros((1, 1)), np.zeros(1)), names)
    targets = np.array(names)[:, None] == np.array(classes)
    return EventTagger(extent, _fit(np.hstack(class_rows), targets, np.array(class_weights), _CLASS_C, seed), names)


def _events_by_token(parsed: Parsed) -> dict[int, str]:
    if not len(parsed.words):
        return {}
    events = (event for event in parsed.document.events if event.start < event.end)
    return {int(parsed.main_tokens[parsed.document.numbers[event.id]]): event.event_class for event in events}


def _fit(features: Ints, targets: Bools, weights: Floats, strength: float, seed: int) -> Linear:
    """[templates, rows] of hashes and [outputs, rows] of answers to one logistic regression an output."""
    seen = np.bincount(features.ravel()) > 0
    keys, columns = np.flatnonzero(seen).astype(np.uint32), np.cumsum(seen, dtype=np.int32)[features.T.ravel()] - 1
    offsets = np.arange(0, features.size + 1, len(features), dtype=np.int32)
    matrix = csr_array((np.ones(features.size), columns, offsets), (features.shape[1], len(keys)))
    # Two templates of one word may share a hash.
    matrix.sum_duplicates()
    coefficients, bias = np.zeros((len(keys), len(targets))), np.zeros(len(targets), dtype=np.float32)
    for output, target in enumerate(targets):
        coefficients[:, output], bias[output] = fit_logistic(matrix, target, strength, seed, 0.1, weights)
    size = np.abs(coefficients).max(axis=1)
    kept = size >= min(_NEGLIGIBLE, size.max())
    return Linear(keys[kept], coefficients[kept].astype(np.float16), bias)
