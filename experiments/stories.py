"""The made-up, model-labelled stories of resources/stories as densely labelled documents.

`python -m experiments.stories` counts their labels; given story ids, it prints those stories' pairs.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

from temporal_sp.document.records import Document, Entity, Event, Link, Timex
from temporal_sp.document.values import compare
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.relations import Relation
from temporal_sp.runtime.errors import ContradictionError, InputError

FOLDER = Path(__file__).parents[1] / "resources" / "stories"

CLASSES = {
    "": "OCCURRENCE",
    "R": "REPORTING",
    "P": "PERCEPTION",
    "A": "ASPECTUAL",
    "S": "STATE",
    "IS": "I_STATE",
    "IA": "I_ACTION",
}
SIGNS = {
    "<": Relation.BEFORE,
    ">": Relation.AFTER,
    "has": Relation.INCLUDES,
    "in": Relation.IS_INCLUDED,
    "=": Relation.SIMULTANEOUS,
}
_MARK = re.compile(r"\[(?P<text>[^][/=]+)(?:/(?P<kind>[A-Z]+)|=(?P<value>[^] ]+)(?: (?P<mod>[A-Z_]+))?)?\]")


def stories(folder: Path = FOLDER) -> list[Document]:
    """Every story, by genre and then in the order of its file."""
    return [
        story(path.stem, block)
        for path in sorted(folder.glob("*.txt"))
        for block in re.split(r"^# ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    ]


def story(genre: str, block: str) -> Document:
    """One story from its lines: number and creation time, sentences, constraints."""
    header, *lines = filter(None, block.splitlines())
    number, _, created = header.partition(" ")
    document, sentence_of = _read(f"story-{genre}-{number}", [line for line in lines if line[0] != ":"], created)
    closure = _closure(document, [chain for line in lines if line[0] == ":" for chain in line[1:].split(";")])
    pairs = tuple(
        (first.id, second.id)
        for first, second in combinations(document.nodes, 2)
        if second is document.dct or sentence_of[second.id] - sentence_of[first.id] <= 1
    )
    links = tuple(Link(*pair, closure.relation(*pair, SIGNS.values())) for pair in pairs)
    return replace(document, links=links, pairs=pairs)


def _read(name: str, sentences: Sequence[str], created: str) -> tuple[Document, dict[str, int]]:
    """The document without links, and the sentence number of each id."""
    text = ""
    events: list[Event] = []
    timexes: list[Timex] = []
    sentence_of = {}
    for number, sentence in enumerate(sentences):
        position = 0
        for mark in _MARK.finditer(sentence):
            text += sentence[position : mark.start()]
            span = len(text), len(text) + len(mark["text"]), mark["text"]
            if mark["value"]:
                timexes.append(_timex(f"t{len(timexes) + 1}", span, mark["value"], mark["mod"] or ""))
            elif event_class := CLASSES.get(mark["kind"] or ""):
                events.append(Event(f"ei{len(events) + 1}", *span, f"e{len(events) + 1}", event_class))
            else:
                raise InputError(f"{name}: {mark[0]} has an unknown event class")
            sentence_of[(timexes if mark["value"] else events)[-1].id] = number
            text += mark["text"]
            position = mark.end()
        text += sentence[position:] + " "
    if stray := re.search(r"[][].{0,30}", text):
        raise InputError(f"{name}: cannot read the mark at {stray[0]!r}")
    dct = _timex("t0", (0, 0, created), created) if created else None
    return Document(name, text.rstrip(), tuple(events), tuple(timexes), dct=dct), sentence_of


def _timex(timex_id: str, span: tuple[int, int, str], value: str, mod: str = "") -> Timex:
    if value.startswith("*"):
        return Timex(timex_id, *span, "SET", value[1:], mod)
    kind = "DATE" if value.endswith("_REF") else "DURATION" if value[0] == "P" else "TIME" if "T" in value else "DATE"
    return Timex(timex_id, *span, kind, value, mod)


def _closure(document: Document, chains: Sequence[str]) -> Closure:
    """What follows from the values of the times and from the chains."""
    closure = Closure()
    for (first, early), (second, late) in combinations(document.periods.items(), 2):
        closure.add(first, second, compare(early, late) or Relation.VAGUE)
    for chain in chains:
        for source, target, relation in _constraints(document, chain):
            if not closure.add(source.id, target.id, relation):
                raise ContradictionError(
                    f"{document.id}: {source.text!r} {relation} {target.text!r} in {chain.strip()!r} "
                    "contradicts the values of the times or the constraints before it"
                )
    return closure


def _constraints(document: Document, chain: str) -> Iterator[tuple[Entity, Entity, Relation]]:
    terms = chain.split()
    if len(terms) < 3 or len(terms) % 2 == 0 or not set(terms[1::2]) <= SIGNS.keys():
        raise InputError(f"{document.id}: {chain.strip()!r} must be names with one of {' '.join(SIGNS)} between them")
    groups = [[_node(document, name) for name in term.split(",")] for term in terms[::2]]
    for sources, sign, targets in zip(groups, terms[1::2], groups[1:], strict=False):
        for source, target in product(sources, targets):
            yield source, target, SIGNS[sign]


def _node(document: Document, name: str) -> Entity:
    """`said` is the first mark that holds this word, and `said#2` the second."""
    if name == "DCT" and document.dct:
        return document.dct
    word, _, rank = name.partition("#")
    found = [node for node in document.nodes if node is not document.dct and word in node.text.replace(",", "").split()]
    try:
        return found[int(rank or 1) - 1]
    except (IndexError, ValueError):
        raise InputError(f"{document.id}: {name!r} names no event or time") from None


def main(ids: Sequence[str]) -> None:
    documents = stories()
    for document in documents:
        if document.id in ids:
            print(document.id, document.text, sep="\n")
            for link in document.links:
                print(" ", document[link.source].text, link.relation, document[link.target].text)
    labels = Counter(link.relation for document in documents for link in document.links)
    print(f"{len(documents)} stories, {sum(len(d.events) for d in documents)} events, {labels.total()} pairs")
    print(", ".join(f"{label} {count / labels.total():.1%}" for label, count in labels.most_common()))


if __name__ == "__main__":
    main(sys.argv[1:])
