"""A Word file as a document: its body as it reads with all changes accepted, and then its notes."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from docx.opc.package import OpcPackage
from lxml import etree

from temporal_sp.document.records import Document
from temporal_sp.formats.composing import Composer
from temporal_sp.formats.source import File
from temporal_sp.formats.timeml.tree import Element, parse_xml, require_few_tags
from temporal_sp.formats.unread import require_readable
from temporal_sp.runtime.errors import InputError

MAX_UNPACKED_BYTES = 256 * 2**20

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_GONE = {f"{_W}del", f"{_W}moveFrom", _FALLBACK}
_CHARACTERS = {f"{_W}tab": " ", f"{_W}ptab": " ", f"{_W}noBreakHyphen": "-"}
_CODE_STYLE = re.compile(r"\bcode\b|preformatted|verbatim|source text")
_FIXED_WIDTH = re.compile(r"mono\b|courier|consolas|menlo", re.IGNORECASE)


def read_word(file: File) -> Document:
    parts = _parts(file)
    styles = {style.get(f"{_W}styleId"): style for style in parts.get("styles", ())}
    body = _Body(Composer(), styles, _mostly_fixed_width(parts["document"]))
    body.write(parts["document"])
    for note in (*parts.get("footnotes", ()), *parts.get("endnotes", ())):
        if (note.tag, note.get(f"{_W}id")) in body.cited:
            with body.composer.block("note"):
                body.write(note)
    if not body.composer.length:
        raise InputError(f"{file.name}: holds no text; if its pages are pictures, run OCR on them first")
    return body.composer.document(file)


def _parts(file: File) -> dict[str, Element]:
    data = file.data()
    require_readable(data, file.name, "word")
    try:
        with ZipFile(BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{file.name}: unpacks past the limit of {MAX_UNPACKED_BYTES // 2**20} MB; split it")
            for name in archive.namelist():
                if name.endswith((".xml", ".rels")):
                    require_few_tags(archive.read(name), file.name)
        main = OpcPackage.open(BytesIO(data)).main_document_part
        related = {rel.reltype.rpartition("/")[2]: rel.target_part for rel in main.rels.values() if not rel.is_external}
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, etree.XMLSyntaxError) as error:
        raise InputError(f"{file.name}: damaged, or no Word file; open it and save it as .docx again") from error
    wanted = {name: related[name] for name in ("styles", "footnotes", "endnotes") if name in related}
    return {name: parse_xml(part.blob, file.name) for name, part in (wanted | {"document": main}).items()}


def _value(element: Element | None, path: str) -> str | None:
    """The value of a property. One that is there without a value is on."""
    found = None if element is None else element.find("/".join(_W + step for step in path.split("/")))
    return None if found is None else found.get(f"{_W}val", "1")


def _within(element: Element, *names: str) -> Iterator[Element]:
    """The topmost elements of these names, whatever wraps them, but for those that were deleted or list contents."""
    for child in element:
        if child.tag in _GONE or _value(child, "sdtPr/docPartObj/docPartGallery") == "Table of Contents":
            continue
        if child.tag in [_W + name for name in names]:
            yield child
        elif child.tag not in (f"{_W}pPr", f"{_W}rPr"):
            yield from _within(child, *names)


def _has_fixed_width(run: Element) -> bool:
    fonts = run.find(f"{_W}rPr/{_W}rFonts")
    return fonts is not None and bool(_FIXED_WIDTH.search(fonts.get(f"{_W}ascii", "")))


def _mostly_fixed_width(document: Element) -> bool:
    return (
        sum(len(run.findtext(f"{_W}t", "")) * (1 if _has_fixed_width(run) else -1) for run in document.iter(f"{_W}r"))
        > 0
    )


@dataclass(frozen=True)
class _Style:
    """A style's name with those of the styles that it is based on, and their definitions, the nearest first."""

    names: str
    chain: tuple[Element, ...]


class _Body:
    def __init__(self, composer: Composer, styles: dict[str, Element], typewritten: bool) -> None:
        self.composer, self._definitions, self._typewritten = composer, styles, typewritten
        self._styles: dict[str | None, _Style] = {}
        self.cited: set[tuple[str, str]] = set()

    def write(self, parent: Element) -> None:
        for element in _within(parent, "p", "tr"):
            if element.tag == f"{_W}p":
                self._paragraph(element)
                continue
            cells = list(_within(element, "tc"))
            with self.composer.block("row" if len(cells) > 1 else None):
                for cell in cells:
                    with self.composer.block("cell" if len(cells) > 1 else None):
                        self.write(cell)

    def _style(self, identifier: str | None) -> _Style:
        if identifier not in self._styles:
            chain, base = [], identifier
            while (style := self._definitions.get(base or "")) is not None and style not in chain:
                chain.append(style)
                base = _value(style, "basedOn")
            names = "\n".join(_value(style, "name") or "" for style in chain).lower()
            self._styles[identifier] = _Style(names, tuple(chain))
        return self._styles[identifier]

    def _kind(self, paragraph: Element, style: _Style) -> tuple[str | None, int]:
        def setting(path: str) -> int | None:
            values = (_value(element, f"pPr/{path}") for element in (paragraph, *style.chain))
            return next((int(value) for value in values if value and value.isdecimal()), None)

        if heading := re.match(r"title|heading (\d)", style.names):
            return "heading", int(heading[1] or 1)
        # Level 9 is body text, and list 0 is no list.
        if (outline := setting("outlineLvl")) is not None and outline < 9:
            return "heading", outline + 1
        if setting("numPr/numId"):
            return "item", (setting("numPr/ilvl") or 0) + 1
        return "skip" if _CODE_STYLE.search(style.names) else None, 0

    def _paragraph(self, paragraph: Element) -> None:
        style = self._style(_value(paragraph, "pPr/pStyle"))
        if re.match(r"toc \d|contents \d", style.names):
            return
        runs = list(_within(paragraph, "r"))
        kind, level = self._kind(paragraph, style)
        code = [self._is_code(run) for run in runs]
        self.composer.gap()
        with self.composer.block(kind or ("skip" if runs and all(code) else None), level):
            for run, is_code in zip(runs, code, strict=True):
                if not any(_value(run, f"rPr/{name}") in ("1", "true", "on") for name in ("vanish", "strike")):
                    with self.composer.block("code" if is_code else None):
                        self._run(run)
        self.composer.gap()
        for run in runs:
            for box in _within(run, "txbxContent"):
                self.write(box)

    def _is_code(self, run: Element) -> bool:
        styled = _CODE_STYLE.search(self._style(_value(run, "rPr/rStyle")).names)
        return bool(styled) or (not self._typewritten and _has_fixed_width(run))

    def _run(self, run: Element) -> None:
        raised = _value(run, "rPr/vertAlign") == "superscript"
        for part in run:
            if part.tag == f"{_W}t" and not (raised and re.fullmatch(r"[\d,– ]+", part.text or "")):
                self.composer.write(part.text or "")
            elif part.tag in (f"{_W}br", f"{_W}cr"):
                self.composer.new_line()
            elif part.tag in (f"{_W}footnoteReference", f"{_W}endnoteReference"):
                self.cited.add((part.tag.removesuffix("Reference"), part.get(f"{_W}id")))
            elif part.tag in _CHARACTERS:
                self.composer.write(_CHARACTERS[part.tag])
