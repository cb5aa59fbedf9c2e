"""A timeline, or one document, as one HTML file that needs no network, and as the same view inside a notebook."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files
from string import Template

from temporal_sp.document.network import link_graph, network
from temporal_sp.document.records import Document
from temporal_sp.reasoning.arrangement import caveats
from temporal_sp.reasoning.checking import Report, contradiction_report
from temporal_sp.reasoning.timeline.building import build_timeline
from temporal_sp.reasoning.timeline.records import Timeline
from temporal_sp.reasoning.wording import counted, one_line
from temporal_sp.runtime.errors import InputError
from temporal_sp.views.page.content import page_data
from temporal_sp.views.timeline.wording import title

MAX_ROWS = 20_000
MAX_LINKS = 100_000
_SCRIPTS = ("elements", "lookup", "corrections", "filters", "overview", "source", "details", "rows", "exports", "page")
_NOT_IN_HTML = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f\ud800-\udfff]")
_FILES_NAMED = 20


def write_timeline_page(timeline: Timeline) -> bytes:
    """UTF-8 HTML that opens on the timeline's entries. It also holds those left out as minor or unreal, if they fit."""
    if len(timeline.entries) > MAX_ROWS:
        raise InputError(
            f"{len(timeline.entries):,} events are too many for a page, which holds {MAX_ROWS:,}; choose fewer with "
            "--key, --about, --since or --until, or write a table"
        )
    held = timeline.eligible if timeline.whole and len(timeline.eligible) <= MAX_ROWS else frozenset(timeline.numbers)
    notices = [_skipped(timeline)]
    for name, document in timeline.sources.items():
        notices += [_notice(f"{one_line(timeline.files[name])}: {caveat}") for caveat in caveats(document)]
    return _page(timeline, held, notices, with_links=False)


def write_page(document: Document) -> bytes:
    """The page of all a document's events, each with its own links. Raises InputError past MAX_ROWS or MAX_LINKS."""
    if len(document.events) > MAX_ROWS or len(document.edges) > MAX_LINKS:
        raise InputError(
            f"{one_line(document.id)}: {len(document.events):,} events with {len(document.edges):,} links are too many "
            f"for a page, which holds {MAX_ROWS:,} and {MAX_LINKS:,}; use --format table or csv, or split the text"
        )
    report = contradiction_report(document, links := link_graph(document))
    unused = network(document, links).unused if report.consistent else []
    timeline = build_timeline([(document.id, document)])
    notices = [*map(_notice, caveats(document, unused)), _contradiction(report)]
    return _page(timeline, frozenset(timeline.numbers), notices, with_links=True)


def notebook_timeline(timeline: Timeline) -> str:
    return _framed(title(timeline), lambda: write_timeline_page(timeline))


def notebook_view(document: Document) -> str:
    return _framed(f"Timeline of {one_line(document.id)}", lambda: write_page(document))


def _framed(name: str, write: Callable[[], bytes]) -> str:
    """The page in a frame of its own, so that its styles and the notebook's stay apart."""
    try:
        page = write().decode()
    except InputError as error:
        return f"<p>{_as_text(str(error))}</p>"
    return (
        f'<iframe title="{_as_text(name)}" sandbox="allow-scripts allow-downloads allow-forms allow-modals" '
        f'style="width:100%;height:720px;border:1px solid #8884" srcdoc="{escape(page)}"></iframe>'
    )


def _page(timeline: Timeline, held: frozenset[str], notices: Sequence[str], with_links: bool) -> bytes:
    style, script = _asset("page.css"), "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    page = Template(_asset("page.html")).substitute(
        # The browser runs this one script and loads nothing, whatever the text holds.
        policy=f"default-src 'none'; form-action 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
        title=_as_text(title(timeline)),
        notices="".join(notices),
        data=json.dumps(page_data(timeline, held, with_links), separators=(",", ":")).replace("<", "\\u003c"),
        style=style,
        script=script,
    )
    return page.encode()


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _as_text(text: str) -> str:
    return escape(_NOT_IN_HTML.sub(" ", text))


def _notice(text: str, items: Sequence[str] = (), name: str = "") -> str:
    listed = f"<ol>{''.join(f'<li>{_as_text(item)}</li>' for item in items)}</ol>" if items else ""
    named = f' id="{name}"' if name else ""
    return f'<div class="notice"{named}>{_as_text(text)}{listed}</div>'


def _skipped(timeline: Timeline) -> str:
    items = [one_line(f"{each.file}: {each.cause}", 400) for each in timeline.skipped[:_FILES_NAMED]]
    items += [f"and {len(timeline.skipped) - len(items):,} more"] * (len(timeline.skipped) > len(items))
    return _notice(f"{counted(len(timeline.skipped), 'file')} could not be read:", items, "skipped") if items else ""


def _contradiction(report: Report) -> str:
    text = "These links cannot all be true. The order below leaves out the least trusted, to mend that."
    return "" if report.consistent else _notice(text, list(map(str, report.cycle)), "contradiction")
