"""Whole timelines, as they are written by whoever labels a text, and as spans in the layout of `passages`.

A numbered text has `{n}` after each word that may be an event. Its labels name such words as `failed12`, a step a line;
temporal_sp/assets/timelines/README.md has the notation.

    python -m experiments.labelling number FILE                # the numbered text of a file
    python -m experiments.labelling spans NUMBERED [LABELS]    # JSON; the labels may follow a line `---labels`
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

_NUMBER = re.compile(r"([^\W\d_](?:[^\W_]|-)*)\{(\d+)\}")
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d)?)?)?)?")
_CODE = re.compile(r"```.*?```|\]\([^)]*\)|https?://\S+", re.DOTALL)
DIVIDER = "\n---labels\n"


def numbered(text: str) -> str:
    """Verbs and common nouns get a number, unless they stand in code or in an address."""
    from temporal_sp.language.parsing import parse
    from temporal_sp.language.pipeline import load_pipeline

    words = parse(_CODE.sub(lambda match: " " * len(match[0]), text), load_pipeline())
    tokens = zip(words.texts, words.tags, words.deps, words.starts, words.ends, strict=True)
    ends = [
        end
        for word, tag, dependency, start, end in tokens
        if word.isalpha()
        and not text[start - 1 : start].isalnum()
        and not dependency.startswith("aux")
        and (tag.startswith("VB") or tag in ("NN", "NNS") or word.endswith("ed"))
    ]
    pieces = (f"{text[start:end]}{{{n}}}" for n, (start, end) in enumerate(zip([0, *ends], ends, strict=False), 1))
    return "".join(pieces) + text[ends[-1] if ends else 0 :]


def plain(text: str) -> tuple[str, dict[str, list[int]]]:
    """A numbered text without its numbers, and the span of each name."""
    spans, removed = {}, 0
    for match in _NUMBER.finditer(text):
        word = match[1].rpartition("-")[2]
        if (name := f"{word}{match[2]}".lower()) in spans:
            raise ValueError(f"{match[0]} stands twice in the text")
        spans[name] = [match.end(1) - len(word) - removed, match.end(1) - removed]
        removed += len(match[2]) + 2
    return _NUMBER.sub(r"\1", text), spans


class _Labels:
    def __init__(self, spans: dict[str, list[int]]) -> None:
        self._spans, self._used = spans, set[str]()
        self.events: list[dict[str, Any]] = []
        self._event_of: dict[str, int] = {}

    def span(self, name: str) -> list[int]:
        name = name.lower().rpartition("-")[2]
        if name not in self._spans or name in self._used:
            raise ValueError(f"{name} is {'used twice' if name in self._used else 'no numbered word of the text'}")
        self._used.add(name)
        return self._spans[name]

    def add(self, written: str, step: int | None) -> None:
        names, *details = re.sub(r"\b(after|before) +", r"\1:", written).split()
        self._event_of |= {name.lower().rpartition("-")[2]: len(self.events) for name in names.split("=")}
        event: dict[str, Any] = {"mentions": sorted(map(self.span, names.split("="))), "step": step}
        for detail in details:
            if detail.startswith("@") and _DATE.fullmatch(detail[1:]):
                event["date"] = detail[1:]
            elif detail.startswith(">"):
                event["until"] = detail[1:]
            elif detail.startswith(("after:", "before:")):
                event[detail.partition(":")[0]] = detail.partition(":")[2]
            else:
                raise ValueError(f"{detail!r} in {written!r} is no date, `>`, `after` or `before`")
        self.events.append(event)

    def number(self, name: str) -> int:
        if (name := name.lower().partition("=")[0].rpartition("-")[2]) not in self._event_of:
            raise ValueError(f"{name} is referred to, but is no event of the timeline")
        return self._event_of[name]


def timeline_of(text: str, labels: str) -> dict[str, Any]:
    """The record of a numbered text and its labels."""
    text, spans = plain(text)
    found, steps = _Labels(spans), 0
    lists: dict[str, list[str]] = {"no": [], "maybe": [], "key": [], "dct": [], "genre": []}
    for line in filter(None, map(str.strip, labels.splitlines())):
        if (name := line.partition(":")[0]) in lists:
            lists[name] += line.partition(":")[2].split()
        elif line.startswith("~"):
            found.add(line[1:], None)
        else:
            steps += 1
            for written in line.split(";"):
                found.add(written, steps)
    for event in found.events:
        event |= {key: found.number(event[key]) for key in ("after", "before") if key in event}
        if until := event.pop("until", None):
            last = steps if until == "end" else found.events[found.number(until)]["step"]
            event |= {"until": last} if last and event["step"] else {}
    for name in lists["key"]:
        found.events[found.number(name)]["key"] = True
    unreal = {key: [found.span(name) for names in lists[key] for name in names.split("=")] for key in ("no", "maybe")}
    return {
        "genre": "".join(lists["genre"]),
        "dct": "".join(lists["dct"]) or None,
        "text": text,
        "events": found.events,
        "denied": unreal["no"],
        "unrealised": unreal["maybe"],
    }


def main() -> None:
    command, *names = sys.argv[1:]
    texts = [Path(name).read_bytes().decode() for name in names]
    if command == "number":
        sys.stdout.buffer.write(numbered(texts[0]).encode())
        return
    try:
        print(json.dumps(timeline_of(*(texts if len(texts) > 1 else texts[0].split(DIVIDER)))))
    except ValueError as error:
        raise SystemExit(f"{names[-1]}: {error}") from error


if __name__ == "__main__":
    main()
