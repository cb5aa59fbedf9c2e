"""Questions of order across documents, with the quotations that prove the answer."""

from dataclasses import replace

from temporal_sp.reasoning.questions import Answer, ask, with_likely
from temporal_sp.reasoning.steps import Step
from temporal_sp.reasoning.timeline.records import Entry, Mention, Timeline
from temporal_sp.reasoning.word_forms import content_words, family
from temporal_sp.reasoning.wording import one_line
from temporal_sp.runtime.errors import InputError

_SHOWN = 20


def find_entry(timeline: Timeline, name: str | Entry) -> Entry:
    """By its id, by any form of its word, or by a phrase: an event's word with others from its summary or sentence."""
    if (name := name.id if isinstance(name, Entry) else str(name)) in timeline.numbers:
        return timeline[name]
    wanted = set(content_words(name) or [family(name)])

    def fit(entry: Entry) -> tuple[bool, int]:
        """Whether all the words are there, and how closely."""
        own = {family(form) for mention in entry.mentions for form in (mention.text, mention.lemma)} & wanted
        told = set(content_words(entry.summary)) | own
        quoted = told.union(*(content_words(mention.quote) for mention in entry.mentions)) if own else told
        return wanted <= quoted, 2 * bool(own) + (wanted <= told)

    fits = [(closeness, entry) for entry in timeline.entries for whole, closeness in [fit(entry)] if whole]
    closest = max((closeness for closeness, _ in fits), default=0)
    found = [entry for closeness, entry in fits if closeness == closest]
    found = [entry for entry in found if entry.status == "happened"] or found
    # A light verb and its noun, as in "underwent surgery", tell one thing in the same words.
    if found and len({(entry.summary, entry.mentions[0].quote) for entry in found}) == 1:
        return max(found, key=lambda entry: entry.salience)
    if not found:
        hint = "; it may be among those left out, so ask the documents or a timeline made with --all" * bool(
            timeline.left_out
        )
        raise InputError(f"no event has the id or the words “{one_line(name, 60)}”{hint}")
    shown = ((e, ", ".join(filter(None, (e.when_text, timeline.place(e.mentions[0]))))) for e in found[:_SHOWN])
    lines = [f"  {entry.id}  {one_line(entry.summary, 80)}  ({details})" for entry, details in shown]
    lines += [f"  and {len(found) - _SHOWN:,} more"] * (len(found) > _SHOWN)
    raise InputError(
        "\n".join([f"“{one_line(name, 60)}” could be any of these; give more of its words, or its id:", *lines])
    )


def ask_timeline(timeline: Timeline, a: str | Entry, b: str | Entry) -> Answer:
    first, second = find_entry(timeline, a), find_entry(timeline, b)
    answer = ask(timeline.document, first.id, second.id)
    if not answer.is_certain:
        answer = with_likely(timeline.document, answer, _distance(timeline, first, second))
    disputes = [f"Disputed: {c.text}" for c in timeline.conflicts if {first.id, second.id} & {*c.entries}]
    proof = tuple(replace(step, sources=_sources(timeline, step)) for step in answer.proof)
    return replace(answer, text="\n".join([answer.text, *disputes]), proof=proof)


def _sources(timeline: Timeline, step: Step) -> tuple[str, ...]:
    mentions: tuple[Mention, ...] = timeline[step.timex].mentions[:1] if step.timex else ()
    if evidence := next((each for each in timeline.evidence if each.link is step.link), None):
        if not evidence.mentions:
            return ("through events that are not shown" if evidence.through else "an edit",)
        mentions = tuple(sorted(evidence.mentions, key=lambda mention: mention.start))
    return tuple(dict.fromkeys(f"{timeline.place(mention)}: “{mention.quote}”" for mention in mentions))


def _distance(timeline: Timeline, first: Entry, second: Entry) -> float:
    """By the order of the rows. Positions say how likely that is only within one document; across two it is a guess."""
    direction = 1 if timeline.numbers[first.id] < timeline.numbers[second.id] else -1
    distance = (
        direction * (second.position - first.position) * (first.mentions[0].document == second.mentions[0].document)
    )
    return direction * max(distance, 0.5)
