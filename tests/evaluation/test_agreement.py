import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import temporal_sp as tsp

TEXT = "One came. Two went. =Three fell. Four rose."
PLACES = {"a": (4, 8), "b": (14, 18), "c": (27, 31), "d": (38, 42)}


def document(*links, names="abcd", prefix=""):
    events = tuple(tsp.Event(prefix + n, *PLACES[n], TEXT[slice(*PLACES[n])]) for n in names)
    made = (tsp.Link(prefix + a, prefix + b, label, *map(float, rest)) for a, label, b, *rest in map(str.split, links))
    return tsp.Document("doc", TEXT, events, links=tuple(made))


def test_links_that_differ_can_agree_after_closure():
    first = document("a BEFORE b", "b BEFORE c")
    second = document("b AFTER a", "b BEFORE c", "a BEFORE c", names="abc", prefix="x")
    agreement = tsp.agree(first, second)
    (result,) = agreement.to_json()["comparisons"]
    assert [result["spans"]["events"][key] for key in ("first", "second", "same")] == [4, 3, 3]
    assert (result["labels"]["f1"], result["closure"]["f1"]) == (pytest.approx(80), 100)
    assert [(row["kind"], row["source_sentence"]) for row in agreement.disagreements] == [("span", "Four [rose].")]


def test_each_kind_of_disagreement():
    first = document("a BEFORE b", "b BEFORE c", "c INCLUDES d")
    second = document("a BEFORE b", "b AFTER c", "c BEFORE a")
    rows = tsp.agree(first, second).disagreements
    assert [(row["kind"], row["source"] + row["target"], row["first"], row["second"]) for row in rows] == [
        ("label", "bc", "BEFORE", "AFTER"),
        ("closure", "ac", "BEFORE", "AFTER"),
        ("link", "cd", "INCLUDES", ""),
    ]
    assert [row["contradictory"] for row in rows] == [True, True, False]


LABELS = st.lists(st.sampled_from(["BEFORE", "AFTER", "VAGUE"]), min_size=4, max_size=4)


@given(LABELS, LABELS)
def test_kappa_is_cohens(ours, theirs):
    sides = (
        document(*(f"{a} {label} {b}" for (a, b), label in zip(("ab", "bc", "cd", "ad"), side, strict=True)))
        for side in (ours, theirs)
    )
    expected = pytest.approx(cohen_kappa_score(ours, theirs)) if len({*ours, *theirs}) > 1 else None
    assert tsp.agree(*sides).kappa == expected


def test_what_cannot_be_compared():
    with pytest.raises(tsp.TspError, match="different texts"):
        tsp.agree(document(), replace(document(), text=TEXT.replace("One", "Six")))
    with pytest.raises(tsp.TspError, match="share no document"):
        tsp.agree(document(), replace(document(), id="other", text=TEXT + " More."))


def test_three_annotators_in_three_tools(run):
    for name, label in (("brat", "BEFORE"), ("xmi", "BEFORE"), ("anafora", "AFTER")):
        tsp.write(document("a AFTER b", f"b {label} c"), name, format=name)
    shown = run("agree", "brat", "xmi", "anafora", "-o", "out").stdout
    assert "mean kappa  0.333" in shown
    assert "Two [went]." in shown
    assert len(json.loads(Path("out/agreement.json").read_text())["comparisons"]) == 3
    rows = list(csv.DictReader(Path("out/disagreements.csv").read_text().splitlines()))
    assert rows[0]["target_sentence"].endswith("Three [fell].")
    run("agree", "brat", status=2)


def test_narrativetime(data):
    agreement = tsp.agree("narrativetime:dev", "narrativetime-2:dev")
    assert len(agreement.comparisons[0].documents) == 5
    assert 0.4 < agreement.kappa < 0.9


def test_errors_in_their_sentences(run):
    tsp.write(document("a BEFORE b", "b BEFORE c", "a VAGUE d", "c BEFORE d"), "gold.json")
    tsp.write(document("b AFTER a 0.9", "c BEFORE b 0.6", "a BEFORE d 0.7", prefix="x"), "system.json")
    result = run("evaluate", "gold.json", "system.json", "--metric", "f1", "--errors", "e.json", "--json")
    rows = json.loads(Path("e.json").read_text())
    assert [(row["kind"], row["gold"], row["system"], row["confidence"]) for row in rows] == [
        ("wrong", "BEFORE", "AFTER", 0.6),
        ("spurious", "VAGUE", "BEFORE", 0.7),
        ("missed", "BEFORE", "VAGUE", None),
    ]
    assert (rows[1]["source_sentence"], rows[1]["target_sentence"]) == ("One [came].", "Four [rose].")
    assert json.loads(result.stdout)["errors"]["label"]["BEFORE"] == {"errors": 2, "of": 3}
    assert "overwrite an input" in run("evaluate", "gold.json", "system.json", "--errors", "gold.json", status=2).stderr


@pytest.mark.parametrize("metric", ["awareness", "awareness-te3", "f1", "accuracy", "events", "timexes"])
def test_the_errors_are_those_that_the_score_counts(metric):
    gold = tsp.corpus("sample:dev")
    system = []
    for truth in gold:
        kept = replace(truth, events=truth.events[1:], timexes=truth.timexes[1:], markup=None)
        links = [link for link in truth.links if {link.source, link.target} <= kept.numbers.keys()]
        links = [replace(link, relation="BEFORE") if n % 3 == 0 else link for n, link in enumerate(links)]
        system.append(replace(kept, links=tuple(links)))
    for sides in ((gold, system), (system, gold)):
        score = tsp.evaluate(*sides, metric)
        figures, costs = score.to_json(), [row["costs"] for row in score.errors().rows]
        assert costs
        for side, name in (("system", "precision"), ("gold", "recall")):
            assert costs.count(name) + costs.count("both") == figures[f"{side}_total"] - figures[f"{side}_matched"]
