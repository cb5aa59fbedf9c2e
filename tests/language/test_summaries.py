from dataclasses import replace

import pytest

import temporal_sp as tsp
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.dating import dated_events
from temporal_sp.language.parsing import Parsed
from temporal_sp.language.summaries import summarised


def summary(marked):
    """Of the word in brackets."""
    start, end, text = marked.index("["), marked.index("]") - 1, marked.replace("[", "").replace("]", "")
    parsed = Annotator()(replace(tsp.from_text(text), events=(tsp.Event("e", start, end, text[start:end]),)))
    return summarised(Parsed(dated_events(parsed), parsed.words))[0].summary


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("On 2 April 2024, the insurer [rejected] the claim, which annoyed us.", "The insurer rejected the claim"),
        ("However, the alarm did not [ring] when the guard left.", "The alarm did not ring"),
        ("The alarm did not ring when the guard [left].", "The guard left"),
        ("Mia locked the shop and [cycled] home.", "Mia cycled home"),
        ("The valve was not inspected or [replaced].", "The valve was not replaced"),
        ("They thanked the engineer, who [repaired] the pump.", "The engineer repaired the pump"),
        ("She underwent [surgery] (a small one) in Leeds.", "She underwent surgery in Leeds"),
        ("The board refused to [sign] the contract.", "The board refused to sign the contract"),
        ("We will [sue] if you do not pay.", "We will sue if you do not pay"),
        ("Rowntree was born in York. He [founded] a trust.", "He [Rowntree] founded a trust"),
        ("Rowntree met Smith in York. He [founded] a trust.", "He founded a trust"),
        ("The compressor [failed] on 4 March 2024 at 02:10.", "The compressor failed"),
        ("In May 1801 Nelson [sent] the lugger to Riga.", "Nelson sent the lugger to Riga"),
        ("Loss of stock\nDate: 18 March 2024\nThe pump [failed].", "The pump failed"),
        ("We stopped the hub by [scaling] the replicas to zero.", "Scaling the replicas to zero"),
        ("The script was run to [create] the hub.", "The script was run to create the hub"),
        ("The chart is installed, [merged] to staging, and checked.", "The chart is merged to staging"),
        ("They chased a cutter that they [drove] on shore.", "A cutter that they drove on shore"),
        ("She [took] prednisolone (40 mg/day) and azathioprine (2 mg).", "She took prednisolone and azathioprine"),
        ("He danced the role he [created] long ago.", "The role he created long ago"),
        ("Case report\nA boy was [admitted]. " + "He was pale. " * 10, "A boy was admitted"),
        ("The woman fell, Whiteside said. She [died] there.", "She died there"),
        ("Climber [dies] on ridge\nSun, 15 Sep 2013 11:26 pm\nTwo men fell.", "Climber dies on ridge"),
        ("The hearing was [adjourned] until Monday.", "The hearing was adjourned until Monday"),
    ],
)
def test_a_summary_is_the_events_own_clause(marked, expected):
    assert summary(marked) == expected


def test_an_endless_sentence_gives_a_short_summary():
    assert len(summary("Ann [bought] " + "apples, pears, " * 300 + "and plums.").split()) < 40
