"""Predicting a document in order to answer a question about it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from temporal_sp.document.records import Document, Event, fresh_ids
from temporal_sp.language.event_features import free_tokens
from temporal_sp.model.model import Model
from temporal_sp.reasoning.questions import matches
from temporal_sp.reasoning.word_forms import family


def predicted_for(model: Model, document: Document, asked: Iterable[str], **options: Any) -> Document:
    """A word that the user asks about is an event, even if the model would not have taken it for one."""
    profile = model.profile_named(options.get("profile"), options.get("scheme"))[1]
    parsed = model.annotator(options.get("date_order"), profile=profile)(document)
    found, words = parsed.document, parsed.words
    missing = {family(name) for name in asked if name.isalpha() and not matches(found, name)}
    free = free_tokens(found, words)
    tokens = [
        token
        for token, (text, lemma, pos) in enumerate(zip(words.texts, words.lemmas, words.pos, strict=True))
        if missing & {family(text), family(lemma)} and free[token] and pos in ("VERB", "NOUN", "ADJ")
    ]
    if tokens and not document.events:
        names = fresh_ids("ei", found.numbers)
        spans = ((words.starts[token], words.ends[token]) for token in tokens)
        added = (Event(next(names), start, end, document.text[start:end], status="happened") for start, end in spans)
        document = replace(found, events=tuple(sorted((*found.events, *added), key=lambda event: event.start)))
    return model.predict(document, **options, words=words)
