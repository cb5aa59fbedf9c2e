"""One story, saved in every format and by real programs, gives the same events, dates and order."""

import shutil
import subprocess
import textwrap
from dataclasses import replace
from email.message import EmailMessage

import docx
import pytest

import temporal_sp as tsp

TITLE, DATE = "Flood at the mill", "7 March 2024"
OPENING = (
    "The main pump failed on 4 March 2024 after a bearing overheated. Water filled the cellar before the night "
    "watchman noticed the difficulty, and he telephoned the office. The engineers arrived on Tuesday and inspected "
    "the flooded machinery, which the owners had installed in 1998. They ordered a replacement "
    "from the manufacturer, who delivered it yesterday. The insurers opened a two-week investigation and "
    "interviewed the staff."
)
ITEMS = ("09:10: the crew drained the cellar", "11:45: an electrician replaced the switchboard", "The mill reopened")
ROWS = (("5 March 2024", "The council closed the road"), ("6 March 2024", "Inspectors tested the water and left"))
CLOSING = "The owners thanked the crew, and the council promised a new drain."
NOTE = "The previous drain collapsed in 2019."
LISTING = "DELETE FROM alarms WHERE raised = 2021"

TEXT = "\n\n".join(
    [
        TITLE,
        textwrap.fill(OPENING, 72),
        "Repairs",
        "\n".join(f"- {item}" for item in ITEMS),
        "\n".join(f"| {day} | {what} |" for day, what in ROWS),
        CLOSING,
        NOTE,
    ]
)
MARKDOWN = f"""---
title: "{TITLE}"
date: 2024-03-07
---

{OPENING.replace("failed", "*failed*").replace("the office", "[the office][1]")}

## Repairs

{chr(10).join(f"1. {item}" for item in ITEMS)}

{" | ".join(ROWS[0])}
--- | ---
{" | ".join(ROWS[1])}

{CLOSING}[^a]

    {LISTING}

[^a]: {NOTE}

[1]: https://example.org/2020/01/02/closed
"""
BODY = f"""<h1>{TITLE}</h1><p class=story>{OPENING.replace("failed", "<em>failed</em>")}</p><h2>Repairs</h2>
<ul>{"".join(f"<li>{item}" for item in ITEMS)}</ul>
<table border=1 width=360>{"".join(f"<tr><td nowrap>{day}<td>{what}" for day, what in ROWS)}</table>
<p>{CLOSING}<sup><a href="#fn1">1</a></sup></p><pre>{LISTING}</pre>
<p id=fn1 style="font-size: 75%"><sup>1</sup> {NOTE}</p>"""
HTML = f"""<!DOCTYPE html><meta charset=utf-8><title>Mill closed in 2001</title>
<meta property="article:published_time" content="2024-03-07T00:00:00+01:00">
<style>.story {{ columns: 2; text-align: justify }} @media print {{ nav, footer {{ display: none }} }}</style>
<script>loaded("3 May 2001")</script><nav><a href="/">Fires that broke out in 2020</a></nav>{BODY}
<footer>Founded in 1850.</footer>"""
NAMESPACES = " ".join(
    f'xmlns:{name.partition("=")[0]}="urn:oasis:names:tc:opendocument:xmlns:{name.rpartition("=")[2]}:1.0"'
    for name in ("office", "text", "table", "style", "fo=xsl-fo-compatible")
)
CELLS = [[f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in row] for row in ROWS]
# Small pages, so that the story runs over several of them, under a running head and above a page number.
OPEN_DOCUMENT = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {NAMESPACES} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph">
<style:text-properties fo:font-size="16pt" fo:font-weight="bold"/></style:style>
<style:style style:name="Footnote" style:family="paragraph"><style:text-properties fo:font-size="9pt"/></style:style>
</office:styles>
<office:automatic-styles><style:page-layout style:name="small">
<style:page-layout-properties fo:page-width="14cm" fo:page-height="6.6cm" fo:margin="1cm"/>
<style:header-style><style:header-footer-properties fo:margin-bottom="4mm"/></style:header-style>
<style:footer-style><style:header-footer-properties fo:margin-top="4mm"/></style:footer-style></style:page-layout>
<style:style style:name="two" style:family="section"><style:section-properties>
<style:columns fo:column-count="2" fo:column-gap="6mm"/></style:section-properties></style:style>
<text:list-style style:name="dots"><text:list-level-style-bullet text:level="1" text:bullet-char="•">
<style:list-level-properties text:min-label-width="6mm"/></text:list-level-style-bullet></text:list-style>
</office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="small">
<style:header><text:p>Printed on 9 May 2025</text:p></style:header>
<style:footer><text:p>Page <text:page-number text:select-page="current"/></text:p></style:footer>
</style:master-page></office:master-styles>
<office:body><office:text><text:h text:style-name="Heading_20_1" text:outline-level="1">{TITLE}</text:h>
<text:section text:name="story" text:style-name="two"><text:p>
{OPENING.replace("heated", "&#173;heat&#173;ed").replace("phoned", "&#173;phoned")}</text:p></text:section>
<text:h text:style-name="Heading_20_1" text:outline-level="2">Repairs</text:h>
<text:list text:style-name="dots">{"".join(f"<text:list-item><text:p>{i}</text:p></text:list-item>" for i in ITEMS)}
</text:list><table:table><table:table-column table:number-columns-repeated="2"/>
{"".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in CELLS)}</table:table>
<text:p>{CLOSING}<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation><text:note-body>
<text:p text:style-name="Footnote">{NOTE}</text:p></text:note-body></text:note></text:p>
</office:text></office:body></office:document>"""


def mail(body, subtype, encoding):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = "a@example.org", TITLE, "Thu, 7 Mar 2024 00:00:00 -0800"
    message.set_content(body, subtype=subtype, cte=encoding)
    return message.as_bytes()


def word(path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Printed on 9 May 2025"
    document.add_heading(TITLE, 0)
    document.add_paragraph(OPENING)
    document.add_heading("Repairs", 2)
    for item in ITEMS:
        document.add_paragraph(item, "List Bullet")
    for row, cells in zip(document.add_table(2, 2).rows, ROWS, strict=True):
        row.cells[0].text, row.cells[1].text = cells
    document.add_paragraph(CLOSING)
    document.add_paragraph().add_run(LISTING).font.name = "Consolas"
    document.add_paragraph(NOTE)
    document.save(path)


def program(name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    subprocess.run([name, *map(str, arguments)], check=True, capture_output=True)


def saved(folder, name):
    path = folder / name
    if name.startswith("libreoffice"):
        (source := path.with_suffix(".fodt")).write_text(OPEN_DOCUMENT, encoding="utf-8")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        program("soffice", profile, "--headless", "--convert-to", path.suffix[1:], "--outdir", folder, source)
    elif name.startswith("chromium"):
        (source := folder / "printed.html").write_text(HTML, encoding="utf-8")
        options = "--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={folder / 'user'}"
        program("chromium", *options, f"--print-to-pdf={path}", source.as_uri())
    elif path.suffix == ".docx":
        word(path)
    elif path.suffix == ".eml":
        plain = mail(TEXT.removeprefix(TITLE), "plain", "base64")
        path.write_bytes(
            plain if path.stem == "plain" else mail(BODY.partition("</h1>")[2], "html", "quoted-printable")
        )
    else:
        path.write_text({".md": MARKDOWN, ".html": HTML}[path.suffix], encoding="utf-8")
    return path


def structure(document):
    spans = ((block.kind, document.text[block.start : block.end]) for block in document.blocks)
    return [(kind, " ".join(text.split())) for kind, text in spans if kind in ("heading", "item", "cell")]


def findings(document):
    bounds = tsp.date_bounds(document)
    events = [(event.text, event.when, bounds[event.id]) for event in document.events]
    return events, [timex.value for timex in document.timexes], document.edges


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("story")


@pytest.fixture(scope="module")
def plain(model):
    return model.predict(tsp.from_text(TEXT, DATE))


@pytest.mark.parametrize(
    "name",
    "a.md a.html plain.eml html.eml a.docx libreoffice.docx libreoffice.html libreoffice.pdf chromium.pdf".split(),
)
def test_every_format_gives_what_plain_text_does(folder, name, model, plain):
    document = tsp.read(saved(folder, name))
    dated = name in ("a.md", "a.html", "plain.eml", "html.eml")
    assert (document.dct and document.dct.value) == ("2024-03-07" if dated else None)
    assert structure(document) == structure(plain)
    assert len(plain.events) > 15
    assert findings(model.predict(replace(document, dct=plain.dct))) == findings(plain)
    if name == "libreoffice.pdf":
        pages = [block for block in document.blocks if block.kind == "page"]
        assert [page.level for page in pages][:3] == [1, 2, 3]
        assert "".join(document.text[page.start : page.end] for page in pages) == document.text
    if name not in ("plain.eml", "html.eml", "a.docx"):
        assert [document.text[b.start : b.end] for b in document.blocks if b.kind == "note"] == [NOTE]
