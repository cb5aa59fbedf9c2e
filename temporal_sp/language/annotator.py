"""Parsing a document and adding the events, times and attributes that it lacks."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from temporal_sp.document.records import Document
from temporal_sp.document.zones import zoned
from temporal_sp.language.events import EventTagger, shipped_tagger
from temporal_sp.language.finders import EVENT_FINDERS, TIME_FINDERS
from temporal_sp.language.parsing import Parsed, Words, parse, parse_together
from temporal_sp.language.pipeline import DEFAULT_PIPELINE, load_pipeline
from temporal_sp.language.prose import Prose
from temporal_sp.language.times.finder import fill_values

log = logging.getLogger(__name__)

# About a third of English prose is these words, and a tenth of even a terse note.
_ENGLISH = frozenset(
    """the of and to was were is are be been has have had that this with for from by at on it he she they we you his
    her their not but after before then will would which who""".split()
)
_FEW_WORDS = 8
_LAST_LATIN = "\u024f"


@dataclass(frozen=True)
class Annotator:
    """`tagger` None stands for the shipped one. Without `find`, only attributes are filled in.

    `scorer` is handed to the event finder, which may be another side of the same network.
    """

    spacy_model: str = DEFAULT_PIPELINE
    tagger: EventTagger | None = None
    date_order: str | None = None
    find: bool = True
    event_finder: str = "tagger"
    time_finder: str = "rules"
    scorer: object = None

    def __call__(self, document: Document, words: Words | None = None) -> Parsed:
        """Times are sought only if the text has none tagged, and events likewise: what is there is kept."""
        prose = Prose.of(document)
        words = prose.words_outward(parse(prose.text, load_pipeline(self.spacy_model))) if words is None else words
        tagger, order = self.tagger or shipped_tagger(), self.date_order or document.date_order
        if not len(words):
            return Parsed(document, words)
        if self.find and not document.timexes:
            found = TIME_FINDERS.named(self.time_finder)(prose.document, prose.words_inward(words), order)
            document = replace(document, timexes=prose.timexes_outward(found))
        elif self.find and not any(timex.value for timex in document.timexes):
            document = replace(document, timexes=fill_values(document, words, order))
        if zone := document.timezone:
            document = replace(
                document, timexes=tuple(replace(t, value=zoned(t.value, zone)) for t in document.timexes)
            )
        if self.find and not document.events:
            _warn_unless_english(document, words)
            events = EVENT_FINDERS.named(self.event_finder)(document, words, tagger, self.scorer)
            return Parsed(replace(document, events=events), words)
        return Parsed(replace(document, events=tagger.describe(document, words)), words)


def words_of_each(documents: Sequence[Document], spacy_model: str) -> list[Words]:
    """The `words` that an `Annotator` would find for each, in less time."""
    proses = [Prose.of(document) for document in documents]
    found = parse_together([prose.text for prose in proses], load_pipeline(spacy_model)) if proses else []
    return [prose.words_outward(words) for prose, words in zip(proses, found, strict=True)]


def _warn_unless_english(document: Document, words: Words) -> None:
    spelt = list(filter(str.isalpha, words.lowers[:2000]))
    letters = "" if (start := document.text[:2000]).isascii() else "".join(filter(str.isalpha, start))
    foreign_script = sum(letter > _LAST_LATIN for letter in letters) > len(letters) / 2
    if foreign_script or (len(spelt) >= _FEW_WORDS and sum(word in _ENGLISH for word in spelt) < len(spelt) / 25):
        log.warning("%s: the text does not look like English prose, so what is found may mean little", document.id)
