"""Edits files, written by hand."""


def spot(document, word, nth=0):
    start = -1
    for _ in range(nth + 1):
        start = document.text.index(word, start + 1)
    return {"document": document.id, "start": start, "end": start + len(word), "text": word}


def edit(kind, *events, **more):
    return {"kind": kind, "events": list(events), **more}


def before(*events):
    return edit("order", *events, relation="BEFORE")


def edits_file(*edits):
    return {"format": "temporal_sp.edits", "version": 1, "edits": list(edits)}
