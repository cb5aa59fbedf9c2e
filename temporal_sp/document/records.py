"""The frozen records that pass between the parts: a document, its events and times, and the links among them."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Reversible
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import count

import numpy as np

from temporal_sp.document.kinds import BASES, ORIGINS, STATUSES
from temporal_sp.document.structure import Block
from temporal_sp.document.values import DAY, Period, period
from temporal_sp.document.zones import split_offset
from temporal_sp.graph.relations import Label, OwnLabel, Relation
from temporal_sp.graph.schemes import Scheme
from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError, WrongTypeError
from temporal_sp.runtime.registry import imported


@dataclass(frozen=True, slots=True)
class Event:
    """One event instance. `id` is TimeML's `eiid`; `eid` names its tag in the text, which instances may share.

    `document.text[start:end]` is `text`. An attribute that is not known is the empty string. `status` is `happened`,
    `denied`, `planned` or `possible`.

    `when` is the TIMEX3 value of the period in which it starts, `when_basis` says whether that is `stated`, `inferred`
    or only `likely`, and `timex` is the id of the time that it comes from. `until` is the value of the period in which
    it ends, where the text tells that. `offset` holds the words that place it by another event, such as "two weeks
    before admission". Mentions of one event share a `cluster`.
    `salience`, from 0 to 1, is how much it matters. `position` rises with the likeliest order of the starts. `summary`
    says who did what, in the document's words, and `lemma` is its word's dictionary form.
    """

    id: str
    start: int
    end: int
    text: str
    eid: str = ""
    event_class: str = ""
    tense: str = ""
    aspect: str = ""
    polarity: str = ""
    modality: str = ""
    pos: str = ""
    # The rest are not compared, so that a document equals its TimeML, which has no place for them.
    status: str = field(default="", compare=False)
    _: KW_ONLY
    when: str = field(default="", compare=False)
    when_basis: str = field(default="", compare=False)
    timex: str = field(default="", compare=False)
    until: str = field(default="", compare=False)
    offset: str = field(default="", compare=False)
    cluster: str = field(default="", compare=False)
    salience: float | None = field(default=None, compare=False)
    position: float | None = field(default=None, compare=False)
    summary: str = field(default="", compare=False)
    lemma: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        if self.status and self.status not in STATUSES:
            raise InputError(f"{self.id}: {self.status!r} is no status; choose from {', '.join(STATUSES)}")
        if self.when_basis and self.when_basis not in BASES:
            raise InputError(f"{self.id}: {self.when_basis!r} is no basis of a date; choose from {', '.join(BASES)}")
        if not self.eid:
            if not isinstance(self.id, str):
                raise WrongTypeError(f"an event's id is a string such as 'ei1', not {self.id!r}")
            object.__setattr__(self, "eid", f"e{self.id[2:]}" if self.id.startswith("ei") else self.id)


@dataclass(frozen=True, slots=True)
class Timex:
    """A TIMEX3 expression. A creation time that stands outside the text has `start == end == 0`."""

    id: str
    start: int
    end: int
    text: str
    type: str = "DATE"
    value: str = ""
    mod: str = ""

    @property
    def period(self) -> Period | None:
        """Where it lies on the calendar, if its value says."""
        return None if self.type == "SET" else period(self.value, self.mod)


Entity = Event | Timex


@dataclass(frozen=True, slots=True)
class Link:
    """`source relation target`, by entity id. `confidence` is None for a link that no model scored.

    `origin` is `user`, `dates` or `model`. Unless it is given, a link with a confidence is a model's. `extra` holds
    the keys of its JSON that are not ours.
    """

    source: str
    target: str
    relation: Label
    confidence: float | None = None
    id: str = field(default="", compare=False)
    origin: str = field(default="", compare=False, repr=False)
    extra: Mapping[str, object] | None = field(default=None, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if type(self.relation) not in (Relation, OwnLabel):
            if (name := str(self.relation).upper()) not in Relation.__members__:
                raise InputError(
                    f"{self.relation!r} is not a relation; choose from {', '.join(Relation)}, or define it in a "
                    "scheme, and give that with --scheme or as scheme[NAME]"
                )
            object.__setattr__(self, "relation", Relation(name))
        if not self.origin:
            object.__setattr__(self, "origin", "user" if self.confidence is None else "model")
        elif self.origin not in ORIGINS:
            raise InputError(f"{self.origin!r} is no origin of a link; choose from {', '.join(ORIGINS)}")

    def under(self, scheme: Scheme) -> "Link":
        """With the scheme's label of the same name, and turned round if the scheme names only its converse."""
        label = scheme[self.relation if self.relation.orders else scheme.labels[-1]]
        if label.backwards:
            return replace(self, source=self.target, target=self.source, relation=scheme[label.converse])
        return replace(self, relation=label)

    @property
    def edge(self) -> tuple[str, str, Label]:
        return self.source, self.target, self.relation


