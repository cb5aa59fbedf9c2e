"""The checks that every document passes on its way in."""

import logging
from collections import Counter
from dataclasses import replace

from temporal_sp.document import Document
from temporal_sp.errors import InputError

log = logging.getLogger(__name__)

MAX_CHARACTERS = 5_000_000
MAX_ENTITIES = 200_000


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
    links, dangling = [], []
    for position, link in enumerate(document.links):
        if missing := [end for end in (link.source, link.target) if end not in known]:
            log.warning(
                "%s: link %s is skipped: there is no event or time %s", name, link.id or position + 1, missing[0]
            )
            dangling.append((position, link))
        else:
            links.append(link)
    return replace(document, links=tuple(links), dangling=tuple(dangling)) if dangling else document
