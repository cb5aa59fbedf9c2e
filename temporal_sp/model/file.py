"""A model as one file: a zip of `model.json` and NumPy arrays. Loading it never runs code."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from temporal_sp.graph.schemes import scheme_json, scheme_of
from temporal_sp.inference.profile import Profile
from temporal_sp.language.events import EventTagger
from temporal_sp.runtime.errors import InputError, TspError
from temporal_sp.runtime.files import write_atomically
from temporal_sp.runtime.places import ASSETS
from temporal_sp.runtime.registry import imported
from temporal_sp.runtime.version import __version__
from temporal_sp.scorers.registry import SCORERS
from temporal_sp.scorers.scorer import Scorer

FORMAT, VERSION = "temporal_sp.model", 1
MAX_UNPACKED_BYTES = 2**31


class Contents(NamedTuple):
    scorer: Scorer
    profiles: Mapping[str, Profile]
    settings: Mapping[str, Any]
    training_documents: frozenset[str]
    spacy_model: str
    tagger: EventTagger | None
    event_finder: str
    time_finder: str


def shipped_models() -> list[str]:
    return sorted(path.stem for path in ASSETS.glob("*.tsp"))


def model_path(name: str | os.PathLike[str]) -> Path:
    """An existing file wins over the name of a shipped model."""
    if Path(name).is_file():
        return Path(name)
    if name in shipped_models():
        return ASSETS / f"{name}.tsp"
    raise InputError(f"{name}: no such model file, and no shipped model of that name ({', '.join(shipped_models())})")


def write_model(contents: Contents, path: str | os.PathLike[str]) -> None:
    settings, arrays = contents.scorer.state()
    header = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": __version__,
        "scorer": {"kind": contents.scorer.kind, "settings": settings},
        "profiles": {
            name: vars(profile) | {"scheme": scheme_json(profile.scheme)} for name, profile in contents.profiles.items()
        },
        "settings": contents.settings,
        "spacy_model": contents.spacy_model,
        "event_finder": contents.event_finder,
        "time_finder": contents.time_finder,
        "training_documents": sorted(contents.training_documents),
    }
    members = {"model.json": json.dumps(header, indent=1, default=str).encode()}
    for folder, part in (("scorer", arrays), ("tagger", contents.tagger.arrays() if contents.tagger else {})):
        for name, array in part.items():
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            members[f"{folder}/{name}.npy"] = buffer.getvalue()
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            # A bare ZipInfo has a fixed date, so the same model gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    write_atomically(Path(path), output.getvalue())


def read_model(name: str | os.PathLike[str]) -> Contents:
    path = model_path(name)
    try:
        with zipfile.ZipFile(path) as archive:
            return _contents(archive, path)
    except TspError:
        raise
    except PermissionError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise InputError(
            f"{path}: not a temporal_sp model, or one that was cut short; copy or train it again"
        ) from error
    except (LookupError, ValueError, TypeError, AttributeError, RuntimeError, MemoryError) as error:
        raise InputError(f"{path}: the model cannot be loaded: {error}") from error


def _contents(archive: zipfile.ZipFile, path: Path) -> Contents:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GB")
    header = json.loads(archive.read("model.json")) if "model.json" in archive.namelist() else None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise InputError(f"{path}: not a temporal_sp model; make one with `tsp learn`")
    if header["version"] > VERSION or header["scorer"]["kind"] not in SCORERS:
        raise InputError(
            f"{path}: written by a newer temporal_sp ({header.get('written_by')}), or with a scorer from another "
            "package; upgrade, or install that package, to load it"
        )

    def arrays(folder: str) -> dict[str, np.ndarray]:
        names = [name for name in archive.namelist() if name.startswith(folder)]
        loaded = (np.load(io.BytesIO(archive.read(name)), allow_pickle=False) for name in names)
        return dict(zip((name[len(folder) : -len(".npy")] for name in names), loaded, strict=True))

    profiles = {name: Profile(**fields) for name, fields in header["profiles"].items()}
    if not profiles or not all(profile.temperature > 0 for profile in profiles.values()):
        raise ValueError("it has no usable profile")
    return Contents(
        imported(SCORERS[header["scorer"]["kind"]].scorer).from_state(header["scorer"]["settings"], arrays("scorer/")),
        {
            name: replace(profile, scheme=scheme_of(profile.scheme).reference, pair_types=tuple(profile.pair_types))
            for name, profile in profiles.items()
        },
        header["settings"],
        frozenset(header["training_documents"]),
        str(header["spacy_model"]),
        EventTagger.from_arrays(tagger) if (tagger := arrays("tagger/")) else None,
        str(header.get("event_finder", "tagger")),
        str(header.get("time_finder", "rules")),
    )
