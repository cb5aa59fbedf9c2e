import json
from pathlib import Path

import pytest


def score(run, *arguments):
    return json.loads(run("evaluate", *arguments, "--json").stdout)


def test_every_output_format_scores_the_same(run):
    results = []
    for output, kind in (
        ("tml/", "tml"),
        ("json/", "json"),
        ("all.jsonl", "json"),
        ("all.tsv", "pairs"),
        ("tsv/", "pairs"),
    ):
        run("predict", "sample:dev", "-o", output, "--format", kind)
        results.append(score(run, "sample:dev", output)["documents"])
    assert all(result == results[0] for result in results)
    assert len(results[0]) == 3


def test_the_report_has_its_signature_and_the_paired_test(run):
    run("predict", "sample:dev", "-o", "out")
    next(Path("out").iterdir()).unlink()
    result = run("evaluate", "sample:dev", "sample:dev", "--against", "out", "--metric", "f1")
    for expected in ("F1 100.00", "metric:f1|", "p = 0.2500", "event-dct", "gold \\ system"):
        assert expected in result.stdout
    assert "1 of 3 gold documents have no system output" in result.stderr


def test_gold_as_a_pair_list(run, harbour):
    Path("gold.txt").write_text("harbour e1 e2 b\nharbour e1 e5 v\nharbour e2 e3 b\nharbour e1 t0 b\n")
    assert score(run, "gold.txt", harbour, "--metric", "accuracy")["f1"] == 50
    assert score(run, harbour, harbour, "--pairs", "gold.txt", "--metric", "accuracy")["f1"] == 50


def test_a_pair_list_must_use_golds_ids_and_may_use_its_file_name(run, harbour):
    Path("renamed.tml").write_bytes(harbour.read_bytes())
    Path("a.tsv").write_text("renamed e1 e2 b\n")
    assert score(run, "renamed.tml", "a.tsv")["precision"] == 100
    assert "no events to score" in run("evaluate", harbour, "a.tsv", "--metric", "events", status=2).stderr
    Path("a.tsv").write_text("renamed e1 e77 b\n")
    assert "matched by span" in run("evaluate", "renamed.tml", "a.tsv", status=1).stderr


def test_stray_files_neither_hide_answers_nor_pass_for_them(run, harbour):
    Path("out").mkdir()
    Path("out/old.tsv").touch()
    Path("out/harbour.txt").write_text("A table.")
    assert "nothing to score" in run("evaluate", harbour, "out", status=1).stderr
    Path("out/harbour.tml").write_bytes(harbour.read_bytes())
    assert score(run, harbour, "out")["f1"] == 100


def test_an_answer_may_be_links_alone(run, harbour):
    Path("a.tml").write_text(
        '<TimeML><TLINK eventInstanceID="ei11" relatedToTime="t1" relType="IS_INCLUDED"/></TimeML>'
    )
    result = score(run, harbour, "a.tml")
    assert (result["precision"], result["recall"]) == (100, 25)


def test_a_model_that_saw_the_gold_documents_is_flagged(run, harbour):
    run("learn", "--train", harbour)
    run("predict", harbour, "--model", "model.tsp", "-o", "out.tml")
    assert "among the training documents" in run("evaluate", harbour, "out.tml").stderr


@pytest.mark.parametrize(
    ("gold", "system", "metric", "f1"),
    [
        ("te3:test", "platinum-codl-ilp", "awareness-te3", 40.26),
        ("te3:test", "platinum-codl-ilp", "awareness", 39.88),
        ("tbdense:test", "tbdense-codl-ilp", "awareness-te3", 48.50),
        ("tbdense:test", "tbdense-caevo", "awareness", 44.96),
        ("tbdense:test", "tbdense-caevo", "accuracy", 48.81),
    ],
)
def test_published_outputs(run, data, gold, system, metric, f1):
    assert score(run, gold, data / "system-outputs" / system, "--metric", metric)["f1"] == pytest.approx(f1, abs=0.005)
