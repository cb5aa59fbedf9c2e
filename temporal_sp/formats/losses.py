"""What a format did not hold, found by comparing a document with what was read back from its files."""

from collections import Counter
from dataclasses import fields

from temporal_sp.document.records import Document, Entity, Event, Link
from temporal_sp.formats.timeml.tree import by_tag, parse_xml
from temporal_sp.graph.meanings import allen_set

_PLACE = ("id", "start", "end", "text", "eid")
_ONLY_TIMEML = ("SLINK", "ALINK", "SIGNAL")


def losses(document: Document, back: Document) -> Counter[str]:
    """Counts by kind. Every writer keeps the entities' ids, so they are matched by those."""
    lost = Counter(dict(document.unread))
    lost["documents' ids"] += back.id != document.id
    if back.text != document.text:
        same_words = back.text.split() == document.text.split()
        lost["texts' exact spacing" if same_words else "texts' unwritable characters"] += 1
    for node in document.nodes:
        if node.id in back.numbers:
            lost.update(_fields_lost(node, back[node.id]))
        else:
            lost["creation times" if node is document.dct else "events" if isinstance(node, Event) else "times"] += 1
    lost += _links_lost(document.links, back.links)
    lost["links to missing ids"] += max(len(document.dangling) - len(back.dangling), 0)
    lost["blocks of structure"] += 0 if back.blocks else len(document.blocks)
    lost["lists of pairs to label"] += document.pairs is not None and back.pairs is None
    lost["notes of the model used"] += bool(document.prediction and not back.prediction)
    if document.markup and not back.markup:
        elements = by_tag(parse_xml(document.markup, document.id))
        lost.update({f"{name}s": len(elements.get(name, ())) for name in _ONLY_TIMEML})
    return +lost


def _fields_lost(entity: Entity, back: Entity) -> list[str]:
    kind = "events" if isinstance(entity, Event) else "times"
    values = ((f.name, getattr(entity, f.name), getattr(back, f.name)) for f in fields(entity) if f.name not in _PLACE)
    # Only who shares a cluster matters, not its name.
    return [
        f"{kind}' {name}"
        for name, before, after in values
        if before not in ("", None) and before != after and not (name == "cluster" and after)
    ]


def _links_lost(links: tuple[Link, ...], back: tuple[Link, ...]) -> Counter[str]:
    def meanings(link: Link) -> list[tuple[str, str, int]]:
        turns = (link.edge, (link.target, link.source, link.relation.converse))
        return [(source, target, allen_set(relation.orders)) for source, target, relation in turns]

    kept = {meaning: link for link in back for meaning in meanings(link)} | {link.edge: link for link in back}
    joined = {meaning[:2] for meaning in kept}
    lost: Counter[str] = Counter()
    for link in links:
        if twin := kept.get(link.edge) or kept.get(meanings(link)[0]):
            lost["links' exact labels"] += allen_set(twin.relation.orders) not in {m[2] for m in meanings(link)}
            lost["links' confidence"] += link.confidence is not None and twin.confidence is None
            lost["links' origin"] += link.origin != twin.origin
        else:
            kind = "links" if link.relation.orders else "vague links"
            lost["links' exact labels" if (link.source, link.target) in joined else kind] += 1
    return lost