@dataclass(frozen=True, slots=True)
class Prediction:
    """How a document's links were made.

    `optimal` is False if the solver stopped at its limit, and None if no solver ran. `consistent` can be False
    only then. `trained_on_document` is True if the model's training documents include this one.
    """

    model: str
    profile: str
    optimal: bool | None = True
    consistent: bool = True
    trained_on_document: bool = False


@dataclass(frozen=True)
class Document:
    """A text with its events, times and links.

    `timexes` leaves out the creation time, `dct`. `scheme` is the label set of the links: the name of a built-in one,
    or a `Scheme`. `pairs`, if not None, lists the pairs of ids that are to be labelled. `blocks` is its structure.

    The rest is the readers' own. `date_order` and `timezone` are those that it was read with. `dangling` holds the
    links of the file that name a missing id, each with its place among all the file's links. `markup` is the
    TimeML that the document was read from, which writing takes up again so that nothing unmodelled is lost, and
    `markup_id` the id that it had then; `reserved` holds the spans of its SIGNAL tags, where no new event or time can
    go. `unread` counts, by kind, what an annotation tool's file holds and this record does not.
    """

    id: str
    text: str = field(repr=False)
    events: tuple[Event, ...] = ()
    timexes: tuple[Timex, ...] = ()
    links: tuple[Link, ...] = ()
    dct: Timex | None = None
    scheme: str | Scheme = "interval"
    pairs: tuple[tuple[str, str], ...] | None = field(default=None, repr=False)
    prediction: Prediction | None = None
    _: KW_ONLY
    blocks: tuple[Block, ...] = field(default=(), repr=False)
    date_order: str | None = field(default=None, repr=False, compare=False)
    timezone: str | None = field(default=None, repr=False, compare=False)
    dangling: tuple[tuple[int, Link], ...] = field(default=(), repr=False, compare=False)
    # The keys of its JSON that are not ours: each event's or time's under its id, and its own under None.
    extra: Mapping[str | None, Mapping[str, object]] = field(default_factory=dict, repr=False, compare=False)
    markup: bytes | None = field(default=None, repr=False, compare=False)
    markup_id: str = field(default="", repr=False, compare=False)
    reserved: tuple[tuple[int, int], ...] = field(default=(), repr=False, compare=False)
    unread: tuple[tuple[str, int], ...] = field(default=(), repr=False, compare=False)

    def __post_init__(self) -> None:
        """Under a user's scheme, a link bears that scheme's label of its name, whatever TimeML means by the name."""
        if isinstance(scheme := self.scheme, Scheme):
            object.__setattr__(self, "scheme", scheme.reference)
            labels = (link.relation for link in self.links if isinstance(self.scheme, Scheme))
            if any(label.backwards or label is not scheme.get(label) for label in labels):
                object.__setattr__(self, "links", tuple(link.under(scheme) for link in self.links))

    @cached_property
    def nodes(self) -> tuple[Entity, ...]:
        """Events and times in text order, then the creation time. Arrays of pairs index this."""
        in_text: list[Entity] = [*self.events, *self.timexes]
        in_text.sort(key=lambda entity: (entity.start, entity.end))
        return (*in_text, self.dct) if self.dct else tuple(in_text)

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        """Each id's place in `nodes`."""
        return {node.id: number for number, node in enumerate(self.nodes)}

    def __getitem__(self, entity_id: str) -> Entity:
        return self.nodes[self.numbers[entity_id]]

    def require_ids(self, pairs: Iterable[tuple[str, str]]) -> None:
        """For links and pairs made in Python, which no reader has checked."""
        if unknown := next((end for pair in pairs for end in pair if end not in self.numbers), None):
            raise InputError(f"{self.id}: a link or pair names {unknown}, which is not the id of an event or time")

    @property
    def edges(self) -> list[tuple[str, str, Label]]:
        """The links that say something, in order."""
        return [link.edge for link in self.links if link.relation.orders]

    @cached_property
    def clock(self) -> str:
        """The commonest offset among its values, or empty. Days, and times that have none, are on that clock."""
        values = [node.value if isinstance(node, Timex) else node.when for node in self.nodes]
        offsets = Counter(offset for value in values if (offset := split_offset(value)[1]))
        return max(offsets, key=offsets.__getitem__, default="")

    def period_of(self, value: str, mod: str = "") -> Period | None:
        """The period of a value, counted on the document's clock."""
        found = period(value, mod)
        return found and found.on_clock(self.clock)

    @cached_property
    def periods(self) -> Mapping[str, Period]:
        """The calendar period of each timex that has one, on the document's clock.

        TimeBank's annotators took a creation time such as 1998-02-27T08:13 for that whole day ("said today" lies
        within it), and so do we, unless the text names a clock time on the same day that needs ordering against it.
        """
        periods = {timex.id: timex.period.on_clock(self.clock) for timex in self.timexes if timex.period}
        if self.dct and self.dct.period:
            created = self.dct.period.on_clock(self.clock)
            midnight = created.start // DAY * DAY
            clock = any(p.exact and p.end - p.start < DAY and 0 <= p.start - midnight < DAY for p in periods.values())
            within_day = created.end - created.start < DAY
            periods[self.dct.id] = Period(midnight, midnight + DAY) if within_day and not clock else created
        return periods

    def _repr_html_(self) -> str:
        """The timeline page, for Jupyter."""
        return imported("temporal_sp.views.page.render:notebook_view")(self)


