"""The whole path as one object: annotate, pick candidate pairs, score, decode, filter."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from temporal_sp.document.kinds import LINK_MODES
from temporal_sp.document.records import Document, Link, Prediction, pair_array
from temporal_sp.document.soundness import require_document, require_spans
from temporal_sp.document.values import require_date_order
from temporal_sp.document.zones import require_timezone
from temporal_sp.graph.points import satisfiable
from temporal_sp.graph.relations import Label
from temporal_sp.graph.schemes import INTERVAL, START_POINT, Scheme, chosen_scheme, scheme_of
from temporal_sp.inference.linking import Task
from temporal_sp.inference.problem import DEFAULT_WORK_LIMIT, Solver
from temporal_sp.inference.profile import Profile
from temporal_sp.inference.vague import softmax
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.dating import dated_events
from temporal_sp.language.events import EventTagger
from temporal_sp.language.parsing import Parsed, Words
from temporal_sp.language.pipeline import DEFAULT_PIPELINE, load_pipeline
from temporal_sp.model.file import Contents, read_model, write_model
from temporal_sp.model.scores import Scores, pair_scores
from temporal_sp.reasoning.checking import require_consistent
from temporal_sp.reasoning.questions import find
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.registry import imported
from temporal_sp.scorers.candidates import candidate_pairs
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.scorers.sparse.linear import SparseScorer

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Explanation:
    """What the scorer made of one pair, before the constraints.

    `local` is its likeliest label. `features` has the features that weighed most for `relation` against the best of
    the other labels, each with that weight; it is empty for a scorer without sparse features.
    """

    local: Label
    probabilities: Mapping[Label, float]
    relation: Label
    features: tuple[tuple[str, float], ...]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A scorer with its profiles, of which the first is the default. Get one from `load`, `learn` or `codl`."""

    scorer: Scorer
    profiles: Mapping[str, Profile]
    settings: Mapping[str, Any] = field(default_factory=dict)
    training_documents: frozenset[str] = frozenset()
    spacy_model: str = DEFAULT_PIPELINE
    tagger: EventTagger | None = None
    name: str = "unsaved"
    event_finder: str = "tagger"
    time_finder: str = "rules"

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.scorer.kind}, profiles {', '.join(self.profiles)}>"

    @checked
    def save(self, path: str | os.PathLike[str]) -> None:
        write_model(Contents(*(getattr(self, name) for name in Contents._fields)), path)

    def annotator(self, date_order: str | None = None, find: bool = True, profile: Profile | None = None) -> Annotator:
        events = (profile and profile.event_finder) or self.event_finder
        return Annotator(self.spacy_model, self.tagger, date_order, find, events, self.time_finder, self.scorer)

    @property
    def timeline_profile(self) -> str | None:
        """The profile for timelines and questions, where that is not just the default."""
        return "timeline" if "timeline" in self.profiles else None

    def profile_named(self, name: str | None, scheme: Scheme | None = None) -> tuple[str, Profile]:
        """With no name, the first that has the scheme, or else the first of all."""
        fitting = (name for name, profile in self.profiles.items() if scheme_of(profile.scheme) == scheme)
        name = name or next(fitting, None) or next(iter(self.profiles))
        if name not in self.profiles:
            raise InputError(f"the model {self.name} has no profile {name!r}; it has {', '.join(self.profiles)}")
        return name, self.profiles[name]

    @checked
    def predict(
        self,
        document: Document,
        *,
        profile: str | None = None,
        links: str = "replace",
        pairs: Iterable[tuple[str, str]] | None = None,
        vague_threshold: float | None = None,
        ilp: bool = True,
        annotate: bool = True,
        date_order: str | None = None,
        timezone: str | None = None,
        solver: str = "highs",
        work_limit: int = DEFAULT_WORK_LIMIT,
        time_limit: float | None = None,
        scheme: str | os.PathLike[str] | Scheme | None = None,
        words: Words | None = None,
    ) -> Document:
        """The document with its links, and with events or times if it had none (unless `annotate` is False).

        `links` says what becomes of the links it has: `replace` ignores them, `relabel` gives exactly those pairs a
        definite label, and `keep` holds them as hard constraints. `pairs`, or the document's own list, names the
        pairs to label; they may come out vague. Under a `scheme` that the profile was not trained for, each link
        gets the tightest label that follows from the profile's. `words` is for callers inside this package that have a
        parse.
        """
        require_document(document, "predict")
        require_spans(document)
        if links not in LINK_MODES:
            raise InputError(f"links must be one of {', '.join(LINK_MODES)}, not {links!r}")
        asked = _asked_scheme(document, links, scheme)
        name, chosen = self.profile_named(profile, asked)
        method = Solver(solver, work_limit, time_limit)
        _check_links(document, links, asked or scheme_of(chosen.scheme))
        require_timezone(timezone)
        require_date_order(date_order)
        document = _with_pairs(replace(document, timezone=timezone) if timezone else document, pairs)
        listed = links == "relabel" or document.pairs is not None
        parsed = self.annotator(date_order, annotate and not listed, chosen)(document, words)
        whole = chosen.candidates == "timeline" and not listed and bool(len(parsed.words))
        held: tuple[Link, ...] = ()
        if not document.events or (whole and not any(event.when for event in document.events)):
            parsed, held = self._dated(parsed)
        threshold = chosen.vague_threshold if vague_threshold is None else vague_threshold
        kept = document.links if links == "keep" else ()
        if whole:
            decide, chosen = (
                imported("temporal_sp.model.timeline_profile:timeline_decision"),
                replace(chosen, vague_threshold=threshold),
            )
            decision = decide(parsed, self.scorer, chosen, kept, held, method if ilp else None)
        else:
            task = _task(parsed, chosen, links, held)
            # Decoding as for the profile's own threshold means that a higher one only drops links.
            lenient = replace(chosen, vague_threshold=min(threshold, chosen.vague_threshold))
            decision = task.decide(self._scores(parsed, task.pairs, chosen), lenient, method if ilp else None)
        task = decision.task
        found = decision.links(threshold, listed)
        if asked and asked != task.problem.scheme:
            found = (*task.kept, *_translated(found[len(task.kept) :], asked, listed))
        consistent = ilp or satisfiable(link.edge for link in found)
        if decision.optimal is False:
            log.warning(
                "%s: the solver reached its limit; the links are consistent but not proven optimal", document.id
            )
        if not consistent:
            log.warning("%s: without the ILP, the links contradict each other", document.id)
        note = Prediction(self.name, name, decision.optimal, consistent, document.id in self.training_documents)
        return replace(
            task.document, links=found, scheme=asked or chosen.scheme, prediction=note, dangling=(), extra={}
        )

    def _dated(self, parsed: Parsed) -> tuple[Parsed, tuple[Link, ...]]:
        """With the events' dates, and the links that the text's offsets give. A scorer may know where times belong."""
        document, attach = parsed.document, getattr(self.scorer, "attachments", None)
        dated = dated_events(parsed, attach(parsed) if attach and document.events and document.timexes else None)
        return Parsed(dated, parsed.words), dated.links[len(document.links) :]

    def _scores(self, parsed: Parsed, pairs: Ints, profile: Profile) -> np.ndarray:
        if not len(pairs) or not len(parsed.words):
            return np.zeros((len(pairs), len(scheme_of(profile.scheme).labels)))
        return self.scorer.scores(parsed, pairs, profile.head)

    @checked
    def scores(
        self, document: Document, pairs: Iterable[tuple[str, str]] | None = None, *, profile: str | None = None
    ) -> Scores:
        """The labels' probabilities before the constraints, for `pairs` or else for the candidate pairs."""
        require_document(document, "scores")
        require_spans(document)
        chosen = self.profile_named(profile, _asked_scheme(document, "keep", None))[1]
        document = _with_pairs(document, pairs)
        parsed = self.annotator(find=document.pairs is None, profile=chosen)(document)
        parsed, held = (parsed, ()) if document.events else self._dated(parsed)
        task = _task(parsed, chosen, "replace", held)
        return pair_scores(
            task, self._scores(parsed, task.pairs, chosen), chosen, None if pairs is None else document.pairs
        )

    @checked
    def explain(self, document: Document, source: str, target: str, *, profile: str | None = None) -> Explanation:
        """Why `source` stands to `target` as the document's link says or, if it has none, as the scorer would."""
        require_document(document, "explain")
        require_spans(document)
        source, target = find(document, source).id, find(document, target).id
        chosen = self.profile_named(profile)[1]
        scheme = scheme_of(chosen.scheme)
        pair = pair_array(document, [(source, target)])
        if not len(pair):
            raise InputError(f"{document.id}: {source} is paired with itself")
        parsed = self.annotator(find=False)(document)
        in_text_order = document.numbers[source] < document.numbers[target]
        columns = np.arange(scheme.vague) if in_text_order else scheme.converse[:-1]
        scores = self._scores(parsed, pair, chosen)[:, columns]
        stated = [link.relation for link in document.links if (link.source, link.target) == (source, target)]
        stated += [link.relation.converse for link in document.links if (link.target, link.source) == (source, target)]
        ranked = np.argsort(-scores[0], kind="stable").tolist()
        label = next((scheme.number(r) for r in stated if scheme.number(r) != scheme.vague), ranked[0])
        rival = next(other for other in ranked if other != label)
        # A mixed scorer is explained by its sparse part.
        sparse = getattr(self.scorer, "sparse", self.scorer)
        contributions = (
            sparse.contributions(parsed, pair[0], chosen.head)
            if isinstance(sparse, SparseScorer) and chosen.head in sparse.heads
            else {}
        )
        weights = [(name, float(row[columns[label]] - row[columns[rival]])) for name, row in contributions.items()]
        return Explanation(
            scheme.labels[ranked[0]],
            dict(zip(scheme.definite, softmax(scores / chosen.temperature)[0].tolist(), strict=True)),
            scheme.labels[label],
            tuple(sorted(weights, key=lambda item: -abs(item[1]))[:10]),
        )


