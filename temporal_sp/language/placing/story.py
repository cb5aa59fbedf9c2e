"""Going through a text sentence by sentence, with the date that the story has reached."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

from temporal_sp.document.records import Event, Link
from temporal_sp.document.values import DAY, period
from temporal_sp.graph.relations import Relation
from temporal_sp.language.grammar import grammar
from temporal_sp.language.parsing import Parsed
from temporal_sp.language.placing.attachment import (
    claim_of,
    is_verb,
    looks_ahead,
    looks_back,
    moves_on,
    owners,
    shared,
    shared_upward,
    verb_of_when,
)
from temporal_sp.language.placing.claims import Claim
from temporal_sp.language.placing.offsets import Offset, offset_of, placed_by, stem
from temporal_sp.language.placing.phrases import AFTER, AT, BEFORE, FROM, UNTIL, Phrase, phrases
from temporal_sp.language.placing.scope import Scope, Scopes, enclosing

_REPORTING = frozenset("say tell add note report announce state warn explain stress declare".split())
_HABIT = frozenset("usually normally typically always often sometimes generally regularly".split())
# In sentences: how long the story's date holds well, and how long at all.
_FRESH, _STALE = 2, 6


class Story:
    """`claims` has what the rules say of each token, and `links` the orders that the text's offsets state."""

    def __init__(self, parsed: Parsed) -> None:
        self._document, self._words = parsed.document, parsed.words
        nodes = zip(parsed.document.nodes, parsed.main_tokens.tolist(), strict=True)
        self.events: dict[int, Event] = {token: node for node, token in nodes if isinstance(node, Event)}
        self.claims: dict[int, Claim] = {}
        self.links: list[Link] = []
        self.phrases = list(phrases(parsed))
        self.starts = {phrase.timex.id for phrase in self.phrases if phrase.role == FROM}
        self._scopes = Scopes(parsed.document, self.phrases)
        self._headings = sorted(block.start for block in parsed.document.blocks if block.kind in ("heading", "message"))
        self._last_of_kind: dict[str, int] = {}
        # The last step of the main line, and the last date that it had, with its token.
        self._step: int | None = None
        self._reached: tuple[Claim, int] | None = None
        days = [Claim.of("own", p.timex.value, "") for p in self.phrases if p.timex.period]
        self._is_topical = 3 * sum(map(self._is_news, days)) >= len(days) > 0
        self._said: Claim | None = None
        self._scope: Scope | None = None
        self._scope_sentences = 0
        self._unplaced_stamp: tuple[Scope, int] | None = None
        sentences = parsed.words.sentences
        times = {n: list(group) for n, group in groupby(self.phrases, lambda phrase: sentences[phrase.first])}
        for number, tokens in groupby(range(len(sentences)), sentences.__getitem__):
            self._read(list(tokens), times.get(number, []))

    def _read(self, tokens: list[int], times: list[Phrase]) -> None:
        words = self._words
        fronted, blocked = set(), set()
        for phrase in times:
            if phrase.timex.id in self._scopes.stamps:
                continue
            offset = offset_of(self._document.text, words, phrase, self.events)
            for token, rule in placed_by(words, offset, list(owners(words, phrase, self.events))):
                if self._attach(phrase, token, rule, offset) and phrase.last < token:
                    fronted.add(token)
                blocked |= {token} if phrase.role != AT or phrase.timex.type == "SET" else set()
            if (verb := verb_of_when(words, phrase)) is not None and verb not in self.claims:
                self._attach(phrase._replace(role=AT, other_end=None), verb, "when")
        self._spread([token for token in tokens if token in self.claims], fronted)
        events = [token for token in tokens if token in self.events]
        main = [token for token in tokens if self._is_main(token)]
        own = {token for token in tokens if token in self.claims and self.claims[token].is_sure}
        for token in events:
            scope = self._enter(words.starts[token])
            if token not in own and token not in blocked:
                self._by_context(token, scope, token in main)
        self._scope_sentences += bool(events and self._scope and words.starts[events[-1]] >= self._scope.own_end)
        self._move(main, events)
        self._remember(tokens)

    def _attach(self, phrase: Phrase, token: int, rule: str, offset: Offset | None = None) -> bool:
        """Of several phrases, the first sure one gives the start, unless a later one lies within it."""
        if phrase.role == UNTIL and rule == "own" and grammar(self._words, token).polarity == "NEG":
            # "It was not finished until 1881."
            phrase = phrase._replace(role=AT)
        elif self._words.lowers[phrase.first - 1] == "since" and rule != "own":
            return False
        claim = claim_of(self._words, phrase, rule)
        if offset:
            claim = self._by_offset(offset, phrase, token, claim)
        elif rule == "own" and phrase.role in (BEFORE, AFTER) and token in self.events and phrase.timex.period:
            self._link(token, phrase.timex.id, -1 if phrase.role == BEFORE else 1)
        if not claim:
            return False
        held = self.claims.get(token)
        if held and held.is_sure and claim.is_sure:
            start = claim if not held.value or claim.lies_within(held) else held
            claim = start._replace(until=held.until or claim.until)
        elif held and (held.is_sure or not claim.is_sure):
            return False
        self.claims[token] = claim
        return True

    def _by_offset(self, offset: Offset, phrase: Phrase, token: int, claim: Claim | None) -> Claim:
        earlier = self._last_of_kind.get(offset.kind) if offset.kind else self._step_before(token, phrase, offset.sign)
        anchors = [anchor for anchor in (offset.anchor, earlier) if anchor is not None and anchor != token]
        # In "two weeks before admission", the admission is the one already told of; in "after he left", this leaving.
        linked = anchors[:1] if anchors and anchors[0] in self.events and is_verb(self._words, anchors[0]) else anchors
        for anchor in linked if token in self.events and offset.sign else ():
            if anchor in self.events:
                self._link(token, self.events[anchor].id, offset.sign)
        base = next((self.claims[anchor] for anchor in anchors if anchor in self.claims), None)
        if offset.anchor is not None:
            base = next(self._stated_for(offset.anchor, phrase), base)
        if claim and claim.value:
            rough = offset.move and offset.move[1] in ("week", "month")
            return claim.passed_on("offset-rough" if rough else "offset-day")._replace(offset=offset.words)
        return offset.applied(base, phrase.timex.id)

    def _step_before(self, token: int, phrase: Phrase, sign: int) -> int | None:
        """What "two days later" counts from: the clause that its own hangs from, or else the story's last step."""
        words = self._words
        # "Profits rose from 2 million a year earlier" only compares.
        if sign < 0 and token < phrase.first and not looks_back(words, token) and words.tags[token] != "VBN":
            return None
        above = [other for other in words.ancestors(token)[1:] if other < token and is_verb(words, other)]
        step = above[0] if above and words.deps[token] != "xcomp" else self._step
        return None if step is None or words.lemmas[step] in _REPORTING else step

    def _stated_for(self, anchor: int, phrase: Phrase) -> Iterator[Claim]:
        """The date in "two days after the crash on 5 May" or "two days after 5 May", which has yet to be read."""
        place = bisect_left(self.phrases, phrase.last + 1, key=lambda other: other.first)
        for other in self.phrases[place : place + 1]:
            if other.timex.period and (
                other.first <= anchor or anchor in dict(owners(self._words, other, self.events))
            ):
                yield Claim.of("own", other.timex.value, other.timex.id)

    def _link(self, token: int, other: str, sign: int) -> None:
        relation = Relation.BEFORE if sign < 0 else Relation.AFTER
        self.links.append(Link(self.events[token].id, other, relation, 1.0, origin="dates"))

    def _spread(self, dated: list[int], fronted: set[int]) -> None:
        words, claims = self._words, self.claims
        waiting = [token for token in dated if claims[token].value or claims[token].offset]
        for token in list(waiting):
            parent = words.parents[token]
            if parent not in claims and (rule := shared_upward(words, token)):
                claims[parent] = claims[token].passed_on(rule)
                waiting.append(parent)
        while waiting:
            token = waiting.pop()
            for child in words.children[token]:
                if child not in claims and (rule := shared(words, token, child, token in fronted)):
                    claims[child] = claims[token].passed_on(rule)
                    fronted |= {child} if rule == "fronted" else set()
                    waiting.append(child)

    def _is_main(self, token: int) -> bool:
        """The verb of a main clause, or one joined to it. The parse takes that of a terse line for a participle."""
        words = self._words
        if words.deps[token] == "acl" and not any(is_verb(words, above) for above in words.ancestors(token)[1:]):
            return True
        for _ in range(_STALE):
            if words.deps[token] != "conj":
                break
            token = words.parents[token]
        return words.parents[token] == token

    def _enter(self, offset: int) -> Scope | None:
        if (scope := self._scopes.at(offset)) is not self._scope:
            self._scope, self._scope_sentences = scope, 0
        return scope

    def _by_context(self, token: int, scope: Scope | None, main: bool) -> None:
        """Plans and habits take no date from around them."""
        words, held = self._words, self.claims.get(token)
        if looks_ahead(words, token) or any(words.lowers[child] in _HABIT for child in words.children[token]):
            return
        if scope and scope.is_title and (held or self._reached):
            scope = None
        if scope and not (held and held.rule in ("by", "after", "rough", "offset-rough")):
            self.claims[token] = self._in_scope(token, scope, main)
        elif not held and (claim := self._from_story(token, main) or self._from_writing(token)):
            self.claims[token] = claim

    def _in_scope(self, token: int, scope: Scope, main: bool) -> Claim:
        words, timex = self._words, scope.phrase.timex
        if not period(timex.value):
            if main and (not self._unplaced_stamp or self._unplaced_stamp[0] is not scope):
                self._order_stamps(token, scope)
            return Claim.of("stamp" if main else "section-other", "", timex.id, offset=timex.text)
        claim, day = Claim.of("stamp", timex.value, timex.id), timex.value.partition("T")[0]
        if scope.is_title:
            return claim.passed_on("title")._replace(value=day)
        # "Asks why the server went down" tells of an earlier time.
        recalled = words.deps[token] == "ccomp" and grammar(words, token).tense == "PAST"
        if looks_back(words, token) or (not main and (recalled or self._follows(token, ("after", "since", "because")))):
            return claim.passed_on("flashback")._replace(value=day)
        if (end := scope.phrase.other_end) and (self._scope_sentences or not main or timex.type != "TIME"):
            whole = enclosing(timex.value, end.value)
            return (
                claim.passed_on("section-range")._replace(value=whole) if whole else claim.passed_on("section-period")
            )
        if timex.type != "TIME" and scope.kind == "heading" and len(day) < len("2024-03-05"):
            return claim.passed_on("section-period")
        if not main and (words.deps[token] in ("relcl", "acl") or self._follows(token, ("if", "unless", "whenever"))):
            return claim.passed_on("relative")
        if not main and (words.deps[token] == "xcomp" or grammar(words, token).tense == "INFINITIVE"):
            return claim.passed_on("purpose")
        if not main:
            return claim.passed_on("section-other" if is_verb(words, token) else "section-noun")
        if words.starts[token] < scope.own_end:
            return claim
        return claim.passed_on("section-main" if self._scope_sentences else "section-opening")

    def _order_stamps(self, token: int, scope: Scope) -> None:
        """Clock times on an unknown day still order their lines, where they rise."""
        if self._unplaced_stamp:
            above, event = self._unplaced_stamp
            values = above.phrase.timex.value, scope.phrase.timex.value
            if (
                all(value[11:13].isdigit() for value in values)
                and values[0][:10] == values[1][:10]
                and values[0] < values[1]
            ):
                self._link(token, self.events[event].id, 1)
        self._unplaced_stamp = scope, token

    def _follows(self, token: int, marks: tuple[str, ...]) -> bool:
        words = self._words
        return any(words.lowers[other] in marks for other in (words.parents[token], *words.children[token][:2]))

    def _from_story(self, token: int, main: bool) -> Claim | None:
        words = self._words
        if self._said and words.lemmas[token] in _REPORTING and grammar(words, token).tense == "PAST":
            return self._said.passed_on("speech")
        if not self._reached or looks_back(words, token) or moves_on(words, token):
            return None
        claim, source = self._reached
        distance = words.sentences[token] - words.sentences[source]
        parted = bisect_left(self._headings, words.starts[source]) != bisect_left(self._headings, words.starts[token])
        if parted or distance > _STALE or (is_verb(words, token) and grammar(words, token).tense == "PRESENT"):
            return None
        paragraph = "\n" in self._document.text[words.ends[source] : words.starts[token]]
        fresh = distance <= _FRESH and not paragraph
        # A text that counts in years moves on by years.
        if len(claim.value) < len("2024") + (not fresh):
            return None
        rule = "story-other" if not main else "story" if fresh else "story-far"
        return claim.passed_on(rule)._replace(offset="")

    def _from_writing(self, token: int) -> Claim | None:
        """What the news reports as said was said on the day of writing."""
        words, dct = self._words, self._document.dct
        if not (dct and self._is_topical and len(dct.value) >= len("2024-03-05")):
            return None
        tense = grammar(words, token).tense
        if words.lemmas[token] in _REPORTING and tense in ("PAST", "PRESENT") and not looks_back(words, token):
            return Claim.of("dateline", dct.value[:10], dct.id)
        return None

    def _move(self, main: list[int], events: list[int]) -> None:
        """An aside, a plan or a look back leaves the story where it was."""
        words = self._words
        for token in main:
            claim = self.claims.get(token)
            if looks_back(words, token) or looks_ahead(words, token):
                continue
            self._step = (
                token if token in self.events else next((t for t in events if words.parents[t] == token), self._step)
            )
            if claim and claim.value and not claim.rule.startswith("story"):
                if words.lemmas[token] in _REPORTING and self._is_news(claim):
                    self._said = claim
                    self._reached = self._reached or (claim, token)
                else:
                    self._reached = claim, token
            elif moves_on(words, token) or (claim and claim.offset):
                self._reached = None

    def _remember(self, tokens: list[int]) -> None:
        """What a later offset may count from. A mention with a date is not given up for one without."""
        for token in tokens:
            dated = token in self.claims and self.claims[token].is_sure and self.claims[token].value
            if token in self.events or (dated and self._words.pos[token] == "NOUN"):
                kind = stem(self._words.lemmas[token])
                if dated or kind not in self._last_of_kind:
                    self._last_of_kind[kind] = token

    def _is_news(self, claim: Claim) -> bool:
        created, told = self._document.dct and self._document.dct.period, period(claim.value)
        return bool(created and told and 0 <= created.end - told.start <= 7 * DAY)
