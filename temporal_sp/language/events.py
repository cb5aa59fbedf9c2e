"""Finding events: one linear model says which words are events, another gives their class, grammar gives the rest."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from temporal_sp.document.records import Document, Event, fresh_ids
from temporal_sp.language.event_features import BITS, CLASS, EXTENT, VERSION, Facts, free_tokens
from temporal_sp.language.event_rules import DOUBTFUL, event_spans, hinted
from temporal_sp.language.grammar import grammar
from temporal_sp.language.parsing import Parsed, Words
from temporal_sp.runtime.arrays import Bools, Floats, Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.places import ASSETS

SHIPPED_FILE = ASSETS / "events.npz"
_EVENT_ID = re.compile(rb"""["']\s*(ei?\d+)\s*["']""", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Linear:
    """Feature hashes, [features, outputs] of weights, and a bias for each output."""

    keys: Ints
    weights: Floats
    bias: Floats

    @cached_property
    def _lookup(self) -> tuple[Ints, Floats]:
        """Each hash's row in a table of weights. Row 0, all zeros, serves the features that training did not keep."""
        rows = np.zeros(2**BITS, dtype=np.min_scalar_type(len(self.keys)))
        rows[self.keys] = np.arange(1, len(self.keys) + 1)
        return rows, np.pad(self.weights.astype(np.float32), ((1, 0), (0, 0)))

    def scores(self, features: Ints) -> Floats:
        """[templates, tokens] of hashes to [tokens, outputs]."""
        rows, weights = self._lookup
        return weights.take(rows.take(features), axis=0).sum(axis=0) + self.bias

    def __reduce__(self) -> tuple[type, tuple[Ints, Floats, Floats]]:
        """Worker processes are sent the weights without the large lookup table."""
        return Linear, (self.keys, self.weights, self.bias)


@dataclass(frozen=True, eq=False, repr=False)
class EventTagger:
    """A word is an event if its `extent` score is above 0. `event_class` has an output for each of `class_names`."""

    extent: Linear
    event_class: Linear
    class_names: tuple[str, ...]

    def find(self, document: Document, words: Words) -> tuple[Event, ...]:
        """The events of the text, under ids that the document does not use. Its own events are not consulted."""
        facts, free = Facts(words), free_tokens(document, words)
        tokens, scores = self.extent_scores(facts, free)
        doubtful = tokens[(scores > DOUBTFUL) & (scores <= 0)].tolist()
        chosen = tokens[scores > 0].tolist() + [token for token in doubtful if hinted(words, token)]
        return self.events_at(chosen, document, words, facts, free)

    def extent_scores(self, facts: Facts, free: Bools) -> tuple[Ints, Floats]:
        """The tokens that could be events, and the log-odds that each is one."""
        tokens = facts.candidates(free)
        return tokens, self.extent.scores(facts.features(tokens, EXTENT))[:, 0]

    def events_at(
        self, chosen: list[int], document: Document, words: Words, facts: Facts, free: Bools
    ) -> tuple[Event, ...]:
        """These tokens as events, with their attributes."""
        spans = event_spans(words, chosen, free)
        classes = self._classes(facts, [token for token, _, _ in spans])
        taken = _ids_in(document)
        ids = zip(fresh_ids("ei", taken), fresh_ids("e", taken), strict=True)
        events = []
        for (token, first, last), event_class, (eiid, eid) in zip(spans, classes, ids, strict=False):
            start, end = words.starts[first], words.ends[last]
            tense, aspect, polarity, modality, pos, _ = grammar(words, token)
            text = document.text[start:end]
            events.append(Event(eiid, start, end, text, eid, event_class, tense, aspect, polarity, modality, pos))
        return tuple(events)

    def describe(self, document: Document, words: Words) -> tuple[Event, ...]:
        """The document's own events with their empty attributes filled in.

        An empty modality beside a given tense means "none", and stays. Events outside the text stay as they are.
        """
        lacking = [
            event
            for event in document.events
            if event.start < event.end
            and not all((event.event_class, event.tense, event.aspect, event.polarity, event.pos))
        ]
        if not lacking or not len(words):
            return document.events
        tokens = Parsed(document, words).main_tokens[[document.numbers[event.id] for event in lacking]].tolist()
        filled = {}
        for event, token, event_class in zip(lacking, tokens, self.classes(words, tokens), strict=True):
            found = grammar(words, token)
            filled[event.id] = replace(
                event,
                event_class=event.event_class or event_class,
                tense=event.tense or found.tense,
                aspect=event.aspect or found.aspect,
                polarity=event.polarity or found.polarity,
                modality=event.modality or ("" if event.tense else found.modality),
                pos=event.pos or found.pos,
            )
        return tuple(filled.get(event.id, event) for event in document.events)

    def classes(self, words: Words, tokens: Sequence[int]) -> list[str]:
        """The TimeML class that each token would have as an event."""
        return self._classes(Facts(words), tokens)

    def _classes(self, facts: Facts, tokens: Sequence[int]) -> list[str]:
        best = self.event_class.scores(facts.features(tokens, CLASS)).argmax(axis=1)
        return [self.class_names[number] for number in best.tolist()]

    def arrays(self) -> dict[str, np.ndarray]:
        """The whole tagger as plain arrays."""
        arrays = {"feature_version": np.array(VERSION), "class_names": np.array(self.class_names)}
        for name, model in (("extent", self.extent), ("class", self.event_class)):
            arrays |= {f"{name}_keys": model.keys, f"{name}_weights": model.weights, f"{name}_bias": model.bias}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "EventTagger":
        """The inverse of `arrays`."""
        version = _array(arrays, "feature_version", "iu", ()).item()
        if version != VERSION:
            raise InputError(
                f"the event tagger has features of version {version}, but this temporal_sp makes version {VERSION}; "
                "train it again"
            )
        names = tuple(_array(arrays, "class_names", "U", (None,)).tolist())
        return cls(_linear(arrays, "extent", 1), _linear(arrays, "class", len(names)), names)


def tagged_events(document: Document, words: Words, tagger: EventTagger, scorer: object) -> tuple[Event, ...]:
    return tagger.find(document, words)


@cache
def shipped_tagger() -> EventTagger:
    """The tagger that comes with the package; docs/events.md says how it was trained."""
    with np.load(SHIPPED_FILE, allow_pickle=False) as arrays:
        return EventTagger.from_arrays(arrays)


def _linear(arrays: Mapping[str, np.ndarray], name: str, outputs: int) -> Linear:
    keys = _array(arrays, f"{name}_keys", "u", (None,))
    if keys.max() >= 2**BITS:
        raise _damaged(f"{name}_keys")
    weights = _array(arrays, f"{name}_weights", "f", (len(keys), outputs))
    return Linear(keys, weights, _array(arrays, f"{name}_bias", "f", (outputs,)))


def _array(arrays: Mapping[str, np.ndarray], name: str, kinds: str, shape: tuple[int | None, ...]) -> np.ndarray:
    """One array, if it has the type and shape. None stands for any length above 0."""
    array = np.asarray(arrays.get(name))
    fits = array.ndim == len(shape) and all(
        size in (None, found) for size, found in zip(shape, array.shape, strict=True)
    )
    if array.dtype.kind not in kinds or not fits or not array.size:
        raise _damaged(name)
    return array


def _damaged(name: str) -> InputError:
    return InputError(f"the event tagger is damaged: its array {name} is missing or malformed; train it again")


def _ids_in(document: Document) -> set[str]:
    """Every id that is used or referred to: a new event must not become the end of a stale link."""
    links = (*document.links, *(link for _, link in document.dangling))
    ids = {node.id for node in document.nodes} | {event.eid for event in document.events}
    ids.update(name for link in links for name in (link.id, link.source, link.target))
    ids.update(name for pair in document.pairs or () for name in pair)
    ids.update(name.decode() for name in _EVENT_ID.findall(document.markup or b""))
    return {name.lower() for name in ids}
