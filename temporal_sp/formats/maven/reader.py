"""A MAVEN-ERE record to `Document`."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from temporal_sp.document.records import Document, Event, Link, Timex
from temporal_sp.formats.source import File
from temporal_sp.formats.validation import validated
from temporal_sp.graph.schemes import SCHEMES
from temporal_sp.runtime.errors import InputError

MAVEN = SCHEMES["maven"]
# What the corpus's tokeniser turned a double quotation mark into.
_QUOTES = {"``": '"', "''": '"'}


def from_record(record: Any, file: File, name: str) -> Document:
    """Each mention is an event, with its chain as its `cluster`. A chain's links go to its first mention."""
    try:
        return validated(_document(record, file, name), file.name)
    except InputError as error:
        raise InputError(f"{file.name}: {str(error).removeprefix(f'{file.name}: ')}") from error
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        cause = f"it lacks the key {error}" if isinstance(error, KeyError) else "a value is of the wrong kind"
        raise InputError(f"{file.name}: not a MAVEN-ERE record: {cause}") from error


def _document(record: dict[str, Any], file: File, name: str) -> Document:
    text, spans = _text(record["tokens"], record.get("sentences") or [])

    def place(mention: dict[str, Any]) -> tuple[str, int, int, str]:
        sentence, (first, last) = mention["sent_id"], mention["offset"]
        if not (0 <= sentence < len(spans) and 0 <= first < last <= len(spans[sentence])):
            raise InputError(f"the offsets of {mention['id']} do not lie in its sentence; they count tokens from 0")
        start, end = spans[sentence][first][0], spans[sentence][last - 1][1]
        return str(mention["id"]), start, end, text[start:end]

    chains = record.get("events") or ()
    events = [Event(*place(mention), cluster=str(chain["id"])) for chain in chains for mention in chain["mention"]]
    # The test set has mentions without chains.
    events += [Event(*place(mention)) for mention in record.get("event_mentions") or ()]
    events.sort(key=lambda event: (event.start, event.end))
    timexes = [Timex(*place(timex), str(timex.get("type", "DATE")).upper()) for timex in record.get("TIMEX") or ()]
    first, scheme = {event.cluster: event.id for event in reversed(events)}, file.options.scheme or MAVEN
    links = [
        Link(first.get(source, source), first.get(target, target), scheme[label])
        for label, pairs in sorted((record.get("temporal_relations") or {}).items())
        for source, target in pairs
    ]
    unread = Counter(
        {
            "causal relations": sum(map(len, (record.get("causal_relations") or {}).values())),
            "subevent relations": len(record.get("subevent_relations") or ()),
            "types of events": sum(chain.get("type", "Event") != "Event" for chain in chains),
            "titles": int(record.get("title", name) != name),
        }
    )
    parts = tuple(events), tuple(timexes), tuple(links)
    return Document(name, text, *parts, scheme=scheme, unread=tuple((+unread).items()))


def _text(tokens: list[list[str]], sentences: list[str]) -> tuple[str, list[list[tuple[int, int]]]]:
    """A sentence on each line, and each token's span. Tokens are in small letters, so the sentences are preferred."""
    lines, spans, offset = [], [], 0
    for number, words in enumerate(tokens):
        line = sentences[number] if number < len(sentences) else ""
        found = list(_spans(line, words))
        if len(found) < len(words):
            line = " ".join(words)
            found = list(_spans(line, words))
        lines.append(line)
        spans.append([(offset + start, offset + end) for start, end in found])
        offset += len(line) + 1
    return "\n".join(lines), spans


def _spans(line: str, words: list[str]) -> Iterator[tuple[int, int]]:
    """Stops at the first token that is not the next thing in the line."""
    at = 0
    for word in words:
        while at < len(line) and line[at].isspace():
            at += 1
        forms = (word.strip(), _QUOTES.get(word, word))
        form = next((form for form in forms if line[at : at + len(form)].lower() == form.lower()), None)
        if form is None:
            return
        yield at, (at := at + len(form))
