"""Which profiles a head gets, going by how its corpus was annotated."""

from collections.abc import Sequence

from temporal_sp.document.kinds import PAIR_TYPES
from temporal_sp.graph.schemes import INTERVAL, START_POINT
from temporal_sp.inference.profile import Profile
from temporal_sp.training.examples import TrainingSet

_WITH_AN_EVENT = PAIR_TYPES[:3]
_EVENTS_ONLY = PAIR_TYPES[:1]

# For the compact scorer's shared outputs. The temperature and the threshold were chosen on our dev documents.
TIMELINE = Profile(
    "timeline",
    "timeline",
    pair_types=_EVENTS_ONLY,
    metric="f1",
    temperature=1.2,
    vague_threshold=0.1,
    candidates="timeline",
    event_finder="timeline",
)


def profile_choices(sets: Sequence[TrainingSet]) -> dict[str, list[Profile]]:
    """For each profile's name, the candidate rules that calibration chooses among. The first name is the default."""
    choices: dict[str, list[Profile]] = {}
    for part in sets:
        for name, rules in _choices(part).items():
            choices[name if name not in choices else f"{part.head}-{name}"] = rules
    return choices


def _choices(part: TrainingSet) -> dict[str, list[Profile]]:
    head, documents = part.head, [parsed.document for parsed in part.train]
    if part.scheme == START_POINT:
        return {head: [Profile(head, START_POINT.name, pair_types=_EVENTS_ONLY, verbs_only=True, metric="f1")]}
    if part.scheme != INTERVAL:
        listed = any(document.pairs is not None for document in documents)
        windows = (1,) if listed else (0, 1)
        return {head: [Profile(head, part.scheme.reference, window, metric="f1") for window in windows]}
    if any(not link.relation.orders for document in documents for link in document.links) and head != "verbclause":
        return {"dense": [Profile(head)], "dense-labels": [Profile(head, metric="accuracy")]}
    if any(document.pairs is not None for document in documents):
        return {head: [Profile(head, metric="accuracy")]}
    return {head: [Profile(head, window=0, pair_types=_WITH_AN_EVENT), Profile(head, window=0), Profile(head)]}
