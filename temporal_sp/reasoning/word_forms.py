"""Matching words without a parser: "fail" with "failed" and "failure", and the words that mark a story."""

import re
from functools import lru_cache

_FAMILIES = """
    die death dead dying | bear born birth | marry marriage wed wedding | admit admission | submit submission
    permit permission | decide decision | collide collision | explode explosion | invade invasion | suspend suspension
    expand expansion | extend extension | divide division | revise revision | conclude conclusion | receive receipt
    lose loss lost | sell sale sold | buy bought purchase acquire acquisition | pay paid payment | fly flew flown flight
    flee fled | fall fell fallen | rise rose risen | ring rang rung | sink sank sunk | win won victory | shoot shot
    fight fought | meet met | leave left | begin began begun start | break broke broken | steal stole stolen theft
    write wrote written | send sent | find found | take took taken | give gave given | go went gone | come came
    run ran | build built | hold held | strike struck | see saw seen | tell told | say said | make made | get got
    speak spoke spoken speech | withdraw withdrew withdrawn withdrawal | grow grew grown growth | burn burnt
    freeze froze frozen | drive drove driven | catch caught | bring brought | choose chose chosen choice | lead led
    destroy destruction | describe description | prescribe prescription | diagnose diagnosis | analyse analyze analysis
    publish publication | apply application | notify notification | cancel cancellation | complain complaint
    respond response | succeed success | resolve resolution | reduce reduction | produce production | deny denial
    introduce introduction | injure injury | earthquake quake temblor | murder slay slain | bury burial
"""
_FIRST_OF_FAMILY = {word: family.split()[0] for family in re.split(r"[|\n]", _FAMILIES) for word in family.split()}
_ENDINGS = re.compile(
    r"(?<=\w{3})(?:at(?:e|es|ed|ing|ions?)|ions?|ments?|ances?|ures?|als?|ings?|i?ed|i?es|(?<!s)s|[ey])$"
)
_WORD = re.compile(r"\d[\d,.:]*\d|[^\W_]+")
_COMMON = frozenset(
    """a about after again against all also an and any are as at be because been before being between both but by can
    could did do does down during each first for from had has have he her here him his how i if in into is it its just
    last later like may me might more most much must my new no not now of off on once one only or other our out over own
    s said same say says shall she should since so some still such t than that the their them then there these they this
    those through time to too under until up us very was we were what when where which while who whom why will with
    would year years you your""".split()
)


@lru_cache(maxsize=2**16)
def family(word: str) -> str:
    """What the forms of a word, and the nouns made from it, have in common. It need not be a word."""
    word = word.casefold()
    forms = (
        word,
        word.removesuffix("s"),
        *(word.removesuffix(end) + add for end in ("ed", "ing") for add in ("", "e")),
    )
    word = next((_FIRST_OF_FAMILY[form] for form in forms if form in _FIRST_OF_FAMILY), word)
    for _ in range(2):
        word = _ENDINGS.sub("", word)
    word = _FIRST_OF_FAMILY.get(undoubled := re.sub(r"([bdgmnprt]|(?<=\w{4})l)\1$", r"\1", word), undoubled)
    return _ENDINGS.sub("", word)


def families(text: str) -> list[str]:
    return [family(word) for word in _WORD.findall(text)]


def content_words(text: str) -> list[str]:
    """The families of the words that are not in every text."""
    return [family(word) for word in _WORD.findall(text) if word.lower() not in _COMMON]


def names(text: str) -> frozenset[str]:
    """Numbers, and the words with a capital that do not open the text."""
    found = (
        match[0] for match in _WORD.finditer(text) if match[0][0].isdigit() or (match.start() and match[0][0].isupper())
    )
    return frozenset(family(word) for word in found if word.lower() not in _COMMON)
