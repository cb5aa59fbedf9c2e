"""How two events or times are ordered, with the facts that prove it."""

from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import product
from math import tanh
from typing import NamedTuple

import numpy as np

from temporal_sp.document.records import Document, Entity
from temporal_sp.document.soundness import require_document
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.meanings import Order, allen_set
from temporal_sp.graph.paths import Paths
from temporal_sp.graph.relations import Label, Relation
from temporal_sp.graph.schemes import START_POINT, Scheme
from temporal_sp.reasoning.checking import consistent_graph, dated_network, listed
from temporal_sp.reasoning.steps import Step, steps
from temporal_sp.reasoning.word_forms import content_words, families, family
from temporal_sp.reasoning.wording import context, mention, one_line, sentence
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.registry import imported

# The ways in which two intervals can lie. TimeML has no names for the last two of Allen's thirteen.
_NAMED = tuple(Relation)[: tuple(Relation).index(Relation.IDENTITY)]
_ARRANGEMENTS = {str(relation): relation.orders for relation in _NAMED} | {
    "OVERLAPS": (Order(0, 2, True), Order(2, 1, True), Order(1, 3, True)),
    "OVERLAPPED_BY": (Order(2, 0, True), Order(0, 3, True), Order(3, 1, True)),
}
_BY_STARTS = [
    {name for name, orders in _ARRANGEMENTS.items() if not allen_set(orders) & ~allen_set(label.orders)}
    for label in START_POINT.definite
]
# Positions are further apart than the odds between events that no link orders. Fitted on dev documents.
_LIKELY_SCALE, _MOST_LIKELY = 0.5, 0.95
_CANDIDATES_SHOWN = 20
# In characters: how far around an event the other words of a phrase are sought.
_REACHES = (20, 40, 80, 160)
# Too small to outweigh a step: it only picks the more confident of two proofs of one length.
_DOUBT = 1e-4


@dataclass(frozen=True, slots=True)
class Likely:
    """The best guess at which starts first."""

    relation: Relation
    probability: float


@dataclass(frozen=True, slots=True)
class Answer:
    """`source relation target` follows from `proof`. `relation` is VAGUE if no single relation does.

    `possible` names each of the 13 arrangements of two intervals that remains: TimeML's 11, OVERLAPS and
    OVERLAPPED_BY. The steps of `proof` alone rule out the others. `text` says it in words. Where not even the
    order of their starts follows, `likely` is the model's guess at it, if the document has one.
    """

    source: str
    target: str
    relation: Label
    possible: tuple[str, ...]
    proof: tuple[Step, ...] = field(repr=False)
    text: str = field(repr=False)
    likely: Likely | None = None

    @property
    def is_certain(self) -> bool:
        """Whether it follows which starts first, or that they start together."""
        return any(set(self.possible) <= group for group in _BY_STARTS)

    def __str__(self) -> str:
        lines = [self.text]
        if len(self.possible) == 1:
            lines.append(f"Relation: {self.possible[0]}")
        elif len(self.possible) < len(_ARRANGEMENTS):
            lines.append(f"Still possible: {', '.join(self.possible)}")
        else:
            lines.append("Still possible: every relation. No chain of links or dates orders them.")
        return "\n".join([*lines, "Because:", listed(self.proof, limit=None)] if self.proof else lines)


class _Fact(NamedTuple):
    order: Order
    path: list[int]


def matches(document: Document, name: str) -> list[Entity]:
    """By id, by an event's `eid`, by its words in any form, or `dct` for the creation time."""
    if name in document.numbers:
        return [document[name]]
    wanted = _folded(name)
    if wanted == "dct" and document.dct:
        return [document.dct]
    written = [(node, _folded(node.text)) for node in document.nodes]
    return (
        [event for event in document.events if event.eid == name]
        or [node for node, text in written if wanted and wanted == text]
        or [node for node in document.nodes if wanted == node.id.casefold()]
        or [node for node, text in written if wanted and f" {wanted} " in f" {text.replace(',', '')} "]
        or _by_form(document, name)
    )


def find(document: Document, name: str | Entity) -> Entity:
    """The one event or time that a user means."""
    found = matches(document, name := name.id if isinstance(name, Entity) else str(name))
    # Mentions of one event are one answer.
    if len({getattr(node, "cluster", "") or node.id for node in found}) == 1:
        return found[0]
    place, asked = one_line(document.id), one_line(name, 40)
    if found:
        lines = [f"  {one_line(node.id)}  {context(document, node)}" for node in found[:_CANDIDATES_SHOWN]]
        lines += [f"  and {len(found) - len(lines):,} more"] * (len(found) > len(lines))
        raise InputError("\n".join([f"{place}: “{asked}” could be any of these; give its id instead:", *lines]))
    texts = list(dict.fromkeys(_folded(node.text) for node in document.nodes if node.text))
    close = get_close_matches(_folded(name)[:40], texts)
    hint = f"{'the nearest are' if close else 'it has'} {one_line(', '.join(close or texts[:50])) or 'none'}"
    raise InputError(f"{place}: no event or time has the id or the words “{asked}”; {hint}")


