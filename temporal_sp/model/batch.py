"""Predicting many documents in a stream, so that one bad file costs only itself."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from temporal_sp.document.records import Document
from temporal_sp.formats.source import Source
from temporal_sp.formats.writing import rendered
from temporal_sp.language.annotator import words_of_each
from temporal_sp.language.parsing import Words
from temporal_sp.model.model import Model
from temporal_sp.runtime.failures import Failure, attempt
from temporal_sp.runtime.workers.pool import Workers

# Short documents are parsed together, about as many as the parser takes at once.
GROUP_WEIGHT = 45_000


@dataclass(frozen=True)
class Job:
    """What a worker does with a few documents: predict, and render the output."""

    model: Model
    format: str
    options: Mapping[str, Any]
    annotate: bool = True

    def __call__(self, items: Sequence[tuple[Document | Failure, bool]]) -> Iterator[bytes | Failure]:
        parses = parsed_ahead([document for document, _ in items], self.model)
        for (document, annotate), words in zip(items, parses, strict=True):
            yield document if isinstance(document, Failure) else attempt(self._render, document, annotate, words)

    def _render(self, document: Document, annotate: bool, words: Words | None) -> bytes:
        return rendered(self.model.predict(document, annotate=annotate, words=words, **self.options), self.format)


def parsed_ahead(documents: Sequence[Document | Failure | None], model: Model) -> list[Words | None]:
    """The words of each document. If one spoils the group there are none: each is then parsed alone."""
    found = attempt(words_of_each, [each for each in documents if isinstance(each, Document)], model.spacy_model)
    parses = iter(() if isinstance(found, Failure) else found)
    return [next(parses, None) if isinstance(each, Document) else None for each in documents]


def weight(document: Document | Failure) -> int:
    """In characters. Even an empty document is some work."""
    return GROUP_WEIGHT // 100 + (len(document.text) if isinstance(document, Document) else 0)


def outputs(job: Job, sources: Iterable[Source], workers: Workers) -> Iterator[tuple[Source, bytes | Failure]]:
    """Each source's output, in order. Files are read here, so workers need no shared disk."""
    waiting: deque[Source] = deque()

    def documents() -> Iterator[tuple[Document | Failure, bool]]:
        for source in sources:
            waiting.append(source)
            yield attempt(source.load), job.annotate and not source.annotated

    for result in workers.map_groups(job, documents(), lambda item: weight(item[0]), GROUP_WEIGHT):
        yield waiting.popleft(), result
