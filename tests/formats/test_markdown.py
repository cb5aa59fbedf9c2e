import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.reading import created, parts, prose, read


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ("It *failed*, __then__ ***broke***; a_b_c and 2 * 3.", "It failed, then broke; a_b_c and 2 * 3."),
        ("See [the log][1] and [this](/2020/01/02).\n\n[1]: /2019-05-06", "See the log and this."),
        ("It ran.\n\n    DROP TABLE a\n\nIt fell.\n\n```\nnever closed", "It ran. It fell."),
        ("It <b>ran</b><br>and fell.<!-- 2019\n\nnote -->\n\n<script>\ncall(2019)\n</script>", "It ran and fell."),
        ("> > It ran\n> > at B&amp;Q on 5&nbsp;May\\.", "It ran at B&Q on 5 May."),
        ("It ran ~~on Monday~~ today.[^1]\n\n[^1]: It fell.", "It ran today. It fell."),
        ("+++\ntitle = 'Flood'\ntags = ['failed']\n+++\nIt ran.", "Flood It ran."),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markup_is_passed_over_and_the_text_stays(tmp_path, markup, words, line_end):
    document = read(tmp_path, "a.md", markup := markup.replace("\n", line_end))
    assert (document.text, prose(document)) == (markup, words)


def test_structure(tmp_path):
    markup = "Log\n===\n\n### 9:00 ###\n\nThen we ran:\n\n- one\n\n  more\n  - two ``a ` b``\n\n10:20: it fell\n"
    document = read(tmp_path, "a.md", markup)
    assert [(b.kind, b.level, markup[b.start : b.end]) for b in document.blocks if b.kind != "skip"] == [
        ("heading", 1, "Log"),
        ("heading", 3, "9:00"),
        ("heading", 4, "Then we ran:"),
        ("item", 1, "one\n\n  more"),
        ("item", 2, "two ``a ` b``"),
        ("code", 0, "a ` b"),
        ("item", 1, "10:20: it fell"),
    ]


def test_an_indented_paragraph_of_an_item_is_no_listing(tmp_path):
    assert parts(read(tmp_path, "a.md", "1.  It ran.\n\n    It fell.\n"), "item") == ["It ran.\n\n    It fell."]


@pytest.mark.parametrize(
    ("top", "value"),
    [
        ("---\nDate: '5 March 2024' # written\n---", "2024-03-05"),
        ("+++\ndate = 2024-03-05T09:30:00-08:00\n+++", "2024-03-05T09:30:00"),
        ("---\nlastmod: 2024-03-05\nevent:\n  date: 2020-01-01\n---", None),
        ("---\ndate: soon\n---", None),
        ("# Flood\n\n**Date:** 5 March 2024", "2024-03-05"),
        ("Date: 5 March 2024\n\nIt fell.\n\nDate: 6 March 2024", None),
    ],
)
def test_its_own_date(tmp_path, top, value):
    assert created(read(tmp_path, "a.md", f"{top}\n\nIt rained.")) == value


@given(
    st.lists(st.sampled_from([*"#-*_`|>[]()\\\n\r\t\0 a", "1. ", "---", "```", "\n\n", "<b>", "[^a]:"])).map("".join)
)
def test_blocks_lie_in_any_text(tmp_path_factory, markup):
    document = read(tmp_path_factory.getbasetemp(), "any.md", markup := markup + " " * 10 * markup.count("\0"))
    assert all(0 <= block.start < block.end <= len(markup) for block in document.blocks)
