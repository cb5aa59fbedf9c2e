"""What stands around a phrase: its neighbours, its place in the line, and the tense of its verb."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from temporal_sp.language.grammar import grammar
from temporal_sp.language.parsing import Words
from temporal_sp.language.times.meaning import Mention

PAST, PLUPERFECT, PRESENT, FUTURE = "past", "pluperfect", "present", "future"

_LOOKING_AHEAD = frozenset(
    """schedule plan expect due set slate intend hope postpone delay reschedule payable effective deadline upcoming
    expire""".split()
)
_LINE_START = re.compile(r"(?:\A|\n)[ \t]*(?:[-*•#\[(|]+[ \t]*)?\Z")
_DEPTH = 8


@dataclass(frozen=True)
class Setting:
    text: str
    words: Words


class Site:
    """A stretch of the text and spaCy's tokens for it, `first` to `last`."""

    def __init__(self, setting: Setting, first: Mention, last: Mention | None = None) -> None:
        self.text, self.words, self.meaning = setting.text, setting.words, first.meaning
        self.start, self.end = first.start, (last or first).end
        self.last_meaning = (last or first).meaning
        self.first = min(bisect_right(self.words.ends, self.start), len(self.words) - 1)
        self.last = max(bisect_left(self.words.starts, self.end) - 1, self.first)

    @property
    def phrase(self) -> str:
        return self.text[self.start : self.end]

    def before(self, distance: int = 1) -> str:
        """A word before, in small letters; empty at the edge of the text."""
        return self.words.lowers[self.first - distance] if self.first >= distance else ""

    def after(self, distance: int = 1) -> str:
        return self.words.lowers[self.last + distance] if self.last + distance < len(self.words) else ""

    @property
    def next_tag(self) -> str:
        """The tag of the next word; a full stop if the sentence or paragraph ends first."""
        following = self.last + 1
        if following == len(self.words) or self.text.count("\n", self.end, self.words.starts[following]) > 1:
            return "."
        new_line = "\n" in self.text[self.end : self.words.starts[following]]
        return "." if new_line and not self.words.texts[following].islower() else self.words.tags[following]

    @property
    def sentence(self) -> int:
        return self.words.sentences[self.first]

    @property
    def opens_line(self) -> bool:
        return bool(_LINE_START.search(self.text, max(self.start - 12, 0), self.start))

    def nearby(self, reach: int) -> list[str]:
        return self.words.lowers[max(self.first - reach, 0) : self.last + 1 + reach]

    def governors(self) -> list[int]:
        """The words that the phrase hangs from, nearest first."""
        heads, token, path = self.words.heads, self.last, []
        while heads[token] != token and len(path) < _DEPTH:
            token = heads[token]
            if not self.first <= token <= self.last:
                path.append(token)
        return path

    def tense(self) -> str:
        """Which way the clause looks: PAST, PLUPERFECT, PRESENT or FUTURE; empty if it has no verb."""
        if self.before() == "since":
            return PLUPERFECT
        words = self.words
        for token in self.governors():
            if words.lemmas[token] in _LOOKING_AHEAD:
                return FUTURE
            if not words.tags[token].startswith("VB"):
                continue
            verb = grammar(words, token)
            perfect = verb.aspect.startswith("PERFECTIVE")
            if verb.tense == "FUTURE" or (verb.modality and not perfect):
                return FUTURE
            if verb.tense == "PAST":
                return PLUPERFECT if perfect else PAST
            if perfect or verb.tense == "PASTPART":
                return PAST
            if verb.tense == "PRESENT":
                return PRESENT
        return ""
