"""Whether a phrase stands apart, or is a piece of an id, a longer number, a path or an address."""

import re

_GLUE = frozenset("-–/\\.,:_#$£€¥%=+@^&")
# Glue that is only punctuation: a dash, a bullet, the colon after a label, a full stop with no space after it.
_LOOSE_BEFORE = re.compile(r"(?:--|(?<!\w)[-–@]|(?:[^\W\d]{2}|\))[,:=]|\)[-–])\Z")
_LOOSE_AFTER = re.compile(r"--|[-–.,:](?!\w)|[-–,:][^\W\d_A-Z]{2}|\.[A-Z][a-z]+\s")
_ADDRESS = re.compile(r"://|www\.|\w@\w+\.|\w[/\\][\w-]+\.\w|\?\w+=|^[/\\~]\S*[/\\]|_")
_CHUNK = 200


def stands_apart(text: str, start: int, end: int) -> bool:
    before, after = text[start - 1 : start], text[end : end + 1]
    if before in " \n" and (after in " \n" or text[end : end + 2] in (", ", ". ")):
        return True
    # Hyphens and slashes join words, as in "Monday/Tuesday", but they make digits an id.
    if before.isalnum() or after.isalnum():
        return False
    if before in _GLUE and not text[start].isalpha() and not _LOOSE_BEFORE.search(text, max(start - 4, 0), start):
        return False
    if after in _GLUE and not text[end - 1].isalpha() and not _LOOSE_AFTER.match(text, end):
        return False
    left = f"{text[max(start - _CHUNK, 0) : start]}x".rsplit(maxsplit=1)[-1][:-1]
    right = f"x{text[end : end + _CHUNK]}".split(maxsplit=1)[0][1:]
    return not _ADDRESS.search(f"{left}x{right}".strip("_"))
