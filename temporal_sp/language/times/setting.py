"""What stands around a phrase: its neighbours, its place in the line, and the tense of its verb."""

import re
from bisect import bisect_left, bisect_right

from temporal_sp.language.grammar import grammar
from temporal_sp.language.parsing import Words
from temporal_sp.language.times.meaning import Mention

# PROSPECT is a weaker future: "may open", "is expected on".
PLUPERFECT, PAST, PRESENT, PROSPECT, FUTURE = "pluperfect", "past", "present", "prospect", "future"

_LOOKING_AHEAD = frozenset(
    """schedule plan expect due slate intend reschedule payable effective deadline upcoming expire follow-up
    appointment""".split()
)
# These look ahead to a date after "until" or "to", but not to the day on which they are done.
_PUTTING_OFF = frozenset("postpone delay adjourn defer put push remand".split())
_LINE_START = re.compile(r"(?:\A|\n)[ \t]*(?:[-*•#\[({|~]+[ \t]*)?\Z")
_DEPTH, _REACH = 8, 30


class Site:
    """A phrase, or both ends of a range, and spaCy's tokens for it, `first` to `last`."""

    __slots__ = ("end", "first", "last", "last_meaning", "meaning", "start", "text", "words")

    def __init__(self, text: str, words: Words, first: Mention, last: Mention) -> None:
        self.text, self.words = text, words
        self.start, self.end, self.meaning, self.last_meaning = first.start, last.end, first.meaning, last.meaning
        self.first = min(bisect_right(words.ends, first.start), len(words.ends) - 1)
        self.last = max(bisect_left(words.starts, last.end, self.first) - 1, self.first)

    @property
    def phrase(self) -> str:
        return self.text[self.start : self.end]

    @property
    def texts(self) -> list[str]:
        return self.words.texts[self.first : self.last + 1]

    def before(self, distance: int = 1) -> str:
        """A word before, in small letters; empty at the edge of the text."""
        return self.words.lowers[self.first - distance] if self.first >= distance else ""

    def after(self, distance: int = 1) -> str:
        lowers = self.words.lowers
        return lowers[self.last + distance] if self.last + distance < len(lowers) else ""

    def nearby(self, reach: int) -> list[str]:
        return self.words.lowers[max(self.first - reach, 0) : self.last + 1 + reach]

    @property
    def previous_tag(self) -> str:
        return self.words.tags[self.first - 1] if self.first else "."

    @property
    def next_tag(self) -> str:
        """The tag of the next word; a full stop if the text, the paragraph or an unwrapped line ends first."""
        words, following = self.words, self.last + 1
        if following == len(words.tags):
            return "."
        breaks = self.text.count("\n", self.end, words.starts[following])
        return "." if breaks > 1 or (breaks and not words.texts[following].islower()) else words.tags[following]

    @property
    def sentence(self) -> int:
        return self.words.sentences[self.first]

    @property
    def opens_sentence(self) -> bool:
        return not self.first or self.words.sentences[self.first - 1] != self.sentence

    @property
    def opens_line(self) -> bool:
        return bool(_LINE_START.search(self.text, max(self.start - 12, 0), self.start))

    @property
    def sentence_lemmas(self) -> list[str]:
        """Those of its sentence, as far as they are near."""
        words = self.words
        near = range(max(self.first - _REACH, 0), min(self.last + _REACH, len(words)))
        return [words.lemmas[token] for token in near if words.sentences[token] == self.sentence]

    def governors(self) -> list[int]:
        """The words that the phrase hangs from, nearest first."""
        parents, token, path = self.words.parents, self.last, []
        for _ in range(_DEPTH):
            if parents[token] == token:
                break
            token = parents[token]
            if not self.first <= token <= self.last:
                path.append(token)
        return path

    @property
    def modifies_noun(self) -> bool:
        """As in "the vote on 1 May", which the tense of its clause says little about."""
        nearest = next((token for token in self.governors() if self.words.pos[token] != "ADP"), None)
        return nearest is not None and self.words.pos[nearest] in ("NOUN", "PROPN")

    @property
    def is_attribute(self) -> bool:
        """As in "the 1998 report"."""
        words = self.words
        return words.deps[self.last] in ("nummod", "compound", "amod", "nmod") and words.parents[self.last] > self.last

    @property
    def in_relative_clause(self) -> bool:
        """As in "the firm, founded in 1998,"."""
        verb = next((token for token in self.governors() if self.words.tags[token].startswith("VB")), None)
        return verb is not None and self.words.deps[verb] in ("acl", "relcl")

    @property
    def told_in_present(self) -> bool:
        """Whether the nearest finite verb is in the present or the future: "plans to open", "has fallen"."""
        verbs = (grammar(self.words, token) for token in self.governors() if self.words.tags[token].startswith("VB"))
        finite = (verb.tense for verb in verbs if verb.tense in ("PAST", "PRESENT", "FUTURE") or verb.modality)
        return next(finite, "") in ("PRESENT", "FUTURE")

    def tense(self) -> str:
        """Which way the clause looks, from PLUPERFECT to FUTURE; empty if it has no verb."""
        if self.before() == "since":
            return PLUPERFECT
        words, infinitive = self.words, False
        for token in self.governors():
            ahead = words.lemmas[token] in _LOOKING_AHEAD or (
                words.lowers[token] == "set" and words.tags[token] == "VBN"
            )
            if words.tags[token].startswith("VB"):
                tense = _verb_tense(words, token)
                if words.lemmas[token] in _PUTTING_OFF and self.before() in ("until", "till", "to"):
                    return PRESENT if tense == PLUPERFECT else FUTURE
                if ahead and tense != FUTURE:
                    # "Had been scheduled for 5 May" is a plan that may be over.
                    return PRESENT if tense == PLUPERFECT else PROSPECT
                if tense == PLUPERFECT and self.before() == "by":
                    # "By May it had fallen" moves the story on.
                    return PAST
                if tense:
                    return PROSPECT if infinitive and tense == PRESENT else tense
                infinitive = infinitive or words.tags[token] == "VB"
            elif ahead:
                return PROSPECT
        return ""


def _verb_tense(words: Words, token: int) -> str:
    verb = grammar(words, token)
    perfect = verb.aspect.startswith("PERFECTIVE")
    if verb.tense == "FUTURE":
        return FUTURE
    if verb.modality and not perfect:
        return PRESENT if verb.modality == "could" else PROSPECT
    if verb.tense == "PAST":
        return PLUPERFECT if perfect else PAST
    if perfect or verb.tense == "PASTPART":
        return PAST
    if verb.tense == "INFINITIVE" and verb.form.startswith("to be/VB VBN"):
        return PROSPECT
    return PRESENT if verb.tense == "PRESENT" else ""
