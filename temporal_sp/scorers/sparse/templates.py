"""The feature templates, by group and by pair type.

A template names the attributes whose values, taken together, make one binary feature. `a.` and `b.` are attributes
of the two nodes (features/nodes.py) and bare names those of the pair (features/pairs.py). `*.` stands for two
templates, one for each node. `a` is the earlier node, but always the event in an event-timex pair.
"""

# Saved models hold this number. Changing what an attribute means needs a new one, with the old meaning kept for
# the models that hold the old number. Templates are saved with each model, so they may change freely.
FEATURE_VERSION = 1

EVENTS, EVENT_TIMEX, EVENT_DCT, TIMEXES, TIMEX_DCT = range(5)

GROUPS: dict[str, dict[int, str]] = {
    "position": {
        EVENTS: "distance, distance gap, span",
        EVENT_TIMEX: "distance order, distance order gap, order span",
        EVENT_DCT: "a.place",
        TIMEXES: "distance, distance gap",
        TIMEX_DCT: "a.place",
    },
    "attributes": {
        EVENTS: """*.class, *.tense, *.aspect, *.polarity, *.tag, *.tense *.aspect, *.pos *.tense *.aspect,
            *.class distance, a.tag b.tag, a.tense b.tense, a.aspect b.aspect, a.class b.class, a.polarity b.polarity,
            a.tense a.aspect b.tense b.aspect, a.class b.class distance, *.class *.tense""",
        EVENT_TIMEX: """a.class, a.tense, a.aspect, a.polarity, a.tag, a.tense a.aspect, b.type, b.mod, b.type b.mod,
            a.class b.type, b.type order distance""",
        EVENT_DCT: """a.class, a.tense, a.aspect, a.polarity, a.tag, a.tense a.aspect, a.pos a.tense a.aspect,
            a.class a.tense, a.class a.tense a.aspect""",
        TIMEXES: "a.type b.type",
        TIMEX_DCT: "a.type, a.type a.mod",
    },
    "words": {
        EVENTS: "*.word, *.lemma, *.marker, *.marker distance, connective, same, same distance",
        EVENT_TIMEX: "a.word, a.lemma, a.marker, b.marker, b.marker distance, connective order",
        EVENT_DCT: "a.word, a.lemma, a.marker",
        TIMEXES: "*.marker",
        TIMEX_DCT: "a.marker",
    },
    "context": {
        EVENTS: """*.previous, *.next, *.adverb, *.adverb distance, *.suffix *.pos, *.subject, *.lemma *.object,
            between, b.opener distance, *.place distance""",
        EVENT_TIMEX: """a.previous, a.adverb, b.previous, b.next, b.phrase, b.lemma, between order, b.previous anchors,
            b.shape, b.shape anchors dates""",
        EVENT_DCT: "a.previous, a.next, a.adverb, a.suffix a.pos, a.subject, a.lemma a.object, a.opener",
        TIMEXES: "*.phrase, *.lemma, a.shape b.shape, between, same",
        TIMEX_DCT: "a.phrase, a.lemma, a.previous, a.next, a.shape, a.previous a.type",
    },
    "clauses": {
        EVENTS: """*.form, *.time, *.clause, *.clause *.tag, a.time b.time, a.time b.time distance, a.clause b.clause,
            a.clause b.clause a.pos b.pos, *.kind, *.kind *.time, a.kind b.kind, a.kind b.time, a.time b.kind,
            a.kind b.kind distance, *.report *.time, *.quoted *.time, a.quoted b.quoted distance, *.modal *.polarity,
            *.parent_kind *.dep, *.context *.tag, a.class b.time, a.time b.class""",
        EVENT_TIMEX: "a.form, a.time, a.clause a.tag, a.kind, a.kind a.time, a.parent_kind a.dep, b.clause b.type",
        EVENT_DCT: """a.form, a.time, a.clause, a.clause a.tag, a.clause a.marker, a.kind, a.kind a.time,
            a.report a.time, a.quoted a.time, a.modal a.polarity, a.parent_kind a.dep, a.parent_kind a.dep a.clause,
            a.context a.tag, a.class a.time, a.class a.clause a.pos, a.lemma a.time""",
        TIMEXES: "a.clause b.clause",
        TIMEX_DCT: "a.clause, a.clause a.marker, a.clause a.type",
    },
    "paths": {
        EVENTS: """*.dep, *.dep *.tag, *.parent *.dep, a.dep b.dep distance, path, word_path, governs, top, branches,
            branches governs, governs a.class b.class, governs a.time b.time, branches a.kind, branches b.kind,
            branches a.time, branches b.time, governs a.lemma, governs b.lemma, governs b.marker, governs a.marker,
            path a.class, path b.class, path a.kind b.time""",
        EVENT_TIMEX: """a.dep, b.dep, path, word_path, governs, branches, word_path b.type, governs b.marker,
            governs b.marker b.type, governs a.class, governs a.lemma, branches b.type, governs b.dated""",
        EVENT_DCT: "a.dep, a.dep a.tag, a.parent a.dep, a.dep a.marker, a.dep a.clause a.tag",
        TIMEXES: "word_path",
        TIMEX_DCT: "a.dep",
    },
    "coreference": {
        EVENTS: """same a.pos b.pos, same a.kind b.kind, same a.class b.class, same a.time b.time, same dates,
            same b.subject b.pos, a.lemma b.lemma""",
        TIMEXES: "same a.type b.type, same distance",
    },
    "cues": {
        EVENTS: "cue, cue distance, cue governs, cue a.pos, cue b.pos, cue a.polarity b.polarity, cue a.quoted",
        EVENT_TIMEX: "cue, cue order, cue b.type, cue a.pos, cue a.polarity",
    },
    "anchors": {
        EVENTS: """dates, dates anchors, *.anchor *.dated, *.anchor *.dated *.anchor_marker, a.dated b.dated anchors,
            a.dated a.anchor b.time, a.time b.dated b.anchor, dates a.time b.time""",
        EVENT_TIMEX: """b.dated, dates anchors, dates anchors b.marker, dates anchors a.anchor_marker, b.dated a.time,
            b.dated a.clause a.pos, b.dated a.time distance, b.dated a.class a.time, b.dated a.kind a.time,
            b.dated b.marker, b.dated a.dated anchors, dates anchors a.time, b.dated b.shape a.time,
            b.dated a.lemma, dates anchors b.type""",
        EVENT_DCT: "a.anchor a.dated, a.anchor a.dated a.anchor_marker, a.anchor a.dated a.time, a.dated a.kind",
        TIMEXES: "a.dated b.dated, *.dated",
        TIMEX_DCT: "a.dated, a.dated a.clause",
    },
}
# What Ning et al. use, but for WordNet and the constituency parse.
PAPER_GROUPS = ("position", "attributes", "words")
