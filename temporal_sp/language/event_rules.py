"""Rules for events that newswire has too few of: doubtful words in telling places, and hyphenated words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from temporal_sp.language.event_words import noun_kind
from temporal_sp.language.parsing import Words
from temporal_sp.runtime.arrays import Bools

# A hint settles only scores above this, so that it does not overrule a model that was taught other conventions.
DOUBTFUL = -2.5

_TEMPORAL_PREPOSITIONS = {"after", "before", "during", "following", "since", "until"}
_VERBS_OF_HAPPENING = {"begin", "erupt", "happen", "last", "occur", "perform", "undergo"}
_FINITE = {"MD", "VBD", "VBP", "VBZ"}
_PREFIXES = {"co", "de", "pre", "re", "un"}
_PARTICLES = {"back", "down", "downs", "in", "ins", "off", "offs", "out", "outs", "over", "up", "ups"}
_BEFORE_A_MODIFIER = ("DT", "JJ", "PRP$", "POS", "IN", "CD")


def hinted(words: Words, token: int) -> bool:
    """Whether a word stands where events stand."""
    tag, dependency, parent = words.tags[token], words.deps[token], words.parents[token]
    if tag in ("NN", "NNS"):
        if dependency in ("ROOT", "advcl"):
            # A noun with a subject is a mistagged verb: "when the fuel line froze".
            return any(words.deps[child] == "nsubj" for child in words.children[token])
        kind = noun_kind(words.lemmas[token])
        # "A fire destroyed the choir", "before admission", "underwent surgery"
        if kind == "happening" and tag == "NN" and dependency.startswith("nsubj"):
            return True
        governed = words.lowers[parent] in _TEMPORAL_PREPOSITIONS or words.lemmas[parent] in _VERBS_OF_HAPPENING
        return governed and kind in ("happening", "act or result")
    sentence = words.sentences[token]
    if tag in ("VBN", "JJ") and words.lowers[token].endswith("ed") and token == bisect_left(words.sentences, sentence):
        # Notes drop their subjects: "Discharged home on day 5."
        return _FINITE.isdisjoint(words.tags[token : bisect_right(words.sentences, sentence)])
    return False


def event_spans(words: Words, events: list[int], free: Bools) -> list[tuple[int, int, int]]:
    """The main, first and last token of each event, in text order, given the tokens that the model chose.

    The pieces of a prefixed word mislead the parser and the model alike, so a rule adds those that were missed.
    """
    spans = {token: (token, token) for token in events}
    joined = -1
    for hyphen in _hyphens(words):
        left, right = hyphen - 1, hyphen + 1
        if left == joined or not free[left : right + 1].all():
            continue
        if words.lowers[left] in _PREFIXES and (right in spans or _is_prefixed_event(words, left, right)):
            main = right
        elif words.lowers[right] in _PARTICLES and (left in spans or right in spans or _is_listed(words, left, right)):
            main = left
        else:
            continue
        spans.pop(left, None)
        spans.pop(right, None)
        spans[main], joined = (left, right), right
    return [(main, *spans[main]) for main in sorted(spans)]


def _hyphens(words: Words) -> Iterator[int]:
    for token in (token for token, text in enumerate(words.texts) if text == "-" and 0 < token < len(words) - 1):
        if words.ends[token - 1] == words.starts[token] and words.ends[token] == words.starts[token + 1]:
            yield token


def _is_prefixed_event(words: Words, prefix: int, stem: int) -> bool:
    """True of "she was re-elected" and "her re-election", but not of "a pre-existing condition"."""
    before = words.tags[prefix - 1] if prefix else ""
    if words.tags[stem].startswith("VB") or words.lowers[stem].endswith("ed"):
        return not (_noun_follows(words, stem) and before.startswith(_BEFORE_A_MODIFIER))
    return words.lowers[prefix] == "re" and (before in ("TO", "MD") or noun_kind(words.lemmas[stem]) == "happening")


def _is_listed(words: Words, left: int, particle: int) -> bool:
    """Whether it is a listed noun but for the hyphen, as "sell-off" is, and modifies no other noun."""
    closed_up = words.lowers[left] + words.lowers[particle].removesuffix("s")
    return noun_kind(closed_up) == "happening" and not _noun_follows(words, particle)


def _noun_follows(words: Words, token: int) -> bool:
    return token + 1 < len(words) and words.tags[token + 1].startswith(("NN", "JJ"))
