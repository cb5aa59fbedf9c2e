"""The labels and values that a tool's configuration has to offer for some documents."""

import re
from collections.abc import Iterator

from temporal_sp.document.kinds import STATUSES
from temporal_sp.document.records import Document
from temporal_sp.formats.standoff import EVENT, TIMEX_TYPES, feature_names, from_document
from temporal_sp.graph.schemes import scheme_of

# A configuration that holds these words is ours to replace.
MARK = "Written by temporal_sp"
_CHOICES = {
    "eventClass": "OCCURRENCE STATE REPORTING PERCEPTION ASPECTUAL I_ACTION I_STATE".split(),
    "tense": "PAST PRESENT FUTURE INFINITIVE PRESPART PASTPART NONE".split(),
    "aspect": "PROGRESSIVE PERFECTIVE PERFECTIVE_PROGRESSIVE NONE".split(),
    "polarity": "POS NEG".split(),
    "pos": "VERB NOUN ADJECTIVE PREP OTHER".split(),
    "status": STATUSES,
    "timex3Class": TIMEX_TYPES,
    "mod": "APPROX START MID END BEFORE AFTER ON_OR_BEFORE ON_OR_AFTER LESS_THAN MORE_THAN".split(),
}


def is_choice(feature: str, value: str) -> bool:
    """Whether the value can stand in a list of choices, in the syntax of every tool."""
    return feature in _CHOICES and bool(re.fullmatch(r"[\w-]+", value, re.ASCII))


class Inventory:
    """The scheme's labels and TimeML's values, and any others that the documents use."""

    def __init__(self) -> None:
        self.labels: dict[str, None] = {}
        self._choices = {feature: dict.fromkeys(values) for feature, values in _CHOICES.items()}

    def add(self, document: Document) -> None:
        labels = (*scheme_of(document.scheme).labels, *(link.relation for link in document.links))
        self.labels |= dict.fromkeys(str(label) for label in labels if not label.backwards)
        for span in from_document(document).spans:
            for feature, value in span.features.items():
                if is_choice(feature, value):
                    self._choices[feature][value] = None

    def features(self, kind: str = EVENT) -> Iterator[tuple[str, list[str]]]:
        """Each feature with its choices. Free text has none."""
        return ((name, list(self._choices.get(name, ()))) for name in feature_names(kind))
