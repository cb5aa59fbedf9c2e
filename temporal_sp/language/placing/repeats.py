"""Events that the text dates in one place and tells of again in another."""

from collections.abc import Iterator

from temporal_sp.language.parsing import Parsed, Words
from temporal_sp.language.placing.attachment import is_verb
from temporal_sp.language.placing.claims import Claim
from temporal_sp.language.placing.story import Story

# In tokens: how far into a biography its subject's dates stand.
_OPENING = 40


def with_repeats(parsed: Parsed, story: Story) -> dict[int, Claim]:
    """The story's claims, with a life's dates for its birth and death, and a noun's date for "the" same noun."""
    words, claims = parsed.words, dict(story.claims)
    for token, claim in _life(words, story):
        held = claims.get(token)
        if not held or not held.is_sure or (claim.lies_within(held) and claim.value != held.value):
            claims[token] = claim
    named: dict[str, Claim] = {}
    for token in sorted(story.events):
        held = claims.get(token)
        if is_verb(words, token):
            continue
        if held and held.is_sure and held.value:
            named[words.lowers[token]] = held
        elif words.lowers[token] in named and any(words.lowers[c] in ("the", "this") for c in words.children[token]):
            claims[token] = named[words.lowers[token]].passed_on("repeated")
    return claims


def _life(words: Words, story: Story) -> Iterator[tuple[int, Claim]]:
    """ "Ada Byron (1815 – 1852)" or "(born 1815)" at the head of a text dates her own first "born" and "died"."""
    opening = (phrase for phrase in story.phrases if phrase.first < _OPENING and phrase.timex.period)
    phrase = next((p for p in opening if {"(", "born"} & set(words.lowers[max(p.first - 2, 0) : p.first])), None)
    if not phrase or not (phrase.other_end or words.lowers[phrase.first - 1] == "born"):
        return
    names = {"he", "she", *(words.lowers[token] for token in range(phrase.first) if words.texts[token].istitle())}
    for verb, timex in (("born", phrase.timex), ("died", phrase.other_end)):
        told = (token for token in sorted(story.events) if token > phrase.last and words.lowers[token] == verb)
        own = next((token for token in told if _subject(words, token) in names), None)
        if own is not None and timex and timex.period:
            yield own, Claim.of("life", timex.value, timex.id)


def _subject(words: Words, verb: int) -> str:
    """That of the main clause, for "Born in Kent, she..."."""
    heads = (verb, words.parents[verb]) if words.deps[verb] in ("advcl", "conj") else (verb,)
    return next(
        (words.lowers[c] for head in heads for c in words.children[head] if words.deps[c].startswith("nsubj")), ""
    )
