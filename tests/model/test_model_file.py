import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

import temporal_sp as tsp
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.places import ASSETS

FIXTURES = Path(__file__).parents[1] / "fixtures"
VERSION_1 = FIXTURES / "model-v1.tsp"


def edited(path, change):
    with zipfile.ZipFile(VERSION_1) as original, zipfile.ZipFile(path, "w") as copy:
        members = {name: original.read(name) for name in original.namelist()}
        header = json.loads(members.pop("model.json"))
        change(header, members)
        for name, data in ({"model.json": json.dumps(header)} | members).items():
            copy.writestr(name, data)
    return path


def test_a_model_of_format_1_opens_whole_and_predicts_as_it_did(harbour, tmp_path):
    model = tsp.load(VERSION_1)
    assert model.predict(tsp.read(harbour)).links == tsp.read(FIXTURES / "model-v1-output.json").links
    assert (model.training_documents, model.tagger is not None) == ({"harbour"}, True)


def test_shipped_models_are_small():
    assert 0 < sum(path.stat().st_size for path in ASSETS.glob("*.tsp")) < 50_000_000


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, _: header.update(version=2), "newer temporal_sp"),
        (lambda header, _: header["scorer"].update(kind="os:system"), "newer temporal_sp"),
        (lambda header, _: header["scorer"]["settings"].update(feature_version=99), "upgrade"),
        (lambda header, _: header["scorer"]["settings"]["templates"][0].append("a.colour"), "cannot be loaded"),
        (lambda header, _: header.update(format="other"), "not a temporal_sp model"),
        (lambda header, _: header.update(profiles={}), "no usable profile"),
        (lambda _, members: members.pop("scorer/weights0.npy"), "cannot be loaded"),
    ],
)
def test_a_newer_or_damaged_model(tmp_path, change, message):
    with pytest.raises(InputError, match=f"m.tsp: .*{message}"):
        tsp.load(edited(tmp_path / "m.tsp", change))


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_truncated_model(tmp_path, share):
    data = VERSION_1.read_bytes()
    (tmp_path / "m.tsp").write_bytes(data[: int(share * len(data))])
    with pytest.raises(InputError, match="cut short"):
        tsp.load(tmp_path / "m.tsp")


def test_loading_never_runs_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    np.save(buffer := io.BytesIO(), np.array([Trap()], dtype=object))
    edited(tmp_path / "a.tsp", lambda _, members: members.update({"scorer/vocabulary.npy": buffer.getvalue()}))
    (tmp_path / "b.tsp").write_bytes(pickle.dumps(Trap()))
    for name in ("a.tsp", "b.tsp"):
        with pytest.raises(InputError):
            tsp.load(tmp_path / name)
    assert not (tmp_path / "ran").exists()


def test_an_unknown_name_lists_the_shipped_models():
    with pytest.raises(InputError, match="default"):
        tsp.load("defualt")
