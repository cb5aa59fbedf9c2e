"""Telling a message's own words from the earlier messages that it quotes or forwards."""

import re
from dataclasses import dataclass, field

from temporal_sp.formats.dates import date_value
from temporal_sp.runtime.errors import InputError

_QUOTE = re.compile(r" {0,3}> ?")
_ATTRIBUTION = re.compile(r"(?:(?:On|At) .{0,200}\d.{0,200}|.{1,100}[>)]|\S+(?: \S+){0,2}) (?:wrote|writes) ?:")
_DIVIDER = re.compile(r"-+ ?(?:original|forwarded) message ?-+|begin forwarded message:|_{20,}", re.IGNORECASE)
_HEADER = re.compile(r"\*{0,2}(from|sent|date|to|cc|bcc|subject|reply-to|importance|attachments):\*{0,2}\s*(.*)", re.I)
_WRITTEN = re.compile(
    r"""(?P<day>\d{4}-\d\d-\d\d | \d\d?[./]\d\d?[./]\d{2,4}
    | \d\d?\ [a-z]{3,9}\.?,?\ \d{4} | [a-z]{3,9}\.?\ \d\d?,?\ \d{4})
    (?:,?\ (?:at\ )?(?P<time>\d\d?:\d\d(?::\d\d)?(?:\ ?[ap]m\b)?))?""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGNATURE = re.compile(r"-- |Sent from my \w+( \w+)?")
_DEEPEST, _MOST_HEADER_LINES, _LONGEST_SIGNATURE = 100, 30, 12


@dataclass
class Letter:
    """What one person wrote at one time. `date` is a TIMEX3 value, or empty."""

    date: str = ""
    subject: str = ""
    lines: list[str] = field(default_factory=list)


def letters(letter: Letter, date_order: str | None, depth: int = 0) -> list[Letter]:
    """The letter without what it quotes, and then the earlier letters, the latest first."""
    lines = letter.lines
    current = Letter(letter.date, letter.subject)
    found, quoted = [current], []
    place = 0
    while place < len(lines):
        line = lines[place]
        if depth < _DEEPEST and (opening := _opening(lines, place, date_order)):
            earlier, place = opening
            while place < len(lines) and not lines[place].strip():
                place += 1
            if place < len(lines) and _QUOTE.match(lines[place]):
                quoted.append(earlier)
            else:
                found.append(current := earlier)
            continue
        if depth < _DEEPEST and (marks := _QUOTE.match(line)):
            quoted = quoted or [Letter()]
            quoted[-1].lines.append(line[marks.end() :])
            current.lines += [""] * any(current.lines[-1:])
        elif not _DIVIDER.fullmatch(line.strip()):
            current.lines.append(line)
            # A reply between two quotations parts them.
            if quoted and line.strip():
                quoted[-1].lines.append("")
        place += 1
    for own in found:
        last = [place for place, line in enumerate(own.lines) if line.strip()][-_LONGEST_SIGNATURE:]
        own.lines = own.lines[: next((place for place in last if _SIGNATURE.fullmatch(own.lines[place])), None)]
    return found + [inner for outer in quoted for inner in letters(outer, date_order, depth + 1)]


def _opening(lines: list[str], place: int, date_order: str | None) -> tuple[Letter, int] | None:
    """The letter that is announced at this line, and the line after the announcement."""
    line = lines[place].strip()
    if line.startswith(">"):
        return None
    for count in (1, 2) if line.startswith("On ") and not line.endswith(".") else (1,):
        said = " ".join(" ".join(lines[place : place + count]).split())
        if said.endswith(":") and _ATTRIBUTION.fullmatch(said):
            quotes = any(map(_QUOTE.match, lines[place + count : place + count + 3]))
            if quotes or "@" in said:
                return Letter(_date(said, date_order)), place + count
    if not (first := _HEADER.match(line)) or first[1].lower() not in ("from", "subject", "date"):
        return None
    fields, end, wrapped = {}, place, False
    for number, following in enumerate(lines[place : place + _MOST_HEADER_LINES], place):
        if (header := _HEADER.match(following.strip())) and header[1].lower() not in fields:
            fields[header[1].lower()], end, wrapped = header[2], number + 1, False
        elif header or (following.strip() and (wrapped or "@" not in following)):
            break
        else:
            wrapped = not following.strip()
    if "from" not in fields or not (written := fields.get("sent") or fields.get("date")):
        return None
    return Letter(_date(written, date_order), fields.get("subject", "")), end


def _date(line: str, date_order: str | None) -> str:
    if not (written := _WRITTEN.search(" ".join(line.split()))):
        return ""
    try:
        return date_value(f"{written['day']} {written['time'] or ''}", date_order)
    except InputError:
        return ""
