"""Building XML in which a user's text stays text."""

import re

from lxml import etree

from temporal_sp.formats.timeml.tree import Element

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def clean(text: str) -> str:
    """A character that XML cannot hold becomes a space, so that offsets do not move."""
    return text if text.isprintable() else _NOT_IN_XML.sub(" ", text)


def child(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    element = etree.SubElement(parent, tag, {name: clean(value) for name, value in attributes.items()})
    element.text = text and clean(text)
    return element


def serialised(root: Element, comment: str = "", declaration: bool = True) -> bytes:
    if comment:
        root.insert(0, etree.Comment(f" {comment} "))
    return etree.tostring(root, encoding="UTF-8", xml_declaration=declaration, pretty_print=True)
