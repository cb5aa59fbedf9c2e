import pytest

from temporal_sp.language.grammar import grammar
from temporal_sp.language.parsing import parse


def grammar_of(nlp, sentence, word):
    words = parse(sentence, nlp)
    return grammar(words, words.texts.index(word))


@pytest.mark.parametrize(
    ("sentence", "word", "tense", "aspect", "modality"),
    [
        ("She painted the fence.", "painted", "PAST", "NONE", ""),
        ("She paints the fence.", "paints", "PRESENT", "NONE", ""),
        ("She is painting the fence.", "painting", "PRESENT", "PROGRESSIVE", ""),
        ("She has painted the fence.", "painted", "PRESENT", "PERFECTIVE", ""),
        ("She had been painting the fence.", "painting", "PAST", "PERFECTIVE_PROGRESSIVE", ""),
        ("The fence was painted.", "painted", "PAST", "NONE", ""),
        ("The fence is being painted.", "painted", "PRESENT", "PROGRESSIVE", ""),
        ("She will have painted the fence.", "painted", "FUTURE", "PERFECTIVE", ""),
        ("She'll paint the fence.", "paint", "FUTURE", "NONE", ""),
        ("She won't paint the fence.", "paint", "FUTURE", "NONE", ""),
        ("She is going to paint the fence.", "paint", "FUTURE", "NONE", ""),
        ("She wanted to paint the fence.", "paint", "INFINITIVE", "NONE", ""),
        ("She left after painting the fence.", "painting", "PRESPART", "NONE", ""),
        ("They liked the fence painted by her.", "painted", "PASTPART", "NONE", ""),
        ("She might paint the fence.", "paint", "NONE", "NONE", "might"),
        ("She can't paint the fence.", "paint", "NONE", "NONE", "can"),
        ("She'd paint the fence if she could.", "paint", "NONE", "NONE", "would"),
        ("She'd taken the bus.", "taken", "PAST", "PERFECTIVE", ""),
        ("She’d been waiting for the bus.", "waiting", "PAST", "PERFECTIVE_PROGRESSIVE", ""),
        ("She's taken the bus.", "taken", "PRESENT", "PERFECTIVE", ""),
        ("She's been waiting for the bus.", "waiting", "PRESENT", "PERFECTIVE_PROGRESSIVE", ""),
        ("She's taking the bus.", "taking", "PRESENT", "PROGRESSIVE", ""),
        ("We've taken the bus.", "taken", "PRESENT", "PERFECTIVE", ""),
        ("She has bought and sold houses.", "sold", "PRESENT", "PERFECTIVE", ""),
        ("She will buy the house and sell the barn.", "sell", "FUTURE", "NONE", ""),
        ("Mia locked the shop, then cycled home.", "cycled", "PAST", "NONE", ""),
        ("Taken to the ward at noon.", "Taken", "PAST", "NONE", ""),
        ("We reopen next week.", "reopen", "PRESENT", "NONE", ""),
        ("She was ill.", "ill", "PAST", "NONE", ""),
        ("The storm ended.", "storm", "NONE", "NONE", ""),
    ],
)
def test_tense_aspect_and_modality(nlp, sentence, word, tense, aspect, modality):
    found = grammar_of(nlp, sentence, word)
    assert (found.tense, found.aspect, found.modality) == (tense, aspect, modality)


@pytest.mark.parametrize(
    ("sentence", "word", "polarity"),
    [
        ("She left.", "left", "POS"),
        ("She didn't leave.", "leave", "NEG"),
        ("She never left.", "left", "NEG"),
        ("She was not ill.", "ill", "NEG"),
        ("There was no explosion.", "explosion", "NEG"),
        ("Nobody left.", "left", "NEG"),
        ("No one was hurt.", "hurt", "NEG"),
        ("She is not going to leave.", "leave", "NEG"),
        ("She left without paying.", "paying", "NEG"),
        ("She left without paying.", "left", "POS"),
        ("She did not eat or drink.", "drink", "NEG"),
        ("She neither confirmed nor denied it.", "denied", "NEG"),
        ("She did not eat but drank some tea.", "drank", "POS"),
        ("She not only won but also broke the record.", "won", "POS"),
        ("No, she left.", "left", "POS"),
    ],
)
def test_polarity(nlp, sentence, word, polarity):
    assert grammar_of(nlp, sentence, word).polarity == polarity


def test_part_of_speech_and_form(nlp):
    sentence = "The new election will have ended."
    assert [grammar_of(nlp, sentence, word).pos for word in ("new", "election", "ended")] == [
        "ADJECTIVE",
        "NOUN",
        "VERB",
    ]
    assert grammar_of(nlp, sentence, "ended").form == "will have/VB VBN"
