"""Events that the text places by their distance from others: "two weeks before admission", "three days later"."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from temporal_sp.document.zones import split_offset
from temporal_sp.language.parsing import Words
from temporal_sp.language.placing.attachment import is_verb
from temporal_sp.language.placing.claims import Claim
from temporal_sp.language.placing.phrases import AT, FOR, Phrase
from temporal_sp.language.times.dates import steps
from temporal_sp.language.times.lexicon import ORIGINS
from temporal_sp.language.times.meaning import ADMISSION, OPERATION, STORY, Meaning
from temporal_sp.language.times.phrases import read_phrase
from temporal_sp.language.times.stretches import SECONDS, Stretch

_SIGNS = {"before": -1, "prior": -1, "preceding": -1, "after": 1, "following": 1, "post": 1, "into": 1}
_SUFFIX = re.compile(r"(?:ation|ion|ment|ure|ance|al|e|y)$")
_NOUNS = {"death": "die", "birth": "bear", "loss": "lose", "diagnosis": "diagnose", "sale": "sell", "flight": "flee"}
_SYNONYMS = {lemma: name for name, lemmas in ORIGINS.items() for lemma in lemmas}
_LONGEST_ANCHOR = 8


class Offset(NamedTuple):
    """So many units before (`sign` -1) or after an anchor, in the text's `words`. `move` is None if it is vague.

    The anchor is the token `anchor`, or else the last event whose `stem` is `kind`, or else the story's last step.
    """

    sign: int
    move: tuple[int, str] | None
    words: str
    anchor: int | None = None
    kind: str = ""

    def applied(self, base: Claim | None, timex: str) -> Claim:
        """Days and clock times are counted exactly. A distance in weeks or more is rounded, and so only likely."""
        start = Stretch.of_value(base.value) if base else None
        if not (base and start and self.move):
            return Claim.of("offset", "", timex, offset=self.words)
        (count, unit), zone = self.move, split_offset(base.value)[1]
        if start.within(unit):
            day = start.after(count, unit) if unit == "week" and start.within("day") else None
            point = day or start.moved(count, unit)
            rule = "offset-day" if SECONDS[unit] <= SECONDS["day"] else "offset-rough"
        elif 4 * abs(count) * SECONDS[unit] <= SECONDS[start.grain]:
            point, rule = start, "offset-rough"
        else:
            return Claim.of("offset", "", timex, offset=self.words)
        value = point.value + zone * point.within("minute")
        return base.passed_on(rule)._replace(value=value, timex=timex, offset=self.words)


def stem(lemma: str) -> str:
    """The same for a verb and its noun, as for "arrive" and "arrival"."""
    return _SYNONYMS.get(lemma) or _SUFFIX.sub("", _NOUNS.get(lemma, lemma)).removesuffix("at")[:7]


def offset_of(text: str, words: Words, phrase: Phrase, events: Mapping[int, object]) -> Offset | None:
    timex = phrase.timex
    if timex.type == "SET" or phrase.role not in (AT, FOR):
        return None
    if not (meaning := read_phrase(text, timex.start, timex.end, timex.type)):
        return None
    if timex.type == "DURATION":
        return _from_an_event(text, words, phrase, meaning, events)
    if meaning.origin:
        day = int(meaning.amount or 0) - (meaning.origin != OPERATION)
        kind = OPERATION if meaning.origin == OPERATION else ADMISSION
        told = words.lowers[phrase.last + 1 : phrase.last + 2] in (["of"], ["after"], ["following"])
        if told and (anchor := _anchor(words, phrase.last + 1, events)) is not None:
            move = day + (words.lowers[phrase.last + 1] != "of" and meaning.origin != OPERATION), "day"
            return Offset(1, move, _span(text, words, phrase.first, anchor), anchor, stem(words.lemmas[anchor]))
        return Offset(int(day > 0), (day, "day"), timex.text, kind=kind)
    if meaning.anchor == STORY and meaning.unit and meaning.sign and not meaning.names_day and not meaning.month:
        return Offset(meaning.sign, steps(meaning), timex.text)
    return None


def placed_by(words: Words, offset: Offset | None, owners: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The owners of a phrase, without its anchor. The parse often hangs the distance from that, not from its verb."""
    if not offset:
        return owners
    others = [(token, rule) for token, rule in owners if token != offset.anchor and rule != "inside"]
    if others or offset.anchor is None:
        return others
    above = [token for token in words.ancestors(offset.anchor)[1:] if is_verb(words, token)]
    below = [child for child in words.children[offset.anchor] if words.deps[child] == "relcl"]
    return [(token, "own") for token in (above or below)[:1]]


def _from_an_event(
    text: str, words: Words, phrase: Phrase, meaning: Meaning, events: Mapping[int, object]
) -> Offset | None:
    """Not "for two weeks after the crash" or "waited two weeks before leaving", which tell a length."""
    link = phrase.last + 1
    if link >= len(words) or words.lowers[link] not in _SIGNS or not meaning.unit:
        return None
    before = words.lemmas[phrase.first - 1] if phrase.first else ""
    if phrase.role == FOR or before in ("wait", "last", "take", "spend", "serve", "stay"):
        return None
    if (anchor := _anchor(words, link, events)) is None:
        return None
    sign = _SIGNS[words.lowers[link]]
    bounded = before in ("within", "in", "during", "over") or meaning.mod not in ("", "APPROX")
    first = phrase.first - (before == "within")
    move = None if bounded else steps(meaning._replace(sign=sign))
    return Offset(sign, move, _span(text, words, first, anchor), anchor, stem(words.lemmas[anchor]))


def _anchor(words: Words, link: int, events: Mapping[int, object]) -> int | None:
    """The noun or verb that a word such as "after" leads to."""
    if words.deps[link] == "mark" and link < words.parents[link] <= link + _LONGEST_ANCHOR:
        # In "before admission he had fallen", the verb is the sentence's own.
        nouns = [
            t for t in range(link + 1, words.parents[link]) if (words.pos[t], words.tags[t + 1]) == ("NOUN", "PRP")
        ]
        return nouns[0] if nouns else words.parents[link]
    for token in range(link + 1, min(link + 1 + _LONGEST_ANCHOR, len(words))):
        if words.pos[token] == "PUNCT" and words.texts[token] != "-":
            break
        modifies = words.deps[token] in ("compound", "amod", "poss", "nummod", "aux", "auxpass")
        if not modifies and (token in events or is_verb(words, token) or words.pos[token] in ("NOUN", "PROPN", "NUM")):
            return token
    return None


def _span(text: str, words: Words, first: int, anchor: int) -> str:
    """Up to the anchor, and on through its object or its "of" if those are short."""
    last = anchor
    while last + 1 < len(words) and words.tags[anchor] in ("NNP", "CD") and words.tags[last + 1] in ("NNP", "CD"):
        last = anchor = last + 1
    for _ in range(2):
        onward = [
            c
            for c in words.children[last]
            if c > last and (words.deps[c] in ("dobj", "pobj", "prt") or words.lowers[c] == "of")
        ]
        last = onward[0] if onward and onward[0] <= anchor + 5 else last
    return " ".join(text[words.starts[first] : words.ends[anchor if words.lowers[last] == "of" else last]].split())
