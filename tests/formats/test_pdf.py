import pytest

from temporal_sp.formats.pdf import reader
from temporal_sp.runtime.errors import InputError
from tests.formats.reading import parts, read


def pdf(*pages, trailer="", matrix="1 0 0 1 0 0"):
    """A page is a list of (x, distance from the top, text). PDFium rebuilds the table of objects that this lacks."""
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for lines in pages:
        drawn = f"{matrix} cm " + " ".join(f"BT /F 10 Tf {x} {800 - y} Td ({text}) Tj ET" for x, y, text in lines)
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]{font}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def column(*lines, x=50, y=100):
    return [(x, y + 12 * n, line) for n, line in enumerate(lines)]


def test_wrapped_and_hyphenated_lines_are_joined_across_pages(tmp_path):
    first = column("The old pump in the cellar fail-", "ed during a rather wet two-", "week spell that began in Feb-")
    document = read(tmp_path, "a.pdf", pdf([*first, (300, 700, "1")], [*column("ruary 2024."), (300, 700, "2")]))
    assert (
        document.text
        == "The old pump in the cellar failed during a rather wet two-week spell that began in February 2024."
    )
    assert parts(document, "page")[1] == "ruary 2024."


def test_running_heads_go_and_dates_that_open_pages_stay(tmp_path):
    pages = [
        [(50, 40, f"Issued in May 2020, page {n}"), (50, 100, f"{n + 4} March 2024"), (50, 130, f"It {verb}.")]
        for n, verb in enumerate(("fell", "rose", "sank"), 1)
    ]
    text = "5 March 2024 It fell. 6 March 2024 It rose. 7 March 2024 It sank."
    assert read(tmp_path, "a.pdf", pdf(*pages)).text.split() == text.split()


def test_a_row_with_a_wrapped_cell(tmp_path):
    rows = [
        (50, 100, "5 May"),
        *column("The pump in the cellar", "failed", x=150),
        (50, 124, "6 May"),
        (150, 124, "It ran"),
    ]
    assert parts(read(tmp_path, "a.pdf", pdf(rows)), "cell") == [
        "5 May",
        "The pump in the cellar failed",
        "6 May",
        "It ran",
    ]


def test_a_turned_page(tmp_path):
    turned = pdf(column("The pump failed on 5", "March 2024."), matrix="0 1 -1 0 800 0")
    assert read(tmp_path, "a.pdf", turned).text == "The pump failed on 5 March 2024."


def test_pages_without_text_are_named(tmp_path, caplog):
    assert read(tmp_path, "a.pdf", pdf(column("It fell."), [])).text == "It fell."
    assert "no text on 1 of its 2 pages (2)" in caplog.text


def test_refusals(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_PAGES", 2)
    lock = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"
    for content, cause in (
        (pdf([], [(300, 700, "2")]), "scan"),
        (pdf(column("It fell."), trailer=lock), "encrypted"),
        (pdf(column("It fell."))[:60], "damaged"),
        (b"", "damaged"),
        (pdf([], [], []), "3 pages are past the limit"),
    ):
        with pytest.raises(InputError, match=f"a.pdf: .*{cause}"):
            read(tmp_path, "a.pdf", content)
