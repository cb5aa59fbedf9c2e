"""Predicting many documents in a stream, so that one bad file costs only itself."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from temporal_sp.document.records import Document
from temporal_sp.formats.source import Source
from temporal_sp.formats.writing import rendered
from temporal_sp.model.model import Model
from temporal_sp.runtime.failures import Failure, attempt
from temporal_sp.runtime.workers.pool import Workers


@dataclass(frozen=True)
class Job:
    """What a worker does with each document: predict, and render the output."""

    model: Model
    format: str
    options: Mapping[str, Any]
    annotate: bool = True

    def __call__(self, item: tuple[Document | Failure, bool]) -> bytes | Failure:
        document, annotate = item
        return document if isinstance(document, Failure) else attempt(self._render, document, annotate)

    def _render(self, document: Document, annotate: bool) -> bytes:
        return rendered(self.model.predict(document, annotate=annotate, **self.options), self.format)


def outputs(job: Job, sources: Iterable[Source], workers: Workers) -> Iterator[tuple[Source, bytes | Failure]]:
    """Each source's output, in order. Files are read here, so workers need no shared disk."""
    waiting: deque[Source] = deque()

    def documents() -> Iterator[tuple[Document | Failure, bool]]:
        for source in sources:
            waiting.append(source)
            yield attempt(source.load), job.annotate and not source.annotated

    for result in workers.map(job, documents()):
        yield waiting.popleft(), result
