"""A document as the parser and the time rules read it: without its markup and typography, and parted at its blocks.

So one story reads the same whether it came as text, Markdown, a page or a PDF.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from temporal_sp.document.records import Document, Event, Timex
from temporal_sp.document.structure import Block
from temporal_sp.formats.hyphens import Hyphens
from temporal_sp.language.capitals import in_small_letters
from temporal_sp.language.parsing import Words
from temporal_sp.runtime.arrays import Ints

Spanned = TypeVar("Spanned", Event, Timex, Block)

_PARTING = {"heading", "item", "row", "cell", "message", "note"}
_PLAIN = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "…": "..."}
_PLAIN |= {"‘": "'", "’": "'", "“": '"', "”": '"', "\u2010": "-", "\u2011": "-"}
# Joiners and marks of direction, which come unseen with text that is copied from a page or a date field.
_PLAIN |= dict.fromkeys("\u200c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069", "")
_PLAIN |= {chr(ord("\uff10") + digit): str(digit) for digit in range(10)}
_REPLACEMENTS = _PLAIN | {"&nbsp;": " "}
_TERMINAL_COLOUR = r"\x1b\[[\d;]{0,20}m"
_TYPOGRAPHY = re.compile(
    "|".join([r"\u00ad(?:[ \t]*\r?\n[ \t]*)?", _TERMINAL_COLOUR, "&nbsp;", f"[{''.join(_PLAIN)}]"])
)
# OCR programs write such a hyphen as a not sign, and the line may be a page's last.
_LINE_END_HYPHEN = re.compile(r"[-\u2010\u2011¬](?<=\w.)[ \t]*(?:(?:\r?\n){0,2}\f|\r\n?|\n)[ \t]*(?=(\w+))")
_LAST_WORD = re.compile(r"\w+$")
# The lines at the head of a letter or a memo, and a dateline, end in no full stop.
_HEADER_LINE = re.compile(
    r"""^(?: (?i:dated?|sent|from|to|cc|subject|re|ref):.*? | (?i:published|posted|updated)\b.{0,60}\d.{0,6}?(?<!\.)
    | (?=.*\d{4}) (?: [\d:.,/\ ] | [A-Z]{2,3}\b | (?i:[ap]m|at|on|last|updated|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*+
      | (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+)\b ){4,60}+ (?<![.,:]) )
    (?=\r?\n)""",
    re.MULTILINE | re.VERBOSE,
)
_LONGEST_WORD, _HEADER = 40, 1000


def _broken_words(text: str) -> Iterator[tuple[int, int, str]]:
    hyphens = Hyphens(text)
    for match in _LINE_END_HYPHEN.finditer(text):
        if left := _LAST_WORD.search(text, max(0, match.start() - _LONGEST_WORD), match.start()):
            yield *match.span(), hyphens.between(left[0], match[1])


def _in_place_of(skipped: Block, text: str) -> str:
    """Most markup stands within a word or beside it, but a line break parts two."""
    return " " if text.startswith("<br", skipped.start) else ""


@dataclass(frozen=True)
class Prose:
    """`places[n]` is the offset in the document of character n of `text`. It is None if no character has moved."""

    source: Document
    text: str
    places: Ints | None

    @classmethod
    def of(cls, document: Document) -> "Prose":
        text = document.text
        edits = [(*match.span(), _REPLACEMENTS.get(match[0], "")) for match in _TYPOGRAPHY.finditer(text)]
        edits += _broken_words(text)
        edits += [
            (block.start, block.end, _in_place_of(block, text)) for block in document.blocks if block.kind == "skip"
        ]
        edits += [(at, at, "\n\n") for b in document.blocks if b.kind in _PARTING for at in (b.start, b.end)]
        edits += [(at, at, "\n\n") for line in _HEADER_LINE.finditer(text, 0, _HEADER) for at in line.span()]
        if not edits:
            return cls(document, in_small_letters(text), None)
        parts, places, done = [], [], 0
        # Of edits at one place, insertions come first, and then the one that reaches farthest.
        for start, end, written in sorted(set(edits), key=lambda e: (e[0], e[0] < e[1], -e[1], e[2])):
            if start >= done:
                parts += [text[done:start], written]
                places += [np.arange(done, start), np.full(len(written), start)]
            done = max(done, end)
        plain = in_small_letters("".join([*parts, text[done:]]))
        return cls(document, plain, np.concatenate([*places, np.arange(done, len(text) + 1)]))

    def outward(self, starts: list[int], ends: list[int]) -> tuple[list[int], list[int]]:
        """Spans of the prose as spans of the document."""
        if self.places is None or not starts:
            return starts, ends
        return self.places[starts].tolist(), (self.places[np.array(ends) - 1] + 1).tolist()

    def inward(self, starts: list[int], ends: list[int]) -> tuple[list[int], list[int]]:
        """Spans of the document as spans of the prose, without the line ends that part blocks."""
        if self.places is None or not starts:
            return starts, ends
        firsts, lasts = np.searchsorted(self.places, [starts, ends]).tolist()
        firsts = [first + 2 * self.text.startswith("\n\n", first) for first in firsts]
        return firsts, list(map(max, firsts, lasts))

    def words_outward(self, words: Words) -> Words:
        starts, ends = self.outward(words.starts, words.ends)
        return words if self.places is None else replace(words, starts=starts, ends=ends)

    def words_inward(self, words: Words) -> Words:
        starts, ends = self.inward(words.starts, words.ends)
        return words if self.places is None else replace(words, starts=starts, ends=ends)

    def _moved_inward(self, parts: tuple[Spanned, ...]) -> tuple[Spanned, ...]:
        spans = zip(parts, *self.inward([part.start for part in parts], [part.end for part in parts]), strict=True)
        return tuple(replace(part, start=start, end=end) if part.end else part for part, start, end in spans)

    @property
    def document(self) -> Document:
        """The document with the prose for its text. Its code is `reserved`."""
        source = self.source
        blocks = self._moved_inward(tuple(block for block in source.blocks if block.kind != "skip"))
        taken = self.inward([start for start, _ in source.reserved], [end for _, end in source.reserved])
        return replace(
            source,
            text=self.text,
            events=self._moved_inward(source.events),
            timexes=self._moved_inward(source.timexes),
            dct=source.dct and self._moved_inward((source.dct,))[0],
            blocks=blocks,
            reserved=(*zip(*taken, strict=True), *((b.start, b.end) for b in blocks if b.kind == "code")),
        )

    def timexes_outward(self, timexes: tuple[Timex, ...]) -> tuple[Timex, ...]:
        spans = zip(timexes, *self.outward([t.start for t in timexes], [t.end for t in timexes]), strict=True)
        return tuple(replace(t, start=start, end=end, text=self.source.text[start:end]) for t, start, end in spans)
