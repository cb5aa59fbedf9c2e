"""The checks that every document passes on its way in."""

import logging
from collections import Counter
from dataclasses import replace

from temporal_sp.document.records import Document, first_instances
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import MAX_FILE_BYTES

log = logging.getLogger(__name__)

MAX_CHARACTERS = 5_000_000
MAX_ENTITIES = 200_000
MAX_TAGS = 1_000_000
_MOST_NAMED = 5


def validated(document: Document, name: str) -> Document:
    """The document with its dangling links set aside, or an error if it is past a limit or its ids clash."""
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(
            f"{name}: {len(document.text):,} characters are past the limit of {MAX_CHARACTERS:,} a document; split it"
        )
    if len(document.nodes) > MAX_ENTITIES:
        raise InputError(
            f"{name}: {len(document.nodes):,} events and times are past the limit of {MAX_ENTITIES:,}; split it"
        )
    known = document.numbers
    if len(known) < len(document.nodes):
        repeated, _ = Counter(node.id for node in document.nodes).most_common(1)[0]
        raise InputError(f"{name}: the id {repeated} is used twice; rename one")
    tags: dict[str, tuple[int, int]] = {}
    for event in document.events:
        if tags.setdefault(event.eid, (event.start, event.end)) != (event.start, event.end):
            raise InputError(f"{name}: the eid {event.eid} stands for two places in the text; rename one")
    if not document.nodes and not document.text.strip():
        log.warning("%s: it holds no text", name)
    return _resolved(document, name)


def warn_unless_readable(document: Document, written: bytes) -> None:
    """Links can take an output past the limits on input. Other programs may still read it, so it is not withheld."""
    past = {
        f"{MAX_FILE_BYTES // 2**20} MB": len(written) >= MAX_FILE_BYTES,
        f"{MAX_TAGS:,} tags": written.startswith(b"<") and written.count(b"<") > MAX_TAGS,
        f"{MAX_CHARACTERS:,} characters": len(document.text) > MAX_CHARACTERS,
        f"{MAX_ENTITIES:,} events and times": len(document.nodes) > MAX_ENTITIES,
    }
    if limit := next(filter(past.get, past), None):
        log.warning("%s: the output is past the limit of %s, so tsp cannot read it back; split it", document.id, limit)


def _resolved(document: Document, name: str) -> Document:
    """A link may name an event by its `eid`, which means its first instance."""
    known = document.numbers
    instances = {eid: instance for eid, instance in first_instances(document.events).items() if eid not in known}
    links, dangling = [], []
    for position, link in enumerate(document.links):
        if link.source in instances or link.target in instances:
            source, target = (instances.get(end, end) for end in (link.source, link.target))
            link = replace(link, source=source, target=target)
        if link.source in known and link.target in known:
            links.append(link)
        else:
            dangling.append((position, link))
    for position, link in dangling[:_MOST_NAMED]:
        missing = link.target if link.source in known else link.source
        log.warning("%s: link %s is skipped: there is no event or time %s", name, link.id or position + 1, missing)
    if len(dangling) > _MOST_NAMED:
        log.warning("%s: %d more such links are skipped; `tsp check` lists them", name, len(dangling) - _MOST_NAMED)
    if tuple(links) == document.links:
        return document
    return replace(document, links=tuple(links), dangling=tuple(dangling))
