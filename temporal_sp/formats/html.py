"""A web page as a document: its content, without what the site puts around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import webencodings
from lxml import etree

from temporal_sp.document.records import Document
from temporal_sp.formats.composing import Composer, Opened
from temporal_sp.formats.source import File
from temporal_sp.formats.timeml.tree import Element, require_few_tags
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import decode_text

_CHARSET = re.compile(rb"""<(?:meta[^>]{0,200}?charset|\?xml[^>]{0,50}?encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_UNREAD = frozenset(
    """head title script style noscript template nav button select textarea svg math iframe object video audio canvas
    dialog del s strike rt""".split()
)
_PARAGRAPHS = frozenset(
    """p div section article main header footer aside blockquote ul ol dl dt dd table caption figure figcaption hr
    address details summary center form fieldset pre tr td th""".split()
)
_SITE_ROLES = frozenset("navigation banner contentinfo search menu menubar complementary dialog doc-backlink".split())
_SITE_NAMES = re.compile(
    r"(?:site-|main-|page-)?(?:nav|navbar|navigation|menu|sidebar|footer)|breadcrumbs?|toc|navbox|cookies?(?:[-_].*)?"
    r"|skip-link|share|advert|pagination|mw-editsection|mw-cite-backlink|headerlink|sr-only|footnote-(?:back)?ref"
    r"|footnote-back|sdfootnote(?:anc|sym)"
)
_NOTE_NAMES = re.compile(r"(?:doc-)?(?:foot|end)note|sdfootnote\d+|fn[:-]?\d+|cite_note-.*")
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_DATE_NAMES = """article:published_time datepublished dcterms.issued dc.date.issued citation_publication_date
    citation_date pubdate publishdate dc.date dcterms.date date""".split()
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{4,40})"')
_LONGEST_MENU_ENTRY = 4


def read_html(file: File) -> Document:
    data = file.data()
    declared = (match := _CHARSET.search(data, 0, 4096)) and webencodings.lookup(match[1].decode())
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    encoding = declared.codec_info.name if declared and "16" not in declared.name else file.options.encoding
    root = parse_html(decode_text(data, file.name, encoding), file.name)
    composer = Page.of(root).composer
    if not composer.length:
        raise InputError(f"{file.name}: the page has no text; if scripts fill it in, print it to PDF from a browser")
    return composer.document(file, _dates(root))


def parse_html(text: str, name: str) -> Element:
    data = text.encode(errors="replace")
    require_few_tags(data, name)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(data, parser) if data.strip() else None
    if any("depth" in error.message for error in parser.error_log):
        raise InputError(f"{name}: its elements are nested too deeply; save the page as text or PDF")
    return etree.Element("html") if root is None else root


def _dates(root: Element) -> Iterator[str]:
    """When it was published. When it was last changed says nothing of what "yesterday" meant."""
    given: dict[str, set[str]] = {}
    for element in root.iter("meta", "time"):
        name = element.get("property") or element.get("itemprop") or element.get("name") or ""
        if value := (element.get("content") or element.get("datetime") or "").strip():
            given.setdefault("pubdate" if "pubdate" in element.attrib else name.lower(), set()).add(value)
    scripts = (script.text or "" for script in root.iter("script") if "ld+json" in script.get("type", ""))
    given.setdefault("datepublished", set()).update(d for script in scripts for d in _LINKED_DATA_DATE.findall(script))
    # A page that lists articles has many dates, and none is its own.
    return (max(given[name]) for name in _DATE_NAMES if len({value[:10] for value in given.get(name, ())}) == 1)


