"""Features that a tool has no field for, kept in a free note as `name=value; name=value`."""

import re
from collections.abc import Mapping

_PART = re.compile(r"\s*(\w+)\s*=\s*(.*?)\s*")


def as_note(features: Mapping[str, object]) -> str:
    return "; ".join(f"{name}={' '.join(str(value).replace(';', ' ').split())}" for name, value in features.items())


def from_note(note: str) -> dict[str, str]:
    """An annotator's own words come under `note`."""
    parts = ((_PART.fullmatch(part), part.strip()) for part in note.split(";") if part.strip())
    return {found[1] if found else "note": found[2] if found else part for found, part in parts}