def first_instances(events: Reversible[Event]) -> dict[str, str]:
    """The id that each `eid` stands for in a link: that of the event's first instance."""
    return {event.eid: event.id for event in reversed(events)}


def fresh_ids(prefix: str, taken: Container[object]) -> Iterator[str]:
    """`prefix` with 1, 2, 3 and so on, passing over the ids that are taken."""
    return (candidate for number in count(1) if (candidate := f"{prefix}{number}") not in taken)


def pair_types(document: Document, pairs: Ints) -> Ints:
    """For pairs of node numbers, [P, 2] in either direction, the place of each one's type in PAIR_TYPES."""
    kinds = np.array([isinstance(node, Timex) + (node is document.dct) for node in document.nodes], dtype=np.int64)
    return np.array([[0, 1, 2], [1, 3, 4], [2, 4, 4]])[kinds[pairs[:, 0]], kinds[pairs[:, 1]]]


def pair_array(document: Document, ids: Iterable[tuple[str, str]]) -> Ints:
    """Pairs of ids as node numbers, [P, 2] with i < j, sorted and distinct. A node paired with itself is left out."""
    numbers = document.numbers
    ends = np.sort(np.array([(numbers[a], numbers[b]) for a, b in ids], dtype=np.int64).reshape(-1, 2), axis=1)
    return np.unique(ends[ends[:, 0] != ends[:, 1]], axis=0)
