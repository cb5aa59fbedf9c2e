"""Parsed corpora, cached on disk so that experiments need not wait for spaCy."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

from temporal_sp.corpora.corpus import corpus
from temporal_sp.document.records import Document
from temporal_sp.language.parsing import Parsed, Words, parse
from temporal_sp.language.pipeline import load_pipeline
from temporal_sp.language.prose import Prose
from temporal_sp.runtime.files import write_atomically

CACHE = Path(__file__).parents[1] / ".cache"


def parsed(document: Document) -> Parsed:
    prose = Prose.of(document)
    path = CACHE / "parses" / f"{hashlib.sha256(prose.text.encode()).hexdigest()[:24]}.json"
    if not path.exists():
        write_atomically(path, json.dumps(asdict(parse(prose.text, load_pipeline()))).encode())
    return Parsed(document, prose.words_outward(Words(**json.loads(path.read_bytes()))))


def parsed_corpus(name: str) -> list[Parsed]:
    return [parsed(document) for document in corpus(name)]
