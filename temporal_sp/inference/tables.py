"""A user's pairs, scores and fixed links, as lists, arrays or data frames, turned into arrays of numbers."""

import logging
from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from temporal_sp.document.records import Link
from temporal_sp.graph.schemes import START_POINT, Scheme
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

_ENDS = ("source", "target")
_MATRES = {"before": "STARTS_BEFORE", "after": "STARTS_AFTER", "equal": "STARTS_WITH"}


def numbered_pairs(pairs: Any, further: Iterable[tuple[Hashable, Hashable]]) -> tuple[list[Hashable], Ints]:
    """The ids, and [pairs, 2] of places among them. Whole numbers keep their order; others go by first mention."""
    if isinstance(pairs, np.ndarray) and pairs.dtype.kind in "iu" and pairs.shape[1:] == (2,) and not further:
        numbers, places = np.unique(pairs, return_inverse=True)
        return numbers.tolist(), places.reshape(-1, 2)
    ends = [end for row in (*rows_of(pairs, "pairs", _ENDS), *further) for end in row]
    try:
        ids: list[Any] = list(dict.fromkeys(ends))
    except TypeError as error:
        raise InputError(f"an id must be hashable, as a number, a string or a tuple is: {error}") from error
    # pandas' own missing value has no truth, but shows itself.
    if any(end is None or repr(end) == "<NA>" or end != end for end in ids):
        raise InputError("a pair lacks one of its ids: it holds None or NaN")
    ids = sorted(ids) if all(isinstance(end, Integral) for end in ids) else ids
    place = {end: number for number, end in enumerate(ids)}
    return ids, np.array([place[end] for end in ends], dtype=np.int64).reshape(-1, 2)


def rows_of(table: Any, what: str, names: tuple[str, ...]) -> list[tuple[Any, ...]]:
    """A data frame gives its columns of these names or, if it has just so many, those in their order."""
    if hasattr(table, "columns"):
        columns = {str(column).strip().lower(): column for column in table.columns}
        chosen = [columns[name] for name in names] if columns.keys() >= set(names) else list(table.columns)
        if len(chosen) != len(names):
            raise InputError(f"{what} needs the columns {', '.join(names)}; it has {', '.join(columns)}")
        return list(zip(*(table[column] for column in chosen), strict=True))
    try:
        given = np.asarray(table).tolist() if hasattr(table, "__array__") else table
        rows = [() if isinstance(row, str | bytes) else tuple(row) for row in given]
    except TypeError as error:
        raise InputError(f"each row of {what} must be ({', '.join(names)}): {error}") from error
    if (bad := next((number for number, row in enumerate(rows) if len(row) != len(names)), None)) is not None:
        raise InputError(f"row {bad} of {what} must be ({', '.join(names)})")
    return rows


def score_array(scores: Any, pairs: int, scheme: Scheme) -> Floats:
    """[pairs, labels], in the scheme's order."""
    width, names = len(scheme.labels), ", ".join(label.lower() for label in scheme.labels)
    columns = _label_columns(list(getattr(scores, "columns", scores if isinstance(scores, Mapping) else ())), scheme)
    try:
        values = np.asarray([scores[name] for name in columns.values()] if columns else scores, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"scores must be numbers, one for each pair and label ({names}): {error}") from error
    if columns and values.ndim == 2:
        given, values = values.T, np.full((values.shape[1], width), -np.inf)
        values[:, list(columns)] = given
    if not pairs and not values.size:
        return np.zeros((0, width))
    if values.shape != (pairs, width):
        raise InputError(f"scores must have shape [{pairs}, {width}] ({names}), not {list(values.shape)}")
    if len(bad := np.flatnonzero(~np.isfinite(values.max(axis=1)))):
        raise InputError(f"row {bad[0]} of scores holds NaN or +inf, or rules out every label")
    return values


def _label_columns(columns: list[Any], scheme: Scheme) -> dict[int, Any]:
    """The column of each label that has one. Columns that are not all labels go by place, unless a name says no."""
    columns = [column for column in columns if str(column).strip().lower() not in _ENDS]
    labels, names = [_named(column, scheme) for column in columns], ", ".join(scheme.labels).lower()
    found = {label: column for label, column in zip(labels, columns, strict=True) if label is not None}
    if len(found) < len(labels) - labels.count(None):
        raise InputError(f"scores has two columns for one label: {', '.join(map(str, columns))}")
    if None not in labels or len(found) == len(scheme.labels):
        return found
    unknown = columns[labels.index(None)]
    if len(labels) != len(scheme.labels) or any(label not in (None, place) for place, label in enumerate(labels)):
        raise InputError(
            f"the column {unknown!r} of scores is no label of {scheme}; name them {names}, or give scheme="
        )
    if isinstance(unknown, str):
        log.warning("the column %r of scores is no label, so the columns are taken to be %s", unknown, names)
    return dict(enumerate(columns))


def _named(name: object, scheme: Scheme) -> int | None:
    aliases = _MATRES if scheme == START_POINT else {}
    label = scheme.get(aliases.get(str(name).strip().lower(), str(name)))
    return None if label is None else scheme.labels.index(label)


def fixed_links(fixed: Any, scheme: Scheme) -> tuple[list[tuple[Hashable, Hashable]], list[int]]:
    """Their pairs and label numbers, from links, rows of (source, target, label), or a mapping from pair to label."""
    if isinstance(fixed, Mapping):
        fixed = [(*pair, label) for pair, label in zip(rows_of(fixed, "fixed", _ENDS), fixed.values(), strict=True)]
    elif isinstance(fixed, Iterable) and not hasattr(fixed, "columns"):
        fixed = [row.edge if isinstance(row, Link) else row for row in fixed]
    rows, labels = [] if fixed is None else rows_of(fixed, "fixed", (*_ENDS, "relation")), []
    for *_, label in rows:
        number = (
            int(label) if isinstance(label, Integral) and 0 <= int(label) <= scheme.vague else _named(label, scheme)
        )
        labels.append(scheme.labels.index(scheme[label]) if number is None else number)
    return [(source, target) for source, target, _ in rows], labels
