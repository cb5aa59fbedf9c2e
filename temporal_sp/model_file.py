"""A model as one file: a zip of `model.json` and NumPy arrays. Loading it never runs code."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from temporal_sp.errors import InputError, TspError, UnavailableError
from temporal_sp.files import write_atomically
from temporal_sp.graph.schemes import scheme_named
from temporal_sp.inference.profile import Profile
from temporal_sp.language.events import EventTagger
from temporal_sp.learning.scorer import Scorer
from temporal_sp.version import __version__

FORMAT, VERSION = "temporal_sp.model", 1
ASSETS = Path(__file__).parent / "assets"
MAX_UNPACKED_BYTES = 2**31

# The class of each kind of scorer, imported only when needed. A file names a kind, never a module.
SCORERS = {
    "sparse": "temporal_sp.learning.sparse:SparseScorer",
    "pairwise": "temporal_sp.neural.pairwise:PairwiseScorer",
    "gcl": "temporal_sp.neural.gcl:ContextScorer",
    "encoder": "temporal_sp.neural.mixture:MixedScorer",
}
_NEURAL_PACKAGES = {"torch", "transformers", "safetensors"}


class Contents(NamedTuple):
    scorer: Scorer
    profiles: Mapping[str, Profile]
    settings: Mapping[str, Any]
    training_documents: frozenset[str]
    spacy_model: str
    tagger: EventTagger | None


def imported(reference: str) -> Any:
    """The object that `module:name` stands for, or one line on what to install."""
    module, _, name = reference.partition(":")
    try:
        return getattr(import_module(module), name)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _NEURAL_PACKAGES:
            raise
        raise UnavailableError(
            f"neural models need {error.name}: install temporal_sp with its extra, as in `pip install '.[neural]'`"
        ) from error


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
        "profiles": {name: asdict(profile) for name, profile in contents.profiles.items()},
        "settings": contents.settings,
        "spacy_model": contents.spacy_model,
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
        raise InputError(f"{path}: written by a newer temporal_sp ({header.get('written_by')}); upgrade to load it")

    def arrays(folder: str) -> dict[str, np.ndarray]:
        names = [name for name in archive.namelist() if name.startswith(folder)]
        loaded = (np.load(io.BytesIO(archive.read(name)), allow_pickle=False) for name in names)
        return dict(zip((name[len(folder) : -len(".npy")] for name in names), loaded, strict=True))

    profiles = {name: Profile(**fields) for name, fields in header["profiles"].items()}
    if not profiles or not all(
        scheme_named(profile.scheme) and profile.temperature > 0 for profile in profiles.values()
    ):
        raise ValueError("it has no usable profile")
    return Contents(
        imported(SCORERS[header["scorer"]["kind"]]).from_state(header["scorer"]["settings"], arrays("scorer/")),
        {name: replace(profile, pair_types=tuple(profile.pair_types)) for name, profile in profiles.items()},
        header["settings"],
        frozenset(header["training_documents"]),
        str(header["spacy_model"]),
        EventTagger.from_arrays(tagger) if (tagger := arrays("tagger/")) else None,
    )
