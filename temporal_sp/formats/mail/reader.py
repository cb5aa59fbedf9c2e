"""Mail as documents: one for each thread, with its messages oldest first and nothing said twice."""

import logging
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime
from functools import partial
from typing import cast

from temporal_sp.document.records import Document
from temporal_sp.document.structure import Block
from temporal_sp.formats.dates import creation_time, date_value
from temporal_sp.formats.mail.bodies import body_text
from temporal_sp.formats.mail.quoting import Letter, letters
from temporal_sp.formats.plain_structure import plain_blocks
from temporal_sp.formats.source import File, Source
from temporal_sp.formats.unread import require_readable
from temporal_sp.formats.validation import validated
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

_ENVELOPE = re.compile(rb"^From \S+ .*\d:\d\d.*\n(?=[\w-]+:)", re.MULTILINE)
# RFC 2045 allows spaces after these, and the library then leaves the body undecoded.
_PADDED = re.compile(rb"(=|^Content-Transfer-Encoding: *[\w-]+)[ \t]+(?=\r?\n)", re.MULTILINE | re.IGNORECASE)
_REPLY = re.compile(r"(?:(?:re|fwd?|aw|wg)\s*:\s*|\[[^\]]{1,40}\]\s*(?=re:))*", re.IGNORECASE)
_PHRASE_WORDS, _SAID_BEFORE = 3, 0.9


def read_mail(file: File) -> Document:
    return _thread(file, [_content(file)])


def mailbox_sources(file: File) -> Iterator[Source]:
    """Threads are numbered in the order of their first messages in the file."""
    messages = [re.sub(rb"(?m)^>(>*From )", rb"\1", data) for data in _ENVELOPE.split(_content(file)) if data.strip()]
    if not messages:
        raise InputError(f"{file.name}: holds no messages")
    threads = _threads(messages)
    for number, thread in enumerate(threads, 1):
        stem = file.stem / f"{file.stem.name}-{number}"
        part = replace(file, name=f"{file.name}[{number}]", stem=stem) if len(threads) > 1 else file
        yield part.source(partial(_thread, part, thread))


def _content(file: File) -> bytes:
    data = file.data()
    require_readable(data, file.name, "mail")
    # Mail is bytes, unless an editor has saved it again as UTF-16.
    data = (file.text().encode() if b"\0" in data[:4] else data).removeprefix(BOM_UTF8).lstrip()
    return _PADDED.sub(rb"\1", data if b"\n" in data else data.replace(b"\r", b"\n"))


def _threads(messages: list[bytes]) -> list[list[bytes]]:
    """Messages belong together by the ids that they name. A reply that names none goes by its subject."""
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while parents.setdefault(key, key) != key:
            parents[key] = parents[parents[key]]
            key = parents[key]
        return key

    by_subject: dict[str, str] = {}
    unique: dict[str, bytes] = {}
    for number, data in enumerate(messages):
        headers = BytesHeaderParser().parsebytes(data)
        own = str(headers.get("message-id", "")).strip() or str(number)
        named = re.findall(r"<[^<>]+>", f"{headers.get('references', '')} {headers.get('in-reply-to', '')}")
        subject = " ".join(str(headers.get("subject", "")).lower().split())
        if not named and (topic := _topic(subject)) != subject and topic in by_subject:
            named = [by_subject[topic]]
        by_subject[_topic(subject)] = own
        unique.setdefault(own, data)
        for other in named:
            parents[root(other)] = root(own)
    threads: dict[str, list[bytes]] = {}
    for own, data in unique.items():
        threads.setdefault(root(own), []).append(data)
    return list(threads.values())


def _topic(subject: str) -> str:
    return _REPLY.sub("", " ".join(subject.split()), count=1)


def _header(message: EmailMessage, name: str) -> str:
    """As it was written: the library's own parsers of dates and addresses can raise on what they do not expect."""
    return next((value for key, value in message.raw_items() if key.lower() == name), "")


def _sent(message: EmailMessage) -> datetime | None:
    try:
        return parsedate_to_datetime(_header(message, "date"))
    except (ValueError, OverflowError):
        return None


def _instant(message: EmailMessage) -> float:
    return sent.replace(tzinfo=sent.tzinfo or UTC).timestamp() if (sent := _sent(message)) else 0.0


