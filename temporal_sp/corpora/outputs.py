"""Reading gold and a system's output so that each answer has the id of its gold document."""

from dataclasses import replace
from pathlib import Path

from temporal_sp.corpora.corpus import corpus_sources
from temporal_sp.document import Document
from temporal_sp.errors import InputError
from temporal_sp.formats.pair_list import read_pair_list
from temporal_sp.formats.sources import Reading

_LIST_SUFFIXES = (".tsv", ".csv", ".txt")


def is_pair_list(name: str) -> bool:
    """Plain text has nothing to score, so here a .txt file is a pair list, as the published ones are."""
    return Path(name).is_file() and Path(name).suffix.lower() in _LIST_SUFFIXES


def read_gold(name: str, system: str, pairs: Path | None, reading: Reading) -> dict[str, Document]:
    """Gold by the place of its file. A pair list has no text of its own, so alone it is laid over the system's."""
    if is_pair_list(name):
        if is_pair_list(system):
            raise InputError("two pair lists need their documents: give those as GOLD, and the gold list as --pairs")
        name, pairs = system, Path(name)
    documents = _documents(name, reading)
    if pairs:
        rows = read_pair_list(pairs, reading.encoding)
        labelled = {place: rows.label(document, Path(place).name) for place, document in documents.items()}
        documents = {
            place: replace(document, prediction=None) for place, document in labelled.items() if document.links
        }
        rows.warn_of_unused(
            [*(document.id for document in labelled.values()), *(Path(place).name for place in labelled)]
        )
        if name == system and (absent := len(rows.rows) - len(documents)):
            raise InputError(f"{pairs}: {absent} of its documents are not in {system}; give the gold documents too")
    # Files of one name in several folders have the same id unless they hold a DOCID.
    if len({document.id for document in documents.values()}) < len(documents):
        return {place: replace(document, id=place) for place, document in documents.items()}
    return documents


def read_answers(name: str, gold: dict[str, Document], reading: Reading) -> list[Document]:
    """An answer belongs to the gold file of the same name, as in TempEval-3, or else of the same id."""
    lists = [Path(name)] if is_pair_list(name) else sorted(Path(name).rglob("*.tsv"))
    if lists:
        read = [read_pair_list(path, reading.encoding) for path in lists if path.stat().st_size]
        return [rows.label(truth) for truth in gold.values() for rows in read if rows.rows_for(truth.id)]
    found = _documents(name, reading)
    by_id = {document.id: document for document in found.values()}
    if len(gold) == len(found) == 1 and Path(name).is_file():
        found = dict(zip(gold, found.values(), strict=True))
    answers = ((truth, found.get(place) or by_id.get(truth.id)) for place, truth in gold.items())
    return [replace(answer, id=truth.id) for truth, answer in answers if answer]


def _documents(name: str, reading: Reading) -> dict[str, Document]:
    documents: dict[str, Document] = {}
    for source in corpus_sources(name, reading):
        document, place = source.load(), source.stem.as_posix()
        if place not in documents or not documents[place].nodes:
            documents[place] = document
        elif document.nodes:
            raise InputError(f"{source.name}: another annotated document in {name} has the same name; keep one")
    return documents
