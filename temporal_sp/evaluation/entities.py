"""Finding times and events (TempEval-3 tasks A and B), and matching two annotations of one text by span."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from temporal_sp.document.records import Document, Event, Timex
from temporal_sp.evaluation.counts import Counts
from temporal_sp.runtime.errors import InputError

_E = TypeVar("_E", Event, Timex)

# Characters that XML cannot hold are written as spaces, so they count as white space here.
_VISIBLE = re.compile(r"[^\s\x00-\x1f\ud800-\udfff\ufeff\ufffe\uffff]+")
_SECTION_BREAK = re.compile(r"\n\s*\n")
_EVENT_ATTRIBUTES = {"class": "event_class", "tense": "tense", "aspect": "aspect", "polarity": "polarity"}


def timex_counts(gold: Document, system: Document) -> dict[str, Counts]:
    """Task A, without the creation time.

    A relaxed match overlaps its gold tag and a strict one has the same extent. "value" and "type" count the relaxed
    matches in which that attribute is the same string.
    """
    ours, theirs = _rulers(gold, system)
    wanted, found = ours.tags(gold.timexes), theirs.tags(system.timexes)
    pairs = _matches(wanted, found)
    matched = {
        "relaxed": len(pairs),
        "strict": sum(a.span == b.span for a, b in pairs),
        "value": sum(a.entities[0].value == b.entities[0].value for a, b in pairs),
        "type": sum(a.entities[0].type == b.entities[0].type for a, b in pairs),
    }
    return {key: Counts(number, len(found), number, len(wanted)) for key, number in matched.items()}


def event_counts(gold: Document, system: Document) -> dict[str, Counts]:
    """Task B. Tags that overlap match. A tag counts once, with the attributes of its first instance."""
    ours, theirs = _rulers(gold, system)
    wanted, found = ours.tags(gold.events), theirs.tags(system.events)
    pairs = _matches(wanted, found)
    matched = {"extent": len(pairs)} | {
        key: sum(getattr(a.entities[0], name) == getattr(b.entities[0], name) for a, b in pairs)
        for key, name in _EVENT_ATTRIBUTES.items()
    }
    return {key: Counts(number, len(found), number, len(wanted)) for key, number in matched.items()}


def align(gold: Document, system: Document) -> dict[str, str]:
    """The gold id of each system entity that has a match. No two are given the same one.

    Entities that stand outside the text, apart from the creation time, can only be matched by id.
    """
    ours, theirs = _rulers(gold, system)
    ids = _ids(ours, gold.events, theirs, system.events) | _ids(ours, gold.timexes, theirs, system.timexes)
    if gold.dct and system.dct:
        ids[system.dct.id] = gold.dct.id
    return ids


class _Tag(NamedTuple, Generic[_E]):
    span: tuple[int, int]
    entities: list[_E]


class _Ruler:
    """Measures a text in visible characters, counted from `origin`."""

    def __init__(self, text: str) -> None:
        runs = list(_VISIBLE.finditer(text))
        self.text, self.origin = text, 0
        self.visible = "".join(run[0] for run in runs)
        self._starts = [run.start() for run in runs]
        self._before = [0, *accumulate(len(run[0]) for run in runs)]

    def place(self, offset: int) -> int:
        run = bisect_right(self._starts, offset) - 1
        return min(self._before[run] + offset - self._starts[run], self._before[run + 1]) if run >= 0 else 0

    def tags(self, entities: Iterable[_E]) -> list[_Tag[_E]]:
        """The spans that hold text, in order, each with its instances."""
        by_span: dict[tuple[int, int], list[_E]] = {}
        for entity in entities:
            start, end = self.place(entity.start) - self.origin, self.place(entity.end) - self.origin
            if start < end:
                by_span.setdefault((start, end), []).append(entity)
        return [_Tag(span, by_span[span]) for span in sorted(by_span)]

    def section_holding(self, visible: str) -> int | None:
        """Where the given text begins, if it is a run of whole sections of this one."""
        breaks = {0, len(self.visible), *(self.place(gap.start()) for gap in _SECTION_BREAK.finditer(self.text))}
        whole = (start for start in sorted(breaks, reverse=True) if start + len(visible) in breaks)
        return next((start for start in whole if visible and self.visible.startswith(visible, start)), None)


def _rulers(gold: Document, system: Document) -> tuple[_Ruler, _Ruler]:
    """Two rulers that give a word the same place. A title is part of a text only if something in it is tagged."""
    ours, theirs = _Ruler(gold.text), _Ruler(system.text)
    if ours.visible != theirs.visible:
        shorter, longer = sorted((ours, theirs), key=lambda ruler: len(ruler.visible))
        origin = longer.section_holding(shorter.visible)
        if origin is None:
            differences = (place for place, letter in enumerate(shorter.visible) if letter != longer.visible[place])
            same = next(differences, len(shorter.visible))
            wanted, found = (ruler.visible[max(same - 10, 0) : same + 20] for ruler in (ours, theirs))
            raise InputError(
                f"{gold.id}: the gold and system texts differ (spaces aside, {wanted!r} against {found!r}), "
                "so their tags cannot be matched; predict from the gold file's own text"
            )
        longer.origin = origin
    return ours, theirs


def _matches(gold: list[_Tag[_E]], system: list[_Tag[_E]]) -> list[tuple[_Tag[_E], _Tag[_E]]]:
    """One to one: equal spans first, then each gold tag with the first system tag left that overlaps it."""
    unmatched = {tag.span: tag for tag in system}
    pairs, rest = [], []
    for tag in gold:
        if tag.span in unmatched:
            pairs.append((tag, unmatched.pop(tag.span)))
        else:
            rest.append(tag)
    waiting = list(reversed(unmatched.values()))
    for tag in rest:
        while waiting and waiting[-1].span[1] <= tag.span[0]:
            waiting.pop()
        if waiting and waiting[-1].span[0] < tag.span[1]:
            pairs.append((tag, waiting.pop()))
    return pairs


def _ids(ours: _Ruler, gold: tuple[_E, ...], theirs: _Ruler, system: tuple[_E, ...]) -> dict[str, str]:
    outside = {entity.id for entity in gold if entity.start == entity.end}
    ids = {entity.id: entity.id for entity in system if entity.start == entity.end and entity.id in outside}
    for wanted, found in _matches(ours.tags(gold), theirs.tags(system)):
        ids |= {b.id: a.id for a, b in zip(wanted.entities, found.entities, strict=False)}
    return ids
