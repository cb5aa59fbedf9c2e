"""The lines of an .ann file, as brat's specification gives them, before any is given a meaning."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from temporal_sp.runtime.errors import InputError

_TEXT_BOUND = re.compile(r"(\S+)\s+(\d{1,12}\s+\d{1,12}(?:\s*;\s*\d{1,12}\s+\d{1,12})*)(?:\s(.*))?")
_RELATION = re.compile(r"(\S+)\s+(\S+):(\S+)\s+(\S+):(\S+)")
_EXAMPLES = {
    "T": "T1<tab>EVENT 10 16<tab>failed",
    "E": "E1<tab>EVENT:T1",
    "R": "R1<tab>BEFORE Arg1:T1 Arg2:T2",
    "A": "A1<tab>polarity T1 NEG",
}


class TextBound(NamedTuple):
    type: str
    fragments: list[tuple[int, int]]
    text: str
    line: int


class Binary(NamedTuple):
    id: str
    label: str
    source: str
    target: str


@dataclass
class Lines:
    """`triggers` gives each E line's T line. `attributes` and `notes` are by the id that they are about."""

    bounds: dict[str, TextBound] = field(default_factory=dict)
    triggers: dict[str, str] = field(default_factory=dict)
    relations: list[Binary] = field(default_factory=list)
    attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    others: Counter[str] = field(default_factory=Counter)


def parse_lines(content: str, name: str) -> Lines:
    lines = Lines()
    for number, line in enumerate(re.split(r"\r\n?|\n", content), 1):
        if not line.strip():
            continue
        key, rest = (*line.strip().split(None, 1), "")[:2]
        if key in lines.bounds or key in lines.triggers:
            raise InputError(f"{name}:{number}: the id {key} is used twice; rename one")
        if not _add(lines, key, rest, number):
            example = _EXAMPLES.get(key[0], _EXAMPLES["T"])
            raise InputError(f"{name}:{number}: expected a brat line such as {example!r}; found {line[:60]!r}")
    return lines


def _add(lines: Lines, key: str, rest: str, number: int) -> bool:
    kind, words = key[0], rest.split()
    if kind == "T" and (bound := _TEXT_BOUND.fullmatch(rest)):
        offsets = [int(offset) for offset in re.findall(r"\d+", bound[2])]
        fragments = list(zip(offsets[::2], offsets[1::2], strict=True))
        lines.bounds[key] = TextBound(bound[1], fragments, bound[3] or "", number)
    elif kind == "E" and words and ":" in words[0]:
        lines.triggers[key] = words[0].rpartition(":")[2]
        lines.others["arguments of events"] += len(words) - 1
    elif kind == "R" and (relation := _RELATION.match(rest)):
        ends = (relation[5], relation[3]) if relation[2].lower() == "arg2" else (relation[3], relation[5])
        lines.relations.append(Binary(key, relation[1], *ends))
    elif kind == "*" and len(words) > 2:
        lines.relations += [Binary(key, words[0], *pair) for pair in pairwise(words[1:])]
    elif kind in "AM" and key[1:2].isdigit() and len(words) > 1:
        lines.attributes.setdefault(words[1], {})[words[0]] = " ".join(words[2:]) or "true"
    elif kind == "#" and len(words) > 1:
        lines.notes[words[1]] = "; ".join(filter(None, (lines.notes.get(words[1]), " ".join(words[2:]))))
    elif kind == "N" and key[1:2].isdigit():
        lines.others["normalisations"] += 1
    else:
        return kind == "#"
    return True
