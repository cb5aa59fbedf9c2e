"""Pair lists in the style of TimeBank-Dense (`document id1 id2 label`) or MATRES (with two verbs before the ids)."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from temporal_sp.document.records import Document, Event, Link, first_instances
from temporal_sp.formats.cells import inert, name_key, original
from temporal_sp.graph.relations import Label, Relation
from temporal_sp.graph.schemes import INTERVAL, START_POINT, Scheme
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import read_text

log = logging.getLogger(__name__)

_SHORT = dict(zip(("b", "a", "i", "ii", "s", "v"), INTERVAL.labels, strict=True))
# The verb-clause corpus's OVERLAP stands for any of several relations, so it says nothing definite.
_INTERVAL_LABELS = _SHORT | {relation.lower(): relation for relation in Relation} | {"overlap": Relation.VAGUE}
_START_LABELS = dict(zip(("before", "after", "equal", "vague"), START_POINT.labels, strict=True))
# What a header row may call the document, the two ids and the label.
_HEADINGS = (
    re.compile(r"(doc(ument)?|file)(id|name)?"),
    re.compile(r"(source|src|from|first)(id)?|(id|eid|eiid|event|entity)1"),
    re.compile(r"(target|tgt|to|second)(id)?|(id|eid|eiid|event|entity)2"),
    re.compile(r"label|rel(ation)?(type)?|type|tlink"),
)
_ID = re.compile(r"(ei?|t)\d+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Row:
    source: str
    target: str
    relation: Label | None


@dataclass(frozen=True)
class PairList:
    """Rows by the name of their document."""

    name: str
    scheme: str | Scheme
    rows: dict[str, list[Row]]

    def rows_for(self, *names: str) -> list[Row]:
        return next((self.rows[key] for key in map(name_key, names) if key in self.rows), [])

    def unknown_ids(self, document: Document, *aliases: str) -> list[str]:
        ids, rows = _ids(document), self.rows_for(document.id, *aliases)
        return [end for row in rows for end in (row.source, row.target) if end.lower() not in ids]

    def warn_of_unused(self, names: Iterable[str]) -> None:
        """A misspelt name would otherwise lose its rows without a word."""
        if unused := sorted(self.rows.keys() - set(map(name_key, names))):
            log.warning("%s: %d of its documents were not given, such as %s", self.name, len(unused), unused[0])

    def label(self, document: Document, *aliases: str, quiet: bool = False) -> Document:
        """The document with the listed pairs as its `pairs` and their labels as its only links."""
        ids = _ids(document)
        rows: dict[frozenset[str], Row] = {}
        missing = []
        for row in self.rows_for(document.id, *aliases):
            if unknown := [end for end in (row.source, row.target) if end.lower() not in ids]:
                missing.append(unknown[0])
            elif (source := ids[row.source.lower()]) != (target := ids[row.target.lower()]):
                first = rows.setdefault(frozenset((source, target)), Row(source, target, row.relation))
                same_way = row.relation.converse if row.relation and first.source != source else row.relation
                if same_way != first.relation and not quiet:
                    pair = f"{document.id} {row.source} {row.target}"
                    log.warning("%s: the pair %s has two different labels; the first is used", self.name, pair)
        if not rows and not missing and not quiet:
            log.warning("%s: has no row for the document %s", self.name, document.id)
        if missing and not quiet:
            names = ", ".join(list(dict.fromkeys(missing))[:5])
            log.warning("%s: %d rows are skipped: %s has no %s", self.name, len(missing), document.id, names)
        return replace(
            document,
            links=tuple(Link(row.source, row.target, row.relation) for row in rows.values() if row.relation),
            pairs=tuple((row.source, row.target) for row in rows.values()),
            scheme=self.scheme,
            dangling=(),
        )


def _ids(document: Document) -> dict[str, str]:
    """What each id in a list stands for. An event with several instances means its first."""
    ids = {event.eid.lower(): event.id for event in reversed(document.events)}
    return ids | {node.id.lower(): node.id for node in document.nodes}


def read_pair_list(path: Path, encoding: str | None = None, scheme: Scheme | None = None) -> PairList:
    """Read a list whose fields are parted by tabs, commas, semicolons, bars or spaces. Labels are optional."""
    rows: dict[str, list[Row]] = {}
    schemes, own = set(), scheme if scheme and isinstance(scheme.reference, Scheme) else None
    examples = own.labels[0] if own else f"{', '.join(_SHORT)} or BEFORE, or a MATRES row"
    for number, fields in _lines(read_text(path, encoding), path):
        row = _row(fields, own)
        if row is None:
            has_ids = len(fields) > 3 and _ID.fullmatch(fields[1]) and _ID.fullmatch(fields[2])
            if rows or _is_matres(fields) or (has_ids and not _HEADINGS[-1].fullmatch(fields[3].lower())):
                raise InputError(
                    f"{path}:{number}: expected 'document id1 id2 [label]' with a label such as "
                    f"{examples}; found {' '.join(fields)[:80]!r}"
                )
            continue
        name = PurePath(fields[0]).stem if fields[0].lower().endswith((".tml", ".xml")) else fields[0]
        rows.setdefault(name_key(name), []).append(row)
        if row.relation and row.relation.orders and not own:
            schemes.add(START_POINT.name if row.relation in START_POINT.labels else INTERVAL.name)
    if not rows:
        raise InputError(f"{path}: holds no pairs; each row should be 'document id1 id2 [label]'")
    if len(schemes) > 1:
        raise InputError(f"{path}: mixes start-point labels with interval labels; keep them in two files")
    return PairList(str(path), schemes.pop() if schemes else own or INTERVAL.name, rows)


def _lines(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row's fields that are not empty, in the usual order if a header row names the columns."""
    columns: list[int] | None = None
    for number, line in enumerate(text.splitlines(), 1):
        if line.lstrip().startswith("#"):
            continue
        separator = next((mark for mark in "\t;|," if line.count(mark) > 1), None)
        try:
            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True)) if separator else line.split()
        except csv.Error as error:
            raise InputError(f"{path}:{number}: {error}") from error
        if columns is None and (columns := _columns(fields)):
            continue
        filled = _filled(fields)
        if columns and not _is_matres(filled):
            filled = _filled(fields[column] for column in columns if column < len(fields))
        if filled:
            yield number, filled


