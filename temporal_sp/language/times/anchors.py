"""What a relative date is reckoned from: the time of speech, or the point that the story has reached."""

from collections.abc import Sequence

from temporal_sp.language.times.dates import Lean, locate
from temporal_sp.language.times.lexicon import ORIGINS
from temporal_sp.language.times.meaning import ADMISSION, OPERATION, OUTSET, QUARTER, SPEECH, STORY, Meaning
from temporal_sp.language.times.setting import FUTURE, PAST, PLUPERFECT, PRESENT, PROSPECT, Site
from temporal_sp.language.times.stretches import Stretch

BACK, FORWARD = Lean(1, 1000), Lean(1000, 1)
# By tense: for a month or a date, for one that modifies a noun, and for a weekday.
_FROM_SPEECH = {
    PLUPERFECT: (Lean(1, 15), Lean(1, 4), BACK),
    PAST: (Lean(1, 10), Lean(1, 4), BACK),
    PRESENT: (Lean(1, 1), Lean(1, 1), Lean(1.1, 1)),
    PROSPECT: (Lean(3, 1), Lean(2, 1), Lean(7, 1)),
    FUTURE: (Lean(12, 1), Lean(3, 1), FORWARD),
    "": (Lean(1, 1.5), Lean(1, 1.5), Lean(1, 3)),
}
# A story moves on, but often steps back a little.
_FROM_STORY = {PLUPERFECT: BACK, FUTURE: FORWARD}
_ONWARD = Lean(3, 1)
_BIRTH = frozenset(("dob", "d.o.b.", "birth", "birthdate"))
_REPORTING = frozenset(("say", "tell", "report", "announce"))
_VISITS = frozenset(("present", "admit", "discharge", "readmit"))
_FIGURES = frozenset(("$", "£", "€", "%", "percent", "cents", "million", "billion", "compared", "results"))
# In days: how near the time of speech is still the present, how near a scene still belongs to it, and what is history.
_PRESENT, _SCENE, _OLD = 7, 45, 730
# In sentences: how long a day stays in mind for a clock time, in a text that is no log of times.
_MEMORY = 3


def is_narrative(sites: Sequence[Site], created: Stretch | None) -> bool:
    """Whether a text keeps its own calendar, as histories and reports do, or leans on the day it was written.

    The signs of the second kind are words such as "yesterday", weekdays named before any full date, and months
    named before any year. They count for more if the text opens with one, and an early weekday settles it.
    """
    years = full_dates = leaning = 0
    weight = 1
    for site in sites:
        meaning = site.meaning
        if meaning.type != "DATE" or not meaning.names_date:
            continue
        prepared = full_dates if meaning.weekday else years
        if meaning.year is not None:
            years += not site.is_attribute
            full_dates += bool(meaning.day or meaning.holiday)
        elif meaning.anchor in (SPEECH, QUARTER) or not (meaning.anchor or prepared):
            bare_weekday = created and meaning.weekday and not meaning.day
            if bare_weekday and years < 3:
                return False
            leaning += 1
            weight = 3 if bare_weekday or not years else weight
    return years > weight * leaning or (years >= leaning > 0 and weight == 1)


def _hangs_from(site: Site, lemmas: frozenset[str]) -> bool:
    return any(site.words.lemmas[token] in lemmas for token in site.governors()[:2])


def _lean_from_speech(meaning: Meaning, site: Site, tense: str) -> Lean:
    if meaning.weekday and not meaning.month and not meaning.day:
        # "Tuesday's ruling" is over, whatever is said about it.
        return _FROM_SPEECH["" if tense in (PRESENT, PROSPECT) and site.next_tag == "POS" else tense][2]
    # "Was extended to 20 May".
    limit = tense == PAST and site.before() in ("to", "until", "through", "for")
    return _FROM_SPEECH[PRESENT if limit else tense][site.modifies_noun]


