"""Sentences in all capitals, which the tagger takes for names, put into the case that they would usually have."""

import re

_SHOUTED = re.compile(r"(?:^|(?<=[.!?] ))[^a-z]{10,}(?:[.!?](?!\S)|$)", re.MULTILINE)
_WORD = re.compile(r"\b[A-Z]+\b|(?<=\d)(?:ST|ND|RD|TH)\b")
# A row of acronyms, or a dateline, has none of these.
_ORDINARY = re.compile(
    r"\b(?:THE|AND|WAS|WERE|IS|ARE|HAS|HAD|WILL|TO|IN|ON|AT|FROM|WE|HE|SHE|THEY|(?!UNITED)[A-Z]{3,}ED)\b"
)
_KEPT = re.compile(r"I|UTC|GMT|[ECMP][SD]T|[ABHIJK]ST|[CEW]ET|[CE]EST|A[CEW][SD]T|NZ[SD]T|BCE?|AD|CE")
_NAMES = frozenset(
    """JANUARY FEBRUARY APRIL JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER JAN FEB APR JUN JUL AUG SEP SEPT OCT
    NOV DEC MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY CHRISTMAS EASTER MR MRS MS DR""".split()
)
_NAMES_IN_DATES = frozenset("MARCH MAY MAR MON TUE TUES WED THU THUR THURS FRI SAT SUN".split())
_DATE_BEFORE = re.compile(r"(?:\d(?:ST|ND|RD|TH)?|\b(?:IN|OF|SINCE|UNTIL|FROM|BY|LAST|NEXT|EARLY|LATE|MID))[\s-]+$")
_DATE_AFTER = re.compile(r"[.,]?\s+(?:\d|TO [A-Z]+ (?:IN )?\d{4}|(?:JAN|FEB|MAR|APR|MAY|JU[NL]|AUG|SEP|OCT|NOV|DEC)\b)")
_SENTENCE_START = re.compile(r"(?:[.!?]['\")]*\s|\n\s*\n)[\s'\"(]*$")
_FEWEST_WORDS, _CONTEXT = 3, 12


def in_small_letters(text: str) -> str:
    """Of the same length, so that offsets hold."""
    return _SHOUTED.sub(lambda match: _lowered(match[0]), text)


def _lowered(run: str) -> str:
    words = list(_WORD.finditer(run))
    if len(words) < _FEWEST_WORDS or not _ORDINARY.search(run):
        return run

    def usual(word: re.Match[str]) -> str:
        text, before = word[0], (max(0, word.start() - _CONTEXT), word.start())
        if _KEPT.fullmatch(text):
            return text
        dated = text in _NAMES_IN_DATES and (_DATE_BEFORE.search(run, *before) or _DATE_AFTER.match(run, word.end()))
        first = word.start() == words[0].start() or _SENTENCE_START.search(run, *before)
        return text.capitalize() if first or dated or text in _NAMES else text.lower()

    return _WORD.sub(usual, run)
