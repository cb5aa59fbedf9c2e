"""Who did what to what, for each event: its clause, cut down from the document's own words."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, product

from temporal_sp.document.records import Event
from temporal_sp.language.event_words import noun_kind
from temporal_sp.language.parsing import Parsed

_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
_OWN_CLAUSES = {"advcl", "relcl", "parataxis", "intj", "meta"}
_KIN = frozenset("brother daughter father friend husband mother partner sister son wife".split())
_RELATIVES = {"who", "which", "that"}
_OPENERS = frozenset(
    """additionally afterwards also consequently eventually finally fortunately furthermore hence however immediately
    initially later luckily meanwhile moreover nevertheless next shortly so soon subsequently then thereafter
    therefore thus unfortunately""".split()
)
# A noun that such a verb governs is told by the whole clause: "underwent surgery", "the duel took place".
_LIGHT_VERBS = frozenset(
    """be begin carry cause complete conduct develop do end experience follow get give happen have hold last make occur
    perform present receive reveal show start suffer take undergo""".split()
)
_SAYING = frozenset("add admit announce argue ask explain note recall reply report say state tell warn write".split())
_TIME_PREPOSITIONS = {"on", "in", "at", "during", "around", "about", "of"}
_LONGEST, _HARD_LIMIT, _DEEPEST = 22, 34, 40
_GLUED = re.compile(r"\w+[-/]\w+")
_BRACKETS = {"(": ")", "[": "]"}


def summarised(parsed: Parsed) -> tuple[Event, ...]:
    """The document's events, each with a summary and a lemma."""
    document, clauses = parsed.document, _Clauses(parsed)
    tokens = parsed.main_tokens[[document.numbers[event.id] for event in document.events]].tolist()
    return tuple(
        replace(event, summary=clauses.summary(token, event.timex), lemma=parsed.words.lemmas[token])
        for event, token in zip(document.events, tokens, strict=True)
    )


