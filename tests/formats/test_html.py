import pytest

from temporal_sp.runtime.errors import InputError
from tests.formats.reading import created, parts, prose, read

STORY = "<p>It <b>rain</b>ed.</p>"


@pytest.mark.parametrize(
    "page",
    [
        f"<header>Shut in 1999</header><main>{STORY}</main><p>Readers liked this.",
        f"<div class='x sidebar'>Fires</div><ul><li><a href=/>Home</a></ul>{STORY}<div id=footer>Made in 2020</div>",
        f"<div hidden>a</div><p style='DISPLAY: none'>b</p><!-- c -->{STORY}<button>Share</button><del>d</del>",
        f"<body class=sidebar><article>{STORY}</article><aside>Other fires</aside>",
        "<P>It rained.<SUP><A HREF='#n'>[12]</A></SUP>",
        "<table><tr><td><table><tr><td>It rained.</table><td></table>",
        "<pre>It\nrained.</pre>",
        "<div>" * 500 + STORY,
    ],
)
def test_only_the_content_is_read(tmp_path, page):
    document = read(tmp_path, "a.html", page)
    assert (prose(document), parts(document, "row")) == ("It rained.", [])


def test_nested_items_code_and_typed_stamps(tmp_path):
    page = "<ol><li><p>one<ul><li>run <code>drop</code></ul></ol><p>10:00: it fell<br>10:20: it rose"
    document = read(tmp_path, "a.html", page)
    assert parts(document, "item") == ["one", "run drop", "10:00: it fell", "10:20: it rose"]
    assert [block.level for block in document.blocks if block.kind == "item"] == [1, 2, 1, 1]
    assert parts(document, "code") == ["drop"]


@pytest.mark.parametrize(
    ("head", "value"),
    [
        (
            '<script type="application/ld+json">{"datePublished": "2024-03-05T23:10-08:00"}</script>',
            "2024-03-05T23:10",
        ),
        ('<meta name="DC.date" content="2024-03-05">', "2024-03-05"),
        ('<meta property="article:modified_time" content="2024-03-05">', None),
        ("<time pubdate datetime=2024-03-05></time><time pubdate datetime=2024-03-06></time>", None),
    ],
)
def test_its_own_date(tmp_path, head, value):
    assert created(read(tmp_path, "a.html", head + STORY)) == value


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_the_mark_and_then_the_declaration_win(tmp_path, encoding):
    page = '<meta charset="iso-8859-1"><p>The café’s shut.'.encode(encoding)
    assert read(tmp_path, "a.html", page, encoding="koi8-r").text == "The café’s shut."


@pytest.mark.parametrize(
    ("page", "cause"), [("", "no text"), ("<script>a</script>", "no text"), ("<b>" * 9000, "deep")]
)
def test_refusals(tmp_path, page, cause):
    with pytest.raises(InputError, match=f"a.html: .*{cause}"):
        read(tmp_path, "a.html", page)


def test_a_page_is_known_without_its_suffix(tmp_path):
    assert read(tmp_path, "index", f"<!doctype html>{STORY}").text == "It rained."
