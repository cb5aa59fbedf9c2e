import re

import pytest

import temporal_sp as tsp
from temporal_sp.language.prose import Prose

STORIES = [
    "The pump failed before the cellar flooded.",
    "The lease ended Sept. 14 and the tenants left.",
    "The office's staff fled on 8 February 2022. They didn't return until May.",
    'She said "the duel took place on 30 May 1832" and left.',
    "The court sat on Tuesday 9 March 2021. It may finish next week.",
]


def broken(mark):
    return lambda text: re.sub(r"\b(fail|flood|ten|Feb|re|Tues|fin)(?=[a-z])", rf"\1{mark}", text)


SETTINGS = {
    "curly quotes": lambda text: re.sub(r'"(.*)"', r"“\1”", text).replace("'", "’"),
    "ligatures": lambda text: text.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("fl", "ﬂ"),
    "soft hyphens": broken("\u00ad"),
    "hyphens at line ends": broken("-\r\n"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "all capitals": str.upper,
}


def findings(model, text):
    document = model.predict(tsp.from_text(text, "2024-04-02"))
    assert all(node.text == text[node.start : node.end] for node in (*document.events, *document.timexes))
    words = [Prose.of(tsp.from_text(event.text)).text.lower() for event in document.events]
    return words, [timex.value for timex in document.timexes], document.edges


@pytest.mark.parametrize("setting", SETTINGS)
def test_typography_changes_nothing(model, setting):
    for story in STORIES:
        assert findings(model, SETTINGS[setting](story)) == findings(model, story)


def test_a_title_line_changes_no_event_or_date(model):
    """The encoder reads its words, so a link that is a close call may change."""
    for story in STORIES:
        assert findings(model, f"Notes\n\n{story}")[:2] == findings(model, story)[:2]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("a two-\nweek stay", "a two-week stay"),
        ("the ten-\nants left to-\nday", "the tenants left today"),
        ("in mid-\nMarch, pre-\nand post-war", "in mid-March, pre- and post-war"),
        ("a night, a shift, a night-\nshift, fail-\ning", "a night, a shift, a night-shift, failing"),
        ("fail\u2010\ned, flood¬\r\ned, drain-\n\fed", "failed, flooded, drained"),
        ("\u200e8 \u200eFebruary \u202a\uff12\uff1022\u202c, shelf\u200cful&nbsp;", "8 February 2022, shelfful "),
        ("It \x1b[31mfailed\x1b[0m.", "It failed."),
        ("a follow-\nup and a follow-up", "a follow-up and a follow-up"),
        ("It ran. WE MAY MARCH ON 5TH MAY AT 9 UTC. It fell.", "It ran. We may march on 5th May at 9 UTC. It fell."),
        ("NEW YORK, UNITED STATES\nThe CT AND MRI were clear.", "NEW YORK, UNITED STATES\nThe CT AND MRI were clear."),
    ],
)
def test_what_is_made_plain_and_what_is_left(text, plain):
    assert Prose.of(tsp.from_text(text)).text == plain