class _Clauses:
    def __init__(self, parsed: Parsed) -> None:
        self._parsed, self._words, self._text = parsed, parsed.words, parsed.document.text
        nodes = zip(parsed.document.nodes, parsed.main_tokens.tolist(), strict=True)
        self._events = {token for node, token in nodes if isinstance(node, Event)}
        spans = zip(parsed.document.nodes, parsed.spans.tolist(), strict=True)
        self._in_times = {token for node, span in spans if not isinstance(node, Event) for token in range(*span)}
        self._bracketed, self._names = self._in_brackets(), self._antecedents()

    def summary(self, token: int, timex: str) -> str:
        """The event's own date is left out, because the row gives it."""
        words, top = self._words, self._top(token)
        needed = set(words.ancestors(token)[: words.ancestors(token).index(top) + 1])
        dropped = self._date_phrase(timex) - needed
        own = self._below(top, needed, dropped, 0)
        has_own = self._subject(top) is not None or any(t < top and words.pos[t] in ("NOUN", "PROPN") for t in own)
        borrowed = [] if has_own else self._borrowed(top)
        if (
            (subject := self._subject(top)) is not None
            and words.lowers[subject] in _RELATIVES
            and words.deps[top] == "relcl"
        ):
            borrowed = self._noun_phrase(words.parents[top])
            own = [other for other in own if other != subject]
        elif words.deps[top] == "relcl" and not any(words.tags[child] == "WRB" for child in words.children[top]):
            borrowed = self._noun_phrase(words.parents[top])
        tokens = self._shortened(sorted({*borrowed, *own} - (self._date_words(timex) - needed)), top, needed)
        return self._written(self._trimmed(self._rejoined(self._whole_words(tokens)), needed))

    def _top(self, token: int) -> int:
        """The word whose clause or phrase tells the event."""
        words = self._words
        parent, dependency = words.parents[token], words.deps[token]
        if words.tags[token].startswith("VB"):
            governed = dependency in ("xcomp", "aux", "auxpass", "acomp") or (
                dependency == "ccomp" and words.tags[token] in ("VB", "VBG")
            )
            if dependency == "amod":
                return parent
            # A purpose is told with the deed: "helm was run to create the hub".
            governed |= dependency == "advcl" and parent < token and words.lowers[token - 1] == "to"
            return (
                self._top(parent)
                if governed and words.tags[parent].startswith("VB") and self._depth(token) < _DEEPEST
                else token
            )
        top = token
        while words.deps[top] in ("compound", "amod", "nmod"):
            top = words.parents[top]
        parent = words.parents[top]
        argument = words.deps[top] in (*_SUBJECTS, "dobj", "attr", "acomp", "oprd")
        if (
            argument
            and words.tags[parent].startswith("VB")
            and (
                words.lemmas[parent] in _LIGHT_VERBS or (len(self._noun_phrase(top)) < 3 and parent not in self._events)
            )
        ):
            return self._top(parent)
        return top

    def _depth(self, token: int) -> int:
        return len(self._words.ancestors(token))

    def _subject(self, verb: int) -> int | None:
        return next((child for child in self._words.children[verb] if self._words.deps[child] in _SUBJECTS), None)

    def _below(self, token: int, needed: set[int], dropped: set[int], depth: int) -> list[int]:
        """A word and what hangs from it, without the clauses that tell other events."""
        words, found = self._words, [token]
        for child in words.children[token] if depth < _DEEPEST else ():
            if child in needed or not (
                child in dropped or child in self._bracketed or self._is_apart(child, token, depth)
            ):
                found += self._below(child, needed, dropped, depth + 1)
        return found

    def _is_apart(self, child: int, parent: int, depth: int) -> bool:
        words = self._words
        dependency, is_verb = words.deps[child], words.tags[child].startswith("VB")
        if dependency == "advcl":
            marks = {words.lowers[mark] for mark in words.children[child] if words.deps[mark] in ("mark", "aux")}
            # A condition changes what is claimed, and a purpose is often the point.
            return not marks & {"if", "unless"} and not (child > parent and "to" in marks and not depth)
        if dependency in ("conj", "dep", "ccomp") and is_verb:
            # What was said may come first. Any other clause that does only stands beside this one.
            return dependency != "ccomp" or (child < parent and words.lemmas[parent] not in _SAYING)
        if dependency == "cc":
            later = [other for other in words.children[parent] if other > child and words.deps[other] == "conj"]
            return not later or self._is_apart(later[0], parent, depth)
        if (
            dependency == "prep"
            and not depth
            and words.lowers[child] in ("after", "before", "following", "despite", "while", "since")
        ):
            return True
        if dependency == "relcl":
            return words.texts[self._leftmost(child) - 1] == "," or child in self._events
        return dependency in _OWN_CLAUSES or (
            not depth
            and (dependency == "mark" or words.tags[child] == "WRB" or words.lowers[child] in _OPENERS)
            and words.lowers[child] not in ("if", "unless")
        )

    def _leftmost(self, token: int) -> int:
        while (children := self._words.children[token]) and children[0] < token:
            token = children[0]
        return token

    def _noun_phrase(self, noun: int) -> list[int]:
        """Without its clauses and appositions."""
        words = self._words
        clauses = {child for child in words.children[noun] if words.deps[child] in ("relcl", "acl", "appos", "punct")}
        return self._below(noun, set(), clauses, 1)

    def _borrowed(self, verb: int) -> list[int]:
        """The subject of the verb that this one is joined to, with the auxiliaries and the "not" that both share."""
        words, shared = self._words, list[int]()
        if not words.tags[verb].startswith("VB"):
            return []
        if words.deps[verb] in ("acl", "relcl"):
            return self._noun_phrase(words.parents[verb])
        below_it = {words.deps[child] for child in words.children[verb]}
        bare = below_it.isdisjoint(("aux", "auxpass"))
        if words.tags[verb] == "VBG" and bare and words.deps[verb] != "conj":
            return []
        for below, above in zip(path := words.ancestors(verb)[:_DEEPEST], path[1:], strict=False):
            if words.deps[below] not in ("conj", "xcomp", "advcl"):
                break
            # "Was installed, checked and merged" shares its "was", whatever tags the verbs were given.
            passive = words.tags[verb] in ("VBD", "VBN") and words.tags[above] == "VBN" and "dobj" not in below_it
            if words.deps[below] == "conj" and bare and (passive or words.tags[verb] == words.tags[above] != "VBD"):
                joins = {words.lowers[child] for child in words.children[above] if words.deps[child] == "cc"}
                kinds = ("aux", "auxpass") if joins & {"but"} else ("aux", "auxpass", "neg")
                shared = shared or [child for child in words.children[above] if words.deps[child] in kinds]
            if (subject := self._subject(above)) is not None and subject < verb:
                relative = words.lowers[subject] in _RELATIVES and words.deps[above] == "relcl"
                if words.tags[verb] == "VBG" and bare and not shared:
                    return []
                return self._noun_phrase(words.parents[above] if relative else subject) + shared
        return []

    def _date_phrase(self, timex: str) -> set[int]:
        """The top word of "on 4 March", but not of "until 4 March" or "two days later", which say more than a date."""
        document, words = self._parsed.document, self._words
        if timex not in document.numbers or (token := int(self._parsed.main_tokens[document.numbers[timex]])) < 0:
            return set()
        if words.deps[token] == "pobj" and words.lowers[parent := words.parents[token]] in _TIME_PREPOSITIONS:
            first, last = self._parsed.spans[document.numbers[timex]].tolist()
            # What else hangs from the date is kept with it.
            return {parent} if all(first - 2 <= t <= last for t in self._below(token, set(), set(), 1)) else set()
        return {token} if words.deps[token] == "npadvmod" else set()

    def _date_words(self, timex: str) -> set[int]:
        """All of "on 4 March at 02:10", which the parse seldom keeps together; not "in 2004" of "in 2004 elections"."""
        numbers, words = self._parsed.document.numbers, self._words
        first, last = self._parsed.spans[numbers[timex]].tolist() if timex in numbers else (-1, -1)
        if first < 1 or words.lowers[first - 1] not in ("on", "in", "at"):
            return set()
        ends = last == len(words) or not words.texts[last][0].islower() or words.pos[last] in ("ADP", "CCONJ", "DET")
        goes_on = not {"of", "and", "or", "to", "-", "–"}.isdisjoint(words.lowers[last : last + 1])
        return set(range(first - 1, last)) if ends and not goes_on else set()

    def _whole_words(self, tokens: list[int]) -> list[int]:
        """With all of "pool2-9" and "wiped/corrupted", which the parse takes apart."""
        words, found = self._words, set(tokens)
        for token, step in product(tokens, (-1, 1)):
            low, high = sorted((token, token + 2 * step))
            if low >= 0 and high < len(words) and words.texts[token].isalnum() and words.texts[token + step] in "-/":
                found |= (
                    set(range(low, high + 1))
                    if _GLUED.fullmatch(self._text, words.starts[low], words.ends[high])
                    else set()
                )
        return sorted(found)

    def _rejoined(self, tokens: list[int]) -> list[int]:
        """With the "and" of "prednisolone (40 mg) and azathioprine", which the parse may hang from the brackets."""
        found = tokens[:1]
        for previous, token in pairwise(tokens):
            gap = [t for t in range(previous + 1, min(token, previous + 80)) if t not in self._bracketed]
            joins = len(gap) <= 2 and all(self._words.deps[t] == "cc" or self._words.texts[t] == "," for t in gap)
            found += [*(gap if joins else ()), token]
        return found

    def _shortened(self, tokens: list[int], top: int, needed: set[int]) -> list[int]:
        """Drop the outermost phrases, those before the subject and then from the end, until it is short enough."""
        words = self._words
        optional = [
            t
            for t in tokens
            if words.deps[t] in ("prep", "appos", "acl", "relcl", "advcl", "npadvmod")
            and words.lowers[t] not in ("of", "without")
            and (words.deps[t] != "npadvmod" or words.pos[words.parents[t]] == "VERB")
        ]
        start = min((t for t in tokens if words.deps[t] in _SUBJECTS), default=top)
        for phrase in [t for t in optional if t < start] + [t for t in reversed(optional) if t > start]:
            conditional = any(words.lowers[child] in ("if", "unless") for child in words.children[phrase])
            if len(tokens) > _LONGEST and phrase not in needed and not conditional:
                gone = set(self._below(phrase, set(tokens), set(), 1))
                tokens = [token for token in tokens if token not in gone]
        return tokens

    def _trimmed(self, tokens: list[int], needed: set[int]) -> list[int]:
        """Without the punctuation that led to what is gone, or that opens a quotation which does not close."""
        words, kept = self._words, set(tokens)

        def is_stray(token: int) -> bool:
            text = words.texts[token]
            if text in (",", ";", ":", "-", "--", "–", "—"):
                return token + 1 not in kept or not (token - 1 in kept or token - 1 in self._bracketed)
            return text in (".", "!", "*") or (text == '"' and sum(words.texts[t] == '"' for t in tokens) % 2 == 1)

        tokens = [token for token in tokens if token in needed or not is_stray(token)]
        first = (
            max(min(tokens.index(min(needed)) - _HARD_LIMIT // 2, len(tokens) - _HARD_LIMIT), 0)
            if min(needed) in tokens
            else 0
        )
        return tokens[first:]

    def _written(self, tokens: list[int]) -> str:
        words, parts = self._words, []
        for previous, token in zip([-2, *tokens], tokens[:_HARD_LIMIT], strict=False):
            gap = self._text[words.ends[previous] : words.starts[token]] if previous == token - 1 else " "
            clings = re.fullmatch(r"[,;:?%)]|n't|'s", words.texts[token]) or not re.search(r"\s", gap)
            parts += [
                " " * (not clings),
                words.texts[token],
                f" [{self._names[token]}]" if token in self._names else "",
            ]
        text = "".join(parts).strip(" ,;:-–—") + " …" * (len(tokens) > _HARD_LIMIT)
        return text[:1].upper() + text[1:] if re.match(r"[a-z][a-z'’]*( |$)", text) else text

    def _in_brackets(self) -> set[int]:
        found: set[int] = set()
        for start, text in enumerate(texts := self._words.texts):
            if text in _BRACKETS and _BRACKETS[text] in (following := texts[start : start + 40]):
                found.update(range(start, start + following.index(_BRACKETS[text]) + 1))
        return found

    def _antecedents(self) -> dict[int, str]:
        """The name that "he" or "she" stands for, where the last subject was that name and no rival has come since."""
        words, found = self._words, dict[int, str]()
        name, pronoun = "", ""
        for token, (dependency, word) in enumerate(zip(words.deps, words.lowers, strict=True)):
            is_subject = dependency in ("nsubj", "nsubjpass")
            if is_subject and word in ("he", "she"):
                name, pronoun = name if pronoun in ("", word) else "", word
                found |= {token: name} if name else {}
            elif is_subject and words.pos[token] != "PRON":
                # After "…, Whiteside said", the story goes on about someone else.
                name, pronoun = "" if words.lemmas[words.parents[token]] in _SAYING else self._name(token), ""
            elif self._lacks_its_subject(token) or (
                self._may_be_a_person(token) and words.texts[token] not in name.split()
            ):
                name = ""
        return found

    def _lacks_its_subject(self, token: int) -> bool:
        """A main verb whose subject the parse has missed, and which may be a rival."""
        return self._words.deps[token] == "ROOT" and self._words.pos[token] == "VERB" and self._subject(token) is None

    def _name(self, token: int) -> str:
        words = self._words
        parts: Iterable[int] = [*(child for child in words.children[token] if words.deps[child] == "compound"), token]
        alone = not any(words.deps[child] in ("det", "conj", "poss") for child in words.children[token])
        return (
            " ".join(words.texts[part] for part in parts)
            if alone and words.tags[token] == "NNP" and words.texts[token].istitle()
            else ""
        )

    def _may_be_a_person(self, token: int) -> bool:
        """A name that is no place or time by its preposition, or a noun for a person."""
        words = self._words
        if words.deps[token] == "compound" or words.pos[token] == "PRON" or token in self._in_times:
            return False
        located = words.deps[token] == "pobj" and words.lowers[words.parents[token]] in (
            "in",
            "at",
            "on",
            "near",
            "into",
        )
        kinds = {words.deps[child] for child in words.children[token]}
        return not located and (
            ("det" not in kinds and words.tags[token] == "NNP")
            or noun_kind(words.lemmas[token]) == "person or body"
            or words.lemmas[token] in _KIN
        )
