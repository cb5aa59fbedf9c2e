"""An event's status, from a model's chances and from the words that tell a plan from a possibility."""

from temporal_sp.language.grammar import grammar
from temporal_sp.language.parsing import Words

_PLANNING = frozenset(
    """agree aim arrange ask book commit decide demand due instruct intend order plan pledge prepare promise propose
    recommend request require resolve schedule set slate undertake vow""".split()
)
_CONDITIONS = {"if", "unless", "whether"}
# To hide an event that happened costs more than to show one that did not, so the others need this much.
_SURE_UNREAL = 0.55


def status_of(words: Words, token: int, happened: float, denied: float, unrealised: float) -> str:
    if 1 - happened < _SURE_UNREAL:
        return "happened"
    if denied > unrealised:
        return "denied"
    return "planned" if _is_planned(words, token) else "possible"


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