def _letters(message: EmailMessage, file: File) -> list[Letter]:
    """Its own, and then those that it quotes or has attached."""
    written, date = _header(message, "date"), ""
    try:
        sent = _sent(message) if re.match(r"\s*(\w+, *)?\d\d? \w{3} \d+ [\d:]+( (?![AP]M)|\s*$)", written) else None
        date = date_value(sent.replace(tzinfo=None) if sent else written, file.options.date_order) if written else ""
    except InputError as error:
        log.warning("%s: a message's date is ignored: %s", file.name, error)
    own = Letter(date, str(message.get("subject", "")), body_text(message, file).split("\n"))
    found = letters(own, file.options.date_order)
    waiting = [message]
    while waiting:
        part = waiting.pop()
        if part.get_content_type() == "message/rfc822" and part.is_multipart():
            found += _letters(cast(EmailMessage, part.get_payload(0)), file)
        elif part.get_content_maintype() == "multipart":
            waiting += reversed(cast(list[EmailMessage], list(part.iter_parts())))
        elif part.is_attachment() and "signature" not in part.get_content_subtype():
            log.warning("%s: the attachment %r is not read; save it as a file", file.name, part.get_filename(""))
    return found


def _thread(file: File, sent: list[bytes]) -> Document:
    try:
        messages = sorted((message_from_bytes(data, policy=policy.default) for data in sent), key=_instant)
        if not any(name in messages[0] for name in ("from", "date", "subject", "to")):
            raise InputError(f"{file.name}: not mail, since it has no From, To, Date or Subject; name plain text .txt")
        groups = [_letters(message, file) for message in messages]
    except RecursionError as error:
        raise InputError(f"{file.name}: its parts are nested too deeply") from error
    said: set[tuple[str, ...]] = set()
    for own, *_ in groups:
        _note(own.lines, said)
    ordered = []
    for own, *earlier in groups:
        for letter in reversed(earlier):
            if lines := _unsaid(letter.lines, said):
                _note(lines, said)
                ordered.append(replace(letter, lines=lines, subject=letter.subject or own.subject))
        ordered.append(own)
    text, blocks = _composed(ordered)
    latest = groups[-1][0].date
    document = Document(file.stem.name, text, dct=creation_time(latest) if latest else None, blocks=blocks)
    return validated(document, file.name)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"<(?:mailto:|https?://)[^<>]*>", "", text.lower()))


def _phrases(words: list[str], length: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(length)), strict=False))


def _note(lines: list[str], said: set[tuple[str, ...]]) -> None:
    words = _words("\n".join(lines))
    said.update(phrase for length in range(1, _PHRASE_WORDS + 1) for phrase in _phrases(words, length))


def _unsaid(lines: list[str], said: set[tuple[str, ...]]) -> list[str]:
    """The paragraphs that are new. Quoting wraps and trims them, so they are compared by their phrases."""
    new = []
    for paragraph in re.split(r"\n\s*\n", "\n".join(lines)):
        words = _words(paragraph)
        phrases = _phrases(words, min(len(words), _PHRASE_WORDS))
        if sum(phrase in said for phrase in phrases) < _SAID_BEFORE * len(phrases):
            new += [paragraph, ""]
    return new


def _composed(ordered: list[Letter]) -> tuple[str, tuple[Block, ...]]:
    """A subject is a heading where it first appears."""
    parts: list[str] = []
    blocks: list[Block] = []
    topics, start = {""}, 0
    for letter in ordered:
        topic = _topic(letter.subject)
        heading = "" if topic in topics else f"{topic}\n\n"
        topics.add(topic)
        if not (text := (heading + "\n".join(letter.lines).strip("\n")).rstrip()):
            continue
        blocks.append(Block("message", start, start + len(text), date=letter.date))
        blocks += [Block("heading", start, start + len(topic), 1)] * bool(heading)
        # After a blank line, so that a first line such as "Hello Ann" does not pass for the title.
        for block in plain_blocks("\n" + text[len(heading) :]):
            shift = start + len(heading) - 1
            blocks.append(replace(block, start=block.start + shift, end=block.end + shift))
        parts.append(text)
        start += len(text) + 2
    return "\n\n".join(parts), tuple(blocks)
