"""Documents as the profile `timeline` leaves them, made by hand."""

import re
from dataclasses import replace
from itertools import pairwise

import temporal_sp as tsp
from temporal_sp.document.records import Prediction

_EVENT = re.compile(r"\[(\w+)([^\]]*)\]")


def told(name, *sentences, confidence=0.95, dct=None):
    """Each sentence has one event, as in `The pump [failed @2024-03-04 denied =x 0.1] today.`, in the order of time."""
    text, events = "", []
    for number, sentence in enumerate(sentences):
        match, plain = _EVENT.search(sentence), _EVENT.sub(r"\1", sentence)
        start, details = len(text) + match.start(), {"status": "happened", "salience": 0.6, "cluster": f"e{number}"}
        for detail in match[2].split():
            if detail[0] == "@":
                details |= {"when": detail[1:].rstrip("?"), "when_basis": "likely" if detail[-1] == "?" else "stated"}
            else:
                details |= (
                    {"cluster": detail}
                    if detail[0] == "="
                    else {"status": detail}
                    if detail.isalpha()
                    else {"salience": float(detail)}
                )
        word, summary = match[1], plain.rstrip(".")
        events.append(
            tsp.Event(
                f"e{number}",
                start,
                start + len(word),
                word,
                pos="VERB",
                position=float(number),
                summary=summary,
                **details,
            )
        )
        text += plain + " "
    real = [event for event in events if event.status == "happened"]
    links = [
        tsp.Link(a.id, b.id, "STARTS_BEFORE", confidence)
        for a, b in pairwise(real)
        if a.cluster != b.cluster and confidence
    ]
    prediction = Prediction("by hand", "timeline")
    return replace(
        tsp.from_text(text, dct, id=name),
        events=tuple(events),
        links=tuple(links),
        scheme="timeline",
        prediction=prediction,
    )