class Anchors:
    """The dates that a reader keeps in mind, going through a text.

    `story` is the last date of the main line of events, and `scene` the last day or clock time, to which a bare
    clock time belongs. A date in an aside (a pluperfect, "since", a plan) holds for its own sentence only.
    """

    def __init__(self, created: Stretch | None, sites: Sequence[Site]) -> None:
        self.speech = created
        self.narrative = is_narrative(sites, created)
        self.story: Stretch | None = None
        self.scene: Stretch | None = None
        # What is known of the scene when it is not on the calendar, such as XXXX-03-05.
        self.open_scene = ""
        # The last heading or stamp that gave a day or a clock time, while its section lasts.
        self.stamp: Stretch | None = None
        self._origins: dict[str, Stretch] = {}
        # Where the story stood before it stepped back to a bare year, and in which sentence it did so.
        self._left: tuple[Stretch, int] | None = None
        self._log = sum(site.meaning.hour is not None for site in sites) >= 2
        self._begun = self._last_is_apart = False
        self._story_tense = ""
        self._old_dates = self._story_sentence = 0
        self._scene_sentence = 0
        self._quarter: Stretch | None = None
        self._last: tuple[int, Stretch | None] = (-1, None)

    def for_date(self, meaning: Meaning, site: Site, tense: str) -> tuple[Stretch | None, Lean]:
        """The anchor of a date, and which way to look from it."""
        # "The licence, issued in 2022, ran out in May": the main clause goes on from the story.
        skips = self._last_is_apart and not meaning.anchor and not site.in_relative_clause
        same_sentence = self._last[0] == site.sentence and not skips
        story = self._last[1] if same_sentence else self.story
        if meaning.year is not None:
            return (story if self.narrative and story and meaning.grain == "decade" else self.speech), _ONWARD
        if meaning.anchor == STORY:
            compares = meaning.unit == "year" and meaning.sign == -1 and not self.narrative
            return (self.speech if compares and not self._begun else story), Lean(1, 1)
        lean = _lean_from_speech(meaning, site, tense)
        if not meaning.anchor and self._old_dates > 2 and self.narrative and tense == PRESENT:
            # Deep in a history, a present tense may be the historian's as well as the writer's day.
            return None if self._leaves_the_past(site) else story, _ONWARD
        if meaning.anchor == SPEECH or not self._follows_story(meaning, site, story, tense):
            return self.speech, lean
        lean = _FROM_STORY.get(tense, _ONWARD) if self._story_tense else lean
        if self._left and not same_sentence and meaning.day and site.sentence - self._left[1] <= _MEMORY:
            return self._left[0], lean
        return (self.scene if not same_sentence and self._returns_to_scene(meaning, story) else story), lean

    def numbered_day(self, meaning: Meaning, site: Site) -> Stretch | None:
        """The day of an operation is day 0, and that of an admission day 1."""
        origin = meaning.origin
        if origin == OUTSET:
            named = {site.words.lemmas[token] for token in range(site.last + 1, min(site.last + 5, len(site.words)))}
            told = site.after() in ("of", "after", "following", "post")
            origin = next((name for name, lemmas in ORIGINS.items() if named & lemmas), "") if told else ADMISSION
        start = self._origins.get(origin)
        from_zero = origin == OPERATION or site.after() in ("after", "following", "post")
        return start and Stretch(start.day + int(meaning.amount or 0) - (not from_zero))

    def quarter(self, meaning: Meaning, site: Site) -> Stretch | None:
        """The quarter under discussion, for "the quarter" and for the "a year ago" beside its figures."""
        if meaning.anchor == QUARTER:
            if self._quarter or self.narrative or not self.speech or not self.speech.within("quarter"):
                return self._quarter
            self._quarter = self.speech.moved(-1, "quarter")
            return self._quarter
        year_back = (meaning.sign, meaning.amount, meaning.unit) == (-1, 1, "year") and not meaning.month
        return self._quarter if year_back and not _FIGURES.isdisjoint(site.nearby(12)) else None

    def for_stamp(self, site: Site) -> Stretch | None:
        """What a stamp with only a clock time goes on from."""
        return self.stamp or self.scene or self.for_clock(site)

    def for_clock(self, site: Site) -> Stretch | None:
        """The day, or the last clock time, that a time with no date belongs to."""
        sentence, last = self._last
        if sentence == site.sentence and last:
            return last if last.within("day") else None
        if self.stamp:
            return self.stamp
        if self.speech and self.speech.within("day") and self._leaves_the_past(site):
            return None if self.in_history else self.speech.widened("day")
        if self.scene or self.open_scene:
            return self.scene if self._log or site.sentence - self._scene_sentence <= _MEMORY else None
        elsewhere = self._begun and self.narrative and not self._holds_speech(self.story)
        return self.speech.widened("day") if self.speech and self.speech.within("day") and not elsewhere else None

    @property
    def in_history(self) -> bool:
        """Whether the story lies years back, so that "today" means nowadays."""
        if not (self.narrative and self.story):
            return False
        return self._is_old(self.story) if self.speech else not self.story.within("day")

    def note(self, point: Stretch | None, meaning: Meaning, site: Site, tense: str) -> None:
        """Take in a date. None is one that could not be placed, after which the story's date is unknown."""
        if site.before() in _BIRTH or site.before(2) in _BIRTH:
            return
        if point and point.grain == "quarter" and meaning.sign != -1 and tense not in (PROSPECT, FUTURE):
            under_way = self.speech and point.day + point.days > self.speech.day + _PRESENT
            self._quarter = self._quarter if under_way else point
        if self._begun and (site.before() == "(" or site.after() == ")"):
            return
        looks_back = meaning.anchor in (STORY, QUARTER) and meaning.sign == -1
        if looks_back and meaning.unit == "year" and not self.narrative:
            return
        self._last = site.sentence, point
        self._last_is_apart = self._begun and site.in_relative_clause
        names_a_thing = site.is_attribute and not meaning.names_day
        if self._begun and (looks_back or names_a_thing or self._is_aside(point, site, tense)):
            return
        if point and point.within("day"):
            self.scene, self.open_scene, self._scene_sentence = point, "", site.sentence
            if (
                self.stamp
                and meaning.names_date
                and (self.stamp.grain == "day" or 0 < point.day - self.stamp.day <= _MEMORY)
            ):
                self.stamp = point
            if not meaning.origin:
                lemmas = site.sentence_lemmas
                self._origins |= {name: point for name, signs in ORIGINS.items() if not signs.isdisjoint(lemmas)}
        elif not point or (self.scene and point.day > self.scene.day):
            self.scene = None
        if self.narrative or not self._is_dateline(point, site):
            self._left = (self.story, site.sentence) if self.story and self._steps_back(point, site) else None
            self.story, self._story_tense, self._story_sentence = point, tense, site.sentence
            self._begun = self._begun or not (site.in_relative_clause or site.is_attribute)
            self._old_dates = self._old_dates + 1 if self._is_old(point) and tense == PAST else 0

    def _steps_back(self, point: Stretch | None, site: Site) -> bool:
        """As "The fort was built in 1744" does in the story of a siege of February 1836."""
        if not (point and self.story and self.story.within("month")) or point.within("season"):
            return False
        return self.story.day - point.day > _OLD and site.sentence - self._story_sentence <= _MEMORY

    def _follows_story(self, meaning: Meaning, site: Site, story: Stretch | None, tense: str) -> bool:
        if not self._begun or self._holds_speech(story) or self._leaves_the_past(site):
            return False
        if self.narrative:
            if self.speech and story and story.day > self.speech.day + _SCENE and self._last[0] != site.sentence:
                return False
            news = meaning.weekday and _hangs_from(site, _REPORTING)
            if self._is_old(story) and (news or (tense in (PROSPECT, FUTURE) and site.told_in_present)):
                return False
            return not self._is_recent_visit(meaning, site)
        # A passage of history within the news, as in an obituary.
        goes_on = self._old_dates > 1 and site.sentence - self._story_sentence <= 1 and tense == PAST
        return goes_on and bool(meaning.month or meaning.section) and not _hangs_from(site, _REPORTING)

    def _leaves_the_past(self, site: Site) -> bool:
        return self._story_tense in (PAST, PLUPERFECT) and site.told_in_present

    def _is_recent_visit(self, meaning: Meaning, site: Site) -> bool:
        """As in "She had surgery in 2010. She presented on 3 March.", in a note of 5 March."""
        exact_story = self.story and self.story.within("day")
        if exact_story or not (self.speech and meaning.day and _hangs_from(site, _VISITS)):
            return False
        near = locate(meaning, self.speech, BACK)
        return near is not None and 0 <= self.speech.day - near.day <= _SCENE

    def _is_old(self, point: Stretch | None) -> bool:
        return bool(point and self.speech and self.speech.day - point.day > _OLD)

    def _is_aside(self, point: Stretch | None, site: Site, tense: str) -> bool:
        if point and point.within("minute") and tense != FUTURE:
            return False
        if tense in (PROSPECT, FUTURE) or "last" in (site.before(2), site.before(3)):
            return True
        earlier = not point or not self.story or point.day < self.story.day + self.story.days
        if earlier and (tense == PLUPERFECT or site.in_relative_clause):
            return True
        # A patient's history, or the year that a failed pump was built.
        background = point and self.scene and not point.within("day") and point.day < self.scene.day
        return bool(background) and (self._log or not tense)

    def _is_dateline(self, point: Stretch | None, site: Site) -> bool:
        """As in "officials said on Tuesday", which dates the news and not its story."""
        if not (point and self.speech and abs(point.day - self.speech.day) <= _PRESENT):
            return False
        return _hangs_from(site, _REPORTING)

    def _holds_speech(self, point: Stretch | None) -> bool:
        return bool(point and self.speech and point.day <= self.speech.day < point.day + point.days)

    def _returns_to_scene(self, meaning: Meaning, story: Stretch | None) -> bool:
        """As "14 March" does after "On 12 March 2024 the pump failed. It was built in 2019."."""
        if not (self.scene and story and meaning.day and meaning.month):
            return False
        near = locate(meaning, self.scene, _ONWARD) if story.day < self.scene.day - _SCENE else None
        return near is not None and 0 <= near.day - self.scene.day <= _SCENE
