"""What there is to say about each event and time on its own, as named strings."""

import re
from bisect import bisect_left
from functools import cached_property

from temporal_sp.document.records import Event, Timex
from temporal_sp.document.values import compare
from temporal_sp.language.grammar import grammar
from temporal_sp.language.parsing import Parsed
from temporal_sp.scorers.sparse.lexicon import COMPOUND_PREPOSITIONS, TIME_ADJECTIVES, TIME_ADVERBS, VERB_KINDS

# Saved models hold these names. In them, "anchor" says how an event comes by its timex: see `Nodes.timexes_of`.
# fmt: off
NODE_ATTRIBUTES = (
    # Events and times
    "word", "lemma", "tag", "dep", "parent", "parent_kind", "marker", "clause", "report", "quoted", "previous", "next",
    "opener", "place", "dated",
    # Events
    "class", "tense", "aspect", "polarity", "pos", "form", "time", "modal", "kind", "adverb", "subject", "object",
    "suffix", "anchor", "anchor_marker", "context",
    # Times
    "type", "mod", "shape", "phrase",
)
# fmt: on

_BLANK = dict.fromkeys(NODE_ATTRIBUTES, "")
_FINITE = {"PAST", "PRESENT", "FUTURE"}
_OPENING, _CLOSING = {"``", "“"}, {"''", "”"}
_QUOTES = {*_OPENING, *_CLOSING, '"'}
_DIGITS = re.compile(r"\d")


