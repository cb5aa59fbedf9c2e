"""A PDF as a document: its paragraphs in one flow across columns and pages, and then its footnotes."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing

import pypdfium2

from temporal_sp.document.records import Document
from temporal_sp.document.structure import Block
from temporal_sp.formats.composing import Composer
from temporal_sp.formats.hyphens import Hyphens
from temporal_sp.formats.pdf.layout import Line, Paragraph, page_lines, page_paragraphs, same_type, usual_leading
from temporal_sp.formats.pdf.words import page_dots, page_words
from temporal_sp.formats.plain_structure import is_stamped
from temporal_sp.formats.source import File
from temporal_sp.formats.unread import require_readable
from temporal_sp.formats.validation import MAX_CHARACTERS
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

MAX_PAGES = 2000

_PAGE_NUMBER = re.compile(r"[-–\[ ]*(?:page |p\. ?)?(?:\d{1,3}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–\] ]*", re.IGNORECASE)
_MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*"
# A diary with a day on each page is not numbering them.
_DAY = re.compile(rf"^\d\d? {_MONTH}|\b(?:day|{_MONTH}) \d\d?$", re.IGNORECASE)
_PRINTED_FROM = re.compile(r"(?:file|https?)://\S+")
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
_MOST_HEADING_LINES, _MOST_BOLD_WORDS = 3, 12


def read_pdf(file: File) -> Document:
    pages = _pages(file)
    _require_text(pages, file.name)
    pages = _without_running_heads(pages)
    flow = _Flow([line for lines in pages for line in lines])
    leading = usual_leading(pages)
    body, notes = [], []
    for lines in pages:
        paragraphs = page_paragraphs(lines, leading)
        first_note = flow.first_note(paragraphs)
        body += paragraphs[:first_note]
        notes += paragraphs[first_note:]
    flow.write(body, notes)
    return flow.composer.document(file)


def _pages(file: File) -> list[list[Line]]:
    data = file.data()
    require_readable(data, file.name, "pdf")
    pages, characters = [], 0
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise InputError(f"{file.name}: {len(pdf):,} pages are past the limit of {MAX_PAGES:,}; split it")
            for number in range(len(pdf)):
                with closing(pdf[number]) as page:
                    words = page_words(page)
                    pages.append(page_lines(words, page_dots(page), number + 1))
                if (characters := characters + sum(len(word.text) for word in words)) > MAX_CHARACTERS:
                    raise InputError(f"{file.name}: past the limit of {MAX_CHARACTERS:,} characters; split it")
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError(f"{file.name}: is encrypted; save a copy without its password") from error
        raise InputError(f"{file.name}: damaged, or no PDF; get another copy, or print it to PDF again") from error
    return pages


def _require_text(pages: list[list[Line]], name: str) -> None:
    blank = [str(n) for n, lines in enumerate(pages, 1) if all(_PAGE_NUMBER.fullmatch(line.text) for line in lines)]
    if len(blank) == len(pages):
        raise InputError(f"{name}: has no text, so it may be a scan; run OCR on it first")
    text = "".join(line.text for lines in pages for line in lines)
    if len(re.findall(r"[\x00-\x1f\ue000-\uf8ff\ufffd]", text)) > len(text) / 4:
        raise InputError(f"{name}: its fonts do not say which letters they draw; run OCR on it first")
    if blank:
        named = ", ".join(blank[:10]) + ", ..." * (len(blank) > 10)
        log.warning("%s: no text on %d of its %d pages (%s); scans need OCR", name, len(blank), len(pages), named)


def _margins(lines: list[Line]) -> Iterator[Line]:
    """The one or two outermost lines at the top and at the bottom, if space sets them off from the rest."""
    for sign in (1, -1):
        rows: list[list[Line]] = []
        for line in sorted(lines, key=lambda line: sign * line.main.base):
            if rows and abs(line.main.base - rows[-1][0].main.base) < 3:
                rows[-1].append(line)
            else:
                rows.append([line])
        for count in (2, 1):
            if len(rows) > count:
                outer, inner = rows[count - 1][0].main, rows[count][0].main
                if abs(outer.base - inner.base) > 1.6 * outer.size or count == 1:
                    yield from (line for row in rows[:count] for line in row)
                    break
        else:
            yield from lines


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """A running head recurs at one height, the same but for a number that keeps step with the pages."""

    def keys(line: Line) -> Iterator[tuple[object, ...]]:
        place = round(line.main.base / 3), round(line.main.size)
        yield *place, line.text
        for number in re.finditer(r"(?<![\d:.])\d{1,4}(?![\d:.])", line.text[:200]):
            outermost = number.start() == 0 or number.end() == len(line.text)
            if (outermost and not _DAY.search(line.text)) or line.text[: number.start()].lower().endswith("page "):
                yield *place, line.text[: number.start()], int(number[0]) - line.page, line.text[number.end() :]

    margins = [list(_margins(lines)) for lines in pages]
    seen = defaultdict(set)
    for line in (line for lines in margins for line in lines):
        for key in keys(line):
            seen[key].add(line.page)
    kept = []
    for lines, outer in zip(pages, margins, strict=True):
        bases = [line.main.base for line in lines]
        edges = [line for line in outer if min(line.main.base - min(bases), max(bases) - line.main.base) < 3]
        numbers = [line for line in edges if _PAGE_NUMBER.fullmatch(line.text) and _ends_its_row(line, edges)]
        heads = [line for line in outer if any(len(seen[key]) >= min(3, max(2, len(pages) - 1)) for key in keys(line))]
        # A browser puts the address and the page's number below, and the time of printing and the title above.
        printed = numbers and any(_PRINTED_FROM.fullmatch(line.text) for line in edges)
        dropped = set(map(id, [*numbers, *heads, *(edges if printed else ())]))
        kept.append([line for line in lines if id(line) not in dropped])
    return kept


def _ends_its_row(line: Line, others: list[Line]) -> bool:
    """Unlike the number of a footnote, or of a table's row."""
    return not any(abs(o.main.base - line.main.base) < 6 and 0 < o.left - line.right < 72 for o in others)


