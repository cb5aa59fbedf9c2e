"""The words that a time phrase dates: those that it hangs from, and then those that share their clause."""

from collections.abc import Container, Iterator

from temporal_sp.document.values import period
from temporal_sp.language.grammar import grammar
from temporal_sp.language.parsing import Words
from temporal_sp.language.placing.claims import Claim
from temporal_sp.language.placing.phrases import AFTER, AT, BY, FROM, UNTIL, Phrase

_DEPTH, _NEAR = 8, 12
_ASPECTUAL = frozenset("begin start commence continue resume go take manage come force help attempt try".split())
# "Was moved to 5 May" and "dated to 1200" do not end then.
_ENDS_WITH = ("until", "till", "til", "through")
_SEQUENCE = frozenset("later subsequently eventually finally afterwards afterward thereafter ultimately again".split())
_EARLIER = frozenset("previously earlier formerly originally once already".split())
_AT_ONCE = frozenset("when as while where whereupon".split())
_BESIDE = frozenset("after following before since until despite because prior".split())


def is_verb(words: Words, token: int) -> bool:
    return words.tags[token].startswith("VB") and words.deps[token] not in ("amod", "prep", "compound")


def looks_back(words: Words, token: int) -> bool:
    """As in "had left", "has fallen" and "previously worked"."""
    if any(words.lowers[child] in _EARLIER for child in words.children[token]):
        return True
    return is_verb(words, token) and grammar(words, token).aspect.startswith("PERFECTIVE")


def looks_ahead(words: Words, token: int) -> bool:
    return is_verb(words, token) and (grammar(words, token).tense == "FUTURE" or bool(grammar(words, token).modality))


def moves_on(words: Words, token: int) -> bool:
    """As in "later became"."""
    return any(words.lowers[child] in _SEQUENCE for child in words.children[token])


def owners(words: Words, phrase: Phrase, events: Container[int]) -> Iterator[tuple[int, str]]:
    """The events that a phrase hangs from, up to its verb, each with the rule that says how directly."""
    token, rule = phrase.head, "own"
    bracketed = "(" in words.texts[max(phrase.first - 1, 0) : phrase.first]
    attribute = (
        words.deps[token] in ("nummod", "compound", "amod", "nmod", "poss") and words.parents[token] > phrase.last
    )
    if attribute and not bracketed and not _runs_into_a_name(words, phrase):
        yield words.parents[token], rule
        yield from ((verb, "inside") for verb in _verb_above(words, words.parents[token]))
        return
    if (opened := _clause_opened(words, phrase)) is not None:
        yield opened, rule
        return
    for _ in range(_DEPTH):
        if words.parents[token] == token:
            break
        token = words.parents[token]
        if phrase.first <= token <= phrase.last or words.pos[token] in ("ADP", "SCONJ") or words.deps[token] == "prep":
            if rule != "own" and words.lowers[token] in _BESIDE:
                rule = "inside"
            continue
        if is_verb(words, token):
            yield token, "bracket" if bracketed and rule == "through" else rule
            return
        if token in events:
            yield token, rule
        if words.pos[token] in ("NOUN", "PROPN"):
            of_a_thing = words.lowers[phrase.first - 1] == "of" or words.deps[token].startswith("nsubj")
            rule = "inside" if of_a_thing or rule == "inside" else "through"
    # The parse hangs it from no verb, as often in notes.
    near = range(max(phrase.first - _NEAR, 0), min(phrase.last + _NEAR, len(words)))
    verbs = [t for t in near if t in events and words.sentences[t] == words.sentences[phrase.first]]
    if verbs and not bracketed:
        yield min(verbs, key=lambda verb: max(phrase.first - verb, verb - phrase.last)), "near"


def _runs_into_a_name(words: Words, phrase: Phrase) -> bool:
    """As in "In May Nelson sailed", where the parse takes the date for a part of the subject."""
    lead, following = phrase.first - 1, words.texts[phrase.last + 1 : phrase.last + 2]
    opens = lead == 0 or (
        lead > 0 and (words.sentences[lead - 1] != words.sentences[lead] or words.lowers[lead - 1] == "then")
    )
    return opens and words.lowers[lead] in ("on", "in", "at") and any(w[0].isupper() or w in '"“' for w in following)


