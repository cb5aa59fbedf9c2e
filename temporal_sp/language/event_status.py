"""An event's status, from a model's chances and from the words that tell a plan from a possibility."""

import re
from collections.abc import Sequence

from temporal_sp.document.records import Document
from temporal_sp.language.grammar import grammar
from temporal_sp.language.parsing import Words
from temporal_sp.language.times.layout import Layout

_PLANNING = frozenset(
    """agree aim arrange ask book commit decide demand due instruct intend order plan pledge prepare promise propose
    recommend request require resolve schedule set slate undertake vow""".split()
)
_PLANS = re.compile(r"\b(action (items|plan)|next steps|to[- ]?dos?|recommendations|future work)\b", re.IGNORECASE)
_NOBODY = ("nobody", "nothing", "none")
_CONDITIONS = {"if", "unless", "whether"}
# The chance of not having happened from which an event is marked so. Chosen on dev documents.
_SURE_UNREAL = 0.35


def lists_of_plans(document: Document) -> list[range]:
    """The sections under such headings as "Action items", as offsets."""
    headings = [b for b in document.blocks if b.kind == "heading" and _PLANS.search(document.text, b.start, b.end)]
    layout = Layout(document) if headings else None
    return [range(block.start, layout.section_end(block)) for block in headings if layout]


def status_of(words: Words, token: int, chances: Sequence[float], among_plans: bool = False) -> str:
    """`chances` are those of happened, denied and unrealised. Among plans, only a past tense tells what happened."""
    happened, denied, unrealised = chances
    if among_plans and not any(_is_past(words, above) for above in words.ancestors(token)):
        return "planned"
    if words.tags[token] == "VBD" and any(words.lowers[c] in _NOBODY for c in words.children[token] if c < token):
        return "denied"
    if 1 - happened < _SURE_UNREAL or (
        denied > unrealised and words.lowers[token + 1 : token + 3] == ["not", "guilty"]
    ):
        return "happened"
    if denied > unrealised:
        return "denied"
    return "planned" if _is_planned(words, token) else "possible"


def _is_past(words: Words, token: int) -> bool:
    found = grammar(words, token)
    return words.tags[token].startswith("VB") and (found.tense == "PAST" or found.aspect == "PERFECTIVE")


def _is_planned(words: Words, token: int) -> bool:
    """By the nearest word above it that tells: "will", a verb of planning, or an order such as "Add an alert"."""
    for above in words.ancestors(token):
        found, children = grammar(words, above), words.children[above]
        if any(words.lowers[child] in _CONDITIONS for child in children):
            return False
        if (
            found.tense == "FUTURE"
            or found.modality in ("must", "should")
            or (above != token and words.lemmas[above] in _PLANNING)
        ):
            return True
        if found.modality:
            return False
    return words.tags[above] == "VB" and not any(words.deps[child].startswith("nsubj") for child in children)
