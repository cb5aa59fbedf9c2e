"""The model that a command line names, and the timeline of the documents that it names."""

import logging
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from temporal_sp.cli.options import usage
from temporal_sp.cli.progress import with_progress

if TYPE_CHECKING:
    from temporal_sp.formats.source import Source
    from temporal_sp.model.model import Model
    from temporal_sp.reasoning.timeline.records import Timeline

log = logging.getLogger(__name__)


def named_model(given: Mapping[str, Any]) -> "Model":
    from temporal_sp.model.file import model_path
    from temporal_sp.model.model import load

    with usage():
        model_path(given["model_name"] or "default")
    model = load(given["model_name"] or "default", spacy_model=given["spacy_model"])
    with usage():
        model.profile_named(given["profile"])
    return model


def timeline_of(sources: Iterable["Source"], given: Mapping[str, Any]) -> "Timeline":
    """Of every event. Each file that is skipped is named as it comes."""
    from temporal_sp.model.timelines import Preparer, file_name, prepared, read_edits, whole_timeline
    from temporal_sp.runtime.failures import Failure
    from temporal_sp.runtime.workers.pool import Workers

    with usage():
        edits = read_edits(given.get("edits"))
    preparer = Preparer(named_model(given), {key: given[key] for key in ("profile", "date_order")})
    results = []
    for source, result in with_progress(prepared(sources, preparer, Workers(given["jobs"], given["scheduler"]))):
        if isinstance(result, Failure):
            log.error("%s", result.message(source.name))
        results.append((file_name(source), result))
    return whole_timeline(results, edits, given.get("show_zone"))
