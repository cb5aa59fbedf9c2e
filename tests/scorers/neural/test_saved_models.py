"""A tiny model of each neural method, saved in format 1, with the scores that it gave then."""

import json
from pathlib import Path

import numpy as np
import pytest

import temporal_sp as tsp
from temporal_sp.language.annotator import Annotator
from temporal_sp.scorers.candidates import nearby_pairs
from tests.scorers.neural.conftest import NEEDS_EXTRA

FOLDER = Path(__file__).parents[2] / "fixtures" / "neural-v1"
SCORES = json.loads((FOLDER / "scores.json").read_text())


@pytest.mark.parametrize("method", ["pairwise", "gcl", "encoder", "large"])
def test_it_opens_and_scores_as_it_did(method, harbour, monkeypatch):
    pytest.importorskip("transformers", reason=NEEDS_EXTRA)
    # The encoder's file names its backbone by a relative path.
    monkeypatch.chdir(FOLDER)
    parsed = Annotator(find=False)(tsp.read(harbour))
    scores = tsp.load(f"{method}.tsp").scorer.scores(parsed, nearby_pairs(parsed, 0)[:6], "custom")
    np.testing.assert_allclose(scores, SCORES[method], atol=2e-3)
