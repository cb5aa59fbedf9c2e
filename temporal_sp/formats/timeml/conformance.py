"""What the TimeML schema asks of a file beyond what our reader does."""

import re
from collections.abc import Iterator

from temporal_sp.document.records import Document, Timex
from temporal_sp.document.zones import in_utc
from temporal_sp.formats.timeml.tree import Element
from temporal_sp.graph.relations import Relation

_CHOICES = {
    "event_class": "OCCURRENCE PERCEPTION REPORTING ASPECTUAL STATE I_STATE I_ACTION MODAL",
    "tense": "PAST PRESENT FUTURE INFINITIVE PRESPART PASTPART NONE",
    "aspect": "PROGRESSIVE PERFECTIVE PERFECTIVE_PROGRESSIVE IMPERFECTIVE IMPERFECTIVE_PROGRESSIVE NONE",
    "polarity": "POS NEG",
    "pos": "ADJECTIVE NOUN VERB PREPOSITION PREP OTHER UNKNOWN",
    "type": "DATE TIME DURATION SET",
    "mod": "BEFORE AFTER ON_OR_BEFORE ON_OR_AFTER LESS_THAN MORE_THAN EQUAL_OR_LESS EQUAL_OR_MORE START MID END APPROX",
}
_ALLOWED = {name: {"", *choices.split()} for name, choices in _CHOICES.items()}
_LABELS = {*Relation, "OVERLAP", "BEFORE-OR-OVERLAP", "OVERLAP-OR-AFTER"}

_YEAR, _PART, _AMOUNT = "[0-9X]{1,4}", "[0-9X]{1,2}", r"(\d+(\.\d+)?|XX?)"
_CLOCK = "T([0-9X]{2}(:[0-9X]{2}){0,2}Z?|MO|MI|AF|EV|NI|DT)"
_DAYS = "".join(f"({_AMOUNT}{unit})?" for unit in ("ML?", "CE?", "DE", "Y", "T", "Q", "M", "D"))
_HOURS = "".join(f"({_AMOUNT}{unit})?" for unit in "HMS")
_VALUE = re.compile(
    rf"""(BC|-)?{_YEAR}(-{_PART}){{0,2}} | ({_YEAR}-{_PART}-{_PART})?{_CLOCK}
    | {_YEAR}-W{_PART}(-(WE|[1-7X]({_CLOCK})?))? | {_YEAR}-(SP|SU|WI|FA|H[12X]|[QT][1-4X])
    | (PAST|PRESENT|FUTURE)_REF | P(?=..)({_DAYS}(T{_HOURS}(NI)?)? | {_AMOUNT}[WLECQ] | XX)""",
    re.VERBOSE,
)

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_COUNTS = {word: str(number) for number, word in enumerate(_NUMBERS, 1)}
_TIMES = {"once": 1, "twice": 2, "bid": 2, "thrice": 3, "tid": 3, "tds": 3, "qid": 4, "qds": 4}
_COUNTED = {"times": "X", "hours": "H", "days": "D"}


def recurrence(timex: Timex) -> dict[str, str]:
    """A set's `quant` and `freq`, of which TimeML wants one at least: "twice every week" has EVERY and 2X."""
    if timex.type != "SET":
        return {}
    words = re.findall(r"\w+", timex.text.lower().replace(".", "")) or [""]
    quant = next((word.upper() for word in words if word in ("every", "each")), "")
    freq = f"{_TIMES[words[0]]}X" if words[0] in _TIMES else ""
    # The unit that ends "every three days" is the period's own.
    counted = next((place for place in range(1, len(words) - 1) if words[place] in _COUNTED), 0)
    if counted and words[0] not in ("every", "each"):
        count = words[0] if counted == 1 else ""
        freq = (count if re.fullmatch("[0-9]+", count) else _COUNTS.get(count, "X")) + _COUNTED[words[counted]]
    if not quant and not freq:
        quant, freq = ("", "1X") if timex.value.startswith("P") and words[-1].endswith("ly") else ("EVERY", "")
    return {"quant": quant, "freq": freq}


def departures(document: Document, root: Element) -> Iterator[str]:
    """The first case of each way in which the document, written as `root`, fails the schema."""
    timexes = [node for node in document.nodes if isinstance(node, Timex)]
    ids = [(timex.id, "t") for timex in timexes]
    ids += [pair for event in document.events for pair in ((event.id, "ei"), (event.eid, "e"))]
    if odd := next((pair for pair in ids if not re.fullmatch(rf"{pair[1]}\d+", pair[0])), None):
        yield f"the id {odd[0]!r} is not of the form {odd[1]}1"
    if timex := next((timex for timex in timexes if not _VALUE.fullmatch(in_utc(timex.value))), None):
        yield f"{timex.id} has the value {timex.value!r}" if timex.value else f"{timex.id} has no value"
    for name, allowed in _ALLOWED.items():
        if node := next((node for node in document.nodes if getattr(node, name, "") not in allowed), None):
            yield f"{node.id} has the {name.removeprefix('event_')} {getattr(node, name)!r}"
    if labels := {str(link.relation) for link in document.links if link.relation.orders} - _LABELS:
        yield f"{min(labels)} is no TimeML relation"
    if inner := root.xpath("(*/*//EVENT | */*//TIMEX3)[1]"):
        yield f"it sees no tags inside <{inner[0].getparent().tag}>"
