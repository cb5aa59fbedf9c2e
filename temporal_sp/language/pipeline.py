"""Finding and loading the spaCy pipeline, which is fetched once if it is not installed."""

import logging
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from temporal_sp.language.blas import use_numpys_blas
from temporal_sp.language.lemmas import lemmas_of
from temporal_sp.runtime.errors import UnavailableError
from temporal_sp.runtime.places import cache_folder, download_into_place

if TYPE_CHECKING:
    from spacy.language import Language

log = logging.getLogger(__name__)

DEFAULT_PIPELINE = "en_core_web_sm"
_CHANNEL, _VERSION = "conda-forge", "3.8.0"
_MOST_WORDS = 150_000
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
    except (OSError, ValueError) as error:
        raise UnavailableError(
            f"{name}: not a spaCy pipeline that loads here; install it with `python -m spacy download {name}`, "
            "or give --spacy-model the folder that holds its config.cfg"
        ) from error
    # Past its first 10,000 words, the tokenizer would try all its expressions on a word each time that it comes.
    if hasattr(nlp.tokenizer, "max_cache_size"):
        nlp.tokenizer.max_cache_size = _MOST_WORDS
    use_numpys_blas(nlp)
    return nlp


def locate_pipeline(name: str) -> str | Path:
    """What to hand to `spacy.load`: the name if it is installed or unknown to us, else our cached copy."""
    if name not in _CHECKSUMS or find_spec(name):
        return name
    folder = cache_folder() / f"{name}-{_VERSION}"
    if not folder.is_dir():
        log.info("Fetching the spaCy pipeline %s into %s (once)", name, folder.parent)
        try:
            download_into_place(folder, partial(_fetch, name))
        # rattler's errors share no base class.
        except Exception as error:
            raise UnavailableError(
                f"the spaCy pipeline {name} is not installed and could not be fetched into {folder.parent} "
                f"({str(error).splitlines()[0] if str(error) else type(error).__name__}). Install it with "
                f"`python -m spacy download {name}`, or copy it here and pass --spacy-model DIR"
            ) from error
    return folder


def _fetch(name: str, scratch: Path) -> Path:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    # A thread of its own, because a notebook already runs an event loop in this one.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, _download(name, scratch)).result()
    return scratch / "package" / "site-packages" / name / f"{name}-{_VERSION}"


async def _download(name: str, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    checksum = bytes.fromhex(_CHECKSUMS[name])
    answers = await Gateway(cache_dir=scratch / "index").query(
        [_CHANNEL], ["noarch"], [f"spacy-model-{name} =={_VERSION}"], recursive=False
    )
    urls = [record.url for records in answers for record in records if record.sha256 == checksum]
    if not urls:
        raise LookupError("conda-forge lists no package with the expected checksum")
    # rattler reports the checksum of what it received, but does not enforce it.
    received, _ = await download_and_extract(Client(), urls[0], scratch / "package", checksum)
    if received != checksum:
        raise ValueError("the package failed its checksum")
