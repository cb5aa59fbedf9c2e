"""TimeML's tense, aspect, polarity, modality and part of speech, read off the dependency parse."""

from itertools import pairwise
from typing import NamedTuple

from temporal_sp.language.parsing import Words

_AUXILIARY = {"aux", "auxpass"}
_FUTURE = {"will", "shall"}
_SPELT_OUT = {"'ll": "will", "’ll": "will", "wo": "will", "sha": "shall", "ca": "can", "'d": "would", "’d": "would"}
_TENSE_OF_TAG = {"VBD": "PAST", "VBZ": "PRESENT", "VBP": "PRESENT", "VBG": "PRESPART", "VBN": "PASTPART"}
_POS = {"VERB": "VERB", "AUX": "VERB", "NOUN": "NOUN", "PROPN": "NOUN", "ADJ": "ADJECTIVE", "ADP": "PREP"}
_NEGATIONS = {"no", "never", "neither", "nor"}
_NEGATIVE_SUBJECTS = {"nobody", "none", "nothing", "neither"}
_PAST_FORMS = {"VBD", "VBN"}
_CLITIC_HAVE = {"'ve", "’ve"}
_CLITIC_HAD = {"'d", "’d"}
_CLITIC_HAS = {"'s", "’s"}
# Keeps the work linear on a sentence that is one endless list of verbs.
_LONGEST_LIST = 30


class Grammar(NamedTuple):
    """TimeML attributes of a token. `form` is its auxiliaries and tag, such as "will have VBN"."""

    tense: str
    aspect: str
    polarity: str
    modality: str
    pos: str
    form: str


def grammar(words: Words, token: int) -> Grammar:
    if token not in words.grammars:
        words.grammars[token] = _grammar(words, token)
    return words.grammars[token]


def _grammar(words: Words, token: int) -> Grammar:
    """A predicate such as "ill" in "was ill" takes its attributes from the copula."""
    pos = _POS.get(words.pos[token], "OTHER")
    verb, parent = token, words.parents[token]
    if pos != "VERB" and words.deps[token] in ("acomp", "attr", "prep") and words.lemmas[parent] == "be":
        verb = parent
    carrier = _carrier(words, verb)
    polarity = "NEG" if _negated(words, token, verb, carrier) else "POS"
    if not words.tags[verb].startswith("VB"):
        return Grammar("NONE", "NONE", polarity, "", pos, words.tags[token])
    chain = [*_auxiliaries(words, carrier), verb]
    if len(chain) > 1 and words.lowers[chain[0]] in _CLITIC_HAD and words.tags[chain[1]] in _PAST_FORMS:
        aspect = "PERFECTIVE_PROGRESSIVE" if words.tags[verb] == "VBG" else "PERFECTIVE"
        form = " ".join(["have/VBD", *(_form_of(words, link, "") for link in chain[1:-1]), words.tags[verb]])
        return Grammar("PAST", aspect, polarity, "", pos, form)
    names = [_SPELT_OUT.get(words.lowers[link], words.lowers[link]) for link in chain[:-1]]
    modal = next((name for name, link in zip(names, chain, strict=False) if words.tags[link] == "MD"), "")
    perfect = any(_is_have(words, link, following) for link, following in pairwise(chain))
    progressive = len(chain) > 1 and any(words.tags[link] == "VBG" for link in chain[1:])
    aspect = "_".join(name for name, holds in (("PERFECTIVE", perfect), ("PROGRESSIVE", progressive)) if holds)
    modality = "" if modal in _FUTURE else modal
    form = " ".join(
        [*(_form_of(words, link, name) for link, name in zip(chain, names, strict=False)), words.tags[verb]]
    )
    return Grammar(_tense(words, chain, modal), aspect or "NONE", polarity, modality, pos, form)


def _form_of(words: Words, auxiliary: int, name: str) -> str:
    return name if words.tags[auxiliary] in ("MD", "TO") else f"{words.lemmas[auxiliary]}/{words.tags[auxiliary]}"


def _is_have(words: Words, auxiliary: int, following: int) -> bool:
    """The "'s" of "she's left" is "has"; that of "it's broken" is a passive's."""
    if words.lowers[auxiliary] in _CLITIC_HAS:
        active = words.deps[auxiliary] == "aux" or any(words.deps[c] == "dobj" for c in words.children[following])
        return words.tags[following] in _PAST_FORMS and (active or words.lowers[following] == "been")
    return words.lemmas[auxiliary] == "have" or words.lowers[auxiliary] in _CLITIC_HAVE


def _auxiliaries(words: Words, verb: int) -> list[int]:
    return [child for child in words.children[verb] if words.deps[child] in _AUXILIARY]


def _subjects(words: Words, verb: int) -> list[int]:
    return [child for child in words.children[verb] if words.deps[child].startswith("nsubj")]


def _carrier(words: Words, verb: int) -> int:
    """The verb whose auxiliaries apply: itself or, as for "sold" in "has bought and sold", one it is joined to."""
    for _ in range(_LONGEST_LIST):
        parent = words.parents[verb]
        # Straight after "bought and", a word tagged as a plain past is a participle too.
        alike = words.tags[verb] == words.tags[parent] or (verb - parent, words.tags[parent], words.tags[verb]) == (
            2,
            "VBN",
            "VBD",
        )
        if words.deps[verb] != "conj" or not alike:
            break
        if _auxiliaries(words, verb) or _subjects(words, verb):
            break
        verb = parent
    return verb


def _negated(words: Words, token: int, verb: int, carrier: int) -> bool:
    """By its own "not" or "no", by a subject such as "nobody", by "without", or as in "did not eat or drink"."""
    near = words.children[token] + words.children[verb]
    parent = words.parents[verb]
    if words.deps[verb] == "conj":
        joins = [words.lowers[child] for child in words.children[parent] if words.deps[child] == "cc" and child < verb]
        if joins[-1:] == ["nor"]:
            return True
        if joins[-1:] == ["or"]:
            near += words.children[carrier]
    elif words.lowers[parent] == "without":
        return True
    elif words.lowers[parent] == "going" and words.deps[verb] == "xcomp":
        near += words.children[parent]
    for subject in _subjects(words, carrier):
        if words.lowers[subject] in _NEGATIVE_SUBJECTS:
            return True
        near += [child for child in words.children[subject] if words.deps[child] in ("det", "preconj")]
    return any(
        (words.deps[child] == "neg" or words.lowers[child] in _NEGATIONS)
        and words.deps[child] != "intj"
        and words.lowers[child + 1 : child + 2] != ["only"]
        for child in near
    )


def _tense(words: Words, chain: list[int], modal: str) -> str:
    first, verb = chain[0], chain[-1]
    if modal:
        return "FUTURE" if modal in _FUTURE else "NONE"
    if words.tags[first] == "TO":
        governor = words.parents[verb]
        going_to = words.lowers[governor] == "going" and words.deps[verb] == "xcomp"
        return "FUTURE" if going_to else "INFINITIVE"
    tense = _TENSE_OF_TAG.get(words.tags[first], "NONE")
    has_subject = any(words.deps[child] == "nsubj" for child in words.children[verb])
    parent = words.parents[verb]
    # spaCy often takes a plain past for a participle, and a present for a base form. Their place gives them away.
    if tense == "PASTPART" and (
        has_subject or parent == verb or (words.deps[verb], words.tags[parent]) == ("conj", "VBD")
    ):
        return "PAST"
    if tense == "NONE" and has_subject and parent == verb:
        return "PRESENT"
    return tense
