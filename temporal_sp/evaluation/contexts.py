"""A pair of events or times as a reader needs it: their words, their sentences, and how far apart they stand."""

from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from temporal_sp.document.records import Document, Entity
from temporal_sp.reasoning.timeline.quotes import Quotes
from temporal_sp.reasoning.wording import one_line

DISTANCES = ("same sentence", "next sentence", "2 to 4 apart", "5 or more apart", "creation time")
_REACH = 200


class Mention(NamedTuple):
    """`sentence` has its words in brackets. `number` is the sentence's, and None for what stands outside the text."""

    id: str = ""
    text: str = ""
    start: int | None = None
    sentence: str = ""
    number: int | None = None

    def columns(self, name: str) -> dict[str, str | int | None]:
        return {
            name: self.id,
            f"{name}_text": self.text,
            f"{name}_start": self.start,
            f"{name}_sentence": self.sentence,
        }


class Contexts:
    def __init__(self, document: Document) -> None:
        self._document, text = document, document.text
        self._starts = [start for start, end in pairwise(Quotes(document).cuts) if text[start:end].strip()]
        self._known: dict[str, Mention] = {}

    def mention(self, entity_id: str) -> Mention:
        if entity_id not in self._document.numbers:
            return Mention(entity_id)
        if entity_id not in self._known:
            self._known[entity_id] = self._mention(self._document[entity_id])
        return self._known[entity_id]

    def _mention(self, entity: Entity) -> Mention:
        if entity is self._document.dct:
            return Mention(entity.id, self._document.dct.value, None, "[the creation time]")
        text, after = self._document.text, bisect_right(self._starts, max(entity.end - 1, 0))
        number = max(bisect_right(self._starts, entity.start) - 1, 0)
        first = self._starts[number] if self._starts else 0
        last = self._starts[after] if after < len(self._starts) else len(text)
        low, high = max(first, entity.start - _REACH), min(last, entity.end + _REACH)
        marked = f"{text[low : entity.start]}[{entity.text}]{text[entity.end : high]}"
        sentence = one_line("…" * (low > first) + marked + "…" * (high < last), 4 * _REACH)
        return Mention(entity.id, one_line(entity.text), entity.start, sentence, number)


def distance(source: Mention, target: Mention) -> str:
    if source.number is None or target.number is None:
        return DISTANCES[-1]
    return DISTANCES[bisect_right((1, 2, 5), abs(source.number - target.number))]
