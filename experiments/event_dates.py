"""How often an event's start is dated rightly, from raw text: `python -m experiments.event_dates [MODEL]`.

A labelled event is *pinned* if the period given for the start of one of its mentions lies within its label's, and none
lies outside. Its truth is *excluded* if the period of any mention lies outside. One that is not found is neither.
Clock times are compared as written, since the labels have no zones.
"""

import argparse
import json
import logging
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import inf
from pathlib import Path

from experiments.parses import parsed_corpus
from experiments.tables import RESULTS, publish, table
from temporal_sp.corpora.corpus import corpus_sources
from temporal_sp.document.records import Document, Event
from temporal_sp.document.values import period
from temporal_sp.document.zones import offset_seconds, split_offset
from temporal_sp.language.dating import dated_events
from temporal_sp.language.parsing import Parsed
from temporal_sp.language.placing.claims import BASIS_OF_RULE
from temporal_sp.language.placing.repeats import with_repeats
from temporal_sp.language.placing.story import Story
from temporal_sp.model.model import load
from temporal_sp.reasoning.bounds import date_bounds

Span = tuple[float, float]
COLUMNS = ("found", "pinned by bounds", "excluded by bounds", "pinned by when", "excluded by when")


def genres(name: str) -> dict[str, str]:
    paths = {source.path for source in corpus_sources(name) if source.path}
    records = (json.loads(line) for path in paths for line in Path(path).read_text(encoding="utf-8").splitlines())
    return {record["id"]: record["genre"] for record in records}


def as_written(value: str) -> Span:
    found = period(split_offset(value)[0])
    return (found.start, found.end) if found else (-inf, inf)


def bounded(document: Document, event: Event, earliest: str | None, latest: str | None) -> Span:
    shift = offset_seconds(split_offset(event.when)[1] or document.clock or "Z")
    first, last = (
        as_written(bound or "")[side] + shift * (bound or "").endswith("Z")
        for side, bound in enumerate((earliest, latest))
    )
    return first, last


def verdict(truth: Span, spans: list[Span]) -> str:
    if any(last <= truth[0] or truth[1] <= first for first, last in spans):
        return "excluded"
    return "pinned" if any(truth[0] <= first and last <= truth[1] for first, last in spans) else "open"


def labelled(gold: Document, system: Document) -> Iterator[tuple[str, list[Event]]]:
    """Each labelled event's date, which may be empty, with the system's events on its mentions."""
    at = {offset: event for event in system.events for offset in range(event.start, event.end)}
    clusters = defaultdict(list)
    for event in gold.events:
        if event.cluster:
            clusters[event.cluster].append(event)
    for mentions in clusters.values():
        yield mentions[0].when, [at[event.start] for event in mentions if event.start in at]


def counts(gold: Document, system: Document) -> Counter[str]:
    bounds, tally = date_bounds(system), Counter[str]()
    for when, events in labelled(gold, system):
        if not period(when):
            tally.update(undated=1, tied=any(event.when_basis in ("stated", "inferred") for event in events))
            continue
        sure = [bounded(system, e, bounds[e.id].earliest_start, bounds[e.id].latest_start) for e in events]
        by_when = [as_written(event.when) if event.when else span for event, span in zip(events, sure, strict=True)]
        tally.update(dated=1, found=bool(events))
        tally[f"{verdict(as_written(when), sure)} by bounds"] += 1
        # Of several mentions, a timeline shows the surest date.
        surest = [
            span for event, span in zip(events, by_when, strict=True) if event.when_basis in ("stated", "inferred")
        ]
        tally[f"{verdict(as_written(when), surest or by_when)} by when"] += 1
    return tally


def rule_counts(gold: Document, parsed: Parsed) -> Iterator[tuple[str, str]]:
    story = Story(parsed)
    found = with_repeats(parsed, story)
    claims = {event.id: found.get(token) for token, event in story.events.items()}
    for when, events in labelled(gold, parsed.document):
        for claim in filter(None, (claims.get(event.id) for event in events)):
            if claim.value:
                yield claim.rule, verdict(as_written(when), [as_written(claim.value)]) if when else "undated"


def print_rules(tally: Counter[tuple[str, str]]) -> None:
    print("| rule | basis | on dated events | pinned | excluded | on undated events |\n|---|---|---:|---:|---:|---:|")
    for rule, basis in BASIS_OF_RULE.items():
        if dated := sum(tally[rule, kind] for kind in ("pinned", "excluded", "open")):
            shares = " | ".join(f"{100 * tally[rule, kind] / dated:.0f}" for kind in ("pinned", "excluded"))
            print(f"| {rule} | {basis} | {dated} | {shares} | {tally[rule, 'undated']} |")


def by_genre(tallies: dict[str, Counter[str]]) -> str:
    total = sum(tallies.values(), Counter[str]())
    rows = [
        [genre, str(dated), *(f"{100 * tally[key] / dated:.1f}" for key in COLUMNS)]
        for genre, tally in (*sorted(tallies.items()), ("all", total))
        if (dated := tally["dated"])
    ]
    rest = (
        f"Of the {total['undated']:,} events that the labels leave undated, {total['tied']} get a date in their bounds."
    )
    return f"{table(['genre', 'dated events', *COLUMNS], rows)}\n{rest}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="default")
    parser.add_argument("--profile", help="by default, that of `tsp timeline`")
    parser.add_argument("--corpora", nargs="+", default=["passages:dev", "whole:dev"])
    parser.add_argument("--gold-events", action="store_true", help="date the labelled events, with no links")
    parser.add_argument("--rules", action="store_true", help="print each rule's record instead")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    model, rules = load(arguments.model), Counter[tuple[str, str]]()
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for name in arguments.corpora:
        genre = genres(name)
        for parsed in parsed_corpus(name):
            gold = parsed.document
            given = [Event(e.id, e.start, e.end, e.text) for e in gold.events if arguments.gold_events]
            bare = replace(gold, events=tuple(given), links=(), scheme="interval")
            if arguments.rules:
                rules.update(rule_counts(gold, model.annotator()(bare, parsed.words)))
            elif arguments.gold_events:
                system = dated_events(model.annotator()(bare, parsed.words))
                tallies[genre[gold.id]] += counts(gold, replace(system, links=()))
            else:
                tallies[genre[gold.id]] += counts(
                    gold, model.predict(bare, profile=arguments.profile or model.timeline_profile, words=parsed.words)
                )
    if arguments.rules:
        print_rules(rules)
    elif arguments == parser.parse_args([]):
        publish("event-dates", by_genre(tallies), RESULTS.with_name("times.md"))
    else:
        print(by_genre(tallies))


if __name__ == "__main__":
    main()
