"""Users' text in the cells of tables."""

import re
import unicodedata

_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")


def inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula; after an apostrophe it stays text."""
    text = text.replace("\0", " ")
    return f"'{text}" if _FORMULA.match(text) else text


def original(cell: str) -> str:
    """The text that `inert` made this cell from."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def name_key(name: str) -> str:
    """A document's name as tables are matched by it. macOS spells the accents of file names another way."""
    return unicodedata.normalize("NFKC", name).casefold()
