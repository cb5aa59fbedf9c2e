import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from temporal_sp.cli.main import tsp
from temporal_sp.formats.json_document import write_json
from temporal_sp.formats.text import from_text
from temporal_sp.graph.relations import Relation
from temporal_sp.model.model import load
from tests.reasoning.documents import document

TEXT = "The pump failed before the cellar flooded."


def ask(data, *arguments):
    return CliRunner().invoke(tsp, ["ask", "-", *arguments], input=data, catch_exceptions=False)


def test_the_documents_own_links_answer():
    story = write_json(document("ate slept woke", "ate AFTER slept, slept IAFTER woke"))
    result = ask(story, "woke", "e1")
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.startswith("“woke” (woke) is before “ate” (ate).\nRelation: BEFORE\nBecause:\n")
    found = json.loads(ask(story, "woke", "ate", "--json").stdout)
    assert (found["relation"], found["possible"]) == ("BEFORE", ["BEFORE"])
    assert [step["link"]["relation"] for step in found["proof"]] == ["IAFTER", "AFTER"]


def test_a_contradiction_fails_and_a_wrong_word_is_wrong_usage():
    result = ask(write_json(document("a b", "a BEFORE b, b BEFORE a")), "a", "b")
    assert (result.exit_code, "tsp check --repair" in result.stderr) == (1, True)
    twice = document("said Said left", "said BEFORE left")
    result = ask(write_json(twice), "SAID", "left")
    assert (result.exit_code, "Said  said [Said] left" in result.stderr) == (2, True)
    result = ask(write_json(twice) * 2, "said", "left", "--explain")
    assert (result.exit_code, "needs one document" in result.stderr) == (2, True)


@pytest.mark.usefixtures("nlp")
def test_text_is_predicted_first_and_explained():
    (link,) = load().predict(from_text(TEXT)).links
    result = ask(TEXT, "flooded", "failed", "--explain")
    assert "predicting" in result.stderr
    assert f"Relation: {link.relation.converse}" in result.stdout
    assert "The constraints left that choice." in result.stdout
    assert f"for (+) and against (-) {link.relation}:\n" in result.stdout


@pytest.mark.usefixtures("nlp")
def test_only_the_models_own_link_counts_as_overruled():
    story = load().predict(from_text(TEXT))
    (link,) = story.links
    story = replace(story, links=(replace(link, relation=Relation.INCLUDES),))
    for made, overruled, words in (
        (story.prediction, True, "overruled it with INCLUDES"),
        (None, None, "document's own"),
    ):
        data = write_json(replace(story, prediction=made))
        (reason,) = json.loads(ask(data, "failed", "flooded", "--explain", "--json").stdout)["explanations"]
        assert (reason["local"], reason["link"], reason["overruled"]) == (link.relation, "INCLUDES", overruled)
        assert words in ask(data, "failed", "flooded", "--explain").stdout
    unlinked = ask(write_json(replace(story, links=())), "failed", "flooded", "--explain")
    assert "is unknown" in unlinked.stdout
    assert "no definite link" in unlinked.stdout