@dataclass
class Page:
    """`quotes` holds the span of each block quotation."""

    composer: Composer = field(default_factory=Composer)
    quotes: list[tuple[int, int]] = field(default_factory=list)
    _content: set[Element] = field(default_factory=set)
    _layout: set[Element] = field(default_factory=set)
    _inside: dict[str, int] = field(default_factory=lambda: dict.fromkeys(("ul", "ol", "pre", "article", "main"), 0))
    _typed: bool = False

    @classmethod
    def of(cls, root: Element) -> "Page":
        page = cls()
        mains = [main for main in root.xpath("//main|//*[@role='main']") if _text(main) and "hidden" not in main.attrib]
        body = mains[0] if mains else root
        page._content = _with_ancestors([body, *body.iter("h1"), *body.xpath("(.//article)[1]")])
        page._layout = _with_ancestors([element.getparent() for element in body.iter("table", "h1", "h2", "h3")])
        # Mailing lists' archives and the like put a whole plain text in one <pre>.
        page._typed = body.find(".//p") is None and len(body.findall(".//pre")) == 1 and body.find(".//li") is None
        page._walk(body)
        return page

    def _walk(self, body: Element) -> None:
        opened: list[tuple[Opened | None, int]] = []
        walk = etree.iterwalk(body, events=("start", "end"))
        unread = None
        for event, element in walk:
            if event == "start" and self._is_unread(element):
                unread = element
                walk.skip_subtree()
            elif event == "start":
                self._pass(element, 1)
                kind, level = self._kind(element)
                opened.append((self.composer.open(kind, level) if kind else None, self.composer.length))
                self._write(element.text)
            else:
                if element is not unread:
                    block, start = opened.pop()
                    if block:
                        self.composer.close(block)
                    if element.tag == "blockquote":
                        self.quotes.append((start, self.composer.length))
                    self._pass(element, -1)
                self._write(element.tail if element is not body else "")

    def _write(self, text: str | None) -> None:
        self.composer.write(text or "", verbatim=bool(self._inside["pre"]))

    def _pass(self, element: Element, step: int) -> None:
        if element.tag in self._inside:
            self._inside[element.tag] += step
        if element.tag == "br" and step > 0:
            self.composer.new_line()
        elif element.tag in _PARAGRAPHS:
            self.composer.gap()

    def _kind(self, element: Element) -> tuple[str | None, int]:
        tag = element.tag
        if re.fullmatch("h[1-6]", tag):
            return "heading", int(tag[1])
        if tag in ("li", "p", "div", "aside") and any(map(_NOTE_NAMES.fullmatch, _names(element))):
            return "note", 0
        if tag == "li":
            return "item", max(1, self._inside["ul"] + self._inside["ol"])
        if tag in ("tr", "td", "th"):
            row = element if tag == "tr" else element.getparent()
            tabular = row not in self._layout and len(row[:2]) > 1
            return ("row" if tag == "tr" else "cell") if tabular else None, 0
        if tag == "pre":
            return None if self._typed else "skip", 0
        return "code" if tag in ("code", "kbd", "samp", "tt") and not self._inside["pre"] else None, 0

    def _is_unread(self, element: Element) -> bool:
        tag = element.tag
        if tag in _UNREAD or not isinstance(tag, str):
            return True
        if element in self._content:
            return False
        if "hidden" in element.attrib or _INVISIBLE.search(element.get("style", "")):
            return True
        names = _names(element)
        if element.get("role") in _SITE_ROLES or any(map(_SITE_NAMES.fullmatch, names)):
            return True
        # LibreOffice keeps the running heads of the pages that it no longer has.
        if tag == "div" and element.get("title") in ("header", "footer"):
            return True
        if tag in ("sup", "a") and _is_note_mark(element):
            return True
        if self._inside["article"] or self._inside["main"] or any("note" in name for name in names):
            return False
        return tag in ("header", "footer", "aside") or (tag == "ul" and _is_menu(element))


def _names(element: Element) -> list[str]:
    """A section's id is made from its heading, which may well be "Navigation" or "Menu"."""
    named = element.tag not in ("section", "span", "a") and not re.fullmatch(r"h\d", element.tag)
    return f"{element.get('class', '')} {element.get('role', '')} {element.get('id', '') * named}".lower().split()


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _with_ancestors(elements: list[Element]) -> set[Element]:
    found: set[Element] = set()
    for element in elements:
        while element is not None and element not in found:
            found.add(element)
            element = element.getparent()
    return found


def _is_note_mark(element: Element) -> bool:
    if element.tag == "sup":
        return bool(re.fullmatch(r"\[.{1,20}\]|[\d,–* †]+", _text(element)))
    return element.get("href", "").startswith("#") and bool(re.fullmatch(r"\[\d+\]|[↩↑^¶#]\W?\d*", _text(element)))


def _is_menu(element: Element) -> bool:
    """A list of nothing but short links."""
    entries = ((_text(item), item.find("a")) for item in element)
    return all(a is not None and text == _text(a) and len(text.split()) <= _LONGEST_MENU_ENTRY for text, a in entries)
