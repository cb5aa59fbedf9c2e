"""Checks on a document that was made or edited in Python, and so has not come through a reader."""

from collections import Counter
from math import isnan

from temporal_sp.document.records import Document
from temporal_sp.runtime.errors import InputError, WrongTypeError


def require_document(given: object, function: str) -> None:
    """What any use of a document relies on. Offsets may be made up where only the links matter."""
    if not isinstance(given, Document):
        raise WrongTypeError(f"{function} takes one Document, from read() or from_text(), not {type(given).__name__}")
    if len(given.numbers) < len(given.nodes):
        repeated, _ = Counter(node.id for node in given.nodes).most_common(1)[0]
        raise InputError(f"{given.id}: the id {repeated} is used twice; rename one")
    if link := next((link for link in given.links if link.confidence and isnan(link.confidence)), None):
        raise InputError(f"{given.id}: the link from {link.source} to {link.target} has the confidence nan; give None")


def require_probabilities(document: Document) -> None:
    """Our files hold no other confidences."""
    if odd := next((link.confidence for link in document.links if not 0 <= (link.confidence or 0) <= 1), None):
        raise InputError(f"{document.id}: the confidence {odd!r} is not a number from 0 to 1")


def require_spans(document: Document) -> None:
    """That the offsets still fit the text. An event or time with no text of its own stands for what they give."""
    text, advice = document.text, "if the text was edited, make a new document with from_text(), or move the offsets"
    for node in document.nodes:
        if not 0 <= node.start <= node.end <= len(text):
            raise InputError(
                f"{document.id}: the offsets {node.start} and {node.end} of {node.id} do not lie in the text; {advice}"
            )
        if node.text and node.text != text[node.start : node.end] and (node.end or node is not document.dct):
            found = text[node.start : node.end]
            raise InputError(f"{document.id}: {node.id} is {node.text!r}, but its offsets give {found!r}; {advice}")
    if block := next((block for block in document.blocks if block.end > len(text)), None):
        raise InputError(f"{document.id}: a {block.kind} ends at {block.end}, which is past the text; {advice}")