def _by_form(document: Document, name: str) -> list[Entity]:
    """The events whose word is another form of one in the name, with the name's other words nearest around them."""
    wanted, forms, fits = set(content_words(name)), set(families(name)), []
    for event in document.events:
        if not forms.isdisjoint((family(event.text), family(event.lemma))):
            around = (document.text[max(event.start - reach, 0) : event.end + reach] for reach in _REACHES)
            nearness = sum(wanted <= {family(event.lemma), *content_words(text)} for text in (event.summary, *around))
            fits.append((nearness, event))
    return [event for nearness, event in fits if nearness and nearness == max(other for other, _ in fits)]


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


@checked
def ask(document: Document, a: str | Entity, b: str | Entity) -> Answer:
    """What the document's links and timex values say of `a` and `b`, which are ids, words or records.

    A timeline may stand in the document's place.

    An unknown or ambiguous word raises InputError, and contradictory links raise ContradictionError.
    """
    if hasattr(document, "entries"):
        return imported("temporal_sp.reasoning.timeline.asking:ask_timeline")(document, a, b)
    require_document(document, "ask")
    source, target = find(document, a).id, find(document, b).id
    graph = dated_network(document, consistent_graph(document)).graph
    doubts = [0 if link.confidence is None else 1 - link.confidence for link in document.links]
    paths = Paths(graph, 1 + _DOUBT * np.array(doubts + [0] * len(document.nodes))[graph.owner])
    points = [2 * document.numbers[node] + end for node in (source, target) for end in (0, 1)]
    facts = []
    for ours, theirs in product((0, 1), (2, 3)):
        for early, late in ((ours, theirs), (theirs, ours)):
            if found := paths.between(points[early], points[late]):
                facts.append(_Fact(Order(early, late, found[1]), found[0]))
    for fact in sorted(facts, key=lambda fact: -len(fact.path)):
        if _closure([other for other in facts if other is not fact]).precedes(*fact.order):
            facts.remove(fact)
    known = _closure(facts)
    possible = tuple(
        name
        for name, orders in _ARRANGEMENTS.items()
        if not any(known.precedes(late, early, not strict) for early, late, strict in orders)
    )
    relation = known.relation(0, 1, (*_NAMED, *START_POINT.definite))
    text = _words(document, source, target, relation, [fact.order for fact in facts])
    if isinstance(scheme := document.scheme, Scheme):
        relation = scheme.labels[scheme.entailed(known, 0, 1)]
        if relation.orders:
            ends = (target, source, relation.converse) if relation.backwards else (source, target, relation)
            text += f"\nIn the scheme {scheme}: {mention(document, ends[0])} {ends[2]} {mention(document, ends[1])}."
    proof: dict[object, Step] = {}
    for order, path in facts:
        for step in steps(document, graph, path, backwards=order.early > 1):
            proof.setdefault(step.link or step.timex, step)
    answer = Answer(source, target, relation, possible, tuple(proof.values()), text)
    first, second = (getattr(document[node], "position", None) for node in (source, target))
    if answer.is_certain or first is None or second is None or first == second:
        return answer
    return with_likely(document, answer, second - first)


def with_likely(document: Document, answer: Answer, distance: float) -> Answer:
    """`distance` is how far the target's position lies beyond the source's."""
    chance = min(0.5 + 0.5 * tanh(_LIKELY_SCALE * abs(distance) / 2), _MOST_LIKELY)
    likely = Likely(Relation.STARTS_BEFORE if distance > 0 else Relation.STARTS_AFTER, round(max(chance, 0.51), 2))
    guess = sentence(document, answer.source, answer.target, likely.relation)
    return replace(answer, likely=likely, text=f"{answer.text}\nLikely ({likely.probability:.0%}): {guess}.")


def _closure(facts: list[_Fact]) -> Closure:
    """What some facts say of two intervals, whose points are numbered as in a relation's orders."""
    closure = Closure([(0, 1, Relation.VAGUE)])
    for fact in facts:
        closure.order(*fact.order)
    return closure


def _words(document: Document, source: str, target: str, relation: Label, orders: list[Order]) -> str:
    first, second = mention(document, source), mention(document, target)
    if relation in _NAMED or (relation != Relation.VAGUE and all(not (o.early | o.late) & 1 for o in orders)):
        return f"{sentence(document, source, target, relation)}."
    if not orders:
        return f"The order of {first} and {second} is unknown."
    verbs, clauses = ("starts", "ends"), []
    for early, late, strict in orders:
        how = (("no later than", "before"), ("no earlier than", "after"))[early > 1][strict]
        clauses.append(f"{verbs[min(early, late)]} {how} {second} {verbs[max(early, late) - 2]}")
    return f"{first} {', and '.join(clauses)}."
