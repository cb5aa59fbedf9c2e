"""Which pairs of a document get a label."""

import numpy as np

from temporal_sp.document.kinds import PAIR_TYPES
from temporal_sp.document.records import Event, pair_array, pair_types
from temporal_sp.inference.given import spread
from temporal_sp.inference.profile import Profile
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Ints, distinct
from temporal_sp.scorers.registry import CANDIDATE_RULES

# Text with no sentence breaks, such as a list, would otherwise pair everything with everything.
MAX_NODE_GAP = 40
_NEIGHBOURS, _LANDMARKS = 100, 16


def nearby_pairs(parsed: Parsed, window: int) -> Ints:
    """[P, 2], sorted: nodes at most `window` sentences apart, and each node with the creation time."""
    nodes = np.arange(len(parsed.document.nodes) - bool(parsed.document.dct))
    sentences = np.maximum.accumulate(parsed.sentences[nodes])
    partners = np.minimum(np.searchsorted(sentences, sentences + window, side="right") - nodes - 1, MAX_NODE_GAP)
    pairs = np.column_stack([np.repeat(nodes, partners), spread(nodes + 1, partners)])
    if parsed.document.dct:
        pairs = np.insert(pairs, np.cumsum(partners), np.column_stack([nodes, np.full_like(nodes, len(nodes))]), axis=0)
    return pairs


def candidate_pairs(parsed: Parsed, profile: Profile) -> Ints:
    """The document's own list of pairs if it has one, else those that the profile's rule picks."""
    document = parsed.document
    if document.pairs is not None:
        return pair_array(document, document.pairs)
    return CANDIDATE_RULES.named(profile.candidates)(parsed, profile)


def nearby_candidates(parsed: Parsed, profile: Profile) -> Ints:
    document = parsed.document
    pairs = nearby_pairs(parsed, profile.window)
    wanted = np.array([name in profile.pair_types for name in PAIR_TYPES])[pair_types(document, pairs)]
    if profile.verbs_only:
        tokens = zip(document.nodes, parsed.main_tokens.tolist(), strict=True)
        verbs = [isinstance(node, Event) and parsed.words.tags[token].startswith("VB") for node, token in tokens]
        wanted &= np.array(verbs, dtype=bool)[pairs].all(axis=1)
    return pairs[wanted]


def timeline_candidates(parsed: Parsed, profile: Profile) -> Ints:
    """Pairs of events however far apart, in a number that grows linearly.

    Each event has its neighbours in the text, a few landmarks spread over the whole document, dated ones for choice,
    and the last events of the same stem.
    """
    nodes = parsed.document.nodes
    events = np.array([n for n, node in enumerate(nodes) if isinstance(node, Event)], dtype=np.int64)
    places = np.arange(len(events))
    partners = np.minimum(len(events) - 1 - places, _NEIGHBOURS)
    pairs = [np.column_stack([np.repeat(places, partners), spread(places + 1, partners)])]
    if len(events) > _NEIGHBOURS:
        dated = np.flatnonzero([bool(getattr(nodes[n], "when", "")) for n in events.tolist()])
        for among in (dated, places):
            landmarks = among[:: len(among) // _LANDMARKS + 1]
            pairs.append(np.column_stack([np.tile(places, len(landmarks)), np.repeat(landmarks, len(places))]))
        stems = np.array([parsed.words.lemmas[token][:4] for token in parsed.main_tokens[events].tolist()])
        order = np.argsort(stems, kind="stable")
        pairs += [np.column_stack([order[:-k], order[k:]])[stems[order[:-k]] == stems[order[k:]]] for k in (1, 2, 3)]
    ends = np.sort(np.concatenate(pairs), axis=1)
    keys = distinct((ends @ [len(events), 1])[ends[:, 0] < ends[:, 1]])
    return events[np.column_stack(np.divmod(keys, max(len(events), 1)))]
