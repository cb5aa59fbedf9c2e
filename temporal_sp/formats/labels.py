"""What the labels in a file mean, and the stop where most of them mean nothing."""

from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches

from temporal_sp.graph.relations import Label, Relation
from temporal_sp.graph.schemes import INTERVAL, SCHEMES, START_POINT, Scheme, label_key
from temporal_sp.runtime.errors import InputError

_SAY_NOTHING = ("NONE", "UNKNOWN", "VAGUE", "")
_MOST_NAMED = 5


def label_named(name: str, scheme: Scheme | None) -> Label | None:
    """The scheme's label of this name or, without a scheme of the user's, the `Relation`."""
    key = label_key(name)
    label = scheme.get(key) if scheme and scheme != INTERVAL else Relation.__members__.get(key)
    return label or ((scheme or INTERVAL).labels[-1] if key in _SAY_NOTHING else None)


def implied_scheme(labels: Iterable[Label]) -> str:
    """The built-in scheme of a file that names none."""
    definite = {label for label in labels if label.orders}
    if definite.isdisjoint(START_POINT.definite):
        return INTERVAL.name
    return START_POINT.name if definite <= set(START_POINT.definite) else "timeline"


def listed(counts: Counter[str]) -> str:
    return ", ".join(name for name, _ in counts.most_common(_MOST_NAMED)) + ", ..." * (len(counts) > _MOST_NAMED)


def require_known(name: str, known: Counter[str], unknown: Counter[str], scheme: Scheme | None) -> None:
    """Read as vague, such labels would all be equal, and no link could be wrong or contradict another."""
    if unknown.total() <= known.total():
        return
    names = [str(label) for label in (scheme.labels if scheme else Relation)]
    # One slip of the fingers is no other set of labels.
    if unknown.total() == 1 and get_close_matches(label_key(min(unknown)), names, 1, 0.82):
        return
    what = f"labels of the scheme {scheme}" if scheme else "TimeML relations"
    fitting = [other for other in SCHEMES if all(label_named(label, SCHEMES[other]) for label in known + unknown)]
    hint = f" (they are in {' and in '.join(fitting)})" if fitting else ""
    raise InputError(
        f"{name}: {unknown.total():,} of {(known + unknown).total():,} labels are no {what}: {listed(unknown)}; "
        f"say what they mean with --scheme NAME|FILE{hint}"
    )
