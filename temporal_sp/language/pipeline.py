"""Finding and loading the spaCy pipeline, which is fetched once if it is not installed."""

import logging
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from temporal_sp.language.blas import use_numpys_blas
from temporal_sp.language.lemmas import lemmas_of
from temporal_sp.runtime.errors import TspError, UnavailableError
from temporal_sp.runtime.places import cache_folder, download_into_place

if TYPE_CHECKING:
    from spacy.language import Language

log = logging.getLogger(__name__)

DEFAULT_PIPELINE = "en_core_web_sm"
_CHANNEL, _VERSION, _BUILD = "conda-forge", "3.8.0", "pyhd8ed1ab_0"
_MOST_WORDS = 150_000
_NEEDED = {"TAG": "tagger", "DEP": "parser", "POS": "attribute ruler", "LEMMA": "lemmatizer"}
# SHA-256 of each conda-forge package.
_CHECKSUMS = {
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    "en_core_web_md": "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
}


def load_pipeline(name: str = DEFAULT_PIPELINE) -> "Language":
    """A pipeline by package name or folder, without its entity recogniser, which nothing here uses."""
    # A pipeline remembers every word that it meets, so a long run takes a fresh one now and then.
    if len(_load(name).vocab) > _MOST_WORDS:
        _load.cache_clear()
        lemmas_of.cache_clear()
    return _load(name)


@cache
def _load(name: str) -> "Language":
    import spacy

    location = locate_pipeline(name)
    try:
        # spaCy would import any package of that name, and the name may come from a model file.
        if not Path(location).is_dir() and name not in _CHECKSUMS and name not in spacy.util.get_installed_models():
            raise OSError(name)
        # The list of strings is slow to load. A pipeline with word vectors needs it to name them.
        nlp = spacy.load(location, exclude=["ner", "senter", *(["strings"] if name == DEFAULT_PIPELINE else [])])
    except (OSError, ValueError, KeyError, ImportError) as error:
        raise UnavailableError(
            f"{name}: not a spaCy pipeline that loads here; install it with `python -m spacy download {name}`, "
            "or give --spacy-model the folder that holds its config.cfg"
        ) from error
    # Past its first 10,000 words, the tokenizer would try all its expressions on a word each time that it comes.
    if hasattr(nlp.tokenizer, "max_cache_size"):
        nlp.tokenizer.max_cache_size = _MOST_WORDS
    use_numpys_blas(nlp)
    if name != DEFAULT_PIPELINE and (fault := _fault(nlp)):
        raise UnavailableError(f"{name}: this spaCy pipeline {fault}; give a full English one, such as en_core_web_sm")
    return nlp


def _fault(nlp: "Language") -> str | None:
    """Components may have any names, so we look at what they make of a sentence."""
    if nlp.lang != "en":
        return f"is for the language {nlp.lang!r}"
    try:
        tokens = nlp("The river rose and flooded the town on Monday.")
    # The components are other people's code.
    except Exception as error:
        return f"fails on a plain sentence, perhaps because it is untrained ({type(error).__name__})"
    if lacking := [part for key, part in _NEEDED.items() if not tokens.has_annotation(key)]:
        return f"has no {', no '.join(lacking)}"
    if not any(token.tag_.startswith("VB") for token in tokens):
        return "does not give the Penn Treebank's tags"
    return None


def locate_pipeline(name: str) -> str | Path:
    """What to hand to `spacy.load`: the name if it is installed or unknown to us, else our cached copy."""
    if name not in _CHECKSUMS or find_spec(name):
        return name
    folder = cache_folder() / f"{name}-{_VERSION}"
    if not folder.is_dir():
        log.info("Fetching the spaCy pipeline %s into %s (once)", name, folder.parent)
        try:
            download_into_place(folder, partial(_fetch, name))
        except (TspError, OSError) as error:
            raise UnavailableError(
                f"the spaCy pipeline {name} is not installed and could not be fetched into {folder.parent} "
                f"({getattr(error, 'strerror', None) or error}). Install it with `python -m spacy download {name}`, "
                "or copy it here and pass --spacy-model DIR"
            ) from error
    return folder


def _fetch(name: str, scratch: Path) -> Path:
    from rattler import Channel
    from rattler.package_streaming import extract

    from temporal_sp.runtime.downloads import RemoteFile, download

    package = f"spacy-model-{name}-{_VERSION}-{_BUILD}.conda"
    url = f"{Channel(_CHANNEL).base_url}noarch/{package}"
    (scratch / package).write_bytes(download(RemoteFile(package, _CHECKSUMS[name], url)))
    try:
        extract(scratch / package, scratch / "package")
    # rattler's errors share no base class.
    except Exception as error:
        raise UnavailableError(f"it cannot be unpacked, perhaps for lack of room: {error}") from error
    return scratch / "package" / "site-packages" / name / f"{name}-{_VERSION}"
