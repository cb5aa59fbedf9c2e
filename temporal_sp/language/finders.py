"""What finds a document's events and its times. A model names one of each."""

from typing import Any, Protocol

from temporal_sp.document.records import Document, Event, Timex
from temporal_sp.language.events import EventTagger
from temporal_sp.language.parsing import Words
from temporal_sp.runtime.registry import Registry


class EventFinder(Protocol):
    def __call__(self, document: Document, words: Words, tagger: EventTagger, scorer: Any) -> tuple[Event, ...]:
        """The events of a text whose times are known, under fresh ids. The tagger and the scorer are the model's."""


class TimeFinder(Protocol):
    def __call__(self, document: Document, words: Words, date_order: str | None) -> tuple[Timex, ...]:
        """The times of a text with their values, clear of its events and under ids that it does not use."""


EVENT_FINDERS = Registry[EventFinder](
    "event finder",
    "event_finders",
    {
        "tagger": "temporal_sp.language.events:tagged_events",
        "compact": "temporal_sp.scorers.compact.events:timeml_events",
        "timeline": "temporal_sp.scorers.compact.events:timeline_events",
    },
)
TIME_FINDERS = Registry[TimeFinder](
    "time finder", "time_finders", {"rules": "temporal_sp.language.times.finder:find_timexes"}
)
