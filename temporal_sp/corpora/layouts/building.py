"""What the readers of corpora share: a text from tokens, and a document from spans and coarse links."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from temporal_sp.document.records import Document, Event, Link
from temporal_sp.formats.source import File, Source
from temporal_sp.graph.schemes import SCHEMES

Span = tuple[int, int]
COARSE = SCHEMES["coarse"]
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
_CLINGS = re.compile(r"[.,;:!?%)\]]+|'(s|re|ve|d|ll|m)?|n't|''|-R[RS]B-")
_OPENS = {"(", "[", "$", "``", "-LRB-", "-LSB-"}


def joined(paragraphs: Iterable[Sequence[str]]) -> tuple[str, list[list[Span]]]:
    """Tokens spaced as they would be written, with a line for each row, and the span of each token."""
    text, spans = "", []
    for tokens in paragraphs:
        spans.append(row := list[Span]())
        for token, previous in zip(tokens, [None, *tokens], strict=False):
            if previous is None:
                text += "\n" * bool(text)
            elif not _CLINGS.fullmatch(token) and previous not in _OPENS:
                text += " "
            text += (word := _BRACKETS.get(token, token))
            row.append((len(text) - len(word), len(text)))
    return text, spans


def event(text: str, name: str, span: Sequence[int], **details: Any) -> Event:
    return Event(name, span[0], span[1], text[span[0] : span[1]], **details)


def coarse(document: Document, links: Iterable[tuple[str, str, str]]) -> Document:
    """With these links, each as its source, its label in the scheme `coarse` and its target."""
    known = document.numbers
    usable = (Link(a, b, COARSE[label]) for a, label, b in links if a != b and a in known and b in known)
    return replace(document, links=tuple(usable), scheme=COARSE)


def one_of_several(file: File, name: str, load: Any, *arguments: object) -> Source:
    return Source(f"{file.name}:{name}", file.stem.with_name(name), partial(load, name, *arguments), file.path)
