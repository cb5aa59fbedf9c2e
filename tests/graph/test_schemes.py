"""Schemes as data, held against every time line of four intervals."""

import copy
import json
import pickle
from functools import cache
from itertools import combinations, product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.runtime.places import ASSETS
from tests.timelines import timelines

THYME = Path(__file__).parents[2] / "resources" / "thyme.toml"
CONDITIONS = [
    f"{a}.{p} {sign} {b}.{q}"
    for a, b in ("xy", "yx")
    for p, q in product(("start", "end"), repeat=2)
    for sign in ("<", "<=", "=")
]


@cache
def where(meaning, source, target):
    """A bit set over the time lines on which a meaning holds, found by letting Python evaluate it."""
    code = compile(meaning.replace(" = ", " == ").replace(",", " and") or "True", "meaning", "eval")

    @cache
    def holds(x, y):
        return eval(code, {name: SimpleNamespace(start=s, end=e) for name, (s, e) in (("x", x), ("y", y))})

    return int("".join("01"[holds(line[source], line[target])] for line in timelines(4)), 2)


def schemes(most):
    meaning = st.lists(st.sampled_from(CONDITIONS), min_size=1, max_size=3).map(", ".join)
    meanings = st.lists(meaning.filter(lambda meaning: where(meaning, 0, 1)), min_size=1, max_size=most)
    return meanings.map(lambda meanings: {f"L{n}": meaning for n, meaning in enumerate(meanings)})


def lines(meanings, label, i, j):
    if label.endswith("_INV"):
        return where(meanings[label.removesuffix("_INV")], j, i)
    return where(meanings.get(label, ""), i, j)


def common(sets):
    found = where("", 0, 1)
    for each in sets:
        found &= each
    return found


def is_allowed(meanings, labels, chosen):
    """Satisfiable, with no vague pair for which the rest of a triangle entails a label."""
    sets = {pair: lines(meanings, label, *pair) for pair, label in chosen.items()}
    for corners in combinations(range(4), 3):
        if all(side in sets for side in combinations(corners, 2)):
            rest = common(sets[side] for side in combinations(corners, 2))
            for side in (side for side in combinations(corners, 2) if chosen[side] == "VAGUE"):
                if any(not rest & ~lines(meanings, label, *side) for label in labels[:-1]):
                    return False
    return bool(common(sets.values()))


@settings(max_examples=60)
@given(schemes(6), st.integers(0, 10**6), st.sampled_from(["highs", "highs", "pulp"]))
def test_decode_finds_the_best_labelling_under_any_scheme(meanings, seed, solver):
    scheme, random = tsp.Scheme(meanings), np.random.default_rng(seed)
    pairs = [pair for pair in combinations(range(4), 2) if random.random() < 0.85]
    assume(pairs)
    scores = random.normal(size=(len(pairs), len(scheme.labels)))
    scores[:, -1] -= 1
    # Three definite labels a pair keep the brute force quick, whatever the size of the scheme.
    for row in scores:
        row[random.permutation(len(row) - 1)[3:]] = -np.inf
    options = product(*(np.flatnonzero(np.isfinite(row)) for row in scores))
    best_first = sorted(options, key=lambda labels: -scores[range(len(pairs)), labels].sum())

    def allowed(labels):
        return is_allowed(meanings, scheme.labels, {p: scheme.labels[n] for p, n in zip(pairs, labels, strict=True)})

    best = next(filter(allowed, best_first))
    result = tsp.decode(pairs, scores, scheme=scheme, solver=solver)
    assert allowed(result.labels)
    assert result.objective == pytest.approx(scores[range(len(pairs)), best].sum())
    assert allowed(tsp.decode(pairs, np.where(np.isinf(scores), -9, scores), scheme=scheme, work_limit=0).labels)


@given(schemes(4), st.data())
def test_check_and_repair_agree_with_brute_force_under_any_scheme(meanings, data):
    scheme = tsp.Scheme(meanings)
    edge = st.tuples(st.permutations(range(4)), st.sampled_from(list(meanings)))
    edges = [(i, j, label) for (i, j, *_), label in data.draw(st.lists(edge, max_size=6))]
    events = tuple(tsp.Event(str(n), n, n + 1, "x") for n in range(4))
    links = tuple(tsp.Link(str(i), str(j), scheme[label]) for i, j, label in edges)
    document, sets = (
        tsp.Document("d", "xxxx", events, links=links, scheme=scheme),
        [lines(meanings, k, i, j) for i, j, k in edges],
    )
    assert tsp.check(document).consistent == bool(common(sets))
    most = max(size for size in range(len(sets) + 1) if any(map(common, combinations(sets, size))))
    assert len(tsp.repair(document).document.links) == most


