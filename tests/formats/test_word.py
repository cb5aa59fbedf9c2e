from io import BytesIO

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from temporal_sp.formats import word
from temporal_sp.runtime.errors import InputError
from tests.formats.reading import created, parts, read


def saved(*paragraphs):
    document, file = docx.Document(), BytesIO()
    for place, inside in enumerate(paragraphs):
        document.element.body.insert(place, parse_xml(f"<w:p {nsdecls('w')}>{inside}</w:p>"))
    document.save(file)
    return file.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_changes_are_accepted_and_what_is_not_shown_is_not_read(tmp_path):
    changed = f"{run('It ')}<w:del><w:r><w:delText>rose</w:delText></w:r></w:del><w:ins>{run('fell')}</w:ins>"
    unseen = f"<w:moveFrom>{run('a')}</w:moveFrom>{run('b', '<w:vanish/>')}<w:r><w:instrText>DATE</w:instrText></w:r>"
    linked = f"<w:hyperlink>{run(' in 20')}{run('19.')}</w:hyperlink>"
    mark = run("12", '<w:vertAlign w:val="superscript"/>')
    assert read(tmp_path, "a.docx", saved(changed + unseen + linked + mark)).text == "It fell in 2019."


def test_a_text_box_follows_its_paragraph(tmp_path):
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('It rose.')}</w:p></w:txbxContent></w:pict></w:r>"
    assert read(tmp_path, "a.docx", saved(run("It ") + box + run("fell."))).text == "It fell.\n\nIt rose."


def test_a_date_line_dates_it_and_its_properties_do_not(tmp_path):
    assert created(read(tmp_path, "a.docx", saved(run("It fell.")))) is None
    assert created(read(tmp_path, "a.docx", saved(run("Date: 5 March 2024"), run("It fell.")))) == "2024-03-05"


def test_typed_bullets_are_items(tmp_path):
    assert parts(read(tmp_path, "a.docx", saved(run("• it fell"), run("• it rose"))), "item") == ["it fell", "it rose"]


def test_refusals(tmp_path, monkeypatch):
    whole = saved(run("It fell."))
    locked = b"\xd0\xcf\x11\xe0" + bytes(500) + "EncryptedPackage".encode("utf-16-le")
    for content, cause in ((whole[:-300], "damaged"), (b"", "damaged"), (locked, "encrypted"), (saved(), "no text")):
        with pytest.raises(InputError, match=f"a.docx: .*{cause}"):
            read(tmp_path, "a.docx", content)
    monkeypatch.setattr(word, "MAX_UNPACKED_BYTES", len(whole))
    with pytest.raises(InputError, match="unpacks past the limit"):
        read(tmp_path, "a.docx", whole)
