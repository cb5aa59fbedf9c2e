"""A timeline as a Word document: a chronology to hand on as it is."""

import io
from collections.abc import Iterable, Sequence
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor
from docx.table import _Row
from lxml.etree import _Element

from temporal_sp.reasoning.timeline.records import Timeline
from temporal_sp.views.timeline.moments import NO_CLOCK
from temporal_sp.views.timeline.rows import Row, disputes, notes, plain, rows, sources
from temporal_sp.views.timeline.wording import counts, status_mark, title

# Its paragraphs, each as a style and a text.
Cell = list[tuple[str, str]]

_INK, _GREY, _RED = "1F3A5F", "505860", "9C1C1C"
# Size in points, colour, bold, italic. A reader can restyle the whole chronology through these.
_STYLES = {
    "ColumnHeading": (9.5, _INK, True, False),
    "Cell": (10, "000000", False, False),
    "Mark": (9, _RED, True, False),
    "Basis": (9, _GREY, False, True),
    "Place": (8.5, _GREY, True, False),
    "Quotation": (9, "000000", False, False),
}
# Widths in millimetres, which fill an A4 page on its side.
_CHRONOLOGY = {"No.": 13, "When": 55, "What happened": 74, "Order": 19, "Source": 100}
_SIDES = {"Source": 70, "Quotation": 191}
_SOURCES = {"File": 181, "Dated": 60, "Rows": 20}
_SKIPPED = {"File": 70, "Cause": 191}
_LONGEST_PROPERTY = 255


def write_word(timeline: Timeline) -> bytes:
    document = _blank(title(timeline))
    document.add_heading(title(timeline), 0)
    document.add_paragraph(counts(timeline))
    document.add_paragraph(" ".join(notes(timeline)), "Basis").paragraph_format.space_after = Pt(8)
    if timeline.entries:
        _table(document, _CHRONOLOGY, (_cells(row, len(timeline.documents) > 1) for row in rows(timeline)))
    if timeline.conflicts:
        document.add_heading("Conflicts", 1)
    for dispute in disputes(timeline):
        document.add_heading(dispute.heading, 2)
        document.add_paragraph(dispute.finding).paragraph_format.keep_with_next = True
        if dispute.sides:
            _table(document, _SIDES, (_plain_cells(side.place, f"“{side.text}”") for side in dispute.sides))
    if timeline.documents:
        document.add_heading("Sources", 1)
        _table(document, _SOURCES, (_plain_cells(each.file, each.date, str(each.rows)) for each in sources(timeline)))
    if timeline.skipped:
        document.add_heading("Skipped files", 1)
        _table(document, _SKIPPED, (_plain_cells(each.file, each.cause) for each in timeline.skipped))
    return _saved(document)


def _cells(row: Row, several: bool) -> list[Cell]:
    """With one file, the title and each page's footer name it."""
    entry, (quoted, others) = row.entry, row.cited()
    source = []
    for each in quoted:
        source += [("Place", each.place if several else f"p. {each.page}" * bool(each.page))]
        source += [("Quotation", f"“{each.text}”")]
    return [
        [("Cell", str(row.number))],
        [("Cell", row.when), ("Basis", entry.when_basis or "")],
        [("Mark", status_mark(entry).capitalize()), ("Cell", plain(entry.summary)), ("Mark", row.conflict_mark)],
        [("Basis", entry.order_basis or "")],
        [*source, ("Basis", others and f"Also in {others}.")],
    ]


def _plain_cells(*texts: str) -> list[Cell]:
    return [[("Cell", plain(text))] for text in texts]


def _blank(name: str) -> Document:
    """The library's template, without its author and dates, and with our page, styles and footer."""
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = name[:_LONGEST_PROPERTY], "temporal_sp", ""
    about.created = about.modified = NO_CLOCK
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size, normal.paragraph_format.line_spacing = "Calibri", Pt(10.5), 1
    normal.paragraph_format.space_after = Pt(6)
    for heading, size in (("Title", 20), ("Heading 1", 14), ("Heading 2", 11)):
        font = document.styles[heading].font
        font.size, font.color.rgb = Pt(size), RGBColor.from_string(_INK)
        document.styles[heading].paragraph_format.space_after = Pt(size // 3)
    for style_name, (points, colour, bold, italic) in _STYLES.items():
        style = document.styles.add_style(style_name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.color.rgb = normal, RGBColor.from_string(colour)
        style.font.size, style.font.bold, style.font.italic = Pt(points), bold, italic
        style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(1)
    document.styles["ColumnHeading"].paragraph_format.keep_with_next = True
    page = document.sections[0]
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Mm(297), Mm(210)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(18)
    page.footer_distance = Mm(9)
    footer = page.footer.paragraphs[0]
    footer.style = document.styles["Basis"]
    for words, field in ((f"{name}  ·  page ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(words)
        footer._p.append(_element("fldSimple", f'w:instr="{field}"', "<w:r><w:t>1</w:t></w:r>"))
    return document


def _table(document: Document, columns: dict[str, int], body: Iterable[Sequence[Cell]]) -> None:
    """Its header stands on every page, and no row is parted between two."""
    table = document.add_table(0, len(columns))
    table.autofit = False
    lines = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="C4CAD2"/>' for side in ("top", "bottom", "insideH"))
    table._tbl.tblPr.insert_element_before(_element("tblBorders", content=lines), "w:tblLayout")
    for column, width in zip(table.columns, columns.values(), strict=True):
        column.width = Mm(width)
    header = table.add_row()
    _fill(header, [[("ColumnHeading", name)] for name in columns])
    header._tr.get_or_add_trPr().append(_element("tblHeader"))
    for cell in header.cells:
        cell._tc.get_or_add_tcPr().append(_element("shd", 'w:val="clear" w:fill="E4EAF2"'))
    for cells in body:
        _fill(table.add_row(), cells)


def _fill(row: _Row, cells: Sequence[Cell]) -> None:
    row._tr.get_or_add_trPr().append(_element("cantSplit"))
    for cell, parts in zip(row.cells, cells, strict=True):
        for number, (style, text) in enumerate([part for part in parts if part[1]] or parts[:1]):
            paragraph = cell.add_paragraph() if number else cell.paragraphs[0]
            # By its id: `paragraph.style` would search all the styles for each paragraph.
            paragraph._p.style = style
            paragraph.add_run()._r.add_t(text)


def _element(tag: str, attributes: str = "", content: str = "") -> _Element:
    """For what the library has no name for. No user's text goes through here."""
    return parse_xml(f"<w:{tag} {nsdecls('w')} {attributes}>{content}</w:{tag}>")


def _saved(document: Document) -> bytes:
    """The library dates each part of the archive by the clock, so they are packed again."""
    dated, output = io.BytesIO(), io.BytesIO()
    document.save(dated)
    with ZipFile(dated) as parts, ZipFile(output, "w") as archive:
        for name in parts.namelist():
            archive.writestr(ZipInfo(name), parts.read(name), ZIP_DEFLATED)
    return output.getvalue()
