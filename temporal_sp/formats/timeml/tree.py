"""TimeML as an XML tree: safe parsing, and where each element lies in the document's text."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias

from lxml import etree

from temporal_sp.formats.validation import MAX_TAGS
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import decode_text

Element: TypeAlias = etree._Element

_MAX_DEPTH = 256
_TOO_DEEP = f"elements are nested past the limit of {_MAX_DEPTH} levels"
PREDICTION_TARGET = "temporal_sp"
_NOT_TEXT = {"DOCID", "DOCNO", "DCT", "MAKEINSTANCE", "TLINK", "SLINK", "ALINK", "CONFIDENCE"}
_ENTITIES = {"EVENT", "TIMEX3"}
_BLOCKS = {"S", "SENTENCE", "P", "BR", "DIV", "TITLE", "HEADLINE", "TURN"}
_XML = "{http://www.w3.org/XML/1998/namespace}"
_DECLARATION = re.compile(rb"\s*<\?xml[^>]*encoding")
_BLANK_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*")


def parse_xml(data: bytes, name: str, encoding: str | None = None) -> Element:
    """The root element. Nothing is fetched and no entity is expanded.

    `encoding` is for a file that declares none, or that cannot be read in the one that it declares.
    """
    if encoding and _DECLARATION.match(data):
        with suppress(InputError):
            return parse_xml(data, name)
    if encoding:
        data, encoding = decode_text(data, name, encoding).encode(), "utf-8"
    blank = _BLANK_START.match(data)
    skipped = blank[0] if blank else b""
    # The mark is dropped with the blanks. It outranks the declaration, which editors leave as it was.
    encoding = "utf-8" if skipped.startswith(BOM_UTF8) else encoding
    if len(skipped) == len(data):
        raise InputError(f"{name}: the file is empty")
    require_few_tags(data, name)
    # libxml2 takes 10 MB of UTF-8 in one text, which is less than our limit. Lifting that lifts its limit on depth.
    huge = len(data) > 3_000_000
    try:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding=encoding, huge_tree=huge)
        root = etree.fromstring(data[len(skipped) :], parser)
    except etree.XMLSyntaxError as error:
        line = error.lineno + skipped.count(b"\n")
        raise InputError(f"{name}:{line}: {_explain(error, data)}") from error
    if huge and root.xpath(f"boolean({'/*' * (_MAX_DEPTH + 1)})"):
        raise InputError(f"{name}: {_TOO_DEEP}")
    declarations = root.getroottree().docinfo.internalDTD
    if (declarations is not None and declarations.entities()) or next(root.iter(etree.Entity), None) is not None:
        raise InputError(f"{name}: uses XML entities of its own, which are never expanded; write their text in place")
    return root


def require_few_tags(data: bytes, name: str) -> None:
    """Counting is far cheaper than building a tree only to refuse it."""
    if data.count(b"<") > MAX_TAGS:
        raise InputError(f"{name}: has more tags than the limit of {MAX_TAGS:,}; split it")


def _explain(error: etree.XMLSyntaxError, data: bytes) -> str:
    cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
    if "depth" in cause.lower():
        return _TOO_DEEP
    if "amplification" in cause or "entity reference loop" in cause:
        return "uses XML entities of its own, which are never expanded; write their text in place"
    if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING or "UTF-8" in cause or data[1:2] == b"\0":
        return "not UTF-8 text; name its encoding with --encoding, or in the XML declaration"
    if re.match(rb"<\?xml[^>]*utf-16", data, re.IGNORECASE):
        return "declares UTF-16 but is not saved so; name its encoding with --encoding, such as utf-8"
    if "EntityRef" in cause:
        return "malformed XML: a bare &; write it as &amp;"
    if error.code == etree.ErrorTypes.ERR_DOCUMENT_EMPTY:
        return "not XML; give plain text a name that ends in .txt"
    return f"malformed XML: {cause}"


def tag(element: Element) -> str:
    """The element's name in capitals, without a namespace. Empty for a comment or a processing instruction."""
    return element.tag.rpartition("}")[2].upper() if isinstance(element.tag, str) else ""


def attributes(element: Element) -> dict[str, str]:
    """Attributes by their names in small letters. `xml:id` is `id`, and TIMEX2's `val` is `value`."""
    found = {key.removeprefix(_XML).lower(): value.strip() for key, value in element.items()}
    return {"value": found["val"]} | found if "val" in found else found


def by_tag(root: Element) -> dict[str, list[Element]]:
    found: dict[str, list[Element]] = {}
    for element in root.iter(etree.Element):
        found.setdefault(tag(element), []).append(element)
    return found


@dataclass(frozen=True)
class Run:
    """A stretch of the text that stands in `element.text`, or in `element.tail` if `tail`."""

    element: Element
    tail: bool
    start: int
    end: int


@dataclass
class TextMap:
    """The text of a tree, the runs it is made of, and the span of every element inside it.

    The text is that of TEXT, after and before any other section, such as a title, in which events or times are
    tagged. With no TEXT element it is everything but the id, the creation time and the links.
    """

    parts: list[str] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    spans: dict[Element, tuple[int, int]] = field(default_factory=dict)
    length: int = 0

    @classmethod
    def of(cls, root: Element, creation_time: Element | None) -> "TextMap":
        text_map = cls()
        for section in _sections(root, creation_time) or [root]:
            if text_map.length:
                text_map._append("\n\n")
            text_map._walk(section)
        return text_map

    @property
    def text(self) -> str:
        return "".join(self.parts)

    def _append(self, text: str) -> None:
        self.parts.append(text)
        self.length += len(text)

    def _run(self, element: Element, tail: bool) -> None:
        if text := element.tail if tail else element.text:
            self.runs.append(Run(element, tail, self.length, self.length + len(text)))
            self._append(text)

    def _walk(self, element: Element) -> None:
        # Sentence and paragraph tags part words even where the file has no space between them.
        if tag(element) in _BLOCKS and self.parts and not self.parts[-1][-1].isspace():
            self._append("\n")
        start = self.length
        self._run(element, tail=False)
        for child in element:
            if tag(child) and tag(child) not in _NOT_TEXT:
                self._walk(child)
            self._run(child, tail=True)
        self.spans[element] = start, self.length


def _sections(parent: Element, creation_time: Element | None) -> list[Element]:
    if tag(parent) == "TEXT":
        return [parent]
    if not any(tag(element) == "TEXT" for element in parent.iter()):
        return []
    sections = []
    for child in parent:
        if tag(child) and tag(child) not in _NOT_TEXT:
            tagged = any(tag(element) in _ENTITIES and element is not creation_time for element in child.iter())
            sections += _sections(child, creation_time) or ([child] if tagged else [])
    return sections