def _asked_scheme(document: Document, links: str, scheme: str | os.PathLike[str] | Scheme | None) -> Scheme | None:
    """Links that are kept in a user's scheme can only be joined by more of the same."""
    if scheme is not None:
        return chosen_scheme(scheme)
    return document.scheme if links != "replace" and isinstance(document.scheme, Scheme) else None


def _translated(links: Iterable[Link], scheme: Scheme, with_vague: bool) -> Iterator[Link]:
    """What follows from consistent links is consistent."""
    for link in links:
        label = scheme.labels[scheme.covering(link.relation)]
        if label.orders or with_vague:
            yield replace(link, relation=label, confidence=link.confidence if label.orders else None)


def _check_links(document: Document, links: str, scheme: Scheme) -> None:
    if links != "replace":
        document.require_ids(link.edge[:2] for link in document.links)
    if links == "relabel" and not document.links:
        log.warning("%s: has no links to relabel", document.id)
    if links == "keep":
        require_consistent(document)
        if isinstance(scheme.reference, Scheme) and document.links and scheme != document.scheme:
            raise InputError(f"{document.id}: its links can be kept only if it is read with the scheme {scheme}")
        if scheme == INTERVAL and any(link.relation in START_POINT.definite for link in document.links):
            raise InputError(f"{document.id}: its start-point links can be kept only under a profile such as matres")


def _with_pairs(document: Document, pairs: Iterable[tuple[str, str]] | None) -> Document:
    listed = document.pairs if pairs is None else tuple((source, target) for source, target in pairs)
    document.require_ids(listed or ())
    return document if pairs is None else replace(document, pairs=listed)


def _task(parsed: Parsed, profile: Profile, links: str, held: tuple[Link, ...] = ()) -> Task:
    document, scheme = parsed.document, scheme_of(profile.scheme)
    if links == "relabel":
        pairs = pair_array(document, (link.edge[:2] for link in document.links))
        return Task.of(document, pairs, scheme, definite=True)
    kept = document.links if links == "keep" else ()
    return Task.of(document, candidate_pairs(parsed, profile), scheme, kept=kept, held=held)


@checked
def load(name: str | os.PathLike[str] = "default", *, spacy_model: str | None = None) -> Model:
    """A shipped model by its name, or a model file. `spacy_model` replaces the pipeline that it was trained with."""
    model = Model(**read_model(name)._asdict(), name=Path(name).name)
    if spacy_model:
        load_pipeline(spacy_model := os.fspath(spacy_model))
    return replace(model, spacy_model=spacy_model) if spacy_model else model