def test_missing_converses_follow_the_files_labels():
    scheme = tsp.Scheme.load(THYME)
    assert scheme.labels == ("BEFORE", "CONTAINS", "OVERLAP", "BEFORE_INV", "CONTAINS_INV", "VAGUE")
    assert scheme.converse.tolist() == [3, 4, 2, 0, 1, 5]
    # Labels may nest: what two CONTAINS entail may still be called OVERLAP, but not BEFORE and not vague.
    assert scheme.table[1, 1].tolist() == [False, True, True, False, True, False]
    assert tsp.decode([(1, 0)], [[1, 0, 0, 0, 0, 0]], scheme=THYME).labels.tolist() == [0]


def test_a_copy_of_a_built_in_scheme_is_that_scheme(tmp_path):
    (path := tmp_path / "mine.toml").write_bytes((ASSETS / "schemes" / "interval.toml").read_bytes())
    assert tsp.Scheme.load(path) == INTERVAL
    assert tsp.Document("d", "", scheme=tsp.Scheme.load(path)).scheme == "interval"


def test_a_file_as_windows_saves_it(tmp_path):
    text = THYME.read_text().replace("[labels]", "[Labels]").replace("x.end < y.start", "Y.start>X.end")
    (path := tmp_path / "thyme.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert tsp.Scheme.load(path) == tsp.Scheme.load(THYME)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('A = "x.finish < y.start"', "label A: 'x.finish' .* is no end point"),
        ('A = "x.end before y.start"', "label A: .* is no comparison"),
        ('A = "x.end < y.start, y.end < x.start"', "label A: .* can never hold"),
        ('A = "x.start = x.end"', "label A: .* can never hold"),
        ('A = "x.start < x.end"', "label A: .* always holds"),
        ("A = 3", "label A: needs .* a meaning in quotes"),
        ("A = x.end < y.start", "not TOML: .*'A = x.end < y.start'"),
        ('A = "x.end < y.start"\nA = "x.end = y.start"', "not TOML: .*A = "),
        ('A = "x.end < y.start"\na = "x.end = y.start"', "label a: is the same name as A"),
        ('A = "x.end < y.start"\nB = ""\nC = ""', "label C: has an empty meaning, as B does"),
        ('A = "x.end < y.start"\nA_INV = "x.end = y.start"', "label A_INV: is the name of the converse of A"),
        ('VAGUE = "x.end < y.start"', "label VAGUE: is the name of the vague label"),
        ("", "the scheme has no definite label"),
        ("\n".join(f'L{n} = "x.end < y.start"' for n in range(20)), "past the limit of 30"),
    ],
)
def test_a_faulty_file_gets_the_label_and_the_cause(tmp_path, rows, message):
    (path := tmp_path / "bad.toml").write_text(f"[labels]\n{rows}\n")
    with pytest.raises(tsp.TspError, match=f"bad.toml: .*{message}"):
        tsp.Scheme.load(path)


def story(*links):
    events = [{"id": f"e{n}", "start": start, "end": end} for n, (start, end) in enumerate([(0, 4), (5, 12), (13, 18)])]
    links = [dict(zip(("source", "relation", "target"), link.split(), strict=True)) for link in links]
    Path("doc.json").write_text(json.dumps({"text": "stay surgery fever", "events": events, "links": links}))
    return "doc.json"


def test_check_and_ask_under_a_scheme(run):
    result = run("check", story("e0 CONTAINS e1", "e1 overlap e2", "e0 BEFORE e2"), "--scheme", THYME, status=1)
    assert "these 3 links cannot all be true" in result.stdout
    assert "_INV" not in result.stdout
    assert "--scheme" in run("check", "doc.json", status=1).stderr
    answer = run("ask", story("e0 CONTAINS e1", "e0 BEFORE e2"), "surgery", "fever", "--scheme", THYME, "--json")
    assert json.loads(answer.stdout)["relation"] == "BEFORE"
    assert (
        "'AFTER' is no label of the scheme thyme"
        in run("check", story("e0 AFTER e1"), "--scheme", THYME, status=1).stderr
    )


@pytest.mark.parametrize("suffix", ["json", "tml"])
def test_a_document_keeps_its_scheme(run, suffix):
    document = tsp.read(story("e0 CONTAINS e1", "e2 BEFORE e0"), scheme=THYME)
    tsp.write(document, f"out.{suffix}")
    again = tsp.read(f"out.{suffix}", scheme=THYME if suffix == "tml" else None)
    for each in (again, pickle.loads(pickle.dumps(again)), copy.deepcopy(again)):
        assert (each.scheme, each.links) == (document.scheme, document.links)
        assert (each.links[0].relation.name, each.links[0].relation.orders) == (
            "CONTAINS",
            each.scheme["CONTAINS"].orders,
        )
    for view in ("table", "csv", "dot", "html", "pairs"):
        tsp.write(again, "view", format=view)
        assert "CONTAINS" in Path("view").read_text().upper()


def test_predicting_under_a_scheme_turns_links_round_where_it_has_no_converse(model):
    document = model.predict(tsp.from_text("The cellar flooded after the pump failed."), scheme=THYME)
    assert [(document[k.source].text, k.relation, document[k.target].text) for k in document.links] == [
        ("failed", "BEFORE", "flooded")
    ]
