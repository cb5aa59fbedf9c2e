"""The formats that we read and write, and the views that we write for people. The command line reads this table."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.registry import Registry


@dataclass(frozen=True)
class Format:
    """A kind of file. Its functions are named as `module:name`, and imported when they are needed.

    `reader` takes a `File` and returns its `Document` or, with `several`, an iterator of `Source`s. `opening` is a
    pattern for its first bytes, by which it is known where the suffix says nothing. `writer` takes a `Document` and
    returns bytes; several of those can follow each other in one file if the format `joins`. In a folder, the files
    of an `optional` format are read only if `ReadOptions.include` asks for them.

    The rest is for annotation tools. A file with the suffix of the format `within` is of this one if it has its
    `opening`. So is a JSON object that has its `key` and no text, and `record` reads that. `files` takes a `Document`
    and a name, and returns bytes by file name, the annotations first; `configuration` does the same for an
    `Inventory`. In a folder, all documents go into the one file `bundle`. `scheme` is the only one that it can hold.
    """

    suffixes: tuple[str, ...]
    reader: str | None = None
    writer: str | None = None
    several: bool = False
    opening: bytes | None = None
    joins: bool = False
    optional: bool = False
    within: str | None = None
    record: str | None = None
    key: str | None = None
    files: str | None = None
    configuration: str | None = None
    bundle: str | None = None
    scheme: str | None = None


_XML_ROOT = rb"(?s)(?:\s|<\?[^>]*>|<!--(?:(?!-->).)*-->)*+<"
FORMATS = Registry[Format](
    "format",
    "formats",
    {
        "tml": Format(
            (".tml", ".xml", ".timeml"),
            "temporal_sp.formats.timeml.reader:read_timeml_file",
            "temporal_sp.formats.timeml.writer:write_timeml",
            opening=rb"\s*<(\?xml|!DOCTYPE(?!\s+html)|TimeML|DOC\b|TEXT\b)",
        ),
        "text": Format((".txt", ".text"), "temporal_sp.formats.text:read_plain_text"),
        "json": Format(
            (".json", ".jsonl", ".ndjson"),
            "temporal_sp.formats.json_files:json_sources",
            "temporal_sp.formats.json_document:write_json",
            several=True,
            opening=rb'\s*(\[\s*)?\{\s*"',
            joins=True,
        ),
        "markdown": Format((".md", ".markdown"), "temporal_sp.formats.markdown:read_markdown", optional=True),
        "html": Format(
            (".html", ".htm", ".xhtml"),
            "temporal_sp.formats.html:read_html",
            opening=rb"\s*<(!DOCTYPE\s+)?html\b",
            optional=True,
        ),
        "word": Format(
            (".docx", ".docm"),
            "temporal_sp.formats.word:read_word",
            opening=rb"(?s)PK\x03\x04.*word/document",
            optional=True,
        ),
        "pdf": Format((".pdf",), "temporal_sp.formats.pdf.reader:read_pdf", opening=rb"%PDF-", optional=True),
        "mail": Format(
            (".eml",),
            "temporal_sp.formats.mail.reader:read_mail",
            opening=rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*){0,200}(Message-ID|MIME-Version):",
            optional=True,
        ),
        "mbox": Format(
            (".mbox",),
            "temporal_sp.formats.mail.reader:mailbox_sources",
            several=True,
            opening=rb"From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d.*\n[\w-]+:",
            optional=True,
        ),
        "brat": Format(
            (".ann",),
            "temporal_sp.formats.brat.reader:read_brat",
            files="temporal_sp.formats.brat.writer:files",
            configuration="temporal_sp.formats.brat.writer:configuration",
        ),
        "anafora": Format(
            (".xml",),
            "temporal_sp.formats.anafora.reader:read_anafora",
            within="tml",
            opening=_XML_ROOT + rb"data\b.*<annotations\b",
            files="temporal_sp.formats.anafora.writer:files",
            configuration="temporal_sp.formats.anafora.writer:configuration",
        ),
        "xmi": Format(
            (".xmi", ".xml"),
            "temporal_sp.formats.xmi.reader:read_xmi",
            within="tml",
            opening=_XML_ROOT + rb"\w+:XMI\b",
            files="temporal_sp.formats.xmi.writer:files",
            configuration="temporal_sp.formats.xmi.writer:configuration",
        ),
        "maven": Format(
            (".jsonl", ".json"),
            "temporal_sp.formats.json_files:json_sources",
            several=True,
            joins=True,
            record="temporal_sp.formats.maven.reader:from_record",
            key="tokens",
            files="temporal_sp.formats.maven.writer:files",
            bundle="maven.jsonl",
            scheme="maven",
        ),
        "label-studio": Format(
            (".json", ".jsonl"),
            "temporal_sp.formats.json_files:json_sources",
            several=True,
            joins=True,
            record="temporal_sp.formats.label_studio.reader:from_task",
            key="data",
            files="temporal_sp.formats.label_studio.writer:files",
            configuration="temporal_sp.formats.label_studio.writer:configuration",
            bundle="tasks.json",
        ),
        "pairs": Format((".tsv",), writer="temporal_sp.formats.pair_list:write_pair_list", joins=True),
    },
)
VIEWS = Registry[Format](
    "view",
    "views",
    {
        "table": Format((".txt",), writer="temporal_sp.views.table:write_table", joins=True),
        "csv": Format((".csv",), writer="temporal_sp.views.csv_rows:write_csv", joins=True),
        "dot": Format((".dot", ".gv"), writer="temporal_sp.views.dot:write_dot"),
        "html": Format((".html", ".htm"), writer="temporal_sp.views.page.render:write_page"),
    },
)
# Their writers take a `Timeline`.
TIMELINE_VIEWS = Registry[Format](
    "view of a timeline",
    "timeline_views",
    {
        "table": Format((".txt",), writer="temporal_sp.views.timeline.table:write_table"),
        "markdown": Format((".md", ".markdown"), writer="temporal_sp.views.timeline.markdown:write_markdown"),
        "csv": Format((".csv",), writer="temporal_sp.views.timeline.csv_rows:write_csv"),
        "json": Format((".json",), writer="temporal_sp.views.timeline.json_view:write_json"),
        "xlsx": Format((".xlsx",), writer="temporal_sp.views.timeline.excel:write_excel"),
        "docx": Format((".docx",), writer="temporal_sp.views.timeline.word:write_word"),
        "ics": Format((".ics", ".ical"), writer="temporal_sp.views.timeline.ics:write_ics"),
        "html": Format((".html", ".htm"), writer="temporal_sp.views.page.render:write_timeline_page"),
    },
)


def readable() -> Iterator[str]:
    return (name for name, known in FORMATS.items() if known.reader)


def writable() -> Iterator[str]:
    return (name for registry in (FORMATS, VIEWS) for name, known in registry.items() if known.writer)


def exportable() -> Iterator[str]:
    """What `tsp convert` writes."""
    return (name for name, known in FORMATS.items() if known.writer or known.files)


def output_format(name: str) -> Format:
    if name not in writable():
        raise InputError(f"no format is called {name!r}; choose from {', '.join(writable())}")
    return FORMATS[name] if name in FORMATS and FORMATS[name].writer else VIEWS[name]


def read_as(path: PurePath) -> str | None:
    """The format that a file of this suffix is read as."""
    return next((name for name in readable() if path.suffix.lower() in FORMATS[name].suffixes), None)


def written_as(path: PurePath) -> str | None:
    """The format or view that a file of this suffix is written as."""
    return next((name for name in writable() if path.suffix.lower() in output_format(name).suffixes), None)
