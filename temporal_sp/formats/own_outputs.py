"""Telling a timeline that we wrote, or its edits, from the documents that it was saved among."""

import re
import zipfile
from pathlib import Path

_COUNTS = rb"(?:[\d,]+\s+events?|No\s+events)[;.]"
_PAGE = (
    rb"<!doctype html>.*<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'.*<title>Timeline of "
)
_OPENINGS = {
    ".json": rb'\W*\{\s*"format":\s*"temporal_sp\.(?:timeline|edits)"',
    ".txt": rb"Timeline of .{1,300}?:\s+" + _COUNTS,
    ".md": rb"# Timeline of [^\n]*\n\n" + _COUNTS,
    ".html": _PAGE,
    ".htm": _PAGE,
    ".docx": rb"(?=.*<dc:title>Timeline of ).*<dc:creator>temporal_sp<",
}
_LENGTH = 2000


def is_own_output(path: Path) -> bool:
    if (suffix := path.suffix.lower()) not in _OPENINGS:
        return False
    try:
        with zipfile.ZipFile(path).open("docProps/core.xml") if suffix == ".docx" else path.open("rb") as file:
            return bool(re.match(_OPENINGS[suffix], file.read(_LENGTH), re.DOTALL | re.IGNORECASE))
    # The file's reader will say what is wrong with it.
    except Exception:
        return False
