"""A timeline as JSON."""

import json

from temporal_sp.reasoning.timeline.records import Timeline


def write_json(timeline: Timeline) -> bytes:
    return json.dumps(timeline.to_json(), ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
