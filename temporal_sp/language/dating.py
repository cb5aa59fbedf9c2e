"""Giving each event the date that the text has for it, and saying how that is known."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from temporal_sp.document.records import Document, Event, Timex
from temporal_sp.document.values import period
from temporal_sp.language.parsing import Parsed
from temporal_sp.language.placing.claims import Claim
from temporal_sp.language.placing.repeats import with_repeats
from temporal_sp.language.placing.story import Story

Attachments = Mapping[str, Sequence[tuple[str, float]]]

# The probabilities from which a model's choice of a time is inferred, and from which it is likely.
_SURE, _LIKELY = 0.9, 0.5
_DOUBTFUL = ("flashback", "relative", "clause", "subordinate", "title")
# What goes on, so that "in 1921" need not hold its end.
_LASTING = frozenset(
    """be have live work serve study teach attend reign rule govern stay remain continue last hold keep own run lead
    play represent use operate fight campaign travel tour wait suffer develop grow spread rise decline build
    treat""".split()
)


def dated_events(parsed: Parsed, attachments: Attachments | None = None) -> Document:
    """The document with its events' dates, and with links of origin `dates` for the orders that offsets state.

    `attachments` gives, by event id, a model's probability that the event starts within each of some times.
    """
    document, words = parsed.document, parsed.words
    if not document.events or not document.timexes:
        return document
    story = Story(parsed)
    claims, dated = with_repeats(parsed, story), {}
    ends_of_life = _ends_of_life(parsed, claims)
    for token, event in story.events.items():
        claim = claims.get(token)
        if attachments is not None:
            times = [(document[timex], p) for timex, p in attachments.get(event.id, ())]
            claim = _weighed(claim, [(time, p) for time, p in times if isinstance(time, Timex) and period(time.value)])
        if claim and (claim.is_sure or ends_of_life.get(claim.value) in (None, words.sentences[token])):
            brief = words.tags[token].startswith("VB") and words.lemmas[token] not in _LASTING
            dated[event.id] = _dated(event, claim, brief and not _is_open_ended(story, claim, event))
    events = tuple(dated.get(event.id, event) for event in document.events)
    return replace(document, events=events, links=(*document.links, *dict.fromkeys(story.links)))


def _ends_of_life(parsed: Parsed, claims: Mapping[int, Claim]) -> dict[str, int]:
    """The dates of a birth, and of a death beside one, each with the only sentence that may take it as a guess."""
    words = parsed.words
    ends = [
        (token, claim) for token, claim in claims.items() if words.lowers[token] in ("born", "died") and claim.value
    ]
    is_a_life = any(words.lowers[token] == "born" and claim.is_sure for token, claim in ends)
    return {claim.value: words.sentences[token] for token, claim in ends if is_a_life and claim.is_sure}


def _weighed(claim: Claim | None, times: Sequence[tuple[Timex, float]]) -> Claim | None:
    """The rules' claim against the model's. An offset or a range stands, since the model can only pick one time."""
    if not times or (claim and claim.is_sure and (claim.offset or claim.until)):
        return claim
    best, probability = max(times, key=lambda item: item[1])
    if claim and claim.is_sure and (claim.value == best.value or probability < _SURE):
        return claim
    if probability < _LIKELY:
        return claim
    # A sure date bounds other events too, so it takes a rule that agrees, and none that suspects a look back.
    sure = probability >= _SURE and best.period and claim and claim.value == best.value and claim.rule not in _DOUBTFUL
    return Claim("model", "inferred" if sure else "likely", best.value, best.id)


def _is_open_ended(story: Story, claim: Claim, event: Event) -> bool:
    return claim.timex in story.starts or event.aspect not in ("", "NONE", "PERFECTIVE") or "STATE" in event.event_class


def _dated(event: Event, claim: Claim, brief: bool) -> Event:
    """A brief event that the text puts in a period also ends in it."""
    start, end = period(claim.value), period(claim.until)
    until = claim.until if end and not (start and end.end <= start.start) else ""
    if start and brief and not until and claim.rule in ("own", "offset-day"):
        until = claim.value
    offset = claim.offset if claim.is_sure or claim.rule == "offset-rough" else ""
    if not (start or until or offset):
        return event
    when, basis = (claim.value, claim.basis) if start else ("", "")
    return replace(event, when=when, when_basis=basis, timex=claim.timex, until=until, offset=offset)