class _Flow:
    """Writes paragraphs. The type that most of the words have is the body's; the rest is judged against it."""

    def __init__(self, lines: list[Line]) -> None:
        self.composer = Composer()
        words = [word for line in lines for word in line.words]
        sizes = Counter(round(word.size, 1) for word in words)
        self._size = max(sizes, key=sizes.__getitem__, default=1.0)
        self._all_bold = sum(word.bold for word in words) > len(words) / 2
        self._typewritten = sum(word.fixed for word in words) > len(words) / 2
        self._hyphens = Hyphens("\n".join(line.text for line in lines))
        self._page, self._page_start = 0, 0

    def first_note(self, paragraphs: list[Paragraph]) -> int:
        """Footnotes close a page, in small type, from one that starts with its number."""
        first = len(paragraphs)
        for place in reversed(range(1, len(paragraphs))):
            if paragraphs[place].size > 0.95 * self._size:
                break
            if _note_mark(paragraphs[place]):
                first = place
        return first

    def write(self, body: list[Paragraph], notes: list[Paragraph]) -> None:
        joined: list[Paragraph] = []
        for paragraph in body:
            if joined and _runs_on(joined[-1], paragraph) and not self._rank(paragraph):
                joined[-1].lines += paragraph.lines
            else:
                joined.append(paragraph)
        ranks = sorted(set(map(self._rank, joined)), reverse=True)
        indents: list[float] = []
        for paragraph in joined:
            self.composer.gap()
            lines = paragraph.all_lines
            if not self._typewritten and not lines[0].bullet and all(line.fixed for line in lines):
                self._paragraph(lines, "skip")
            elif paragraph.cells:
                with self.composer.block("row"):
                    for cell in (paragraph, *paragraph.cells):
                        self._paragraph(cell.lines, "cell")
            elif paragraph.lines[0].bullet:
                indents = [*(left for left in indents if left < paragraph.left - 2), paragraph.left]
                self._paragraph(paragraph.lines, "item", len(indents))
            elif rank := self._rank(paragraph):
                self._paragraph(paragraph.lines, "heading", ranks.index(rank) + 1)
            else:
                self._paragraph(lines, None)
            indents = indents if paragraph.lines[0].bullet else []
        for note in notes:
            lines = note.all_lines
            if mark := _note_mark(note):
                lines[0].words[0].text = lines[0].words[0].text.removeprefix(mark)
            self._paragraph(lines, "note")
        self._turn_to(0)

    def _rank(self, paragraph: Paragraph) -> int:
        """Greater for a higher heading, and 0 for what is none."""
        lines = paragraph.lines
        if paragraph.cells or len(lines) > _MOST_HEADING_LINES or lines[-1].text.endswith((".", ",")):
            return 0
        bold = lines[0].bold and not self._all_bold and sum(len(line.words) for line in lines) <= _MOST_BOLD_WORDS
        return round(paragraph.size) if bold or paragraph.size > 1.12 * self._size else 0

    def _paragraph(self, lines: list[Line], kind: str | None, level: int = 0) -> None:
        words = [(line, word) for line in lines for word in line.words if not word.raised]
        glued = False
        with self.composer.block(kind, level):
            for place, (line, word) in enumerate(words):
                self._turn_to(line.page)
                text, space = word.text, bool(word.space) and not glued
                glued = False
                if place + 1 < len(words) and words[place + 1][0] is not line:
                    text, glued = self._line_end(text, words[place + 1][1].text)
                self.composer.gap(" " * space)
                with self.composer.block("code" if word.fixed and not self._typewritten and kind != "skip" else None):
                    self.composer.write(text)

    def _line_end(self, word: str, following: str) -> tuple[str, bool]:
        """The last word of a line as it is written, and whether the next follows without a space."""
        left, right = re.search(r"(\w{1,40})[-\u2010\u00ad]$", word[-41:]), re.match(r"\w+", following)
        if not left or not right:
            return word, len(word) > 1 and word[-1] in "–—/"
        between = "" if word[-1] == "\u00ad" else self._hyphens.between(left[1], right[0])
        return word[:-1] + between, True

    def _turn_to(self, page: int) -> None:
        if page != self._page:
            if self._page_start < self.composer.length:
                self.composer.blocks.append(Block("page", self._page_start, self.composer.length, self._page))
            self._page, self._page_start = page, self.composer.length


def _note_mark(paragraph: Paragraph) -> str:
    first = paragraph.lines[0].words[0]
    mark = re.match(r"(?:\d{1,3}\.?|[*†‡])(?=[A-Z]|$)", first.text)
    return mark[0] if mark else ""


def _runs_on(before: Paragraph, after: Paragraph) -> bool:
    """A sentence goes on in the next column, or on the next page."""
    above, below = before.lines[-1], after.lines[0]
    if before.cells or after.cells or below.bullet or above.ends_sentence or not same_type(above, below):
        return False
    if above.page == below.page and below.main.base > above.main.base:
        return False
    full = above.right - above.left > 0.75 * max(before.right - before.left, after.right - after.left)
    listed = is_stamped(below.text) and is_stamped(before.lines[0].text)
    return below.text[:1].islower() or (full and len(above.words) > 3 and not listed)
