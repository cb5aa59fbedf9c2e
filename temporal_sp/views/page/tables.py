"""The reasons, chains and quotations of a page as numbered tables, in which each stands once. lookup.js reads them."""

import re
from collections.abc import Hashable
from itertools import islice
from typing import Any

import numpy as np

from temporal_sp.graph.points import GIVEN
from temporal_sp.reasoning.timeline.next_steps import NO_STEP
from temporal_sp.reasoning.timeline.reasons import Reason
from temporal_sp.reasoning.timeline.records import Mention, Timeline
from temporal_sp.reasoning.timeline.why import Why
from temporal_sp.reasoning.wording import one_line


class _Numbered(dict[Hashable, int]):
    def __missing__(self, item: Hashable) -> int:
        self[item] = len(self)
        return len(self) - 1


class Tables:
    def __init__(self, timeline: Timeline, why: Why) -> None:
        self._timeline, self._why = timeline, why
        self._documents = {document.id: number for number, document in enumerate(timeline.documents)}
        self._strings, self._reasons = _Numbered(), _Numbered()
        self._mention_numbers: dict[tuple[str, int, int], int] = {}
        self._mentions: list[tuple[int | None, ...]] = []

    def mention(self, mention: Mention) -> int:
        if (key := (mention.document, mention.start, mention.end)) not in self._mention_numbers:
            first, last, earlier = mention.start, mention.end, 0
            if source := self._timeline.sources.get(mention.document):
                first, last = self._why.witness(mention.document).quotes.span(first, last)
                earlier = source.text.count(mention.text, first, mention.start) * (mention.quote[:1] != "…")
            word = one_line(mention.text)
            found = [match.start() for match in islice(re.finditer(re.escape(word), mention.quote), earlier + 1)]
            in_quote = (found[-1], found[-1] + len(word)) if found else (0, 0)
            texts = self._strings[mention.text], self._strings[mention.quote]
            self._mention_numbers[key] = len(self._mentions)
            self._mentions.append((self._documents[key[0]], *key[1:], *texts, mention.page, first, last, *in_quote))
        return self._mention_numbers[key]

    def reason(self, reason: Reason) -> int:
        texts = (
            self._strings[text] for text in (reason.subject, reason.claim, reason.other, reason.basis, reason.origin)
        )
        percent = None if reason.confidence is None else min(int(100 * reason.confidence + 1e-6), 99)
        return self._reasons[*texts, percent, round(reason.strength, 3), *map(self.mention, reason.mentions)]

    def of_entry(self, number: int) -> dict[str, Any]:
        why = self._why
        return {
            "date": why.date(number),
            "sides": [why.trails.own(number), why.trails.nearest(number)],
            "point": 2 * number,
            "slot": why.steps.slots[number],
            "group": why.steps.groups[number],
            "moment": why.moments[number],
        }

    def finished(self) -> dict[str, Any]:
        """A hop is `[the point that it leads to, its reason or null]`."""
        steps, used = self._why.steps, _Numbered()
        runs = {
            point: [used[item] if place % 2 and item != NO_STEP else item for place, item in enumerate(run)]
            for point, run in steps.runs.items()
        }
        hops = steps.graph.subgraph(np.array(list(used), dtype=np.int64))
        late, owners = hops.late.tolist(), hops.owner.tolist()
        reasons = {owner: self.reason(self._why.link(owner)) for owner in dict.fromkeys(owners) if owner != GIVEN}
        return {
            "runs": runs,
            "reach": steps.reach,
            "hops": list(zip(late, map(reasons.get, owners), strict=True)),
            "cells": [(self.reason(reason), rest) for reason, rest in self._why.chains.cells],
            "reasons": list(self._reasons),
            "mentions": self._mentions,
            "strings": list(self._strings),
        }