class Nodes:
    """The attributes of every node of one parsed document."""

    def __init__(self, parsed: Parsed) -> None:
        self.parsed, self.words, self.document = parsed, parsed.words, parsed.document
        self.tokens: list[int] = parsed.main_tokens.tolist()
        self.sentences: list[int] = parsed.sentences.tolist()
        self.paths = [self.words.ancestors(token) if token >= 0 else [] for token in self.tokens]
        self._timexes = [n for n, node in enumerate(self.document.nodes) if isinstance(node, Timex) and self.paths[n]]

    @cached_property
    def rows(self) -> list[dict[str, str]]:
        """Each has every attribute, in the order of NODE_ATTRIBUTES."""
        rows = []
        for number, node in enumerate(self.document.nodes):
            row = _BLANK | (self._common(number) if self.paths[number] else {})
            if self.paths[number] and isinstance(node, Event):
                row |= self._event(number, node)
            elif isinstance(node, Timex):
                row |= self._timex(number, node)
            rows.append(row)
        return rows

    @cached_property
    def timexes_of(self) -> list[tuple[int, str]]:
        """For each node, the timex that governs it, or -1, and how: `own`, `inherited`, `sentence` or `self`.

        A timex governs the nearest event above it in the parse. Other events inherit from the events above them, or
        failing that take a timex of their sentence.
        """
        events = {self.tokens[n] for n, node in enumerate(self.document.nodes) if isinstance(node, Event)}
        governed: dict[int, int] = {}
        in_sentence: dict[int, int] = {}
        dated_first = sorted(self._timexes, key=lambda n: self.document.nodes[n].id not in self.document.periods)
        for timex in dated_first:
            in_sentence.setdefault(self.sentences[timex], timex)
            for token in self.paths[timex][1:]:
                if token in events or self.words.pos[token] == "VERB":
                    governed.setdefault(token, timex)
                    break
        found = []
        for number, (node, path) in enumerate(zip(self.document.nodes, self.paths, strict=True)):
            above = next((token for token in path if token in governed), None)
            if isinstance(node, Timex):
                found.append((number, "self"))
            elif above is not None:
                found.append((governed[above], "own" if above == path[0] else "inherited"))
            else:
                timex = in_sentence.get(self.sentences[number], -1)
                found.append((timex, "sentence" if timex >= 0 else ""))
        return found

    def _time(self, token: int) -> str:
        """Tense or modal, with aspect: what places a verb in time."""
        found = grammar(self.words, token)
        return f"{found.modality or found.tense} {found.aspect}"

    def _is_finite(self, verb: int) -> bool:
        found = grammar(self.words, verb)
        return found.tense in _FINITE or bool(found.modality)

    @cached_property
    def _quotes(self) -> list[int]:
        return [token for token, text in enumerate(self.words.texts) if text in _QUOTES]

    def _is_quoted(self, token: int) -> bool:
        """Whether the last quotation mark before it opens a quotation."""
        if not (before := bisect_left(self._quotes, token)):
            return False
        mark = self._quotes[before - 1]
        return self.words.tags[mark] == "``" if self.words.texts[mark] == '"' else self.words.texts[mark] in _OPENING

    @cached_property
    def _openers(self) -> dict[int, str]:
        """The first word of each sentence that has a node."""
        words, openers = self.words, {}
        for sentence in set(self.sentences):
            tokens = range(bisect_left(words.sentences, sentence), bisect_left(words.sentences, sentence + 1))
            openers[sentence] = next((words.lowers[token] for token in tokens if words.pos[token] != "PUNCT"), "")
        return openers

    def _marker(self, token: int) -> str:
        """The preposition or conjunction that brings the token's phrase in: "after", "to", "when"."""
        words = self.words
        while words.deps[token] == "conj" and words.parents[token] != token and not self.own_marker(token):
            token = words.parents[token]
        if words.deps[token] in ("pobj", "pcomp"):
            preposition = words.parents[token]
            phrase = " ".join(words.lowers[max(preposition - 1, 0) : preposition + 1])
            return phrase if phrase in COMPOUND_PREPOSITIONS else words.lowers[preposition]
        return self.own_marker(token)

    def own_marker(self, token: int) -> str:
        words = self.words
        for mark in words.children[token]:
            if words.deps[mark] == "mark" or words.tags[mark] in ("WRB", "TO"):
                is_long = words.lowers[max(mark - 2, 0) : mark + 1] == ["as", "soon", "as"]
                return "as soon as" if is_long else words.lowers[mark]
        return ""

    def _dated(self, timex: int) -> str:
        """How a timex stands to the creation time or, if values do not tell, what kind it is."""
        node, periods, dct = self.document.nodes[timex], self.document.periods, self.document.dct
        assert isinstance(node, Timex)
        if dct and node.id in periods and dct.id in periods:
            return compare(periods[node.id], periods[dct.id]) or "AROUND"
        return node.value if node.value.endswith("_REF") else node.type

    def _common(self, number: int) -> dict[str, str]:
        words, path = self.words, self.paths[number]
        token = path[0]
        first, last = self.parsed.spans[number].tolist()
        parent, clause, reporter = "", None, None
        # From the root down, so that the nearest of each is what stays.
        for above in reversed(path):
            if words.tags[above].startswith("VB") and self._is_finite(above):
                clause = above
            if above != token and words.pos[above] != "ADP":
                parent = words.lemmas[above]
            if above != token and VERB_KINDS.get(words.lemmas[above]) == "report":
                reporter = above
        return {
            "word": words.lowers[token],
            "lemma": words.lemmas[token],
            "tag": words.tags[token],
            "dep": words.deps[token],
            "parent": parent,
            "parent_kind": VERB_KINDS.get(parent, ""),
            "marker": self._marker(token),
            "clause": "" if clause is None else self._time(clause),
            "report": "" if reporter is None else grammar(self.words, reporter).tense,
            "quoted": "yes" if self._is_quoted(token) else "no",
            "previous": words.lowers[first - 1] if first else "",
            "next": words.lowers[last] if last < len(words) else "",
            "opener": self._openers[self.sentences[number]],
            "place": str(min(self.sentences[number], 2)),
        }

    def _event(self, number: int, event: Event) -> dict[str, str]:
        words, path = self.words, self.paths[number]
        token = path[0]
        found, children = grammar(self.words, token), words.children[token]
        roles = {words.deps[child]: child for child in reversed(children)}
        subject = roles.get("nsubj", roles.get("nsubjpass", roles.get("det")))
        thing = roles.get("dobj", roles.get("ccomp", roles.get("xcomp", roles.get("prep"))))
        cues = (words.lowers[child] for child in children)
        timex, how = self.timexes_of[number]
        return {
            "class": event.event_class,
            "tense": event.tense,
            "aspect": event.aspect,
            "polarity": found.polarity,
            "pos": found.pos,
            "form": found.form,
            "time": self._time(token),
            "modal": found.modality,
            "kind": VERB_KINDS.get(words.lemmas[token], found.pos),
            "adverb": next((cue for cue in cues if cue in TIME_ADVERBS or cue in TIME_ADJECTIVES), ""),
            "subject": "" if subject is None else words.lemmas[subject],
            "object": "" if thing is None else words.lowers[thing] if words.pos[thing] == "ADP" else words.deps[thing],
            "suffix": words.lemmas[token][-3:],
            "anchor": how,
            "dated": self._dated(timex) if how else "",
            "anchor_marker": self._marker(self.tokens[timex]) if how else "",
            "context": self._time(path[-1]),
        }

    def _timex(self, number: int, timex: Timex) -> dict[str, str]:
        return {
            "type": timex.type,
            "mod": timex.mod,
            "shape": _DIGITS.sub("0", timex.value),
            "phrase": _DIGITS.sub("0", " ".join(timex.text.lower().split())),
            "dated": self._dated(number),
        }
