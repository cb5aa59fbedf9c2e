"""From the words of a page to its lines, paragraphs and rows, by where they stand. An em is the size of the type."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from temporal_sp.formats.pdf.words import Word
from temporal_sp.formats.plain_structure import is_stamped

_BULLET = re.compile(r"[•◦▪‣●○■\ue000-\uf8ff]")
_MARKER = re.compile(rf"{_BULLET.pattern}|[-–*o]|\(?(?:\d{{1,3}}|[a-z])[.)]")
_NOTE_MARK = re.compile(r"[\d,–*†‡]{1,8}")
_SENTENCE_END = re.compile(r"[.!?:][\"'”’)]*$")
# The gap, in ems, that parts two cells. A typed space may have been stretched to fill a line.
_CELL_GAPS = {"typed": 2.5, "guessed": 1.5, "": 1.5}
_GAP_WITHOUT_SPACE = 0.3
_NARROWEST_COLUMN, _FEWEST_COLUMN_LINES, _MOST_STACKED = 11, 3, 60


@dataclass
class Line:
    """Words on one baseline with no wide gap between them. A line with a `bullet` opens a list item."""

    words: list[Word]
    page: int
    bullet: bool = False

    @cached_property
    def text(self) -> str:
        return "".join(" " * bool(word.space) + word.text for word in self.words if not word.raised).strip()

    @cached_property
    def main(self) -> Word:
        return max(self.words, key=lambda word: (not word.raised, not word.fixed, len(word.text)))

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words if not word.raised)

    @property
    def fixed(self) -> bool:
        return all(word.fixed for word in self.words)

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.text))


@dataclass
class Paragraph:
    """`cells` holds those that follow it in a table's row."""

    lines: list[Line]
    cells: list["Paragraph"] = field(default_factory=list)

    @cached_property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @cached_property
    def right(self) -> float:
        return max(line.right for line in self.lines)

    @property
    def all_lines(self) -> list[Line]:
        return [line for part in (self, *self.cells) for line in part.lines]

    @property
    def size(self) -> float:
        return self.lines[0].main.size

    @property
    def top(self) -> float:
        return self.lines[0].main.base - self.size

    @property
    def bottom(self) -> float:
        return self.lines[-1].main.base


def page_lines(words: list[Word], dots: list[tuple[float, float]], page: int) -> list[Line]:
    neighbours = [(before, word) for before, word in pairwise(words) if abs(word.base - before.base) < 1]
    spaces = Counter(word.space for _, word in neighbours)
    stretch: dict[int, float] = {}
    for before, word in neighbours:
        if word.space == "typed" and (gap := (word.left - before.right) / word.size) < _CELL_GAPS["guessed"]:
            stretch[round(word.base)] = max(gap, stretch.get(round(word.base), 0))
    lines: list[Line] = []
    for word in words:
        widest = _CELL_GAPS[word.space]
        # Where spaces are typed, a gap without one is the edge of a cell, once it is wider than they are.
        if word.space == "guessed" and spaces["typed"] > 2 * spaces["guessed"]:
            widest = max(_GAP_WITHOUT_SPACE, 1.1 * stretch.get(round(word.base), 0))
        if lines and _goes_on(lines[-1].words, word, widest):
            lines[-1].words.append(word)
        else:
            word.space = word.space or "guessed"
            lines.append(Line([word], page))
    for line in lines:
        main = max(line.words, key=lambda word: word.size)
        for word in line.words:
            word.raised = word.base < main.base - 0.15 * main.size and bool(_NOTE_MARK.fullmatch(word.text))
        if len(line.words) > 1 and _BULLET.fullmatch(line.words[0].text):
            line.words, line.bullet = line.words[1:], True
        line.bullet |= any(0 < line.left - x < 2 * main.size and 0 < main.base - y < 0.7 * main.size for x, y in dots)
    return lines


def _goes_on(line: list[Word], word: Word, widest: float) -> bool:
    last = line[-1]
    em = max(last.size, word.size)
    marked = len(line) == 1 and (_MARKER.fullmatch(last.text) or (last.text.isdigit() and last.size < 0.9 * em))
    return abs(word.base - last.base) < 0.6 * em and -em < word.left - last.right < (4 if marked else widest) * em


def usual_leading(pages: list[list[Line]]) -> float:
    """The step, in ems, from a line to the next of the same sentence."""
    steps = Counter(
        round((below.main.base - above.main.base) / above.main.size, 1)
        for lines in pages
        for above, below in pairwise(lines)
        if below.text[:1].islower() and not above.ends_sentence
    )
    return next((step for step, _ in steps.most_common() if 0.9 <= step <= 3), 1.2)


def page_paragraphs(lines: list[Line], leading: float) -> list[Paragraph]:
    runs: list[list[Line]] = []
    for line in lines:
        if runs and _lies_under(runs[-1][-1], line, leading):
            runs[-1].append(line)
        else:
            runs.append([line])
    paragraphs: list[Paragraph] = []
    for paragraph in (paragraph for run in runs for paragraph in _paragraphs(run)):
        if paragraphs and _is_next_cell(paragraphs, paragraph):
            paragraphs[-1].cells.append(paragraph)
        else:
            paragraphs.append(paragraph)
    return paragraphs


def same_type(above: Line, below: Line) -> bool:
    return abs(above.main.size / below.main.size - 1) < 0.06 and (above.bold, above.fixed) == (below.bold, below.fixed)


def _lies_under(above: Line, below: Line, leading: float) -> bool:
    near = 0.5 < (below.main.base - above.main.base) / above.main.size < leading + 0.25
    alike = same_type(above, below) or (below.text[:1].islower() and not above.ends_sentence and not below.fixed)
    return near and alike and below.left < above.right and above.left < below.right


def _paragraphs(run: list[Line]) -> Iterator[Paragraph]:
    """A paragraph ends at a line that had room for the next word."""
    margin, lines = max(line.right for line in run), [run[0]]
    for above, below in pairwise(run):
        first, em = below.words[0], above.main.size
        room = margin - above.right > first.right - first.left + em
        indented = below.left > above.left + 0.8 * em and not _MARKER.fullmatch(above.words[0].text)
        listed = _MARKER.fullmatch(first.text) and (above.ends_sentence or _MARKER.fullmatch(lines[0].words[0].text))
        stamped = is_stamped(below.text) and (above.ends_sentence or is_stamped(lines[0].text))
        ended = (room or indented) if above.ends_sentence else room and not below.text[:1].islower()
        if below.bullet or first.raised or listed or stamped or ended:
            yield Paragraph(lines)
            lines = []
        lines.append(below)
    yield Paragraph(lines)


def _is_next_cell(before: list[Paragraph], paragraph: Paragraph) -> bool:
    """It stands beside the last one, and what stands to its left is no column of running text."""
    row = before[-1]
    last = row.cells[-1] if row.cells else row
    if paragraph.left < last.right - 1 or paragraph.top > max(last.bottom, row.bottom) or paragraph.bottom < row.top:
        return False
    column = [] if row.cells else [row]
    for above in reversed(before[-_MOST_STACKED:-1] if column else []):
        if above.cells or above.right > paragraph.left or above.bottom < paragraph.top:
            break
        column.append(above)
    if sum(len(part.lines) for part in column) < _FEWEST_COLUMN_LINES:
        return True
    width = max(part.right for part in column) - min(part.left for part in column)
    return width < _NARROWEST_COLUMN * row.size or paragraph.right - paragraph.left > 1.3 * width