def _filled(fields: Iterable[str]) -> list[str]:
    return [original(field.strip()) for field in fields if field.strip()]


def _columns(fields: list[str]) -> list[int] | None:
    """The places of the document, the ids and any label, if this is a header that leaves no doubt of them."""
    names = [re.sub(r"[\W_]", "", field.lower()) for field in fields]
    found = [[n for n, name in enumerate(names) if heading.fullmatch(name)] for heading in _HEADINGS]
    found = found[:3] if sum(map(bool, names)) == 3 else found
    return [places[0] for places in found] if all(len(places) == 1 for places in found) else None


def _is_matres(fields: list[str]) -> bool:
    return len(fields) in (5, 6) and fields[3].isdigit() and fields[4].isdigit()


def _row(fields: list[str], own: Scheme | None) -> Row | None:
    if own and len(fields) > 3:
        return Row(fields[1], fields[2], own[fields[3]]) if own.get(fields[3]) else None
    if _is_matres(fields):
        label = fields[5].lower() if len(fields) == 6 else None
        if label is None or label in _START_LABELS:
            return Row(f"ei{fields[3]}", f"ei{fields[4]}", _START_LABELS.get(label or ""))
    elif len(fields) > 3 and fields[3].lower() in _INTERVAL_LABELS:
        return Row(fields[1], fields[2], _INTERVAL_LABELS[fields[3].lower()])
    elif len(fields) == 3 and all(_ID.fullmatch(field) for field in fields[1:]):
        return Row(fields[1], fields[2], None)
    return None


def write_pair_list(document: Document) -> bytes:
    """Tab-separated rows: MATRES style for start-point links between numbered events, else TimeBank-Dense style."""
    short = {} if isinstance(document.scheme, Scheme) else {relation: label for label, relation in _SHORT.items()}
    start = {relation: label.upper() for label, relation in _START_LABELS.items()}
    names = {instance: eid for eid, instance in first_instances(document.events).items()}
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    for link in document.links:
        ends = document[link.source], document[link.target]
        numbered = all(isinstance(end, Event) and re.fullmatch(r"ei\d+", end.id) for end in ends)
        if document.scheme == START_POINT.name and numbered and link.relation in start:
            verbs = ["_".join(end.text.split()) or "_" for end in ends]
            cells = [*verbs, *(end.id[2:] for end in ends), start[link.relation]]
        else:
            cells = [*(names.get(end.id, end.id) for end in ends), short.get(link.relation, link.relation)]
        writer.writerow(map(inert, [document.id, *cells]))
    return output.getvalue().encode(errors="replace")
