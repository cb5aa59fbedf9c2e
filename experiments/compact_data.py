"""The corpora that the default model's encoder learns from, parsed, and how much of each an epoch sees."""

from functools import cache

from experiments.lab import documents
from experiments.parses import parsed_corpus
from temporal_sp.graph.schemes import SCHEMES, scheme_of
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.parsing import Parsed
from temporal_sp.training.examples import TrainingSet

# Corpora with a head of their own, and those that teach only the shared outputs.
HEADED = ("tbdense", "te3", "matres", "tdd-man", "omnitemp")
SHARED = ("passages", "whole", "made-up", "narrativetime", "timeset", "caters", "fables", "tdg", "ecbplus")
SHARES = {
    **dict.fromkeys(("te3", "matres"), 0.6),
    **dict.fromkeys(("tbdense", "whole"), 1.2),
    **dict.fromkeys(("timeset", "caters", "fables", "ecbplus"), 0.3),
    "passages": 0.85,
    "tdg": 0.04,
}
# TimeSET has no training split, and we report nothing on it. OmniTemp has no dev split, so 3 of its 20 are held out.
_OMNITEMP_DEV = 3


@cache
def with_our_times(name: str) -> list[Parsed]:
    """Corpora that mark no times, or give them no values, get ours, as raw text will."""
    return [Annotator()(parsed.document, parsed.words) for parsed in parsed_corpus(name) if parsed.document.events]


def training_sets() -> list[TrainingSet]:
    sets = []
    for name in HEADED:
        train = documents(f"{name}:train")
        dev = train[-_OMNITEMP_DEV:] if name == "omnitemp" else documents(f"{name}:dev")
        train = train[:-_OMNITEMP_DEV] if name == "omnitemp" else train
        sets.append(TrainingSet(name, scheme_of(train[0].document.scheme), train, dev))
    for name in SHARED:
        read = documents if name == "narrativetime" else with_our_times
        dev = with_our_times(f"{name}:dev") if name in ("passages", "whole") else []
        sets.append(
            TrainingSet(name, SCHEMES["coarse"], read(f"{name}:{'dev' if name == 'timeset' else 'train'}"), dev)
        )
    return sets
