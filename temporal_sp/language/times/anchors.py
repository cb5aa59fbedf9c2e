"""What a relative date is reckoned from: the time of speech, or the point that the story has reached."""

from collections.abc import Sequence

from temporal_sp.language.times.dates import Lean
from temporal_sp.language.times.meaning import SPEECH, STORY, Meaning, Mention
from temporal_sp.language.times.points import Point
from temporal_sp.language.times.setting import FUTURE, PAST, PLUPERFECT, PRESENT, Site

BACK, FORWARD = Lean(1, 1000), Lean(1000, 1)
_FROM_SPEECH = {PAST: Lean(1, 8), PLUPERFECT: Lean(1, 20), FUTURE: Lean(4, 1), PRESENT: Lean(1, 1), "": Lean(1, 1.5)}
_WEEKDAY_FROM_SPEECH = {PAST: BACK, PLUPERFECT: BACK, FUTURE: FORWARD, PRESENT: Lean(1.5, 1), "": Lean(1, 3)}
# A story moves on, but often steps back a little.
_FROM_STORY = {PLUPERFECT: BACK, FUTURE: FORWARD}
_ONWARD = Lean(2, 1)
_BIRTH = frozenset(("dob", "d.o.b.", "birth", "birthdate"))
_REPORTING = frozenset(("say", "tell", "report", "announce"))


def is_narrative(mentions: Sequence[Mention]) -> bool:
    """Whether a text keeps its own calendar, as histories and reports do, or leans on the day it was written.

    The signs of the second kind are words such as "yesterday", and days or months named before any year is.
    """
    with_year = leaning = 0
    opens_leaning = False
    for _, _, meaning, _ in mentions:
        if meaning.type != "DATE" or not meaning.names_date:
            continue
        if meaning.year is not None:
            with_year += 1
        elif meaning.anchor == SPEECH or (not with_year and meaning.anchor != STORY):
            leaning += 1
            opens_leaning |= not with_year
    return with_year > 3 * leaning if opens_leaning else with_year >= max(leaning, 1)


class Anchors:
    """The dates that a reader keeps in mind, going through a text.

    `story` is the last date of the main line of events, and `scene` the last day or clock time, to which a bare
    clock time belongs. A date in an aside (brackets, a pluperfect, "since", a plan) holds for its sentence only.
    """

    def __init__(self, created: Point | None, narrative: bool) -> None:
        self.speech, self.narrative = created, narrative
        self.story: Point | None = None
        self.scene: Point | None = None
        self._told = False
        self._story_is_heading = False
        self._last: tuple[int, Point | None] = (-1, None)

    def for_date(self, meaning: Meaning, site: Site, tense: str) -> tuple[Point | None, Lean]:
        weekday = meaning.weekday and not meaning.month and not meaning.day
        by_tense = (_WEEKDAY_FROM_SPEECH if weekday else _FROM_SPEECH)[tense]
        story = self._last[1] if self._last[0] == site.sentence else self.story
        if meaning.year is not None:
            return (story if self.narrative and meaning.grain == "decade" and story else self.speech), by_tense
        if meaning.anchor == SPEECH:
            return self.speech, by_tense
        if meaning.anchor == STORY:
            compares = meaning.unit == "year" and meaning.sign == -1 and not self._told and not self.narrative
            return story or (self.speech if compares else None), Lean(1, 1)
        if not self.narrative:
            return self.speech, by_tense
        if not self._told and story is None:
            return self.speech, by_tense
        at_present = story and self.speech and story.day <= self.speech.day < story.day + story.days
        if at_present or (self.speech and tense == FUTURE and "will" in site.nearby(12)):
            return self.speech, by_tense
        return story, by_tense if self._story_is_heading else _FROM_STORY.get(tense, _ONWARD)

    def for_clock(self, site: Site) -> Point | None:
        """The day, or the last clock time, that a time with no date belongs to."""
        sentence, last = self._last
        if sentence == site.sentence and last and last.within("day"):
            return last
        if self.scene or (self.narrative and self._told and not self._near_speech(self.story)):
            return self.scene
        return self.speech.widened("day") if self.speech and self.speech.within("day") else None

    def note(self, point: Point | None, meaning: Meaning, site: Site, tense: str) -> None:
        """Take in a date. None is one that could not be placed, after which the story's date is unknown."""
        bracketed = site.before() == "(" or site.after() == ")"
        if not _BIRTH.isdisjoint(site.nearby(2)[:2]) or (bracketed and self._told):
            return
        self._last = site.sentence, point
        looks_back = meaning.anchor == STORY and meaning.sign == -1
        if self._told and (looks_back or tense in (PLUPERFECT, FUTURE) or site.before() == "last"):
            return
        if point and point.within("day"):
            self.scene = point
        elif not point or (self.scene and point.day > self.scene.day):
            self.scene = None
        if not self.narrative and point and self._near_speech(point) and self._is_reported(site):
            return
        self.story, self._told, self._story_is_heading = point, True, not tense

    def _near_speech(self, point: Point | None) -> bool:
        return bool(point and self.speech and abs(point.day - self.speech.day) <= 7)

    @staticmethod
    def _is_reported(site: Site) -> bool:
        return any(site.words.lemmas[token] in _REPORTING for token in site.governors()[:2])
