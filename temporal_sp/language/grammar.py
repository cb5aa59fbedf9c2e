"""TimeML's tense, aspect, polarity, modality and part of speech, read off the dependency parse."""

from typing import NamedTuple

from temporal_sp.language.parsing import Words

_AUXILIARY = {"aux", "auxpass"}
_FUTURE = {"will", "shall"}
_SPELT_OUT = {"'ll": "will", "’ll": "will", "wo": "will", "sha": "shall", "ca": "can", "'d": "would", "’d": "would"}
_TENSE_OF_TAG = {"VBD": "PAST", "VBZ": "PRESENT", "VBP": "PRESENT", "VBG": "PRESPART", "VBN": "PASTPART"}
_POS = {"VERB": "VERB", "AUX": "VERB", "NOUN": "NOUN", "PROPN": "NOUN", "ADJ": "ADJECTIVE", "ADP": "PREP"}
_NEGATIONS = {"no", "never", "neither", "nor"}


class Grammar(NamedTuple):
    """TimeML attributes of a token. `form` is its auxiliaries and tag, such as "will have VBN"."""

    tense: str
    aspect: str
    polarity: str
    modality: str
    pos: str
    form: str


def grammar(words: Words, token: int) -> Grammar:
    """A predicate such as "ill" in "was ill" takes its attributes from the copula."""
    pos = _POS.get(words.pos[token], "OTHER")
    verb, head = token, words.heads[token]
    if pos != "VERB" and words.deps[token] in ("acomp", "attr", "prep") and words.lemmas[head] == "be":
        verb = head
    negated = any(
        words.deps[child] == "neg" or words.lowers[child] in _NEGATIONS
        for child in words.children[token] + words.children[verb]
    )
    polarity = "NEG" if negated else "POS"
    if not words.tags[verb].startswith("VB"):
        return Grammar("NONE", "NONE", polarity, "", pos, words.tags[token])
    chain = [*_auxiliaries(words, verb), verb]
    names = [_SPELT_OUT.get(words.lowers[link], words.lowers[link]) for link in chain[:-1]]
    modal = next((name for name, link in zip(names, chain, strict=False) if words.tags[link] == "MD"), "")
    perfect = any(words.lemmas[link] in ("have", "'ve", "’ve") for link in chain[:-1])
    progressive = len(chain) > 1 and any(words.tags[link] == "VBG" for link in chain[1:])
    aspect = "_".join(name for name, holds in (("PERFECTIVE", perfect), ("PROGRESSIVE", progressive)) if holds)
    modality = "" if modal in _FUTURE else modal
    form = " ".join(
        [*(_form_of(words, link, name) for link, name in zip(chain, names, strict=False)), words.tags[verb]]
    )
    return Grammar(_tense(words, chain, modal), aspect or "NONE", polarity, modality, pos, form)


def _form_of(words: Words, auxiliary: int, name: str) -> str:
    return name if words.tags[auxiliary] in ("MD", "TO") else f"{words.lemmas[auxiliary]}/{words.tags[auxiliary]}"


def _auxiliaries(words: Words, verb: int) -> list[int]:
    """The verb's own auxiliaries or, as for "sold" in "has bought and sold", those of the verb it is joined to."""
    while True:
        own = [child for child in words.children[verb] if words.deps[child] in _AUXILIARY]
        shares = words.deps[verb] == "conj" and words.tags[verb] == words.tags[words.heads[verb]]
        if own or not shares or words.heads[verb] == verb:
            return own
        if any(words.deps[child].startswith("nsubj") for child in words.children[verb]):
            return own
        verb = words.heads[verb]


def _tense(words: Words, chain: list[int], modal: str) -> str:
    first, verb = chain[0], chain[-1]
    if modal:
        return "FUTURE" if modal in _FUTURE else "NONE"
    if words.tags[first] == "TO":
        governor = words.heads[verb]
        going_to = words.lowers[governor] == "going" and words.deps[verb] == "xcomp"
        return "FUTURE" if going_to else "INFINITIVE"
    tense = _TENSE_OF_TAG.get(words.tags[first], "NONE")
    # The tagger often takes a plain past for a participle; a subject with no auxiliary gives it away.
    if tense == "PASTPART" and any(words.deps[child] == "nsubj" for child in words.children[verb]):
        return "PAST"
    return tense
