"""The words of a PDF's page, with their places and their type, in the order in which they were drawn."""

import ctypes
import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pypdfium2.raw as pdfium

_BOLD = re.compile(rb"bold|black|heavy|cmbx|-medi", re.IGNORECASE)
_FIXED_WIDTH = re.compile(rb"mono(?!type)|courier|consolas|menlo|cmtt|nimbusmon", re.IGNORECASE)
# PDFium's code for a hyphen that ends a line.
_LINE_END_HYPHEN = 2
_MOST_SHAPES = 2000


@dataclass(slots=True)
class Word:
    """In points, with `base`, the baseline, growing down the page. A word that changes its type is several.

    `space` is what stands before it: nothing, a space that was `typed`, or one that PDFium `guessed` from a gap.
    `turn` counts the quarter turns of its direction; its place is given as if the page were turned to read it.
    """

    text: str
    left: float
    right: float
    base: float
    size: float
    bold: bool
    fixed: bool
    space: str
    turn: float
    raised: bool = False


def page_words(page: Any) -> list[Word]:
    """Words that run another way than most, such as a watermark or a stamp in the margin, are left out."""
    text_page = page.get_textpage()
    handle, box = text_page.raw, pdfium.FS_RECTF()
    words: list[Word] = []
    space, edges = "guessed", (0.0, 0.0)
    for index in range(text_page.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, index)
        letter = "-" if code == _LINE_END_HYPHEN else chr(code) if 0 < code < 0x110000 else "\ufffd"
        if letter.isspace():
            space = "typed" if space == "typed" or not pdfium.FPDFText_IsGenerated(handle, index) else "guessed"
            continue
        pdfium.FPDFText_GetLooseCharBox(handle, index, box)
        last = words[-1] if words and not space else None
        if last is None or edges != (box.top, box.bottom):
            word = _word_at(handle, index, box, space)
            if last is None or abs(word.base - last.base) > 0.1 * last.size or word.fixed != last.fixed:
                words.append(last := word)
        last.text += letter
        last.right = max(last.right, _extent(box, last.turn)[1])
        space, edges = "", (box.top, box.bottom)
    text_page.close()
    usual = Counter(word.turn for word in words).most_common(1)
    for word in words:
        # Characters past the basic plane can come as two halves.
        word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return [word for word in words if word.turn == usual[0][0]]


def _word_at(handle: Any, index: int, box: Any, space: str) -> Word:
    matrix, x, y, name = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(handle, index, matrix)
    pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
    pdfium.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    scale = math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c))
    size = max(1.0, abs(pdfium.FPDFText_GetFontSize(handle, index)) * scale)
    turn = round(math.atan2(matrix.b, matrix.a) / math.pi * 4) % 8 / 2
    base = (-y.value, x.value, y.value, -x.value)[int(turn)]
    bold, fixed = bool(_BOLD.search(name.value)), bool(_FIXED_WIDTH.search(name.value))
    return Word("", *_extent(box, turn), base, size, bold, fixed, space, turn)


def _extent(box: Any, turn: float) -> tuple[float, float]:
    start, end = (box.bottom, box.top) if int(turn) % 2 else (box.left, box.right)
    return (start, end) if turn < 2 else (-end, -start)


def page_dots(page: Any) -> list[tuple[float, float]]:
    """The middles of small round or square shapes: browsers draw bullets, and do not write them."""
    shapes = islice(page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], max_depth=1), _MOST_SHAPES)
    return [
        ((left + right) / 2, -(top + bottom) / 2)
        for left, bottom, right, top in (shape.get_bounds() for shape in shapes)
        if 2 < right - left < 8 and abs(right - left - top + bottom) < 0.5
    ]
