from contextvars import ContextVar
from functools import partial
from itertools import accumulate

import numpy as np
import pytest
import spacy
from thinc.api import NumpyOps
from threadpoolctl import threadpool_limits

import temporal_sp as tsp
from temporal_sp.language import lemmas, lockstep, parsing, pipeline
from temporal_sp.language.parsing import parse, words_of
from temporal_sp.runtime.errors import UnavailableError

TEXT = "Café 🙂 opened Sept. 14 and the\ntenants left\n\nA second paragraph began. It ended."


def test_line_ends_and_spacing_do_not_change_the_parse(nlp):
    other = "  " + TEXT.replace("\n", " \r\n").replace(" and", "\u00a0\tand")
    plain, spaced = parse(TEXT, nlp), parse(other, nlp)
    assert (plain.tags, plain.parents, plain.sentences) == (spaced.tags, spaced.parents, spaced.sentences)
    assert [other[start:end] for start, end in zip(spaced.starts, spaced.ends, strict=True)] == plain.texts


@pytest.mark.parametrize("invisible", ["\0", "\x1a", "\x7f", "\u200b", "\ufeff", "\ud800"], ids=ascii)
def test_an_invisible_character_is_no_part_of_a_word(nlp, invisible):
    assert parse(TEXT.replace(" ", invisible), nlp) == parse(TEXT, nlp)


def test_a_blank_line_ends_a_sentence_and_an_abbreviation_does_not(nlp):
    words = parse(TEXT, nlp)
    assert [words.sentences[words.texts.index(word)] for word in ("opened", "left", "second", "It")] == [0, 0, 1, 2]


def test_a_long_text_is_parsed_in_pieces_that_join_up(nlp, monkeypatch):
    monkeypatch.setattr(parsing, "_PIECE_CHARACTERS", 100)
    text = "The dog barked at the moon. " * 20 + "x" * 250
    words = parse(text, nlp)
    assert "".join(text[start:end] for start, end in zip(words.starts, words.ends, strict=True)) == text.replace(
        " ", ""
    )
    assert all(words.sentences[head] == sentence for head, sentence in zip(words.parents, words.sentences, strict=True))
    assert words.sentences[words.texts.index("barked", 135)] == 19


@pytest.mark.parametrize("mark", ["!", "_", "'s", "$", "🙂", "(a:"])
def test_the_tokenizer_never_gets_an_endless_run_of_marks(nlp, monkeypatch, mark):
    """Its work on a word is the square of the word's marks."""
    longest, tokenize = [], nlp.make_doc
    monkeypatch.setattr(nlp, "make_doc", lambda text: longest.append(max(map(len, text.split()))) or tokenize(text))
    text = "It rained" + mark * (450 // len(mark))
    words = parse(text, nlp)
    assert max(longest) < 410
    assert [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)] == words.texts


def test_long_addresses_and_rules_stay_one_token(nlp):
    long = ["https://example.org/?q=" + "%C3%A9x" * 60, "-" * 200, "x" * 3000]
    assert parse(" ".join(long), nlp).texts == long


def test_white_space_in_a_hosts_parse_is_no_word(nlp):
    words = words_of(nlp("\n\nIt  rained.\n\nThen it froze.\n"))
    assert words.texts == ["It", "rained", ".", "Then", "it", "froze", "."]
    assert all(words.ancestors(token)[-1] < len(words) for token in range(len(words)))


def test_the_parse_is_that_of_the_pipeline_as_spacy_loads_it(nlp):
    stock = spacy.load(pipeline.locate_pipeline(pipeline.DEFAULT_PIPELINE), exclude=["ner"])
    for document in tsp.corpus("sample:dev"):
        text = " ".join(document.text.split())
        assert parse(text, nlp) == words_of(stock(text))


def test_the_number_of_blas_threads_does_not_change_a_bit_of_the_parsers_input(nlp, monkeypatch):
    tensors = []
    monkeypatch.setattr(parsing, "_extend", lambda words, tokens, *rest: tensors.append(tokens.tensor.tobytes()))
    for threads in (1, 2):
        with threadpool_limits(threads):
            parse(tsp.corpus("sample:dev")[0].text, nlp)
    assert tensors[0] == tensors[1]


def test_texts_parsed_together_get_each_bit_that_they_get_alone(nlp, monkeypatch):
    texts = ["", "Rain", " \n", TEXT, *(document.text for document in tsp.corpus("sample:dev"))]
    alone = [parse(text, nlp) for text in texts]
    monkeypatch.setattr(parsing, "_TOKENS_AT_ONCE", sum(map(len, alone)) * 2 // 3)
    assert parsing.parse_together(texts, nlp) == alone
    assert lockstep._parsers[nlp] == "parser"

    tokens = [nlp(text) for text in texts if text.strip()]
    model, lengths = nlp.get_pipe("parser").model, [0, *accumulate(map(len, tokens))]
    apart = [model.predict([each]).tokvecs for each in tokens]
    monkeypatch.setattr(lockstep, "_bounds", ContextVar("bounds", default=lengths))
    assert model.predict(tokens).tokvecs.tobytes() == np.concatenate(apart).tobytes()


def test_blis_works_out_a_row_of_the_parsers_scores_alike_whatever_stands_beside_it(nlp):
    weights = nlp.get_pipe("parser").model.get_ref("upper").get_param("W")
    rows = np.random.default_rng(0).standard_normal((40, weights.shape[1]), dtype=np.float32)
    product = partial(NumpyOps(use_blis=True).gemm, y=weights, trans2=True)
    alone = np.concatenate([product(row[None]) for row in rows])
    assert all(product(rows[:count]).tobytes() == alone[:count].tobytes() for count in range(2, len(rows) + 1))


def test_a_pipeline_that_goes_on_after_its_parser_is_run_as_it_stands():
    other = spacy.load(pipeline.locate_pipeline(pipeline.DEFAULT_PIPELINE), exclude=["ner", "senter", "strings"])
    other.add_pipe("merge_noun_chunks")
    texts = ["The old mill closed.", "A long night began."]
    assert [words.texts[0] for words in parsing.parse_together(texts, other)] == ["The old mill", "A long night"]


def test_a_long_run_forgets_its_words_and_parses_as_before(monkeypatch):
    old = pipeline.load_pipeline()
    before = parse(TEXT, old)
    monkeypatch.setattr(lemmas, "_MOST_REMEMBERED", 0)
    assert parse(TEXT, old) == before
    monkeypatch.setattr(pipeline, "_MOST_WORDS", len(old.vocab) - 1)
    fresh = pipeline.load_pipeline()
    assert len(fresh.vocab) < len(old.vocab)
    assert parse(TEXT, fresh) == before


def test_an_unknown_pipeline_says_what_to_install():
    with pytest.raises(UnavailableError, match="spacy download no_such_pipeline"):
        pipeline.load_pipeline("no_such_pipeline")
