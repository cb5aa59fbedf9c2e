"""A tiny compact model and a timeline, as they were first saved."""

import json
from pathlib import Path

import numpy as np

import temporal_sp as tsp
from temporal_sp.language.annotator import Annotator
from temporal_sp.scorers.candidates import nearby_pairs

FIXTURES = Path(__file__).parents[2] / "fixtures"


def test_a_model_opens_and_scores_as_it_did(harbour):
    parsed = Annotator(find=False)(tsp.read(harbour))
    scores = tsp.load(FIXTURES / "compact-v1.tsp").scorer.scores(parsed, nearby_pairs(parsed, 0)[:6], "custom")
    np.testing.assert_allclose(scores, json.loads((FIXTURES / "compact-v1-scores.json").read_text()), atol=0.02)


def test_a_timeline_opens_and_answers(run):
    answer = json.loads(run("ask", FIXTURES / "timeline-v1.json", "installed", "rejected", "--json").stdout)
    assert answer["relation"] in ("BEFORE", "STARTS_BEFORE")