def _clause_opened(words: Words, phrase: Phrase) -> int | None:
    """The verb that the parse often misses: after a name, or the second of "it opened, and in 2005 it closed"."""
    joined = phrase.first >= 2 and words.lowers[phrase.first - 2] in ("and", "but", ";")
    if not (joined and words.tags[phrase.first - 1] == "IN") and not _runs_into_a_name(words, phrase):
        return None
    for token in range(phrase.last + 1, min(phrase.last + _NEAR * (1 if joined else 3), len(words))):
        if words.sentences[token] != words.sentences[phrase.first]:
            break
        if is_verb(words, token) and words.deps[token] in ("conj", "ROOT"):
            return token
    return None


def verb_of_when(words: Words, phrase: Phrase) -> int | None:
    """The second verb of "he served until 1931, when he resigned"."""
    following = words.lowers[phrase.last + 1 : phrase.last + 3]
    if (
        phrase.role not in (AT, UNTIL, FROM)
        or phrase.other_end
        or not (following[:1] == ["when"] or following == [",", "when"])
    ):
        return None
    verb = words.parents[phrase.last + 1 + following.index("when")]
    return verb if verb > phrase.last and is_verb(words, verb) else None


def _verb_above(words: Words, token: int) -> Iterator[int]:
    for _ in range(_DEPTH):
        token = words.parents[token]
        if is_verb(words, token):
            yield token
            return


def claim_of(words: Words, phrase: Phrase, rule: str) -> Claim | None:
    """What a phrase says of the start and the end of its owner. One that is off the calendar gives only its words."""
    timex, end = phrase.timex, phrase.other_end
    if timex.type not in ("DATE", "TIME") or timex.mod not in ("", "START", "MID", "END", "APPROX"):
        return None
    if not period(timex.value):
        told = phrase.role == AT and "X" in timex.value
        return Claim.of(rule, "", timex.id, offset=timex.text) if told else None
    if phrase.role == UNTIL:
        ends = words.lowers[phrase.first - 1] in _ENDS_WITH and rule == "own" and timex.period
        return Claim.of(rule, "", timex.id, timex.value) if ends else None
    claim = Claim.of(rule, timex.value, timex.id)
    if phrase.role in (BY, AFTER):
        return claim.passed_on(phrase.role)
    if phrase.role not in (AT, FROM):
        return None
    if timex.mod == "APPROX":
        return claim.passed_on("rough-clock" if timex.type == "TIME" else "rough")
    if "between" in words.lowers[max(phrase.first - 2, 0) : phrase.first]:
        claim = claim.passed_on("between")
    return claim._replace(until=end.value) if end and end.period and claim.is_sure else claim


def shared(words: Words, token: int, child: int, fronted: bool) -> str | None:
    """The rule by which a word has the date of the one that it hangs from, if any. A `fronted` one opens a clause."""
    dep = words.deps[child]
    if looks_back(words, child) and not looks_back(words, token):
        return "flashback" if dep in ("advcl", "conj") else None
    if moves_on(words, child) or (looks_ahead(words, child) and not looks_ahead(words, token)):
        return None
    marks = {words.lowers[mark] for mark in words.children[child] if mark < child} | {words.lowers[child]}
    if dep == "conj":
        return "fronted" if fronted else "joined"
    if dep == "xcomp":
        return "complement" if words.lemmas[token] in _ASPECTUAL else "purpose"
    if dep in ("prep", "agent"):
        return "sequel" if words.lowers[child] in _BESIDE else "argument"
    if dep == "advcl":
        if marks & _BESIDE:
            return "sequel"
        if words.tags[child] in ("VBG", "VB") and not marks & _AT_ONCE:
            return "participle" if words.tags[child] == "VBG" else "purpose"
        return "when" if marks & _AT_ONCE else "subordinate"
    if dep in ("relcl", "acl"):
        return "relative"
    if dep in ("ccomp", "parataxis"):
        return "clause"
    if dep == "pobj":
        return {"in": "setting", "at": "setting", "with": "setting"}.get(words.lowers[token], "inside")
    return "participle" if dep == "pcomp" else "argument" if words.tags[token].startswith("VB") else "inside"


def shared_upward(words: Words, token: int) -> str | None:
    """The rule by which the word that this one hangs from has its date."""
    parent, dep = words.parents[token], words.deps[token]
    if dep == "xcomp":
        return "complement" if words.lemmas[parent] in _ASPECTUAL else "up"
    if dep == "advcl" and any(words.lowers[child] in _AT_ONCE for child in words.children[token]):
        return "when"
    return "up" if dep in ("conj", "advcl") and not looks_back(words, token) and not moves_on(words, token) else None
