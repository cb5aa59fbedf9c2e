"""A timeline and its parts, and their JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from temporal_sp.document.records import Document, Event, Link
from temporal_sp.reasoning.bounds import Bounds
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.registry import imported

FORMAT, VERSION = "temporal_sp.timeline", 1


@dataclass(frozen=True, slots=True)
class Mention:
    """`text` stands from `start` to `end` in its document, in the sentence `quote`. `lemma` is its dictionary form."""

    document: str
    start: int
    end: int
    text: str
    quote: str
    page: int | None = None
    lemma: str = ""

    def place(self, file: str) -> str:
        """Such as `report.pdf, p. 3`."""
        return file + (f", p. {self.page}" if self.page else "")


@dataclass(frozen=True, slots=True)
class Entry:
    """One event, with all its mentions; the first is the one that the summary comes from.

    `when` is its start, as finely as that is known, and `when_text` says in words whatever is known. `when_basis` and
    `order_basis` are `stated`, `inferred` or `likely`; the second is against the entry above. Each is None where there
    is nothing to say. `until` is its end, if the text gives that. `position` is its place in the likeliest order of the
    document of its first mention.
    """

    id: str
    summary: str
    status: str
    salience: float
    when: str | None
    when_text: str
    when_basis: str | None
    order_basis: str | None
    bounds: Bounds
    mentions: tuple[Mention, ...]
    until: str | None = None
    position: float = 0.0


@dataclass(frozen=True, slots=True)
class Conflict:
    """Sources that disagree on a `date`, an `order` or a `denial`. `mentions` holds what each side says."""

    text: str
    entries: tuple[str, ...]
    kind: str
    mentions: tuple[Mention, ...]


@dataclass(frozen=True, slots=True)
class Evidence:
    """A link between two entries, with the mentions that it was made between. It has none if it comes from an edit.

    It may stand for a chain `through` so many entries that are not shown, and is then as sure as the weakest step.
    """

    link: Link
    mentions: tuple[Mention, ...] = ()
    through: int = 0


@dataclass(frozen=True, slots=True)
class Cited:
    """A document that a timeline draws on."""

    id: str
    file: str
    dct: str | None


@dataclass(frozen=True, slots=True)
class Skipped:
    file: str
    cause: str


@dataclass(frozen=True, repr=False)
class Timeline:
    """`entries` are in the order of their starts. `left_out` counts the events that are not among them.

    `zone` is the offset, if any, that `when_text` is in. `sources` has the documents by id, unless the timeline was
    read from JSON, and `edits` the corrections that were given, as they were read. One that was selected from a
    `whole` keeps that, and the ids there that are `eligible`: about the words and within the dates asked for.
    """

    documents: tuple[Cited, ...]
    entries: tuple[Entry, ...]
    conflicts: tuple[Conflict, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    left_out: int = 0
    zone: str = ""
    sources: Mapping[str, Document] = field(default_factory=dict, compare=False)
    edits: tuple[Mapping[str, Any], ...] = field(default=(), compare=False)
    whole: "Timeline | None" = field(default=None, compare=False)
    eligible: frozenset[str] = field(default=frozenset(), compare=False)

    def __repr__(self) -> str:
        parts = ((name, len(getattr(self, name))) for name in ("documents", "entries", "conflicts"))
        return f"<Timeline: {', '.join(f'{count} {name}' for name, count in parts)}>"

    def __str__(self) -> str:
        return imported("temporal_sp.views.timeline.table:write_table")(self).decode()

    def _repr_html_(self) -> str:
        """The page, for Jupyter."""
        return imported("temporal_sp.views.page.render:notebook_timeline")(self)

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        return {entry.id: number for number, entry in enumerate(self.entries)}

    def __getitem__(self, entry_id: str) -> Entry:
        return self.entries[self.numbers[entry_id]]

    @cached_property
    def files(self) -> Mapping[str, str]:
        return {document.id: document.file for document in self.documents}

    def place(self, mention: Mention) -> str:
        return mention.place(self.files[mention.document])

    @cached_property
    def document(self) -> Document:
        """The entries as the events of one document, node n being entry n, so that all reasoning applies to them."""
        events = (
            Event(
                e.id,
                n,
                n,
                e.summary,
                status=e.status,
                when=e.when or "",
                when_basis=e.when_basis or "",
                until=e.until or "",
            )
            for n, e in enumerate(self.entries)
        )
        return Document(
            "the timeline", "", tuple(events), links=tuple(each.link for each in self.evidence), scheme="timeline"
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "documents": list(map(asdict, self.documents)),
            "entries": [asdict(entry) | {"mentions": list(map(asdict, entry.mentions))} for entry in self.entries],
            "conflicts": [
                asdict(c) | {"entries": list(c.entries), "mentions": list(map(asdict, c.mentions))}
                for c in self.conflicts
            ],
            "skipped": list(map(asdict, self.skipped)),
            "links": list(map(_link_json, self.evidence)),
            "left_out": self.left_out,
            "zone": self.zone,
        }

    def to_records(self) -> list[dict[str, Any]]:
        """One flat row for each entry, with its first mention as its source: what `pandas.DataFrame` takes."""
        return list(self._records())

    def _records(self) -> Iterator[dict[str, Any]]:
        disputed = {entry for conflict in self.conflicts for entry in conflict.entries}
        own = ("id", "when", "when_text", "when_basis", "summary", "status", "order_basis", "salience")
        for entry in self.entries:
            first = entry.mentions[0]
            source = {"file": self.files[first.document], "page": first.page, "quote": first.quote}
            more = {"mentions": len(entry.mentions), "conflict": entry.id in disputed}
            yield {key: getattr(entry, key) for key in own} | source | more | asdict(entry.bounds)

    @classmethod
    def from_json(cls, value: Mapping[str, Any], name: str = "the timeline") -> "Timeline":
        if value.get("version") != VERSION:
            raise InputError(
                f"{name}: timeline format {value.get('version')} is not this release's; upgrade temporal_sp"
            )
        try:
            entries = tuple(
                Entry(**each | {"bounds": Bounds(**each["bounds"] or {}), "mentions": _mentions(each)})
                for each in value["entries"]
            )
            timeline = cls(
                tuple(Cited(**each) for each in value["documents"]),
                entries,
                tuple(
                    Conflict(c["text"], tuple(c["entries"]), c.get("kind", ""), _mentions(c))
                    for c in value["conflicts"]
                ),
                tuple(Skipped(**each) for each in value["skipped"]),
                tuple(_evidence(value.get("links", []), entries)),
                value.get("left_out", 0),
                value.get("zone", ""),
            )
            for entry in entries:
                timeline.place(entry.mentions[0])
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"{name}: not a whole timeline ({error}); write it again with `tsp timeline`") from error
        return timeline


def _mentions(value: Mapping[str, Any]) -> tuple[Mention, ...]:
    return tuple(Mention(**each) for each in value.get("mentions", ()))


def _link_json(evidence: Evidence) -> dict[str, Any]:
    """Its mentions go by document and offset, since their entries hold them in full."""
    keys = ("source", "target", "relation", "confidence", "origin")
    mentions = [[mention.document, mention.start] for mention in evidence.mentions]
    return {key: getattr(evidence.link, key) for key in keys} | {"mentions": mentions, "through": evidence.through}


def _evidence(links: list[dict[str, Any]], entries: tuple[Entry, ...]) -> Iterator[Evidence]:
    mentions = {(mention.document, mention.start): mention for entry in entries for mention in entry.mentions}
    ids = {entry.id: entry.id for entry in entries}
    for each in links:
        link = Link(
            ids[each["source"]], ids[each["target"]], each["relation"], each["confidence"], origin=each["origin"]
        )
        yield Evidence(link, tuple(mentions[document, start] for document, start in each["mentions"]), each["through"])
