"""A document as one HTML file that needs no network, and as the same view inside a notebook."""

import hashlib
import json
from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template

from temporal_sp.document.records import Document
from temporal_sp.reasoning.arrangement import arranged, caveats
from temporal_sp.reasoning.checking import Report
from temporal_sp.reasoning.wording import counted, one_line, period_name
from temporal_sp.runtime.errors import InputError
from temporal_sp.views.page.content import SLIDER_STEP, as_text, marked_text, page_data

MAX_ENTITIES = 3_000
MAX_LINKS = 100_000


def write_page(document: Document) -> bytes:
    """UTF-8 HTML. Raises InputError past MAX_ENTITIES events and times, or MAX_LINKS links."""
    links = len(document.edges)
    if len(document.nodes) > MAX_ENTITIES or links > MAX_LINKS:
        raise InputError(
            f"{one_line(document.id)}: {len(document.nodes):,} events and times with {links:,} links are too many for "
            f"a page, which holds {MAX_ENTITIES:,} and {MAX_LINKS:,}; use --format table or csv, or split the text"
        )
    line = arranged(document)
    style, script = _asset("page.css"), _asset("reasoning.js") + _asset("page.js")
    created = document.periods.get(document.dct.id) if document.dct else None
    facts = [counted(len(document.events), "event"), counted(len(document.timexes), "time"), counted(links, "link")]
    facts += [f"written {period_name(created)}"] if created else []
    notices = [f'<p class="notice">{as_text(caveat)}</p>' for caveat in caveats(document, line.unused_values)]
    page = Template(_asset("page.html")).substitute(
        # The browser runs this one script and loads nothing, whatever the text holds.
        policy=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
        title=as_text(one_line(document.id)),
        facts=" · ".join(facts),
        notices="".join(notices) + _contradiction(line.report),
        text=marked_text(document),
        step=SLIDER_STEP,
        data=json.dumps(page_data(document, line), separators=(",", ":")).replace("<", "\\u003c"),
        style=style,
        script=script,
    )
    return page.encode()


def notebook_view(document: Document) -> str:
    """The page in a frame of its own, so that its styles and the notebook's stay apart."""
    try:
        page = write_page(document).decode()
    except InputError as error:
        return f"<p>{as_text(str(error))}</p>"
    return (
        f'<iframe title="Timeline of {as_text(one_line(document.id))}" sandbox="allow-scripts" '
        f'style="width:100%;height:640px;border:1px solid #8884" srcdoc="{escape(page)}"></iframe>'
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _contradiction(report: Report) -> str:
    if report.consistent:
        return ""
    items = "".join(f"<li>{as_text(str(step))}</li>" for step in report.cycle)
    return (
        '<div class="notice" id="contradiction" tabindex="0"><strong>These links cannot all be true</strong>, so no '
        "order or dates are drawn. <code>tsp check --repair</code> removes the fewest that mend it."
        f"<ol>{items}</ol></div>"
    )
